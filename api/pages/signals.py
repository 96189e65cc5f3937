"""A job's page of signals: which to use for each model, and what it costs."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import AfterValidator

from api.dependencies import CurrentService
from api.pages.addresses import url
from api.pages.rendering import page, redirect
from api.pages.results.scored_job import ScoredJob
from api.pages.results.signals import signal_rows, signal_sections
from api.routes import jobs
from core.schemas.common import storable

router = APIRouter(prefix="/jobs")

Chosen = Annotated[str, AfterValidator(storable)]  # empty for all


@router.get("/{job_id}/signals")
def show_signals(
    request: Request, service: CurrentService, job_id: str, label: Chosen = "", domain: Chosen = ""
) -> Response:
    job = jobs.get_job(service, job_id)
    if not job.revision:
        return redirect(url("jobs", job_id))
    scored = ScoredJob.load(service, job)
    rows, note = signal_rows(scored, label or None, domain or None)
    return page(
        request,
        "jobs/signals.html",
        job=job,
        chosen={"label": label, "domain": domain},
        labels=[("", "All"), *((each, each) for each in job.labels)],
        domains=[(each, scored.domain_name(each)) for each in scored.results.domains()],
        sections=signal_sections(scored, rows) if rows else [],
        note=note,
        caveats=scored.caveats,
        left_out=scored.left_out,
        footnote=f"{f'Domain {domain}. ' * bool(domain)}{scored.footnote}",
    )
