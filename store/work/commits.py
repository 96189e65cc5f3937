"""A worker's one kind of transaction: many trials' updates, reservations and claims in one commit."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, Row, text

from core.item import Item
from core.settings import Settings
from store.batches.queue import queue_requests
from store.database import connect
from store.trials.calls import CallWriter
from store.work import budget, claims
from store.work.judgements import claim_judgements
from store.work.messages import Claimed, Commit, EntrantStatus, Receipt, Reservation
from store.work.pause_entrant import pause_entrant
from store.work.statuses import changed_entrants, load_statuses
from store.work.trial_updates import commit_updates

# Every statement here is a look-up by key. Left to itself, the planner may cache a scan that it chose
# while the tables were small.
_INDEX_PLANS = {
    "enable_seqscan": "off",
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "enable_bitmapscan": "off",
    "plan_cache_mode": "force_generic_plan",
}

_NUMBER_COMMIT = text(
    "UPDATE leases SET batch = :number WHERE id = :lease_id AND batch < :number RETURNING revoked"
)

_LOCK_JOBS = text(
    "SELECT id, status, budget_nanos FROM jobs WHERE id = ANY(:ids) ORDER BY id FOR NO KEY UPDATE"
)


class CommitWriter:
    """For one thread. After an error, call `commit` again with the same arguments."""

    def __init__(self, settings: Settings) -> None:
        self._engine = connect(settings, pool_size=1, session=_INDEX_PLANS)
        self._stored_hashes: set[str] = set()
        self._items: dict[int, Item] = {}
        self._in_doubt: tuple[int, Receipt] | None = None

    def commit(self, lease_id: int, number: int, commit: Commit) -> Receipt:
        writer = CallWriter(self._stored_hashes)
        with self._engine.begin() as connection:
            lease = connection.execute(_NUMBER_COMMIT, {"lease_id": lease_id, "number": number}).first()
            if lease is None and self._in_doubt and self._in_doubt[0] == number:
                return self._in_doubt[1]  # the last try went through, though its answer was lost
            receipt = self._apply(
                connection, lease_id if lease and not lease.revoked else None, commit, writer
            )
            self._in_doubt = number, receipt
        writer.committed()
        return receipt

    def poll(self, epochs: Mapping[int, int], in_any_case: Iterable[int]) -> dict[int, EntrantStatus]:
        """The statuses of the entrants that have changed since these epochs. It locks nothing."""
        with self._engine.connect() as connection:
            return load_statuses(connection, [*changed_entrants(connection, epochs), *in_any_case])

    def close(self) -> None:
        self._engine.dispose()

    def _apply(
        self, connection: Connection, lease_id: int | None, commit: Commit, writer: CallWriter
    ) -> Receipt:
        locked = {
            job.id: job for job in connection.execute(_LOCK_JOBS, {"ids": list(set(commit.jobs.values()))})
        }
        undeleted = [update for update in commit.updates if commit.jobs[update.trial.entrant_id] in locked]
        accepted = commit_updates(connection, undeleted, writer)
        for pause in commit.pauses:
            pause_entrant(connection, pause)
        statuses = load_statuses(connection, commit.jobs)
        reserved: set[tuple[int, int]] = set()
        if commit.reservations:
            reserved = _reserve(connection, commit, commit.reservations, locked, statuses)
            statuses = load_statuses(connection, commit.jobs)
        if commit.batch_requests:
            reserved |= _queue(connection, commit, locked, statuses)
            statuses = load_statuses(connection, commit.jobs)
        claimed = self._claim(connection, lease_id, commit, locked, statuses)
        judgements = claim_judgements(connection, commit.judgement_claims)
        return Receipt(accepted, reserved, claimed, statuses, judgements)

    def _claim(
        self,
        connection: Connection,
        lease_id: int | None,
        commit: Commit,
        locked: dict[str, Row[Any]],
        statuses: dict[int, EntrantStatus],
    ) -> list[Claimed]:
        allowed = [claim for claim in commit.claims if statuses[claim.entrant_id].may_work]
        if lease_id is None:  # in a second the worker has a new one
            claimed = {claim.entrant_id: Claimed([], 1) for claim in allowed}
        else:
            for job_id in {commit.jobs[claim.entrant_id] for claim in allowed}:
                if locked[job_id].status == "queued":
                    claims.mark_running(connection, job_id)
            claimed = claims.lease_trials(connection, lease_id, allowed, self._items)
        return [claimed.get(claim.entrant_id) or Claimed([], None) for claim in commit.claims]


def _reserve(
    connection: Connection,
    commit: Commit,
    reservations: Iterable[Reservation],
    locked: dict[str, Row[Any]],
    statuses: dict[int, EntrantStatus],
) -> set[tuple[int, int]]:
    by_job: dict[str, list[Reservation]] = defaultdict(list)
    for each in reservations:
        if statuses[each.trial.entrant_id].may_work:
            by_job[commit.jobs[each.trial.entrant_id]].append(each)
    reserved: set[tuple[int, int]] = set()
    for job_id, wanted in by_job.items():
        reserved |= budget.reserve(connection, job_id, locked[job_id].budget_nanos, wanted)
    return reserved


def _queue(
    connection: Connection, commit: Commit, locked: dict[str, Row[Any]], statuses: dict[int, EntrantStatus]
) -> set[tuple[int, int]]:
    allowed = [each for each in commit.batch_requests if statuses[each.trial.entrant_id].may_work]
    costs = [
        Reservation(each.trial, each.nanos) for each in allowed if statuses[each.trial.entrant_id].budgeted
    ]
    refused = {each.trial.lease_key for each in costs} - _reserve(connection, commit, costs, locked, statuses)
    return queue_requests(connection, [each for each in allowed if each.trial.lease_key not in refused])
