"""A user's file of items, previewed or stored as a suite."""

import re

from sqlalchemy import Connection

from core.conversation import Ask, Conditions
from core.errors import InvalidInputError
from core.schemas.common import Page
from core.schemas.files import ItemOptions, ItemsReading, ShownItem, ShownMessage
from core.schemas.job_request import JobSpec
from core.schemas.suites import Suite, SuiteUpload
from formats.items.reader import UploadedItems, read_items
from items.suites.registry import IMPORTED, installed, suite_of
from items.suites.uploaded.suite import UploadedSuite
from services.forecast.job_forecast import forecast
from services.jobs.forms import standard_form
from services.jobs.submission import prepare_job
from services.service import Service
from store import forms
from store.forms import StoredForm
from store.paging import slice_page

_SUITE_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}")
_SHOWN_ITEMS = 3


def list_suites(service: Service, limit: int, cursor: str | None = None) -> Page[Suite]:
    with service.engine.connect() as connection:
        uploaded = forms.list_uploaded_suites(connection)
    names = [name for name in installed().versions if name not in {each.suite for each in uploaded}]
    standard = [standard_form(service.engine, name) for name in names]
    page, following = slice_page(standard + uploaded, limit, cursor)
    with service.engine.connect() as connection:
        return Page(
            items=[_suite(form, forms.form_domains(connection, form.id)) for form in page], next=following
        )


def preview_items(data: bytes, options: ItemOptions) -> ItemsReading:
    return _reading(read_items(data, options), None)


def upload_suite(
    service: Service,
    name: str,
    data: bytes,
    options: ItemOptions,
    *,
    dry_run: bool = False,
    job: JobSpec | None = None,
) -> SuiteUpload:
    """A dry run stores nothing. It tells what the upload would make, and what `job` would take on it."""
    with service.engine.connect() as connection:
        _check_name(connection, name)
    read = read_items(data, options)
    with service.engine.begin() as connection:
        version = forms.next_suite_version if dry_run else forms.add_suite_version
        form, unchanged = version(connection, name, read.items)
    prepared = None
    if job is not None:
        request = job.model_copy(update={"suite": name, "suite_version": form.version})
        prepared = prepare_job(service.engine, service.settings, service.catalog, request, form)
    return SuiteUpload(
        **dict(_suite(forms.unstored(form), dict(sorted(read.reading.domains.items())))),
        unchanged=unchanged,
        reading=_reading(read, prepared.conditions if prepared else None),
        estimate=forecast(service, prepared) if prepared else None,
    )


def _check_name(connection: Connection, name: str) -> None:
    if not _SUITE_NAME.fullmatch(name):
        raise InvalidInputError(
            "A suite's name has up to 100 letters, digits and _ . -, and starts with no sign."
        )
    if name.lower() in (*installed().versions, IMPORTED) and not forms.find_uploaded_suite(connection, name):
        raise InvalidInputError(f"The name {name} is taken by a built-in suite. Choose another.")


def _suite(form: StoredForm, domains: dict[str, int]) -> Suite:
    return Suite(
        name=form.suite,
        version=form.version,
        built_in=not form.uploaded,
        description=suite_of(form).description,
        items=form.size,
        domains=domains,
        form_hash=form.hash,
        options=suite_of(form).Options.model_json_schema(),
    )


def _reading(read: UploadedItems, conditions: Conditions | None) -> ItemsReading:
    """The first items go through the protocol that will put them, so that they are what a model gets."""
    protocol = UploadedSuite("", 1).protocol
    conditions = conditions or Conditions(prompt_version=protocol.prompt_version)
    shown = []
    for item in read.items[:_SHOWN_ITEMS]:
        ask = protocol.advance(item, conditions, ())
        assert isinstance(ask, Ask)
        messages = [ShownMessage(role="system", text=ask.system)] if ask.system else []
        messages += [ShownMessage(role=each.role, text=each.text) for each in ask.messages]
        shown.append(ShownItem(**vars(item) | {"messages": messages}))
    return ItemsReading(**dict(read.reading), first_items=shown)
