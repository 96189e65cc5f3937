"""Commits an ended batch's results, each as the reply or the failure of its trial's call."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Engine

from core.conversation import Ask, Conditions, Message, Turn
from providers.batches.base import BatchApi, RemoteBatch, Result
from providers.calls import CallError, Reply
from providers.gateway import describe
from providers.read_response import read_response
from providers.transport import Response
from store.batches.held_trials import Awaiting, held_ids, load_awaiting
from store.batches.steps import LeasedBatch
from store.work.messages import Answered, EntrantPause, EntrantStatus, HeldTrial, TrialUpdate, Unanswered
from worker.execution.retries import decide_retry
from worker.execution.routes import ResolvedAssignment, Shared
from worker.execution.signals import giving_up, sample_error, signal_of, sparing_the_entrant
from worker.execution.trial_steps import FAILED, TrialSteps, ask_hash

_RESULTS_A_COMMIT, _BYTES_A_COMMIT = 200, 16_000_000
# How often results that are fewer than the provider states are fetched again, before the rest count as lost.
_SHORT_READS = 5
# A batch's failures come all at once, so they do not show an outage.
_REPLYING = EntrantStatus(replies=1)
_UNKNOWN_ASK = Ask("", (Message("user", ""),))


class Collector:
    """Whatever the job's status: these replies are paid for."""

    def __init__(
        self, shared: Shared, engine: Engine, resolved: ResolvedAssignment, batch: LeasedBatch
    ) -> None:
        self._shared, self._engine, self._batch = shared, engine, batch
        self._assignment, self._steps = resolved.assignment, TrialSteps(resolved)
        self._model = resolved.models["entrant"][0]
        self._price = self._model.batch_price
        self._waited_ms = min(round(1000 * batch.seconds_since(batch.submitted_at)), 2**31 - 1)

    async def collect(self, api: BatchApi, remote: RemoteBatch) -> None:
        """Raises CallError if the results cannot be fetched. What was committed until then stands."""
        awaited = {self._batch.key_of(each): each for each in await asyncio.to_thread(self._held)}
        fetched: dict[int, Response | CallError] = {}
        seen = answered = size = 0
        not_run = CallError(
            "transient", f"Its batch ended ({api.redactor.label(remote.state)}) before it was run."
        )

        async def take(result: Result) -> bool:
            nonlocal seen, answered, size
            seen += 1
            answered += bool(result.response and result.response.status == 200)
            if (trial_id := awaited.pop(result.key, None)) is not None:
                fetched[trial_id] = result.response or not_run
                size += len(result.response.body) if result.response else 0
            if len(fetched) >= _RESULTS_A_COMMIT or size >= _BYTES_A_COMMIT:
                await self._commit(fetched)
                fetched.clear()
                size = 0
            return True

        if awaited:
            await api.read_results(remote, take)
            await self._commit(fetched)
        if awaited and seen < remote.results and self._batch.failures < _SHORT_READS:
            raise CallError("transient", f"Only {seen:,} of its {remote.results:,} results could be fetched.")
        lost = CallError("transient", "The provider ran it, but gave no result.", maybe_billed=True)
        await self._commit_all(
            {
                each: lost if n < remote.answered - answered else not_run
                for n, each in enumerate(awaited.values())
            }
        )

    def _held(self) -> list[int]:
        with self._engine.connect() as connection:
            return held_ids(connection, self._batch)

    def _load(self, trial_ids: list[int]) -> list[Awaiting]:
        with self._engine.connect() as connection:
            return load_awaiting(connection, self._batch, trial_ids)

    async def _commit_all(self, results: dict[int, CallError]) -> None:
        pairs = list(results.items())
        for start in range(0, len(pairs), _RESULTS_A_COMMIT):
            await self._commit(dict(pairs[start : start + _RESULTS_A_COMMIT]))

    async def _commit(self, results: Mapping[int, Response | CallError]) -> None:
        updates = []
        for awaiting in await asyncio.to_thread(self._load, list(results)):
            update = await self._update(awaiting, results[awaiting.trial.id])
            updates.append(update if update.outcome else replace(update, release_for=0))
            await asyncio.sleep(0)  # live calls share this loop
        await asyncio.gather(*(self._shared.commits.update(self._assignment, each) for each in updates))
        for callee in self._assignment.callees.values():
            if callee.id not in self._shared.health:  # no runner here will drop its status
                self._shared.commits.statuses.pop(callee.id, None)

    async def _update(self, awaiting: Awaiting, result: Response | CallError) -> TrialUpdate:
        trial, steps = awaiting.trial, self._steps
        if isinstance(result, CallError) and self._batch.unwanted and not result.maybe_billed:
            return TrialUpdate(trial)
        conditions = steps.conditions(trial)
        ask = _UNKNOWN_ASK
        with suppress(Exception):  # the reply is kept, and the fault is met again when the trial goes on
            asked = await steps.resume(trial, conditions)
            ask = asked if isinstance(asked, Ask) and ask_hash(asked) == awaiting.ask_hash else ask
        read = result if isinstance(result, CallError) else self._read(awaiting, conditions, ask, result)
        if isinstance(read, CallError):
            return await self._after_failure(trial, conditions, ask, read)
        if ask is _UNKNOWN_ASK:  # an upgrade has changed what the trial asks
            unread = Answered(ask, read, Turn(ask.step, read.text, read.finish, None), self._waited_ms)
            return steps.charged(trial, unread, self._price)(outdated=True)
        return (await steps.read(trial, conditions, ask, read, self._waited_ms, self._price))[0]

    def _read(
        self, awaiting: Awaiting, conditions: Conditions, ask: Ask, response: Response
    ) -> Reply | CallError:
        call = self._steps.call(awaiting.trial, conditions, ask, awaiting.adaptations)
        plan, request = describe(self._model, call, batched=True)
        plan = replace(plan, dialect=self._batch.dialect, shown=awaiting.sent)
        try:
            return read_response(
                response, plan, request, self._shared.gateway.address(self._model, plan.dialect).redactor
            )
        except CallError as error:
            callee = self._assignment.callees["entrant"]
            return sample_error(error, callee, awaiting.adaptations) if ask.sample else error

    async def _after_failure(
        self, trial: HeldTrial, conditions: Conditions, ask: Ask, error: CallError
    ) -> TrialUpdate:
        # Every failure uses up an attempt, since no delay could outlast a limit that held for a whole batch.
        counted = CallError("transient", str(error)) if error.kind == "throttled" else error
        decision = decide_retry(counted, trial.attempts, _REPLYING, self._shared.settings)
        if signal := signal_of(ask, conditions):
            decision = sparing_the_entrant(decision, ask)
        if decision.entrant_state:
            pause = EntrantPause(trial.entrant_id, decision.entrant_state, decision.reason)
            await self._shared.commits.pause_entrant(self._assignment, pause)
        trial.attempts = decision.attempts
        update = self._steps.charged(trial, Unanswered(ask, error, self._waited_ms), self._price)
        if decision.action != "fail":
            return update()
        return (
            giving_up(update(), signal, decision.reason)
            if signal
            else update(outcome=FAILED, error=decision.reason)
        )
