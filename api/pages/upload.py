"""Uploading items or results. The file stays in the browser, and is sent again for each preview."""

from collections.abc import Sequence
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, ValidationError

from api.dependencies import CurrentService
from api.pages.addresses import url
from api.pages.forms.refusals import REFUSALS, FieldError, about, status_for
from api.pages.forms.sending import is_htmx
from api.pages.job_form import split_list
from api.pages.rendering import page, redirect
from api.pages.upload_form import ROLE_TITLES, Upload, UploadForm, as_controls
from api.pages.visitors import MayRun
from core.advice import Advice, UnclearFileError
from core.schemas.common import Name
from core.schemas.files import ColumnReading, ItemOptions, Reading, ResultOptions
from formats.items import roles as item_roles
from formats.limits import MAX_FILE_BYTES
from formats.results import roles as result_roles
from formats.results.reader import read_results
from services import uploads
from services.jobs.imports import import_results
from services.service import Service

router = APIRouter()

Kind = Literal["items", "results"]
_ROLES = {"items": list(item_roles.ROLES), "results": [*result_roles.ROLES, "signal"]}


class _Tags(BaseModel):
    tags: list[Name] = Field(max_length=20)


@router.get("/upload")
def upload_page(request: Request, service: CurrentService, _: MayRun) -> Response:
    return _page(request, service, {})


@router.post("/upload/{kind}/preview")
def preview(request: Request, service: CurrentService, kind: Kind, form: Upload) -> Response:
    return _previewed(request, service, kind, form)


@router.post("/upload/{kind}")
def store(request: Request, service: CurrentService, caller: MayRun, kind: Kind, form: Upload) -> Response:
    try:
        if kind == "items":
            options = form.options(ItemOptions)
            with about("name"):  # a fault of the file is found again by the preview, which then shows that
                suite = uploads.upload_suite(service, form.fields.get("name", ""), form.data, options)
            address = url("jobs", "new", suite=suite.name)
        else:
            tags = _Tags(tags=split_list(form.fields.get("tags", ""))).tags
            job = import_results(
                service, form.data, form.options(ResultOptions), tags=tags, key_id=caller.key_id
            )
            address = url("jobs", job.id)
    except REFUSALS as error:
        return _previewed(request, service, kind, form, error)
    return Response(headers={"HX-Redirect": address}) if is_htmx(request) else redirect(address)


def _previewed(
    request: Request, service: Service, kind: Kind, form: UploadForm, refusal: Exception | None = None
) -> Response:
    """`refusal` is why it could not be stored, which may be its name and not the file."""
    reading: Reading | None = None
    with_about = refusal is not None  # not in a mere preview, while the user may be typing there
    try:
        if kind == "items":
            reading = uploads.preview_items(form.data, form.options(ItemOptions))
        else:
            reading = read_results(form.data, form.options(ResultOptions)).reading
    except REFUSALS as error:
        refusal = error
    of_field = refusal if isinstance(refusal, FieldError | ValidationError) else None
    cause = str(refusal) if refusal and not of_field else ""
    unclear = refusal if isinstance(refusal, UnclearFileError) else None
    shown = {
        "kind": kind,
        "form": form,
        "reading": reading,
        "problem": unclear.advice if unclear else Advice(cause) if cause else None,
        "columns": _columns(form, reading.columns if reading else unclear.columns if unclear else []),
        "roles": {role: ROLE_TITLES.get(role, role) for role in (*_ROLES[kind], "ignore")},
        "as_controls": as_controls,
    }
    if not is_htmx(request):
        return _page(request, service, {kind: shown}, status_for(refusal) if refusal else 200, of_field)
    response = page(request, "upload/preview.html", error=of_field, preview=shown, with_about=with_about)
    response.status_code = 200  # htmx shows no page that comes with an error's status
    return response


def _columns(form: UploadForm, found: Sequence[ColumnReading]) -> list[ColumnReading]:
    """One a name. Those that the user has set stay, even if reading stopped before it came to them."""
    chosen = [ColumnReading(name=name, role=None, by=None, example="") for name in form.roles]
    listed: dict[str, ColumnReading] = {}
    for column in (*found, *chosen):
        listed.setdefault(column.name, column)
    return list(listed.values())


def _page(
    request: Request,
    service: Service,
    previews: dict[str, Any],
    status: int = 200,
    error: Exception | None = None,
) -> Response:
    suites = uploads.list_suites(service, limit=1000).items
    return page(
        request,
        "upload/page.html",
        status=status,
        error=error,
        previews=previews,
        suites=suites,
        mebibytes=MAX_FILE_BYTES >> 20,
    )
