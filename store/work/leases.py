"""Workers' leases, on the database's clock."""

from sqlalchemy import Connection, text

from store.disk import IS_FLAGGED
from store.jobs.lifecycle import lock_job
from store.work import suspects

# A worker whose lease has passed on changes nothing: `t` is the trial, and `x` the worker's row for it.
# With `=` the planner may scan the index of leased trials, which looks empty in a large table's statistics.
STILL_HELD = "t.id = x.id AND t.lease_id IS NOT DISTINCT FROM x.lease_id"
_UNTIL = "clock_timestamp() + make_interval(secs => :seconds)"

# After the database itself has restarted, workers get one lease's time to come back. On a full disk they
# cannot renew, and hold replies that are paid for.
_EXPIRED = text(f"""
    SELECT id FROM leases
    WHERE NOT revoked AND expires_at < now() AND id <> :own_id
      AND pg_postmaster_start_time() < now() - make_interval(secs => :seconds) AND NOT {IS_FLAGGED}
    FOR UPDATE SKIP LOCKED
""")

_JOBS_HELD = text("""
    SELECT DISTINCT e.job_id FROM trials t JOIN entrants e ON e.id = t.entrant_id
    WHERE t.lease_id = :lease_id ORDER BY 1
""")

# A reservation whose call may have gone out stays charged.
_FREE_TRIALS = text("""
    WITH held AS (SELECT id, entrant_id, reserved_nanos FROM trials WHERE lease_id = :lease_id),
         freed AS (UPDATE trials SET lease_id = NULL, reserved_nanos = 0 WHERE id IN (SELECT id FROM held))
    UPDATE entrants e
    SET spent_nanos = e.spent_nanos + x.nanos, reserved_nanos = e.reserved_nanos - x.nanos,
        failure_streak = 0, failing_since = NULL
    FROM (SELECT entrant_id, sum(reserved_nanos) AS nanos FROM held GROUP BY 1) x WHERE e.id = x.entrant_id
""")

# As for the entrants above: the time in which nobody was calling is no outage.
_FORGET_OTHER_ROLES_FAILURES = text("""
    UPDATE entrants SET failure_streak = 0, failing_since = NULL WHERE job_id = :job_id AND role <> 'entrant'
""")


def open_lease(connection: Connection, worker: str, seconds: float) -> int:
    connection.execute(text("DELETE FROM leases WHERE revoked AND expires_at < now() - interval '7 days'"))
    statement = text(f"INSERT INTO leases (worker, expires_at) VALUES (:worker, {_UNTIL}) RETURNING id")
    return int(connection.scalar(statement, {"worker": worker, "seconds": seconds}))


def renew_lease(connection: Connection, lease_id: int, seconds: float) -> bool:
    """False once the lease has passed on."""
    statement = text(f"UPDATE leases SET expires_at = {_UNTIL} WHERE id = :lease_id AND NOT revoked")
    return connection.execute(statement, {"lease_id": lease_id, "seconds": seconds}).rowcount == 1


def revoke_lease(connection: Connection, lease_id: int, *, died: bool = True) -> None:
    """Frees all that was held under it. `died` is false for a worker that was asked to stop."""
    values = {"lease_id": lease_id}
    connection.execute(text("UPDATE leases SET revoked = true WHERE id = :lease_id"), values)
    for job_id in connection.scalars(_JOBS_HELD, values).all():
        lock_job(connection, job_id)
        connection.execute(_FORGET_OTHER_ROLES_FAILURES, {"job_id": job_id})
    held = suspects.held_under(connection, lease_id) if died else []
    free_trials(connection, lease_id)
    suspects.count_death(connection, held)


def free_trials(connection: Connection, lease_id: int) -> None:
    """Their jobs must be locked."""
    connection.execute(_FREE_TRIALS, {"lease_id": lease_id})


def revoke_expired(connection: Connection, own_id: int, seconds: float) -> list[int]:
    expired = list(connection.scalars(_EXPIRED, {"own_id": own_id, "seconds": seconds}))
    for lease_id in expired:
        revoke_lease(connection, lease_id)
    return expired


def revoke_all(connection: Connection) -> None:
    """For a stack that owns its database and is starting: no earlier worker can still be alive."""
    for lease_id in connection.scalars(text("SELECT id FROM leases WHERE NOT revoked ORDER BY id")).all():
        revoke_lease(connection, lease_id)


def live_workers(connection: Connection) -> int:
    return int(
        connection.scalar(text("SELECT count(*) FROM leases WHERE NOT revoked AND expires_at > now()"))
    )
