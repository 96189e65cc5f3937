"""A pilot: each entrant's first trials, a balanced sample, are run, and the job then pauses."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, exists, func, select, update

from store.tables.jobs import entrants, jobs
from store.tables.trials import trials

PILOT_DONE = "The pilot is done. Resume the job to run the rest; the pilot's trials count towards it."
MOST_TRIALS, _LEAST_TRIALS = 60, 12

_NEVER = datetime(9000, 1, 1, tzinfo=UTC)
IS_TO_RUN = (trials.c.state == "pending") & trials.c.not_before.is_distinct_from(_NEVER)


def pilot_size(trials_an_entrant: int) -> int:
    return min(MOST_TRIALS, max(_LEAST_TRIALS, trials_an_entrant // 3), trials_an_entrant)


def hold_the_rest(connection: Connection, job_id: str) -> None:
    """An item's wordings are run side by side, so the pilot takes one of each item's, in turn."""
    first = select(entrants.c.id).filter_by(job_id=job_id, position=0).scalar_subquery()
    total, variants = connection.execute(
        select(func.count(), func.count(trials.c.variant.distinct())).where(trials.c.entrant_id == first)
    ).one()
    order, size = trials.c.run_order, pilot_size(total)
    in_pilot = (order < size * variants) & (order % variants == order // variants % variants)
    held = update(trials).where(_of_job(job_id), trials.c.state == "pending", ~in_pilot)
    connection.execute(held.values(not_before=_NEVER))
    connection.execute(update(jobs).where(jobs.c.id == job_id).values(piloting=True))


def pilot_state(job: Row[Any], members: Sequence[Row[Any]]) -> Literal["running", "done"] | None:
    if not (job.piloting and any(each.done + each.failed < each.total for each in members)):
        return None
    return "done" if job.reason == PILOT_DONE else "running"


def is_done(connection: Connection, job_id: str) -> bool:
    """Whether the entrants that may work have only held trials left."""
    working = select(entrants.c.id).filter_by(job_id=job_id, state="active")
    return not connection.scalar(select(exists().where(trials.c.entrant_id.in_(working), IS_TO_RUN)))


def release_the_rest(connection: Connection, job_id: str) -> None:
    connection.execute(
        update(trials).where(_of_job(job_id), trials.c.not_before == _NEVER).values(not_before=None)
    )
    connection.execute(update(jobs).where(jobs.c.id == job_id).values(piloting=False))


def _of_job(job_id: str) -> ColumnElement[bool]:
    return trials.c.entrant_id.in_(select(entrants.c.id).where(entrants.c.job_id == job_id))
