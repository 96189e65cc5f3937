"""What is waiting to be done, derived from rows alone, so that no message has to arrive."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Engine, Row, text

from core.schemas.jobs import ACTIVE_STATUSES
from store.jobs import lifecycle, pilot
from store.tables.jobs import OPEN_JOB
from store.work.pause_entrant import fail_remaining_trials

_OPEN_ENTRANTS = f"""
    SELECT j.id AS job_id, j.kind, j.status, j.piloting, e.id, e.state, e.reason, e.planning,
           e.done + e.failed < e.total AS unsettled, e.calls + e.retries AS attempts,
           (SELECT l.id FROM leases l WHERE l.id = j.scoring_lease_id AND NOT l.revoked) AS scored_under,
           (SELECT true FROM trials t WHERE t.entrant_id = e.id AND t.lease_id > 0 LIMIT 1) AS leased,
           (SELECT true FROM trials t WHERE t.entrant_id = e.id AND t.lease_id <= 0 LIMIT 1) AS batched,
           (SELECT true FROM trials t WHERE t.entrant_id = e.id AND t.state = 'pending' AND t.lease_id IS NULL
               AND t.suspect_group IS NULL AND (t.not_before IS NULL OR t.not_before <= now())
               ORDER BY t.run_order, t.position LIMIT 1) AS free
    FROM jobs j JOIN entrants e ON e.job_id = j.id
    WHERE {OPEN_JOB}
"""
_IN_SCOPE = text(f"""
    {_OPEN_ENTRANTS} AND (CAST(:scope AS text) IS NULL OR j.stack_scope = :scope)
    AND e.id NOT IN (SELECT unnest(CAST(:busy AS bigint[])))
""")
_OF_JOB = text(f"{_OPEN_ENTRANTS} AND j.id = :job_id")


@dataclass(frozen=True, slots=True)
class Due:
    to_work: list[int] = field(default_factory=list)  # entrants with free trials and none leased
    # Entrants with both free and leased trials, and how many calls each has made.
    in_progress: dict[int, int] = field(default_factory=dict)
    to_plan: list[int] = field(default_factory=list)  # adaptive entrants between two waves
    to_score: list[str] = field(default_factory=list)


def find_due(engine: Engine, stack_scope: str | None, busy: Mapping[int, str] = {}) -> Due:
    """Also closes what can be closed at once: stopped entrants' trials, and jobs that can only wait.

    `busy` gives the jobs of entrants that are known to hold trials and to need nothing. They are not read.
    """
    busy_jobs = set(busy.values())
    by_job: dict[str, list[Row[Any]]] = defaultdict(list)
    with engine.connect() as connection:
        for row in connection.execute(_IN_SCOPE, {"scope": stack_scope, "busy": list(busy)}):
            by_job[row.job_id].append(row)
    due = Due()
    for job_id, rows in by_job.items():
        may_pause = job_id not in busy_jobs and (_only_paused_work(rows) or _is_idle_pilot(rows))
        if may_pause or _has_stopped_trials(rows):
            with engine.begin() as connection:
                rows = _close(connection, job_id)
        if job_id not in busy_jobs and ready_to_score(rows):
            due.to_score.append(job_id)
        for row in rows:
            if row.kind == "run" and row.status in ACTIVE_STATUSES and row.state == "active":
                if row.free and row.leased:
                    due.in_progress[row.id] = row.attempts
                elif row.free:
                    due.to_work.append(row.id)
                elif row.planning and not row.unsettled:
                    due.to_plan.append(row.id)
    return due


def open_entrants(connection: Connection, job_id: str) -> list[Row[Any]]:
    return list(connection.execute(_OF_JOB, {"job_id": job_id}))


def ready_to_score(rows: list[Row[Any]], own_lease_id: int | None = None) -> bool:
    """A worker may take its own ticket again: the answer to its first try may have been lost."""
    if not rows or rows[0].scored_under not in (None, own_lease_id):
        return False
    if rows[0].status in ACTIVE_STATUSES:
        return not any(row.unsettled or row.planning for row in rows)
    # Paused or cancelled: wait for the calls in flight. A cancelled batch ends soon, with what it has.
    return not any(row.leased or (row.batched and row.status == "cancelled") for row in rows)


def _has_stopped_trials(rows: list[Row[Any]]) -> bool:
    return any(row.state == "stopped" and row.unsettled for row in rows)


def _only_paused_work(rows: list[Row[Any]]) -> bool:
    left = [row for row in rows if row.unsettled or row.planning]
    return bool(left) and rows[0].status in ACTIVE_STATUSES and all(row.state == "paused" for row in left)


def _is_idle_pilot(rows: list[Row[Any]]) -> bool:
    running = rows[0].piloting and rows[0].status in ACTIVE_STATUSES and any(row.unsettled for row in rows)
    return running and not any(row.leased or (row.free and row.state == "active") for row in rows)


def _close(connection: Connection, job_id: str) -> list[Row[Any]]:
    lifecycle.lock_job(connection, job_id)
    for row in open_entrants(connection, job_id):
        if row.state == "stopped" and row.unsettled:
            fail_remaining_trials(connection, row.id)
    rows = open_entrants(connection, job_id)
    if _only_paused_work(rows) or (rows and _is_idle_pilot(rows) and pilot.is_done(connection, job_id)):
        reasons = dict.fromkeys(row.reason for row in rows if row.state == "paused")
        lifecycle.pause(connection, job_id, " ".join(reasons) or pilot.PILOT_DONE)
    return open_entrants(connection, job_id)
