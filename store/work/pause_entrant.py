"""Pausing or stopping an entrant while the rest of its job goes on. Its job must be locked."""

from dataclasses import asdict

from sqlalchemy import Connection, text

from store.text import escape
from store.work.messages import EntrantPause

_PAUSE_ENDPOINT = text("""
    UPDATE entrants e SET state = 'paused', reason = :reason
    FROM entrants cause
    WHERE cause.id = :entrant_id AND e.job_id = cause.job_id AND e.state = 'active'
      AND split_part(e.model, '/', 1) = split_part(cause.model, '/', 1)
      AND (e.done + e.failed < e.total OR e.planning)
""")

_STOP = text("""
    UPDATE entrants SET state = 'stopped', reason = :reason, planning = false
    WHERE id = :entrant_id AND state <> 'stopped'
""")

# A call to a judge may belong to any of its job's trials.
_IS_BUSY = text("""
    SELECT callee.calls <> :replies OR EXISTS (
        SELECT FROM entrants e JOIN trials t ON t.entrant_id = e.id
        WHERE e.job_id = callee.job_id AND (e.id = callee.id OR callee.role <> 'entrant')
          AND t.lease_id > 0)
    FROM entrants callee WHERE callee.id = :callee_id
""")

FAILED_TRIAL = """state = 'failed', status = 'failed', not_before = NULL,
    reminded = 0, unreadable = 0, truncated = 0, refused = 0"""

_FAIL_REMAINING = text(f"""
    WITH given_up AS (
        UPDATE trials t
        SET {FAILED_TRIAL}, error = e.reason
        FROM entrants e
        WHERE e.id = :entrant_id AND e.state = 'stopped'
          AND t.entrant_id = :entrant_id AND t.state = 'pending' AND t.lease_id IS NULL
        RETURNING 1)
    UPDATE entrants SET failed = failed + (SELECT count(*) FROM given_up) WHERE id = :entrant_id
""")


def pause_entrant(connection: Connection, pause: EntrantPause) -> None:
    if pause.unless_busy and connection.scalar(_IS_BUSY, asdict(pause.unless_busy)):
        return
    statement = _PAUSE_ENDPOINT if pause.state == "paused" else _STOP
    connection.execute(statement, {"entrant_id": pause.entrant_id, "reason": escape(pause.reason)})


def fail_remaining_trials(connection: Connection, entrant_id: int) -> None:
    """Fails a stopped entrant's free trials, so that its job can complete and `retry` can take them up."""
    connection.execute(_FAIL_REMAINING, {"entrant_id": entrant_id})
