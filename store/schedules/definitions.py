"""Creating, changing, reading and deleting schedules."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from core.errors import ConflictError, NotFoundError
from core.schemas.common import Page
from core.schemas.job_request import JobSpec
from core.schemas.schedules import Schedule, Slot
from store.ids import new_id
from store.operations.periodic import beat_is_alive
from store.paging import read_page
from store.schedules.slots import last_slots
from store.tables.keys import api_keys
from store.tables.schedules import schedules

NO_BEAT = "No scheduler is alive, so nothing fires. Start one with `metacog beat`, or run `metacog serve`."
KEY_REVOKED = "Its key has been revoked. An admin key can resume it, and then takes it over."
NO_BUDGET = "Its runs have no budget, so nothing but the size of the job limits what one may spend."

_REVOKED = (
    select(api_keys.c.id).where(api_keys.c.id == schedules.c.key_id, api_keys.c.revoked_at.is_not(None))
).exists()
_SCHEDULES = select(schedules, _REVOKED.label("key_revoked"))


def database_now(connection: Connection) -> datetime:
    now: datetime = connection.execute(select(func.clock_timestamp())).scalar_one()
    return now


def read_schedule(connection: Connection, schedule_id: str, *, lock: bool = False) -> Row[Any]:
    query = _SCHEDULES.where(schedules.c.id == schedule_id)
    row = connection.execute(query.with_for_update(of=schedules, key_share=True) if lock else query).first()
    if row is None:
        raise NotFoundError(f"There is no schedule {schedule_id!r}. `metacog schedules` lists them.")
    return row


def insert_schedule(connection: Connection, limit: int, once: str | None = None, **values: Any) -> str:
    """The same `once` again gives the schedule that it made, as it is."""
    connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended("schedules", 0))))
    schedule_id = new_id("sch", once)
    if connection.scalar(select(schedules.c.id).where(schedules.c.id == schedule_id)):
        return schedule_id
    if connection.execute(select(func.count()).select_from(schedules)).scalar_one() >= limit:
        raise ConflictError(
            f"The limit of {limit} schedules is reached. Delete one, or raise `max_schedules`."
        )
    connection.execute(insert(schedules).values(id=schedule_id, **values))
    return schedule_id


def change_schedule(connection: Connection, schedule_id: str, **values: Any) -> None:
    connection.execute(
        update(schedules)
        .where(schedules.c.id == schedule_id)
        .values(epoch=schedules.c.epoch + 1, updated_at=func.now(), **values)
    )


def move_on(connection: Connection, schedule_id: str, next_run_at: datetime) -> None:
    connection.execute(update(schedules).where(schedules.c.id == schedule_id).values(next_run_at=next_run_at))


def delete_schedule(connection: Connection, schedule_id: str) -> None:
    """Its slots go with it. Its jobs and alerts stay, and still name it."""
    connection.execute(delete(schedules).where(schedules.c.id == schedule_id))


def due_schedules(connection: Connection, now: datetime) -> Sequence[Row[Any]]:
    """Those to fire, and those to stop."""
    wanted = (schedules.c.next_run_at <= now) | (_REVOKED & (schedules.c.state == "active"))
    return connection.execute(_SCHEDULES.where(wanted).order_by(schedules.c.next_run_at)).all()


def get_schedule(connection: Connection, schedule_id: str) -> Schedule:
    return _described(connection, [read_schedule(connection, schedule_id)])[0]


def list_schedules(connection: Connection, *, limit: int = 100, cursor: str | None = None) -> Page[Schedule]:
    """Newest first."""
    rows, following = read_page(connection, _SCHEDULES, schedules.c.number, limit, cursor)
    return Page(items=_described(connection, rows), next=following)


def calls_only_simulations(job: JobSpec) -> bool:
    models = [*(each.model for each in job.entrants), *job.role_models.values()]
    return all(model.startswith("sim/") for model in models)


def _described(connection: Connection, rows: Sequence[Row[Any]]) -> list[Schedule]:
    latest, beating = last_slots(connection, [row.id for row in rows]), beat_is_alive(connection)
    return [_schedule(row, latest.get(row.id), beating) for row in rows]


def _schedule(row: Row[Any], last_slot: Slot | None, beating: bool) -> Schedule:
    state = "stopped" if row.key_revoked else row.state
    warnings = [NO_BEAT] if state == "active" and not beating else []
    if row.job.budget_usd is None and not calls_only_simulations(row.job):
        warnings.append(NO_BUDGET)
    if last_slot and last_slot.outcome != "fired":
        warnings.append(f"Its last slot was {last_slot.outcome}. {last_slot.reason}")
    elif last_slot and last_slot.job_status in ("paused", "failed"):
        warnings.append(f"Its last run, {last_slot.job_id}, is {last_slot.job_status}.")
    shown = {
        "state": state,
        "paused": state != "active",
        "reason": KEY_REVOKED if row.key_revoked else None,
        "next_run_at": row.next_run_at if state == "active" else None,
    }
    return Schedule(**row._asdict() | shown, last_slot=last_slot, warnings=warnings)
