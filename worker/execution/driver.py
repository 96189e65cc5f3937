"""Takes one leased trial through its protocol. Each reply is committed before the next call is sent."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import structlog

from core.conversation import Ask, CallRole, Conditions
from core.records import Outcome
from items.judging.judgement import judged
from providers import wire_json
from providers.calls import Call, CallError, Reply
from providers.gateway import describe
from providers.prices import Price
from store.money import to_nanos
from store.work.messages import (
    Answered,
    Assignment,
    BatchRequest,
    EntrantPause,
    EntrantStatus,
    HeldTrial,
    Reservation,
    TrialUpdate,
    Unanswered,
)
from worker.execution.judging import shared_judgement
from worker.execution.retries import decide_retry
from worker.execution.routes import Route, Shared
from worker.execution.signals import giving_up, sample_error, signal_of, sparing_the_entrant, stopped_because
from worker.execution.trial_steps import FAILED, TrialSteps, ask_hash, internal_error
from worker.limiter.call_queue import Permit

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class Driver:
    shared: Shared
    assignment: Assignment
    steps: TrialSteps
    routes: Mapping[CallRole, Route]
    on_reservation: Callable[[bool], None]
    for_suspects: bool = False  # it runs in quarantine, and makes one call for each trial

    @property
    def status(self) -> EntrantStatus:
        return self.shared.commits.statuses[self.assignment.entrant_id]

    @property
    def uses_batches(self) -> bool:
        """From the entrant's first reply on, which shows what it accepts. A pilot is wanted at once."""
        return self.assignment.setup.request.batch and not self.status.piloting

    @property
    def may_work(self) -> bool:
        shared = self.shared
        return self.status.may_work and not shared.draining and shared.in_quarantine == self.for_suspects

    @property
    def may_send(self) -> bool:
        for route in self.routes.values():
            if route.health.stopping:
                return False
        return self.may_work

    def cancel_waiting_calls(self) -> None:
        """Their trials are released."""
        for route in self.routes.values():
            if route.queue:
                route.queue.cancel_waiters()

    async def drive(self, trial: HeldTrial) -> float | None:
        """If the trial is released unsettled, the seconds until it is free again."""
        try:
            return await self._converse(trial)
        except Exception as error:
            log.exception("A trial failed inside the worker", job=self.assignment.job_id, trial=trial.id)
            failure = TrialUpdate(trial, None, trial.reserved_nanos, FAILED, internal_error(error))
        try:
            await self._commit(failure)
        except Exception:
            # It would stay leased to this process for ever, so the lease has to go.
            log.exception("A trial could not be released", job=self.assignment.job_id, trial=trial.id)
            asyncio.get_running_loop().run_in_executor(None, partial(self.shared.lease.give_up, died=True))
        return None

    async def _converse(self, trial: HeldTrial) -> float | None:
        conditions = self.steps.conditions(trial)
        ask = await self.steps.resume(trial, conditions)
        if isinstance(ask, Outcome):
            await self._commit(TrialUpdate(trial, outcome=ask))
            return None
        while True:
            if ask.role not in self.routes:
                cause = f"Its protocol calls a {ask.role}, and the job names none. Give `{ask.role}`."
                await self._commit(TrialUpdate(trial, outcome=FAILED, error=cause))
                return None
            if trial.unjudged and (
                shared := await shared_judgement(
                    self.shared.commits, self.assignment, trial, lambda: self.may_send
                )
            ):
                await self._commit(shared)
                return shared.release_for
            signal = signal_of(ask, conditions)
            if signal and (stop := stopped_because(ask, self.routes[ask.role])):
                await self._commit(giving_up(TrialUpdate(trial), signal, stop))
                return 0
            if self.uses_batches and self.status.replies and ask.role == "entrant":
                return await self._queue_for_batch(trial, conditions, ask)
            if (sent := await self._send(trial, conditions, ask)) is None:
                await self._commit(TrialUpdate(trial, release_for=0))
                return 0
            result, latency_ms = sent
            if isinstance(result, Reply):
                price = self.routes[ask.role].price
                update, following = await self.steps.read(trial, conditions, ask, result, latency_ms, price)
            else:
                update, following = await self._after_failure(trial, ask, result, latency_ms, signal), ask
            if not await self._commit(update) or update.outcome or update.release_for is not None:
                return update.release_for
            if isinstance(update.call, Answered):
                trial.turns.append(update.call.turn)
                trial.attempts = 0
            if self.for_suspects:
                await self._commit(TrialUpdate(trial, release_for=0))
                return 0
            ask = following

    async def _queue_for_batch(self, trial: HeldTrial, conditions: Conditions, ask: Ask) -> float | None:
        """The trial is next leased when the batch has brought its reply."""
        model, adaptations = self.routes["entrant"].model, self.status.adaptations
        call = self.steps.call(trial, conditions, ask, adaptations)
        if self.may_send and (nanos := await self._greatest_cost(trial, call, model.batch_price)) is not None:
            plan, _ = describe(model, call, batched=True)
            body = wire_json.encode(plan.body(call.system, ask.messages))  # a cache would not last a turn
            request = BatchRequest(trial, nanos, plan.dialect, body, plan.shown, adaptations, ask_hash(ask))
            if await self.shared.commits.queue(self.assignment, request):
                return None
            self.on_reservation(False)
        await self._commit(TrialUpdate(trial, release_for=0))
        return 0

    async def _send(
        self, trial: HeldTrial, conditions: Conditions, ask: Ask
    ) -> tuple[Reply | CallError, int] | None:
        """None if the call may not be sent after all."""
        route, gateway, statuses = self.routes[ask.role], self.shared.gateway, self.shared.commits.statuses
        callee, queue = route.callee, route.queue
        call = self.steps.call(trial, conditions, ask, statuses[callee.id].adaptations)
        worst = gateway.worst_case(call) if queue and queue.counts_tokens else None
        while self.may_send:
            permit: Permit | None = None
            if queue and not (permit := await queue.acquire(worst)):
                break
            result: Reply | CallError | None = None
            try:
                if call.adaptations != statuses[callee.id].adaptations and not trial.reserved_nanos:
                    call = replace(call, adaptations=statuses[callee.id].adaptations)
                if not (
                    self.may_send and statuses[callee.id].may_work and await self._is_paid_for(trial, call)
                ):
                    break
                if not await self.shared.lease.holds(trial.lease_id):
                    break
                if queue and permit and not queue.is_fresh(permit):
                    continue
                route.health.call_sent(trial.lease_key)
                try:
                    result = await gateway.call(call)
                except CallError as error:
                    result = error
                finally:
                    seconds = route.health.call_ended(trial.lease_key, replied=isinstance(result, Reply))
                return result, round(1000 * seconds)
            finally:
                if queue and permit:
                    queue.release(permit, result)
        return None

    async def _is_paid_for(self, trial: HeldTrial, call: Call) -> bool:
        if not self.status.budgeted or trial.reserved_nanos:
            return True
        if not (nanos := await self._greatest_cost(trial, call, self.routes[call.ask.role].price)):
            return nanos is not None
        granted = await self.shared.commits.reserve(self.assignment, Reservation(trial, nanos))
        trial.reserved_nanos = nanos if granted else 0
        self.on_reservation(granted)
        return granted

    async def _greatest_cost(self, trial: HeldTrial, call: Call, price: Price | None) -> int | None:
        """None if a budget needs it and it is not known, which pauses the entrant."""
        if price:
            return to_nanos(price.cost(self.shared.gateway.worst_case(call)))
        if not self.status.budgeted:
            return 0
        reason = f"This worker knows no price for {call.model}, so it cannot keep to the budget."
        await self.shared.commits.pause_entrant(
            self.assignment, EntrantPause(trial.entrant_id, "paused", reason)
        )
        return None

    async def _after_failure(
        self, trial: HeldTrial, ask: Ask, error: CallError, latency_ms: int, signal: str | None
    ) -> TrialUpdate:
        """If the call was for a `signal`, only that is given up, and the answer stands."""
        callee, health = self.routes[ask.role].callee, self.routes[ask.role].health
        if ask.sample:
            error = sample_error(error, callee, health.status.adaptations)
        decision = decide_retry(
            error, trial.attempts, health.status, self.shared.settings, health.accepted_calls
        )
        if signal:
            decision = sparing_the_entrant(decision, ask)
        log.info(
            "A call gave no reply", job=self.assignment.job_id, trial=trial.id, model=callee.model,
            kind=error.kind, status=error.status, cause=str(error),
            next=decision.entrant_state or decision.action,
        )  # fmt: skip
        reason = decision.reason
        if ask.role != "entrant":
            reason = f"The {ask.role}, {callee.model}, gave no reply. {reason}"
        if decision.entrant_state == "stopped":
            # The entrants go on without a judge or an observer that has stopped, and `retry` fills the gaps.
            health.ask_to_stop(
                reason, stops_entrants=ask.role != "entrant" and not (trial.unjudged or signal)
            )
        elif decision.entrant_state:
            await self.shared.commits.pause_entrant(
                self.assignment, EntrantPause(trial.entrant_id, decision.entrant_state, reason)
            )
        trial.attempts = decision.attempts
        update = self.steps.charged(trial, Unanswered(ask, error, latency_ms), self.routes[ask.role].price)
        if decision.action == "fail" and signal:
            return giving_up(update(), signal, reason)
        if decision.action == "fail":
            return update(
                outcome=judged(trial.unjudged.outcome, None) if trial.unjudged else FAILED, error=reason
            )
        return update(release_for=decision.delay if decision.action == "later" else None)

    async def _commit(self, update: TrialUpdate) -> bool:
        accepted = await self.shared.commits.update(self.assignment, update)
        update.trial.reserved_nanos = 0
        return accepted
