"""Pausing, resuming, cancelling, rescoring, judging and deleting a job. A refusal stays on the job's page."""

from collections.abc import Mapping
from typing import Literal

from fastapi import APIRouter, Request, Response

from api.dependencies import CurrentService
from api.pages.addresses import url
from api.pages.forms.numbers import plain_dollars
from api.pages.forms.refusals import REFUSALS, FieldError
from api.pages.job_form import Posted
from api.pages.jobs import details_page, job_page
from api.pages.rendering import for_one_view, redirect
from api.pages.visitors import MayAdminister, MayRun
from api.routes import jobs
from core.formatting import dollars
from core.schemas.job_request import JudgeRequest, ResumeRequest
from services.service import Service

router = APIRouter(prefix="/jobs/{job_id}")


@router.post("/delete")
def delete_job(request: Request, service: CurrentService, caller: MayAdminister, job_id: str) -> Response:
    try:
        jobs.delete_job(service, caller, job_id)
    except REFUSALS as error:
        return for_one_view(details_page(request, service, job_id, error=error))
    return redirect(url("jobs"))


@router.post("/judge")
def judge_job(
    request: Request, service: CurrentService, caller: MayRun, job_id: str, form: Posted
) -> Response:
    try:
        given = {"judge": form.get("judge", ""), "budget_usd": _new_budget(service, job_id, form)}
        jobs.judge_job(service, caller, job_id, JudgeRequest.model_validate(given))
    except REFUSALS as error:
        return for_one_view(details_page(request, service, job_id, form, error))
    return redirect(url("jobs", job_id))


@router.post("/{action}")
def steer_job(
    request: Request,
    service: CurrentService,
    caller: MayRun,
    job_id: str,
    action: Literal["pause", "resume", "retry", "cancel", "rescore"],
    form: Posted,
) -> Response:
    try:
        if action in ("resume", "retry"):
            reopen = jobs.resume_job if action == "resume" else jobs.retry_job
            wanted = ResumeRequest.model_validate({"budget_usd": _new_budget(service, job_id, form)})
            reopen(service, caller, job_id, wanted)
        else:
            steer = {"pause": jobs.pause_job, "cancel": jobs.cancel_job, "rescore": jobs.rescore_job}[action]
            steer(service, caller, job_id)
    except REFUSALS as error:
        show = details_page if action == "rescore" else job_page
        return for_one_view(show(request, service, job_id, form, error))
    return redirect(url("jobs", job_id))


def _new_budget(service: Service, job_id: str, form: Mapping[str, str]) -> str | None:
    if typed := form.get("budget_usd"):
        return plain_dollars("budget_usd", typed)
    if typed is not None and (cap := jobs.get_job(service, job_id).budget_usd):
        raise FieldError(
            "budget_usd",
            f"This job's cap of {dollars(cap)} can be changed, but not removed. Enter an amount.",
        )
    return None
