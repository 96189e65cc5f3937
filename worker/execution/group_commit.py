"""Group commit: everything that this process's trials want written goes into one transaction at a time."""

import asyncio
import itertools
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import structlog

from store.database import TRANSIENT_ERRORS, first_line
from store.work.commits import CommitWriter
from store.work.messages import (
    Assignment,
    BatchRequest,
    Claim,
    Claimed,
    Commit,
    EntrantPause,
    EntrantStatus,
    JudgementClaim,
    JudgementState,
    Receipt,
    Reservation,
    TrialUpdate,
)
from worker.execution.lease import Lease

log = structlog.get_logger()

# A trial that waits for its commit holds no permit, so larger commits cost the provider's pace nothing.
_MIN_INTERVAL = 0.025
_RETRY_EVERY = 0.5

_Request = TrialUpdate | Reservation | BatchRequest | Claim | JudgementClaim | EntrantPause | None


@dataclass(slots=True)
class _Entry:
    assignment: Assignment
    request: _Request
    answer: asyncio.Future[Any]


class GroupCommit:
    def __init__(self, writer: CommitWriter, lease: Lease, on_status_change: Callable[[int], None]) -> None:
        self.statuses: dict[int, EntrantStatus] = {}
        self._writer = writer
        self._lease = lease
        self._on_status_change = on_status_change
        self._entries: list[_Entry] = []
        self._has_entries = asyncio.Event()
        self._writing = asyncio.Lock()
        self._numbers = itertools.count(1)
        self._thread = ThreadPoolExecutor(1, "group-commit")

    async def update(self, assignment: Assignment, update: TrialUpdate) -> bool:
        """Returns once it is durable. False if the lease has passed on."""
        return bool(await self._submit(assignment, update))

    async def reserve(self, assignment: Assignment, reservation: Reservation) -> bool:
        return bool(await self._submit(assignment, reservation))

    async def queue(self, assignment: Assignment, request: BatchRequest) -> bool:
        """False if the budget has no room for it, the entrant may not work, or the lease has passed on."""
        return bool(await self._submit(assignment, request))

    async def claim(self, assignment: Assignment, claim: Claim) -> Claimed:
        claimed: Claimed = await self._submit(assignment, claim)
        return claimed

    async def claim_judgement(self, assignment: Assignment, claim: JudgementClaim) -> JudgementState:
        state: JudgementState = await self._submit(assignment, claim)
        return state

    async def pause_entrant(self, assignment: Assignment, pause: EntrantPause) -> None:
        await self._submit(assignment, pause)

    async def refresh(self, assignment: Assignment) -> None:
        """Brings the entrant's status up to date."""
        await self._submit(assignment, None)

    async def poll(self, callee_ids: Iterable[int], in_any_case: Iterable[int]) -> None:
        """Brings up to date those whose job or state has changed. Other changes come with the next commit."""
        if epochs := {key: self.statuses[key].epoch for key in callee_ids}:
            async with self._writing:  # or an older status could replace a newer one
                loop = asyncio.get_running_loop()
                polled = await loop.run_in_executor(self._thread, self._writer.poll, epochs, in_any_case)
                self._learn({key: status for key, status in polled.items() if key in self.statuses})

    async def flush(self) -> None:
        """Returns once all that was submitted is written."""
        async with self._writing:
            self._has_entries.clear()
            entries, self._entries = self._entries, []
            if entries:
                await self._write(entries)

    async def run(self) -> None:
        while True:
            await self._has_entries.wait()
            began = time.monotonic()
            await self.flush()
            await asyncio.sleep(max(0, began + _MIN_INTERVAL - time.monotonic()))

    def close(self) -> None:
        self._thread.shutdown()
        self._writer.close()

    def _submit(self, assignment: Assignment, request: _Request) -> asyncio.Future[Any]:
        answer = asyncio.get_running_loop().create_future()
        self._entries.append(_Entry(assignment, request, answer))
        self._has_entries.set()
        return answer

    async def _write(self, entries: list[_Entry]) -> None:
        try:
            receipt = await self._commit(_gathered(entries))
        except Exception as error:
            # One value that the database refuses must not take the others' replies with it.
            if half := len(entries) // 2:
                await self._write(entries[:half])
                await self._write(entries[half:])
            elif not entries[0].answer.done():
                entries[0].answer.set_exception(error)
            return
        self._learn(receipt.statuses)
        claimed, judgements = iter(receipt.claimed), iter(receipt.judgements)
        for entry in entries:
            answer: Any = None
            match entry.request:
                case TrialUpdate(trial=trial):
                    answer = trial.lease_key in receipt.accepted
                case Reservation(trial=trial) | BatchRequest(trial=trial):
                    answer = trial.lease_key in receipt.reserved
                case Claim():
                    answer = next(claimed)
                case JudgementClaim():
                    answer = next(judgements)
            if not entry.answer.done():
                entry.answer.set_result(answer)

    def _learn(self, statuses: dict[int, EntrantStatus]) -> None:
        for key, now in statuses.items():
            before, self.statuses[key] = self.statuses.get(key), now
            # One more reply from a model that is working is no reason to wake anybody.
            working = before and before.replies and not (before.failure_streak or now.failure_streak)
            if not (before and working and before.may_work == now.may_work):
                self._on_status_change(key)

    async def _commit(self, commit: Commit) -> Receipt:
        """Holds the commit for as long as the database is away: its replies are paid for."""
        lease_id, number = self._lease.id, next(self._numbers)
        for attempt in itertools.count():
            try:
                return await asyncio.get_running_loop().run_in_executor(
                    self._thread, self._writer.commit, lease_id, number, commit
                )
            except TRANSIENT_ERRORS as error:
                if attempt % 20 == 0:
                    log.warning("A commit failed and is tried again", cause=first_line(error))
                await asyncio.sleep(_RETRY_EVERY)
        raise AssertionError("unreachable")


def _gathered(entries: list[_Entry]) -> Commit:
    commit = Commit()
    for entry in entries:
        if entry.assignment.entrant_id not in commit.jobs:
            for callee in entry.assignment.callees.values():
                commit.jobs[callee.id] = entry.assignment.job_id
        match entry.request:
            case TrialUpdate():
                commit.updates.append(entry.request)
            case Reservation():
                commit.reservations.append(entry.request)
            case BatchRequest():
                commit.batch_requests.append(entry.request)
            case Claim():
                commit.claims.append(entry.request)
            case JudgementClaim():
                commit.judgement_claims.append(entry.request)
            case EntrantPause():
                commit.pauses.append(entry.request)
    return commit
