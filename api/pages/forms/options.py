"""The options of suites, as a form posts them."""

from collections.abc import Collection, Mapping
from typing import Any

from api.pages.forms.numbers import plain_number
from items.suites.options import Option, set_field


def set_options(
    body: dict[str, Any], posted: Mapping[str, str], offered: Mapping[Option, Collection[str]], suite: str
) -> None:
    """Sets those that were filled in. `offered` names the suites that take each."""
    # The chosen suite's reading comes last, and so holds where two suites use one name.
    for option in sorted(offered, key=lambda each: suite in offered[each]):
        if typed := posted.get(option.path):
            if option.type in ("integer", "number"):
                typed = plain_number(option.path, typed, whole=option.type == "integer")
            set_field(body, option.path, option.read(typed))
