"""Starting a job, with its estimate first."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from fastapi import APIRouter, Request, Response

from api.dependencies import CurrentService
from api.pages.addresses import url
from api.pages.forms.refusals import REFUSALS, in_words_of
from api.pages.forms.sending import is_htmx
from api.pages.job_form import Posted, choices, read_job, write_job
from api.pages.rendering import page, redirect
from api.pages.visitors import MayRun
from api.routes import jobs
from core.errors import InvalidInputError
from core.schemas.forecast import Forecast
from providers.sim.respondents import DEMO_MODELS
from services.jobs.submission import submit_job
from services.schedules.outlook import overlap_warning, rhythm
from services.service import Service
from store.auth.keys import hash_secret

router = APIRouter()


@router.get("/jobs/new")
def new_job(
    request: Request, service: CurrentService, _: MayRun, like: str = "", suite: str = "", demo: bool = False
) -> Response:
    form = {"suite": suite}
    if like:
        job = jobs.get_job(service, like)
        if job.kind == "import":
            raise InvalidInputError(f"{job.id} called no model, so it cannot be run again.")
        form = write_job(job.request.as_posted() | ({"models": []} if job.kind == "play" else {}))
    elif demo:
        form = write_job({"models": DEMO_MODELS, "tags": ["demo"]})
    return _form_page(request, service, form)


@router.post("/jobs/estimate")
def estimate(request: Request, service: CurrentService, caller: MayRun, form: Posted) -> Response:
    """The panel alone for the page's script, and the whole form for a plain button."""
    found: dict[str, Any] = {"forecast": None, "problem": None}
    try:
        if form.get("models"):
            found["forecast"] = jobs.estimate_job(service, caller, read_job(form))
            found |= _of_a_schedule(form, found["forecast"])
    except REFUSALS as error:
        if not is_htmx(request):
            return _form_page(request, service, form, error=error)
        whole = bytes(_form_page(request, service, form).body).decode()
        found["problem"] = in_words_of(whole, request.url.path, error)
    if is_htmx(request):
        return page(request, "jobs/estimate.html", **found)
    return _form_page(request, service, form, **found)


@router.post("/jobs")
def start_job(request: Request, service: CurrentService, caller: MayRun, form: Posted) -> Response:
    if form.get("redraw"):
        return _form_page(request, service, form)
    # Stored with the job, so that not even a crash between two clicks buys it twice.
    once = hash_secret(repr(sorted(form.items()))) if form.get("once") else None
    try:
        job = submit_job(service, read_job(form), caller.key_id, once)
    except REFUSALS as error:
        return _form_page(request, service, form, error=error)
    return redirect(url("jobs", job.id))


def _of_a_schedule(form: Mapping[str, str], forecast: Forecast) -> dict[str, Any]:
    with suppress(InvalidInputError):  # a job's form has no cron line, and a schedule's may be half typed
        month = rhythm(form.get("cron", ""), form.get("timezone") or "UTC", datetime.now(UTC))
        return {"month": month, "overlap": overlap_warning(month.shortest_gap, forecast.seconds_high)}
    return {}


def _form_page(request: Request, service: Service, form: Mapping[str, str], **more: Any) -> Response:
    context: dict[str, Any] = {"forecast": None, "problem": None} | more
    context |= choices(service, request.state.caller.key_id)
    return page(request, "jobs/new.html", form=form, refused="error" in more, **context)
