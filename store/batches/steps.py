"""A sealed batch's changes of state. Each holds only for the worker that has leased its next step."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, delete, func, select, text, update

from core.endpoints import Dialect
from core.schemas.batches import BatchState
from store.jobs.lifecycle import change_job, lock_job
from store.tables.batches import OPEN_BATCH, batch_requests, batches
from store.work.leases import free_trials
from store.work.messages import EntrantPause
from store.work.pause_entrant import pause_entrant

_UNWANTED = "(j.status = 'cancelled' OR e.state = 'stopped')"

_LEASE = text(f"""
    UPDATE batches b SET lease_id = :lease_id
    FROM entrants e JOIN jobs j ON j.id = e.job_id
    WHERE e.id = b.entrant_id AND b.id = ANY(ARRAY(
        SELECT b.id FROM batches b JOIN entrants e ON e.id = b.entrant_id JOIN jobs j ON j.id = e.job_id
        WHERE b.{OPEN_BATCH} AND b.id <> ALL(CAST(:busy AS bigint[]))
          AND (b.next_step_at <= now()
               OR b.state = 'running' AND {_UNWANTED} AND NOT b.cancelled AND b.failures = 0)
          AND (b.lease_id = :lease_id
               OR NOT EXISTS (SELECT FROM leases WHERE id = b.lease_id AND NOT revoked))
          AND (CAST(:scope AS text) IS NULL OR j.stack_scope = :scope)
        ORDER BY b.next_step_at LIMIT :count FOR NO KEY UPDATE OF b SKIP LOCKED))
    RETURNING b.id, b.lease_id, b.entrant_id, e.job_id, e.model, b.token, b.dialect, b.size, b.state,
              b.remote_id, b.cancelled, b.failures, b.submitted_at, b.expires_at, b.missing_since,
              {_UNWANTED}, now()
""")

_MAY_WORK = text("""
    SELECT e.state = 'active' AND j.status IN ('queued', 'running')
    FROM entrants e JOIN jobs j ON j.id = e.job_id WHERE e.id = :entrant_id
""")

_QUEUE_AGAIN = text("""
    WITH moved AS (UPDATE batch_requests SET batch_id = NULL WHERE batch_id = :id)
    UPDATE trials SET lease_id = 0 WHERE entrant_id = :entrant_id AND lease_id = -CAST(:id AS bigint)
""")

_REFUSALS_IN_A_ROW = text("""
    SELECT count(*) FROM batches b JOIN entrants e ON e.id = b.entrant_id JOIN jobs j ON j.id = e.job_id
    WHERE e.id = :entrant_id AND b.state = 'refused' AND b.created_at >= j.resumed_at
      AND b.id > (SELECT coalesce(max(id), 0) FROM batches WHERE entrant_id = e.id AND state = 'closed')
""")


@dataclass(frozen=True, slots=True)
class LeasedBatch:
    id: int
    lease_id: int
    entrant_id: int
    job_id: str
    model: str
    token: str
    dialect: Dialect
    size: int
    state: BatchState
    remote_id: str | None
    cancelled: bool
    failures: int
    submitted_at: datetime | None
    expires_at: datetime | None
    missing_since: datetime | None
    unwanted: bool  # its job is cancelled, or its entrant stopped
    now: datetime  # by the database's clock

    def key_of(self, trial_id: int) -> str:
        return f"{self.token}-{trial_id}"

    def seconds_since(self, moment: datetime | None) -> float:
        return (self.now - moment).total_seconds() if moment else 0


def lease_due(
    connection: Connection, lease_id: int, stack_scope: str | None, busy: Collection[int], count: int
) -> list[LeasedBatch]:
    values = {"lease_id": lease_id, "scope": stack_scope, "busy": list(busy), "count": count}
    return [LeasedBatch(*row) for row in connection.execute(_LEASE, values)]


def request_bodies(connection: Connection, batch: LeasedBatch) -> list[tuple[str, bytes]]:
    rows = connection.execute(
        select(*batch_requests.c["trial_id", "body"])
        .filter_by(batch_id=batch.id)
        .order_by(batch_requests.c.id)
    )
    return [(batch.key_of(trial_id), body) for trial_id, body in rows]


def other_remote_ids(connection: Connection, batch: LeasedBatch) -> set[str]:
    running = select(batches.c.remote_id).where(batches.c.state == "running", batches.c.id != batch.id)
    return set(connection.scalars(running))


def record(connection: Connection, batch: LeasedBatch, /, **values: Any) -> bool:
    """False if the lease has passed on."""
    held = update(batches).filter_by(id=batch.id, lease_id=batch.lease_id)
    return connection.execute(held.values(**values)).rowcount == 1


def release(connection: Connection, batch: LeasedBatch, /, seconds: float, **values: Any) -> bool:
    """Until its next step. A step that failed gives `failures` and `error`."""
    due = {"lease_id": None, "next_step_at": func.now() + timedelta(seconds=seconds)}
    return record(connection, batch, **{"failures": 0, "error": None} | due | values)


def begin_submitting(connection: Connection, batch: LeasedBatch, hours: int) -> bool:
    """Commit this before the provider is asked. The batch then counts as bought until shown not to be."""
    lock_job(connection, batch.job_id)
    if not connection.scalar(_MAY_WORK, {"entrant_id": batch.entrant_id}):
        if record(connection, batch, lease_id=None):
            connection.execute(_QUEUE_AGAIN, {"id": batch.id, "entrant_id": batch.entrant_id})
            connection.execute(delete(batches).filter_by(id=batch.id))
        return False
    times = {"submitted_at": func.now(), "expires_at": func.now() + timedelta(hours=hours)}
    return record(connection, batch, state="submitting", **times)


def confirm(connection: Connection, batch: LeasedBatch, remote_id: str) -> bool:
    """True whoever holds the lease, so it needs none. False if the batch was given up meanwhile."""
    found = update(batches).filter_by(id=batch.id, state="submitting")
    running = {"state": "running", "remote_id": remote_id, "next_step_at": func.now() + timedelta(seconds=1)}
    connection.execute(found.values(**running, lease_id=None, failures=0, error=None))
    return bool(connection.scalar(select(batches.c.remote_id == remote_id).filter_by(id=batch.id)))


def refusals_in_a_row(connection: Connection, batch: LeasedBatch) -> int:
    return int(connection.scalar(_REFUSALS_IN_A_ROW, {"entrant_id": batch.entrant_id}))


def refuse(
    connection: Connection, batch: LeasedBatch, error: str, seconds: float, *, too_large: bool, pause: bool
) -> None:
    """It was not run. Its requests are queued again, for a batch no sooner than `seconds` from now."""
    lock_job(connection, batch.job_id)
    if release(connection, batch, seconds, state="refused", error=error, too_large=too_large):
        connection.execute(_QUEUE_AGAIN, {"id": batch.id, "entrant_id": batch.entrant_id})
        if pause:
            pause_entrant(
                connection, EntrantPause(batch.entrant_id, "paused", f"A batch was refused. {error}")
            )


def close(connection: Connection, batch: LeasedBatch, error: str | None = None) -> None:
    """A trial that it still holds stays charged. A job that is not running is scored again."""
    job = lock_job(connection, batch.job_id)
    if release(connection, batch, 0, state="closed", error=error):
        free_trials(connection, -batch.id)
        connection.execute(delete(batch_requests).filter_by(batch_id=batch.id))
        if job.status in ("paused", "cancelled"):
            change_job(connection, job.id, score_due=True)
