"""A job's changes of state: pause, resume, cancel, retry, rescore and delete."""

from typing import Any

from sqlalchemy import Connection, Row, delete, exists, func, select, text, update

from core.errors import ConflictError, InvalidInputError, NotFoundError
from core.schemas.jobs import ACTIVE_STATUSES
from store.jobs import pilot
from store.money import to_usd
from store.operations.totals import keep_totals
from store.plays.secrecy import refuse_unfinished_play
from store.tables.jobs import IS_ENTRANT, entrants, jobs
from store.tables.keys import api_keys
from store.tables.marks import judgements
from store.tables.schedules import schedules
from store.tables.trials import trials
from store.trials.outcomes import OUTCOME_NAMES
from store.webhooks.outbox import announce_finished_job

PAUSED_ON_REQUEST = "Paused on request."

_CLEARED_OUTCOME = ", ".join(f"{name} = NULL" for name in OUTCOME_NAMES.split(", ") if name != "replies")
REOPENED = f"state = 'pending', attempts = 0, not_before = NULL, error = NULL, {_CLEARED_OUTCOME}"

_REOPEN_FAILED = text(f"""
    UPDATE trials SET {REOPENED}, failed_signals = CASE WHEN only_judge THEN failed_signals END
    WHERE state = 'failed' AND entrant_id IN (SELECT id FROM entrants WHERE job_id = :job_id)
""")

# The settled trials that lack a signal for want of a reply, and whose entrant may still be asked.
LACKS_A_SIGNAL = (
    "(trials.failed_signals IS NOT NULL AND trials.status = 'answered' AND NOT trials.only_judge)"
)

_REOPEN_FOR_SIGNALS = text(f"""
    WITH reopened AS (
        UPDATE trials SET {REOPENED}, failed_signals = NULL
        WHERE {LACKS_A_SIGNAL} AND entrant_id IN (SELECT id FROM entrants WHERE job_id = :job_id)
        RETURNING entrant_id)
    UPDATE entrants e SET done = e.done - x.trials, failure_streak = 0, failing_since = NULL
    FROM (SELECT entrant_id, count(*) AS trials FROM reopened GROUP BY 1) x WHERE e.id = x.entrant_id
""")

_HAS_LEASED_TRIALS = text("""
    SELECT EXISTS (SELECT FROM entrants e JOIN trials t ON t.entrant_id = e.id
                   WHERE e.job_id = :job_id AND t.lease_id IS NOT NULL)
""")

HEALTHY = {"state": "active", "reason": None, "failure_streak": 0, "failing_since": None}


def no_such_job(job_id: str) -> NotFoundError:
    return NotFoundError(f"There is no job {job_id!r}. `metacog jobs` lists them.")


def lock_job(connection: Connection, job_id: str) -> Row[Any]:
    job = connection.execute(select(jobs).where(jobs.c.id == job_id).with_for_update(key_share=True)).first()
    if job is None:
        raise no_such_job(job_id)
    return job


def change_job(connection: Connection, job_id: str, **values: Any) -> None:
    connection.execute(update(jobs).where(jobs.c.id == job_id).values(epoch=jobs.c.epoch + 1, **values))


def spent_nanos(connection: Connection, job_id: str) -> int:
    """Calls in flight count at their greatest cost."""
    total = func.sum(entrants.c.spent_nanos + entrants.c.reserved_nanos)
    return int(connection.scalar(select(total).where(entrants.c.job_id == job_id)) or 0)


def unpriced_models(connection: Connection, job_id: str) -> list[str]:
    """Of those that the job may still call."""
    unfinished = exists().where(
        trials.c.entrant_id == entrants.c.id,
        (trials.c.state != "done") | trials.c.failed_signals.is_not(None),
        ~trials.c.only_judge,
    )
    may_be_called = ~IS_ENTRANT | entrants.c.planning | (entrants.c.state == "stopped") | unfinished
    return list(
        connection.scalars(
            select(entrants.c.model).where(entrants.c.job_id == job_id, ~entrants.c.priced, may_be_called)
        )
    )


def pause(connection: Connection, job_id: str, reason: str = PAUSED_ON_REQUEST) -> None:
    job = lock_job(connection, job_id)
    if job.status != "paused":
        require(job, "paused", ACTIVE_STATUSES, kinds=("run",))
        _require_unfinished(job, "paused")
        change_job(connection, job_id, status="paused", reason=reason, score_due=True)


def cancel(connection: Connection, job_id: str, stack_scope: str | None = None) -> None:
    job = lock_job(connection, job_id)
    if job.status != "cancelled":
        require(job, "cancelled", (*ACTIVE_STATUSES, "paused"), kinds=("run", "import", "play"))
        _require_unfinished(job, "cancelled")
        change_job(
            connection,
            job_id,
            status="cancelled",
            reason="Cancelled on request.",
            score_due=True,
            finished_at=func.now(),
            stack_scope=stack_scope,
        )
        announce_finished_job(connection, job_id)
    elif job.score_due:  # the stack that cancelled it may have stopped before its batches came back
        connection.execute(update(jobs).where(jobs.c.id == job_id).values(stack_scope=stack_scope))


def resume(connection: Connection, job_id: str, budget_nanos: int | None, stack_scope: str | None) -> None:
    """Also lets a running job's paused entrants go on, and changes a running job's budget."""
    job = lock_job(connection, job_id)
    require(job, "resumed", (*ACTIVE_STATUSES, "paused"), kinds=("run",))
    connection.execute(
        update(entrants).where(entrants.c.job_id == job_id, entrants.c.state != "stopped").values(HEALTHY)
    )
    if job.reason == pilot.PILOT_DONE:
        pilot.release_the_rest(connection, job_id)
    reopen(connection, job, budget_nanos, stack_scope)


def retry(connection: Connection, job_id: str, budget_nanos: int | None, stack_scope: str | None) -> None:
    job = lock_job(connection, job_id)
    if job.status == "paused" and job.reason != pilot.PILOT_DONE:
        raise ConflictError(f"{job_id} is paused. Resume it first, then retry what failed.")
    require(job, "retried", (*ACTIVE_STATUSES, "completed", "failed", "paused"), kinds=("run",))
    require_replies(job, "its failed trials cannot go on from them")
    connection.execute(_REOPEN_FAILED, {"job_id": job_id})
    connection.execute(_REOPEN_FOR_SIGNALS, {"job_id": job_id})
    forget_failed_judgements(connection, job_id)
    if job.piloting:  # a stopped model's held trials failed with the others
        pilot.hold_the_rest(connection, job_id)
    connection.execute(
        update(entrants)
        .where(
            entrants.c.job_id == job_id,
            (entrants.c.failed > 0) | (entrants.c.state == "stopped") | ~IS_ENTRANT,
        )
        .values(failed=0, planning=entrants.c.planning | (entrants.c.waves > 0), **HEALTHY)
    )
    reopen(connection, job, budget_nanos, stack_scope)


def forget_failed_judgements(connection: Connection, job_id: str) -> None:
    connection.execute(
        delete(judgements).where(judgements.c.job_id == job_id, judgements.c.error.is_not(None))
    )


def rescore(connection: Connection, job_id: str, stack_scope: str | None) -> None:
    job = lock_job(connection, job_id)
    refuse_unfinished_play(connection, job_id)
    require_replies(job, "it cannot be read again")
    # A finished job is `queued` again until the new revision is there, so clients wait as they always do.
    finished = job.status in ("completed", "failed")
    change_job(
        connection,
        job_id,
        status="queued" if finished else job.status,
        score_due=job.status in ("paused", "cancelled"),
        reread_due=True,
        stack_scope=job.stack_scope if job.status in ACTIVE_STATUSES else stack_scope,
    )


def delete_job(connection: Connection, job_id: str) -> None:
    # The strongest lock at once: to ask for it later, while a revision is being written, would deadlock.
    connection.execute(select(jobs.c.id).where(jobs.c.id == job_id).with_for_update())
    job = lock_job(connection, job_id)
    if job.status in ACTIVE_STATUSES and job.kind == "run":
        raise ConflictError(f"{job_id} is {job.status}. Cancel it first.")
    if connection.scalar(_HAS_LEASED_TRIALS, {"job_id": job_id}):
        raise ConflictError(
            f"{job_id} still has calls in flight or in a batch. Cancel it, and try again once it is scored."
        )
    if pinned_by := connection.scalar(select(schedules.c.id).where(schedules.c.baseline == job_id)):
        raise ConflictError(f"{job_id} is the baseline of the schedule {pinned_by}. Change that first.")
    deleted = api_keys.c.deleted_nanos + spent_nanos(connection, job_id)
    connection.execute(update(api_keys).where(api_keys.c.id == job.key_id).values(deleted_nanos=deleted))
    keep_totals(connection, job_id)
    connection.execute(delete(jobs).where(jobs.c.id == job_id))


def reopen(connection: Connection, job: Row[Any], budget_nanos: int | None, stack_scope: str | None) -> None:
    values: dict[str, Any] = {"finished_at": None}
    if budget_nanos is not None and budget_nanos != job.budget_nanos:
        _require_budget_can_hold(connection, job, budget_nanos)
        values["budget_nanos"] = budget_nanos
    if job.status not in ACTIVE_STATUSES:
        values |= {"status": "queued", "reason": None, "score_due": False}
    change_job(connection, job.id, stack_scope=stack_scope, **values)


def _require_budget_can_hold(connection: Connection, job: Row[Any], budget_nanos: int) -> None:
    if job.budget_nanos is None and connection.scalar(_HAS_LEASED_TRIALS, {"job_id": job.id}):
        raise ConflictError(
            f"{job.id} has calls in flight for which nothing was reserved, so a first budget could not be "
            "kept. Pause it, wait until it is scored and no batch is out, then resume it with the budget."
        )
    if budget_nanos < (spent := spent_nanos(connection, job.id)):
        raise InvalidInputError(
            f"The budget covers the whole job, and ${to_usd(spent):.4f} is already spent or reserved. "
            "Give a larger `budget_usd`."
        )


def _require_unfinished(job: Row[Any], done_to_it: str) -> None:
    if job.finished_at:
        raise ConflictError(
            f"{job.id} has finished and is only being rescored, so it cannot be {done_to_it}."
        )


def require(job: Row[Any], done_to_it: str, statuses: tuple[str, ...], *, kinds: tuple[str, ...]) -> None:
    if job.kind not in kinds:
        raise ConflictError(f"{job.id} calls no model, so it cannot be {done_to_it}.")
    if job.status not in statuses:
        raise ConflictError(f"{job.id} is {job.status}, so it cannot be {done_to_it}.")


def require_replies(job: Row[Any], consequence: str) -> None:
    if job.replies_deleted_at:
        raise ConflictError(
            f"The replies of {job.id} are gone: the retention setting removed them on "
            f"{job.replies_deleted_at:%Y-%m-%d}, so {consequence}. Its metrics and outcomes remain."
        )
