"""Changing a job's state on request, and telling the workers."""

from collections.abc import Callable
from typing import Any

import structlog
from sqlalchemy import Connection, Row

from core.errors import ForbiddenError
from core.schemas.jobs import ACTIVE_STATUSES, Job
from services.jobs.submission import budget_within_cap
from services.service import Service
from store.auth.permissions import may_reopen_job
from store.jobs import job_queries, lifecycle, new_jobs
from store.money import to_usd

log = structlog.get_logger()


def steer_job(service: Service, job_id: str, change: Callable[[Connection], None]) -> Job:
    with service.engine.begin() as connection:
        was_active = lifecycle.lock_job(connection, job_id).status in ACTIVE_STATUSES
        change(connection)
        job = job_queries.get_job(connection, job_id)
        if job.kind == "run" and job.status in ACTIVE_STATUSES and not was_active:
            new_jobs.require_room_for_job(connection, service.settings.max_active_jobs, but_for=job_id)
    service.wake_workers()
    log.info("A job was steered", job=job_id, status=job.status)
    return job


def reopen_job(
    service: Service,
    key_id: str | None,
    job_id: str,
    new_budget_usd: float | None,
    reopen: Callable[[Connection, str, int | None, str | None], None],
) -> Job:
    def change(connection: Connection) -> None:
        job = lock_to_spend(connection, key_id, job_id)
        standing_budget = None if job.budget_nanos is None else to_usd(job.budget_nanos)
        budget_usd = new_budget_usd or standing_budget
        unpriced = lifecycle.unpriced_models(connection, job_id)
        budget = budget_usd and budget_within_cap(connection, job.key_id, budget_usd, unpriced, job_id=job_id)
        reopen(connection, job_id, int(budget) if budget else None, service.settings.stack_scope)

    return steer_job(service, job_id, change)


def lock_to_spend(connection: Connection, key_id: str | None, job_id: str) -> Row[Any]:
    job = lifecycle.lock_job(connection, job_id)
    # Spend counts against the key that posted the job, so a capped key could get round its cap here.
    if not may_reopen_job(connection, key_id, job_id):
        raise ForbiddenError("A key with a cap on spend may resume, retry or judge only its own jobs.")
    return job
