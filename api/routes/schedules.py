"""Creating, reading, changing, pausing and running schedules."""

from typing import Any

import structlog
from fastapi import APIRouter, Response
from sqlalchemy import Row

from api.auth import Caller, Runner
from api.dependencies import CurrentService, Cursor, IdempotencyKey, Limit
from core.errors import ForbiddenError
from core.schemas.common import Page
from core.schemas.jobs import Job
from core.schemas.schedules import Schedule, Slot, SlotOutcome
from services.schedules import editing, firing
from services.schedules.outlook import with_overlap_warning
from services.schedules.requests import ScheduleChange, ScheduleRequest
from services.service import Service
from store.auth.permissions import may_change_schedule
from store.jobs.job_queries import get_job
from store.schedules import definitions, slots

log = structlog.get_logger()

router = APIRouter(prefix="/schedules", tags=["Schedules"])


@router.post("", status_code=201)
def create_schedule(
    service: CurrentService,
    caller: Runner,
    request: ScheduleRequest,
    response: Response,
    idempotency_key: IdempotencyKey = None,
) -> Schedule:
    """Checks the job and pins its suite's version. Its runs count against the caller's key."""
    schedule_id = editing.create_schedule(
        service.engine, service.settings, service.catalog, request, caller.key_id, idempotency_key
    )
    log.info("A schedule was created", schedule=schedule_id, key=caller.key_id)
    response.headers["Location"] = f"/v1/schedules/{schedule_id}"
    return get_schedule(service, schedule_id)


@router.get("")
def list_schedules(service: CurrentService, limit: Limit = 100, cursor: Cursor = None) -> Page[Schedule]:
    """Newest first."""
    with service.engine.connect() as connection:
        page = definitions.list_schedules(connection, limit=limit, cursor=cursor)
    return Page(items=[with_overlap_warning(service, each) for each in page.items], next=page.next)


@router.get("/{schedule_id}")
def get_schedule(service: CurrentService, schedule_id: str) -> Schedule:
    """Its state, its next run and its last slot."""
    with service.engine.connect() as connection:
        schedule = definitions.get_schedule(connection, schedule_id)
    return with_overlap_warning(service, schedule)


@router.patch("/{schedule_id}")
def change_schedule(
    service: CurrentService, caller: Runner, schedule_id: str, change: ScheduleChange
) -> Schedule:
    """For later runs; one that is going is left as it is."""
    only_pauses = change.model_dump(exclude_unset=True) == {"paused": True}
    schedule = _permitted(service, caller, schedule_id, anyone=only_pauses)
    editing.change_schedule(
        service.engine, service.settings, service.catalog, schedule, change, caller.key_id
    )
    log.info("A schedule was changed", schedule=schedule_id, fields=sorted(change.model_fields_set))
    return get_schedule(service, schedule_id)


@router.post("/{schedule_id}/pause")
def pause_schedule(service: CurrentService, caller: Runner, schedule_id: str) -> Schedule:
    """No slot fires until it is resumed. A run that is going goes on."""
    return change_schedule(service, caller, schedule_id, ScheduleChange(paused=True))


@router.post("/{schedule_id}/resume")
def resume_schedule(service: CurrentService, caller: Runner, schedule_id: str) -> Schedule:
    """From its next slot. If its key was revoked, the caller's takes it over."""
    return change_schedule(service, caller, schedule_id, ScheduleChange(paused=False))


@router.post("/{schedule_id}/run", status_code=202)
def run_schedule(service: CurrentService, caller: Runner, schedule_id: str, response: Response) -> Job:
    """One run now, even while it is paused. It joins the schedule's history and is tested like the others."""
    schedule = _permitted(service, caller, schedule_id)
    job_id = firing.run_now(service.engine, service.settings, service.catalog, schedule)
    service.wake_workers()
    log.info("A schedule was run by hand", schedule=schedule_id, job=job_id, key=caller.key_id)
    response.headers["Location"] = f"/v1/jobs/{job_id}"
    with service.engine.connect() as connection:
        return get_job(connection, job_id)


@router.get("/{schedule_id}/slots")
def list_slots(
    service: CurrentService,
    schedule_id: str,
    outcome: SlotOutcome | None = None,
    job: str | None = None,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Page[Slot]:
    """What became of each slot, and how its run was tested. Newest first."""
    with service.engine.connect() as connection:
        definitions.read_schedule(connection, schedule_id)
        return slots.list_slots(
            connection, schedule_id, outcome=outcome, job_id=job, limit=limit, cursor=cursor
        )


@router.delete("/{schedule_id}", status_code=204)
def delete_schedule(service: CurrentService, caller: Runner, schedule_id: str) -> None:
    """With its slots. Its jobs and alerts stay, and a run that is going goes on."""
    _permitted(service, caller, schedule_id)
    with service.engine.begin() as connection:
        definitions.delete_schedule(connection, schedule_id)
    log.info("A schedule was deleted", schedule=schedule_id, key=caller.key_id)


def _permitted(service: Service, caller: Caller, schedule_id: str, *, anyone: bool = False) -> Row[Any]:
    """Runs count against the schedule's key, so whoever may steer it can spend that key's money."""
    with service.engine.connect() as connection:
        schedule = definitions.read_schedule(connection, schedule_id)
        if anyone or may_change_schedule(connection, caller.role, caller.key_id, schedule.key_id):
            return schedule
    raise ForbiddenError(
        f"{schedule_id} belongs to another key. You may pause it; anything more needs that key, "
        "or an admin key without a cap."
    )
