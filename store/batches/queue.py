"""Queueing trials' requests, and sealing an entrant's queue into batches."""

import secrets
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Engine, Row, insert, text

from providers.batches.base import MAX_BYTES, MAX_REQUESTS
from store.database import as_json
from store.jobs.lifecycle import lock_job
from store.tables.batches import OPEN_BATCH, batch_requests
from store.work.leases import STILL_HELD
from store.work.messages import BatchRequest

_ENVELOPE_BYTES = 200

_ANY_WORK = text(f"""
    SELECT EXISTS (SELECT FROM batch_requests WHERE batch_id IS NULL)
        OR EXISTS (SELECT FROM batches WHERE {OPEN_BATCH})
""")

_HOLD = text(f"""
    UPDATE trials t SET lease_id = 0, suspect_group = NULL
    FROM json_to_recordset(CAST(:rows AS json)) AS x(id bigint, lease_id bigint)
    WHERE {STILL_HELD} RETURNING t.id, x.lease_id
""")

# A turn is complete when no more of its requests can come. If the budget or a delay holds the rest back,
# the queue goes quiet; if a slow judge does, it grows old. After a batch for which the account's queue had no
# room, they go one at a time at half its size, which doubles with each that is run.
_QUEUES = """
    SELECT e.id AS entrant_id, e.job_id, e.state = 'active' AND j.status IN ('queued', 'running') AS may_work,
           (q.size >= :most OR q.oldest < now() - interval '10 minutes' OR NOT (
                EXISTS (SELECT FROM trials WHERE entrant_id = e.id AND lease_id > 0)
                OR EXISTS (SELECT FROM batches WHERE entrant_id = e.id AND state = 'collecting')
                OR q.newest > now() - interval '2 seconds' AND EXISTS (
                    SELECT FROM trials WHERE entrant_id = e.id AND state = 'pending' AND lease_id IS NULL))
           ) AND NOT (b.backing_off OR b.busy AND coalesce(full_queue.room < :most, false)) AS ready,
           CAST(least(full_queue.room, :most) AS int) AS room
    FROM (SELECT entrant_id, count(*) AS size, min(created_at) AS oldest, max(created_at) AS newest
          FROM batch_requests WHERE batch_id IS NULL GROUP BY 1) q
    JOIN entrants e ON e.id = q.entrant_id JOIN jobs j ON j.id = e.job_id,
    LATERAL (SELECT coalesce(bool_or(state = 'refused' AND next_step_at > now()), false) AS backing_off,
                    coalesce(bool_or({open}), false) AS busy
             FROM batches WHERE entrant_id = e.id) b
    LEFT JOIN LATERAL (
        SELECT greatest(16, size / 2) * power(2, least(20, (
            SELECT count(*) FROM batches WHERE entrant_id = e.id AND state = 'closed' AND id > r.id))) AS room
        FROM batches r WHERE entrant_id = e.id AND too_large ORDER BY id DESC LIMIT 1) full_queue ON true
    WHERE {which}
"""
_IN_SCOPE = text(
    _QUEUES.format(open=OPEN_BATCH, which="CAST(:scope AS text) IS NULL OR j.stack_scope = :scope")
)
_OF_ENTRANT = text(_QUEUES.format(open=OPEN_BATCH, which="e.id = :entrant_id"))

# One batch has one dialect, and a constrained job's turns can differ in theirs.
_SEAL = text(f"""
    WITH queued AS (SELECT id, dialect, octet_length(body) + {_ENVELOPE_BYTES} AS bytes FROM batch_requests
                    WHERE entrant_id = :entrant_id AND batch_id IS NULL ORDER BY id LIMIT :most),
         taken AS (SELECT id, dialect FROM (SELECT *, sum(bytes) OVER (ORDER BY id) AS so_far FROM queued
                                   WHERE dialect = (SELECT dialect FROM queued ORDER BY id LIMIT 1)) x
                   WHERE so_far <= {MAX_BYTES} OR so_far = bytes),
         batch AS (INSERT INTO batches (entrant_id, token, dialect, size, next_step_at)
                   SELECT :entrant_id, :token, dialect, count(*), now() FROM taken GROUP BY dialect
                   RETURNING id),
         moved AS (UPDATE batch_requests r SET batch_id = batch.id FROM batch
                   WHERE r.id IN (SELECT id FROM taken) RETURNING r.trial_id, r.batch_id)
    UPDATE trials t SET lease_id = -moved.batch_id FROM moved WHERE t.id = moved.trial_id
""")

_WITHDRAW = text("""
    WITH dropped AS (DELETE FROM batch_requests WHERE entrant_id = :entrant_id AND batch_id IS NULL),
         held AS (SELECT id, reserved_nanos FROM trials WHERE entrant_id = :entrant_id AND lease_id = 0),
         freed AS (UPDATE trials SET lease_id = NULL, reserved_nanos = 0 WHERE id IN (SELECT id FROM held))
    UPDATE entrants SET reserved_nanos = reserved_nanos - (SELECT coalesce(sum(reserved_nanos), 0) FROM held)
    WHERE id = :entrant_id
""")


def queue_requests(connection: Connection, requests: Sequence[BatchRequest]) -> set[tuple[int, int]]:
    """The lease keys of those that were queued, which ends their leases. Their jobs must be locked."""
    if not requests:
        return set()
    leased = [{"id": each.trial.id, "lease_id": each.trial.lease_id} for each in requests]
    held = {(row.id, row.lease_id) for row in connection.execute(_HOLD, {"rows": as_json(leased)})}
    rows = [
        {
            "trial_id": each.trial.id,
            "entrant_id": each.trial.entrant_id,
            "adaptations": sorted(each.adaptations),
        }
        | {name: getattr(each, name) for name in ("dialect", "body", "sent", "ask_hash")}
        for each in requests
        if each.trial.lease_key in held
    ]
    if rows:
        connection.execute(insert(batch_requests), rows)
    return held


def has_work(engine: Engine) -> bool:
    """One cheap look, which is all that a worker needs while no job uses batches."""
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        return bool(connection.scalar(_ANY_WORK))


def settle_queues(engine: Engine, stack_scope: str | None) -> None:
    """Seals a batch for each entrant whose turn is complete. One that may not work gets its trials back."""
    with engine.connect() as connection:
        queues = connection.execute(_IN_SCOPE, {"scope": stack_scope, "most": MAX_REQUESTS}).all()
    for seen in queues:
        if seen.ready or not seen.may_work:
            with engine.begin() as connection:
                lock_job(connection, seen.job_id)
                again = {"entrant_id": seen.entrant_id, "most": MAX_REQUESTS}
                if queue := connection.execute(_OF_ENTRANT, again).first():
                    _settle(connection, queue)


def _settle(connection: Connection, queue: Row[Any]) -> None:
    if not queue.may_work:
        connection.execute(_WITHDRAW, {"entrant_id": queue.entrant_id})
    elif queue.ready:
        token = f"metacog-{secrets.token_hex(10)}"
        connection.execute(_SEAL, {"entrant_id": queue.entrant_id, "most": queue.room, "token": token})
