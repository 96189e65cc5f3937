"""Taking a job for scoring, and writing a revision of its metrics."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from itertools import count, islice
from typing import Any, get_args

from sqlalchemy import Connection, exists, func, select, text, update
from sqlalchemy.dialects.postgresql import insert

from core.errors import InvalidInputError
from core.records import Scores
from core.schemas.jobs import ACTIVE_STATUSES
from core.schemas.results import Scope
from store.jobs.job_queries import failures
from store.jobs.judging import reopen_unmarked
from store.jobs.lifecycle import change_job, lock_job
from store.jobs.setup import JobSetup, load_setup, role_models
from store.metrics.after_scoring import after_scoring
from store.metrics.metric_queries import SCORING_FAILED
from store.tables.jobs import entrants, jobs
from store.tables.metrics import revisions
from store.work.due import open_entrants, ready_to_score

_ROWS_A_STATEMENT = 2000

_INSERT_ROWS = text("""
    INSERT INTO metric_rows (job_id, revision, scope, position, label, domain, data)
    SELECT :job_id, :revision, :scope, :first + x.place - 1, x.data ->> 'label', x.data ->> 'domain', x.data
    FROM json_array_elements(CAST(:rows AS json)) WITH ORDINALITY AS x(data, place)
""")


@dataclass(frozen=True, slots=True)
class ScoringTicket:
    job_id: str
    lease_id: int
    epoch: int
    revision: int  # the newest so far
    setup: JobSetup
    reread: bool
    judge_due: bool = False


@dataclass(frozen=True, slots=True)
class ScoringDue:
    epoch: int
    trials: int
    reread: bool


def scoring_due(connection: Connection, job_id: str, lease_id: int) -> ScoringDue | None:
    """What `begin_scoring` would find, without a lock."""
    if not ready_to_score(open_entrants(connection, job_id), lease_id):
        return None
    settled = func.sum(entrants.c.done + entrants.c.failed)
    job = connection.execute(
        select(jobs.c.epoch, settled, jobs.c.reread_due & (jobs.c.kind != "import"))
        .join_from(jobs, entrants)
        .where(jobs.c.id == job_id)
        .group_by(jobs.c.id)
    ).first()
    return ScoringDue(*job) if job else None


def is_overtaken(connection: Connection, job_id: str, due: ScoringDue) -> bool:
    """Whether the job has been deleted, or has changed while someone is still scoring it."""
    current = (jobs.c.epoch == due.epoch) | jobs.c.scoring_lease_id.is_(None)
    return not connection.scalar(select(exists().where(jobs.c.id == job_id, current)))


def begin_scoring(connection: Connection, job_id: str, lease_id: int) -> ScoringTicket | None:
    """None when there is nothing to score, or another worker is at it."""
    job = lock_job(connection, job_id)
    if not ready_to_score(open_entrants(connection, job_id), lease_id):
        return None
    connection.execute(update(jobs).where(jobs.c.id == job_id).values(scoring_lease_id=lease_id))
    setup, finished = load_setup(connection, job_id), job.status in ACTIVE_STATUSES
    # A job that ends under a newer parser than it began with is read again, so that one parser marks it all.
    reread = job.kind != "import" and (
        job.reread_due or (finished and _is_outdated(job.parser_version, setup))
    )
    return ScoringTicket(job_id, lease_id, job.epoch, job.revision, setup, reread, job.judge_due and finished)


def _is_outdated(parser_version: int, setup: JobSetup) -> bool:
    with suppress(InvalidInputError):  # its suite is not installed here, which scoring reports
        return parser_version < setup.protocol.parser_version
    return False


def hand_to_judge(connection: Connection, ticket: ScoringTicket) -> bool:
    """Follows the rereading. False if the judge has nothing to mark, so that scoring goes on at once."""
    job = lock_job(connection, ticket.job_id)
    if (job.scoring_lease_id, job.epoch) != (ticket.lease_id, ticket.epoch):
        drop_ticket(connection, job.id, ticket.lease_id)
        return True
    if not reopen_unmarked(connection, job):
        return False
    change_job(
        connection,
        job.id,
        scoring_lease_id=None,
        parser_version=ticket.setup.protocol.parser_version,
        reread_due=False,
        judge_due=False,
    )
    return True


def drop_ticket(connection: Connection, job_id: str, lease_id: int) -> None:
    held = update(jobs).where(jobs.c.id == job_id, jobs.c.scoring_lease_id == lease_id)
    connection.execute(held.values(scoring_lease_id=None))


def write_revision(connection: Connection, ticket: ScoringTicket, scores: Scores) -> bool:
    """Writes the metrics and the job's final status together. False if the job has changed meanwhile."""
    job = connection.execute(select(jobs).where(jobs.c.id == ticket.job_id)).one()
    revision = ticket.revision + 1
    finished = job.status in ACTIVE_STATUSES
    read_by = ticket.setup.protocol.parser_version if ticket.reread else job.parser_version
    # The job is locked only after its rows are written, so that pausing or cancelling it need not wait.
    with connection.begin_nested() as written:
        is_first = connection.scalar(
            insert(revisions)
            .values(
                job_id=job.id,
                revision=revision,
                partial=not finished,
                parser_version=read_by,
                software_version=version("metacog"),
                judge=role_models(connection, job.id).get("judge"),
                cohort=scores.cohort,
            )
            .on_conflict_do_nothing()
            .returning(revisions.c.revision)
        )
        for scope in get_args(Scope) if is_first else ():
            _insert_rows(connection, job.id, revision, scope, getattr(scores, scope))
        job = lock_job(connection, job.id)
        if not (current := (job.scoring_lease_id, job.epoch) == (ticket.lease_id, ticket.epoch)):
            written.rollback()
    drop_ticket(connection, job.id, ticket.lease_id)
    if not current:
        return False
    ending = _ending(connection, job.id) if finished else {}
    change_job(
        connection,
        job.id,
        revision=revision,
        parser_version=read_by,
        score_due=False,
        reread_due=False,
        judge_due=job.judge_due and not finished,
        **ending,
    )
    after_scoring(connection, job)
    return True


def fail_scoring(connection: Connection, job_id: str, lease_id: int, cause: str) -> None:
    job = lock_job(connection, job_id)
    drop_ticket(connection, job_id, lease_id)
    if not ready_to_score(open_entrants(connection, job_id)):
        return
    values: dict[str, Any] = {
        "reason": f"{SCORING_FAILED}: {cause}. Every reply is kept; `rescore` tries again."
    }
    if job.status in ACTIVE_STATUSES:
        values |= {"status": "failed", "finished_at": func.now()}
    change_job(connection, job_id, score_due=False, reread_due=False, judge_due=False, **values)
    after_scoring(connection, job)


def _insert_rows(
    connection: Connection, job_id: str, revision: int, scope: Scope, rows: Iterable[dict[str, Any]]
) -> None:
    remaining = iter(rows)
    for first in count(0, _ROWS_A_STATEMENT):
        if not (some := list(islice(remaining, _ROWS_A_STATEMENT))):
            return
        as_text = json.dumps(some, allow_nan=False, separators=(",", ":"))
        where = {"job_id": job_id, "revision": revision, "scope": scope, "first": first}
        connection.execute(_INSERT_ROWS, where | {"rows": as_text})


def _ending(connection: Connection, job_id: str) -> dict[str, Any]:
    done, failed = connection.execute(
        select(func.sum(entrants.c.done), func.sum(entrants.c.failed)).where(entrants.c.job_id == job_id)
    ).one()
    reason = None
    if failed:
        commonest = failures(connection, job_id)[0]
        reason = (
            f"{failed:,} of {done + failed:,} trials failed; {commonest.trials:,} of them, "
            f"for {commonest.label}, because: {commonest.reason}"
        )
    return {
        "status": "failed" if failed and not done else "completed",
        "reason": reason,
        "finished_at": func.coalesce(jobs.c.finished_at, func.now()),
    }
