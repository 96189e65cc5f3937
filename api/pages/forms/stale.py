"""Keeps a form that was opened earlier from undoing what has been changed since."""

import json
from collections.abc import Mapping

from api.pages.forms.markup import TOKEN
from core.errors import ConflictError

# A hidden field, with what the form's fields held when it was opened.
OPENED = "opened_with"

_MOST_QUOTED = 80


def as_opened(fields: Mapping[str, str]) -> dict[str, str]:
    return {**fields, OPENED: json.dumps(fields)}


def brought_up_to_date(
    posted: Mapping[str, str], current: Mapping[str, str]
) -> tuple[dict[str, str], ConflictError | None]:
    """The user's own changes, laid over the current values.

    With a refusal if that is not what the user saw: two changes that are each harmless, such as a dearer
    model and no budget, need not be so together.
    """
    try:
        opened = dict(json.loads(posted[OPENED]))
    except (KeyError, ValueError, TypeError, RecursionError):
        opened = dict(current)
    merged, changes = {**posted, OPENED: json.dumps(current)}, []
    for name in {**current, **opened}.keys() - {TOKEN}:
        was, now, typed = (str(each.get(name, "")).strip() for each in (opened, current, posted))
        if now in (was, typed):
            continue
        if typed == was:
            merged[name] = current.get(name, "")
        shown = " ".join(now.replace("`", "'").split())
        shown = f"“{shown[:_MOST_QUOTED]}{'…' * (len(shown) > _MOST_QUOTED)}”" if now else "empty"
        changes.append(
            f"`{name}` is now {shown}{'' if typed == was else ', which your entry would replace'}."
        )
    if not changes:
        return merged, None
    return merged, ConflictError(
        f"Not saved yet, as this was changed while the form was open. {' '.join(sorted(changes))} "
        "Your own changes are still here. Look the form over, and save again."
    )
