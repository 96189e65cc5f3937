"""The list of jobs, and a job's pages: progress, results, details and downloads."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from api.admission.hand_off import hand_off
from api.admission.request_queues import RESULTS
from api.dependencies import CurrentService, Cursor
from api.pages.addresses import url
from api.pages.forms.refusals import FieldError
from api.pages.rendering import page, redirect
from api.pages.results.adaptive import adaptive_sections
from api.pages.results.assemble import assemble
from api.pages.results.scored_job import ScoredJob
from api.routes import comparisons, files, history, jobs, reports
from core.errors import InvalidInputError
from core.schemas.forecast import Forecast
from core.schemas.jobs import ACTIVE_STATUSES, Job, JobStatus, JobSummary
from core.schemas.leaderboard import RankBy, metric_of
from core.schemas.results import Scope
from formats.exports.writers import Format
from items.suites.registry import suite_of
from services.forecast.job_forecast import forecast
from services.jobs.planning import adaptive_progress
from services.jobs.submission import prepare_job
from services.service import Service
from store.auth.permissions import may_reopen_job
from store.schedules.slots import list_slots
from store.trials.page_queries import has_free_text

router = APIRouter(prefix="/jobs")

_PAGE = 30
_MOST_ALERTS = 1000


def is_live(job: JobSummary) -> bool:
    return job.status in ACTIVE_STATUSES or job.scoring


def actions(job: Job) -> list[str]:
    """What it makes sense to offer. The service still decides."""
    active, run = job.status in ACTIVE_STATUSES, job.kind == "run"
    states = {each.state for each in job.entrants}
    offered = {
        "resume": run and (job.status == "paused" or (active and "paused" in states)),
        "pause": run and active,
        "retry": run
        and job.status in ("completed", "failed")
        and (job.progress.failed or job.failed_signals or "stopped" in states),
        "cancel": active or job.status == "paused",
    }
    return [name for name, applies in offered.items() if applies]


def _state(job: Job) -> str:
    """When this changes, more of the page does than its progress."""
    return "-".join([str(job.revision), str(is_live(job)), *actions(job)])


def _context(job: Job) -> dict[str, Any]:
    return {"job": job, "live": is_live(job), "actions": actions(job), "state": _state(job)}


def _controls(
    request: Request, service: Service, job: Job, posted: Mapping[str, str] | None
) -> dict[str, Any]:
    """What the visitor may do, and what the forms for it hold."""
    caller = request.state.caller
    with service.engine.connect() as connection:
        may_spend = caller.role != "read" and may_reopen_job(connection, caller.key_id, job.id)
    standing = {
        "budget_usd": f"{job.budget_usd:.9f}".rstrip("0").rstrip(".") if job.budget_usd else "",
        "judge": "".join(each.model for each in job.role_models if each.role == "judge"),
    }
    return {"may_spend": may_spend, "form": standing | dict(posted or {})}


def _alerts(service: Service, job: Job) -> dict[str, Any]:
    if not job.schedule_id:
        return {"alerts": [], "being_checked": False}
    with service.engine.connect() as connection:
        slots = list_slots(
            connection, job.schedule_id, outcome=None, job_id=job.id, limit=1, cursor=None
        ).items
    return {
        "being_checked": job.status == "completed" and any(each.check is None for each in slots),
        "alerts": history.list_alerts(service, history.AlertQuery(job=job.id, limit=_MOST_ALERTS)).items,
    }


def _after_pilot(service: Service, job: Job) -> Forecast | None:
    if job.pilot != "done":
        return None
    whole = job.request.model_copy(
        update={"pilot": False, "suite_version": job.form.version, "budget_usd": job.budget_usd}
    )
    try:
        return forecast(service, prepare_job(service.engine, service.settings, service.catalog, whole))
    except InvalidInputError:  # its endpoint has changed since, which resuming will report
        return None


@router.get("")
def list_jobs(
    request: Request,
    service: CurrentService,
    status: JobStatus | None = None,
    tag: str | None = None,
    cursor: Cursor = None,
) -> Response:
    found = jobs.list_jobs(service, status=status, tag=tag, limit=_PAGE, cursor=cursor)
    live = any(is_live(each) and each.kind != "play" for each in found.items)
    return page(request, "jobs/list.html", jobs=found, live=live, only=status, tag=tag, cursor=cursor)


@router.get("/{job_id}")
def show_job(
    request: Request, service: CurrentService, job_id: str, rank_by: RankBy | None = None
) -> Response:
    return job_page(request, service, job_id, rank_by=rank_by)


def job_page(
    request: Request,
    service: Service,
    job_id: str,
    posted: Mapping[str, str] | None = None,
    error: Exception | None = None,
    rank_by: RankBy | None = None,
) -> Response:
    job = jobs.get_job(service, job_id)
    if not is_live(job):  # a live job's page has the button that pauses it
        hand_off(request, RESULTS)
    results = None
    if job.revision and not is_live(job):
        results = assemble(replace(ScoredJob.load(service, job), rank_by=rank_by and metric_of(rank_by)))
    context = _context(job) | _controls(request, service, job, posted) | _alerts(service, job)
    return page(
        request, "jobs/job.html", error=error, results=results, forecast=_after_pilot(service, job), **context
    )


@router.get("/{job_id}/alerts")
def show_alerts(request: Request, service: CurrentService, job_id: str) -> Response:
    job = jobs.get_job(service, job_id)
    return page(request, "jobs/alerts.html", job=job, **_alerts(service, job))


@router.get("/{job_id}/progress")
def show_progress(request: Request, service: CurrentService, job_id: str, state: str = "") -> Response:
    job = jobs.get_job(service, job_id)
    if state != _state(job):
        return Response(status_code=204, headers={"HX-Refresh": "true"})
    return page(request, "jobs/progress.html", **_context(job))


@router.get("/{job_id}/settling")
def show_settling(request: Request, service: CurrentService, job_id: str) -> Response:
    def trials_url(label: str, **filters: object) -> str:
        return url("jobs", job_id, "trials", label=label, **filters)

    summaries = {each.label: each.adaptive for each in adaptive_progress(service.engine, job_id)}
    job = jobs.get_job(service, job_id)
    footnote = f"Partial results. {'Simulated. ' * job.simulated}metacog {job_id}."
    return page(
        request,
        "jobs/settling.html",
        sections=adaptive_sections(job, summaries, trials_url),
        footnote=footnote,
    )


@router.get("/{job_id}/model")
def show_model(request: Request, service: CurrentService, job_id: str, label: str) -> Response:
    job = jobs.get_job(service, job_id)
    results = assemble(ScoredJob.load(service, job), label) if job.revision else None
    if results is None:
        return redirect(url("jobs", job_id))
    entrant = job.entrants[job.labels.index(label)]
    return page(request, "jobs/model.html", job=job, entrant=entrant, results=results)


@router.get("/{job_id}/details")
def show_details(request: Request, service: CurrentService, job_id: str) -> Response:
    return details_page(request, service, job_id)


def details_page(
    request: Request,
    service: Service,
    job_id: str,
    posted: Mapping[str, str] | None = None,
    error: Exception | None = None,
) -> Response:
    job = jobs.get_job(service, job_id)
    finished = job.kind == "run" and job.status in ("completed", "failed") and not job.replies_deleted
    with service.engine.connect() as connection:
        may_judge = (
            finished and "judge" in suite_of(job.form).protocol.roles and has_free_text(connection, job_id)
        )
    context = _context(job) | _controls(request, service, job, posted)
    return page(request, "jobs/details.html", error=error, may_judge=may_judge, **context)


@router.get("/{job_id}/report")
def download_report(service: CurrentService, job_id: str, format: reports.ReportFormat = "html") -> Response:
    return reports.get_report(service, job_id, format)


@router.get("/{job_id}/export")
def download_export(
    service: CurrentService, job_id: str, format: Format = "csv", table: Literal["trials"] | Scope = "trials"
) -> Response:
    return files.export_job(service, job_id, format, table)


@router.get("/{job_id}/leaderboard", response_model=None)
def download_leaderboard(
    request: Request,
    service: CurrentService,
    job_id: str,
    format: Literal["csv", "markdown", "latex"],
    rank_by: RankBy | Literal[""] = "",
    columns: str = "",
) -> Any:
    try:
        return comparisons.leaderboard(service, [job_id], format, rank_by or None, [columns])
    except InvalidInputError as error:
        if not (columns or rank_by):
            raise
        chosen = {"format": format, "rank_by": rank_by, "columns": columns}
        refusal = FieldError("columns" if columns else "rank_by", str(error))
        return details_page(request, service, job_id, chosen, refusal)
