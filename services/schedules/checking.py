"""Tests each scheduled run once. Its result, alerts, events and snapshots are written in one transaction."""

from collections.abc import Callable
from typing import Any

import structlog
from sqlalchemy import Engine, Row

from core.errors import GaveUpError, NotFoundError
from core.schemas.history import NewAlert
from core.schemas.jobs import Job
from core.schemas.schedules import Check
from services.schedules.assessment import Assessment
from services.schedules.requirements import assess_and_gate
from store.database import TRANSIENT_ERRORS
from store.jobs.job_queries import get_job
from store.jobs.lifecycle import PAUSED_ON_REQUEST, lock_job
from store.schedules import checks
from store.schedules.alerts import raise_alert
from store.schedules.definitions import read_schedule

log = structlog.get_logger()

Assess = Callable[[Engine, Row[Any], Job], Assessment]


def check_next(engine: Engine, stack_scope: str | None = None, assess: Assess = assess_and_gate) -> bool:
    """False when no run is waiting."""
    with engine.begin() as connection:
        claim = checks.claim_check(connection, stack_scope)
    if claim is None:
        return False
    try:
        run_check(engine, claim, assess)
    except NotFoundError:
        log.info("A job or its schedule was deleted before the test for change", job=claim.job_id)
    return True


def run_check(engine: Engine, claim: Row[Any], assess: Assess = assess_and_gate) -> None:
    with engine.connect() as connection:
        schedule, job = read_schedule(connection, claim.schedule_id), get_job(connection, claim.job_id)
        reported = checks.was_reported_incomplete(connection, job.id)
    assessment = _assessment(engine, schedule, job, reported, assess)
    simulated = {each.label: each.kind == "simulated" for each in job.entrants}
    with engine.begin() as connection:
        current = lock_job(connection, job.id)
        # A job that was retried meanwhile is tested when it has been scored again.
        stale = (current.status, current.revision) != (job.status, job.revision)
        if not checks.close_check(connection, claim, None if stale else assessment.check) or stale:
            return
        checks.add_snapshots(connection, claim, assessment.snapshots)
        for alert in assessment.alerts:
            raise_alert(
                connection,
                alert,
                schedule,
                suite=job.suite,
                simulated=simulated[alert.label] if alert.label else all(simulated.values()),
                job_id=job.id,
                stack_scope=current.stack_scope,
            )
    log.info("A scheduled run was checked", schedule=schedule.id, job=job.id, alerts=len(assessment.alerts))


def _assessment(engine: Engine, schedule: Row[Any], job: Job, reported: bool, assess: Assess) -> Assessment:
    if job.status == "cancelled":
        return _untested(schedule, "The run was cancelled.")
    if (
        job.status in ("paused", "failed")
        and not (job.reason or "").startswith(PAUSED_ON_REQUEST)
        and not reported
    ):
        what = "is paused" if job.status == "paused" else "failed"
        message = f"The run {what} after {job.progress.done:,} of {job.progress.total:,} trials. {job.reason}"
        return Assessment(
            None, [NewAlert(kind="incomplete", message=message, details=job.progress.model_dump())]
        )
    if job.status != "completed":
        return Assessment(None)
    try:
        return assess(engine, schedule, job)
    except (NotFoundError, *TRANSIENT_ERRORS):
        raise
    except GaveUpError as error:  # left open, it would hold up every later run's test
        cause = f"The test for change failed: {error}."
    except Exception as error:
        log.exception("The test for change failed", job=job.id)
        cause = f"The test for change met an internal error ({type(error).__name__}); see the worker's log."
    return _untested(schedule, cause, NewAlert(kind="incomplete", message=cause))


def _untested(schedule: Row[Any], cause: str, *alerts: NewAlert) -> Assessment:
    check = Check(
        against="baseline" if schedule.baseline else "history",
        alerts=len(alerts),
        summary=f"Not tested. {cause}",
        entrants=[],
        findings=[],
    )
    return Assessment(check, alerts)
