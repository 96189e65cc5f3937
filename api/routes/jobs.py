"""Creating, listing, polling, pausing, resuming and cancelling jobs."""

from typing import Annotated

import structlog
from fastapi import APIRouter, Query, Response

from api.auth import Admin, Runner
from api.dependencies import CurrentService, Cursor, IdempotencyKey, Limit
from core.schemas.common import Page
from core.schemas.forecast import Forecast
from core.schemas.job_request import JudgeRequest, ResumeRequest
from core.schemas.jobs import Job, JobStatus, JobSummary
from items.suites.job_request import JobRequest
from services.forecast.job_forecast import forecast
from services.jobs.judging import add_judge
from services.jobs.steering import reopen_job, steer_job
from services.jobs.submission import prepare_job, submit_job
from store.jobs import job_queries, lifecycle

log = structlog.get_logger()

router = APIRouter(prefix="/jobs", tags=["Jobs"])


@router.post("", status_code=202)
def post_job(
    service: CurrentService,
    caller: Runner,
    request: JobRequest,
    response: Response,
    idempotency_key: IdempotencyKey = None,
) -> Job:
    """Checks the job, freezes its form and queues it. Poll its `id` until it is `completed`."""
    job = submit_job(service, request, caller.key_id, idempotency_key)
    response.headers["Location"] = f"/v1/jobs/{job.id}"
    return job


@router.post("/estimate")
def estimate_job(service: CurrentService, _: Runner, request: JobRequest) -> Forecast:
    """The calls, tokens, cost, time and precision to expect. Nothing is queued and no model is called."""
    return forecast(service, prepare_job(service.engine, service.settings, service.catalog, request))


@router.get("")
def list_jobs(
    service: CurrentService,
    status: JobStatus | None = None,
    tag: str | None = None,
    suite: str | None = None,
    schedule: Annotated[str | None, Query(description="A schedule's id.")] = None,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Page[JobSummary]:
    """Newest first."""
    with service.engine.connect() as connection:
        return job_queries.list_jobs(
            connection, limit=limit, cursor=cursor, status=status, tag=tag, suite=suite, schedule_id=schedule
        )


@router.get("/{job_id}")
def get_job(service: CurrentService, job_id: str) -> Job:
    """Status, progress, spend and time left, in all and by entrant."""
    with service.engine.connect() as connection:
        return job_queries.get_job(connection, job_id)


@router.post("/{job_id}/cancel")
def cancel_job(service: CurrentService, _: Runner, job_id: str) -> Job:
    """For good. Calls in flight are still stored, and what is there is scored as partial."""
    return steer_job(
        service, job_id, lambda connection: lifecycle.cancel(connection, job_id, service.settings.stack_scope)
    )


@router.post("/{job_id}/pause")
def pause_job(service: CurrentService, _: Runner, job_id: str) -> Job:
    """Calls in flight are still stored, and what is there is scored as partial."""
    return steer_job(service, job_id, lambda connection: lifecycle.pause(connection, job_id))


@router.post("/{job_id}/resume")
def resume_job(
    service: CurrentService, caller: Runner, job_id: str, request: ResumeRequest | None = None
) -> Job:
    """Goes on from the stored replies, under a new budget if one is given."""
    return reopen_job(
        service, caller.key_id, job_id, request.budget_usd if request else None, lifecycle.resume
    )


@router.post("/{job_id}/retry")
def retry_job(
    service: CurrentService, caller: Runner, job_id: str, request: ResumeRequest | None = None
) -> Job:
    """Runs only the trials that failed, from their stored replies, and adds a revision of the metrics."""
    return reopen_job(
        service, caller.key_id, job_id, request.budget_usd if request else None, lifecycle.retry
    )


@router.post("/{job_id}/rescore")
def rescore_job(service: CurrentService, _: Runner, job_id: str) -> Job:
    """Reads the stored replies with today's reader and adds a revision of the metrics. Calls no model."""
    return steer_job(
        service,
        job_id,
        lambda connection: lifecycle.rescore(connection, job_id, service.settings.stack_scope),
    )


@router.post("/{job_id}/judge")
def judge_job(service: CurrentService, caller: Runner, job_id: str, request: JudgeRequest) -> Job:
    """Has a judge mark a finished job's undecided answers, and adds a revision. No entrant is asked again."""
    return add_judge(service, caller.key_id, job_id, request)


@router.delete("/{job_id}", status_code=204)
def delete_job(service: CurrentService, _: Admin, job_id: str) -> None:
    """Removes a job that is not running, with its replies and metrics, for good."""
    with service.engine.begin() as connection:
        lifecycle.delete_job(connection, job_id)
    log.info("A job was deleted", job=job_id)
