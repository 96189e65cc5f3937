"""The form that a person plays."""

from sqlalchemy import Engine

from core.errors import InvalidInputError
from core.schemas.invitations import PlayedForm
from core.schemas.job_request import JobSpec
from services.jobs.forms import checked_sampling, find_suite, frozen_form, is_shortened
from store.forms import StoredForm
from store.plays.invitations import options_of_tag
from store.plays.people import HUMAN

MAX_PLAYED_ITEMS = 2000


def played_form(engine: Engine, wanted: PlayedForm, tag: str | None = None) -> tuple[StoredForm, JobSpec]:
    """The very form that a job with these fields and the suite's defaults for people gets, and its request.

    A tag in use keeps its own values in place of those defaults, since its baseline rests on one form.
    """
    given = wanted.options
    with engine.connect() as connection:
        defaults = find_suite(connection, wanted.suite, wanted.suite_version).play_defaults(given)
        if tag and (earlier := options_of_tag(connection, tag, wanted.suite)) is not None:
            defaults = {name: earlier.get(name) for name in defaults}
    options = {name: value for name, value in (defaults | given).items() if value is not None}
    fields = wanted.model_dump(include=set(PlayedForm.model_fields), exclude_defaults=True)
    request = JobSpec(models=[HUMAN], **fields, **options)
    sampling = checked_sampling(engine, request)
    if given or not is_shortened(request):  # before the form is built, which can take minutes
        _require_playable(sampling.suite.size(sampling.suite.options_in(request)) or 0, "Ask for fewer.")
    form = frozen_form(engine, sampling)
    _require_playable(form.size, "Shorten it with `items_per_domain` or `domains`.")
    return form, request


def _require_playable(size: int, advice: str) -> None:
    if size > MAX_PLAYED_ITEMS:
        raise InvalidInputError(
            f"That is {size:,} items, and a play has at most {MAX_PLAYED_ITEMS:,}. {advice}"
        )
