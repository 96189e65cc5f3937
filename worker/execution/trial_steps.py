"""What a trial asks next, and what a reply makes of it, however the call travels."""

import asyncio
import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import structlog

from core.conversation import Ask, Conditions, Turn, joined_system
from core.records import Outcome
from items.judging.judgement import read_judgement, without_judgements
from providers.calls import Call, Reply
from providers.prices import Price, cost_of
from store.money import to_nanos
from store.work.messages import Answered, HeldTrial, TrialUpdate, Unanswered
from worker.execution.judging import after_judgement, begin_judging
from worker.execution.routes import ResolvedAssignment

log = structlog.get_logger()

FAILED = Outcome("failed")
_LONG_REPLY = 10_000  # characters; reading more would hold up every other call
# Not the loop's own threads, which look up host names and must not wait behind a slow formula.
_READERS = ThreadPoolExecutor(2, "reader")
_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class TrialSteps:
    resolved: ResolvedAssignment

    def conditions(self, trial: HeldTrial) -> Conditions:
        assignment = self.resolved.assignment
        conditions = assignment.setup.conditions
        if trial.variant != conditions.variant:
            conditions = replace(conditions, variant=trial.variant)
        if conditions.signals:
            unavailable = assignment.callees["entrant"].unavailable_signals
            conditions = conditions.skipping(unavailable).skipping(trial.failed_signals)
        return conditions

    async def resume(self, trial: HeldTrial, conditions: Conditions) -> Ask | Outcome:
        advance = partial(self._advance, trial, conditions, trial.turns)
        slow = trial.turns and self.resolved.protocol.may_be_slow(trial.item, trial.turns)
        return await _off_the_loop(advance) if slow else advance()

    def call(self, trial: HeldTrial, conditions: Conditions, ask: Ask, adaptations: frozenset[str]) -> Call:
        callee, model = self.resolved.assignment.callees[ask.role], self.resolved.models[ask.role][0]
        answer_key = None
        cache_at: tuple[int, ...] = ()
        if model.simulated:
            answer_key = self.resolved.protocol.answer_key(trial.item, conditions, trial.repeat, trial.turns)
        constrained = conditions.constrained and (
            ask.role == "entrant" or (ask.step == "observer" and model.rules.json_schema)
        )
        # A schema is part of the cached prefix, and each step has another.
        if model.rules.prompt_cache != "unmarked" and ask.role == "entrant" and not constrained:
            replays = bool(trial.turns) and len(ask.messages) >= 3 and not ask.sample
            cache_at = (-3,) * replays + (-1,) * self.resolved.protocol.is_replayed(conditions, ask)
        system = joined_system(callee.system, ask.system)
        return Call(callee.model, ask, callee.params, system, constrained, adaptations, answer_key, cache_at)

    async def read(
        self,
        trial: HeldTrial,
        conditions: Conditions,
        ask: Ask,
        reply: Reply,
        latency_ms: int,
        price: Price | None,
    ) -> tuple[TrialUpdate, Ask]:
        """The update that stores the reply, and the next request unless that settles the trial."""
        read = partial(self._after_reply, trial, conditions, ask, reply, latency_ms, price)
        slow = len(reply.text) > _LONG_REPLY or self.resolved.protocol.may_be_slow(
            trial.item, trial.turns, reply.text
        )
        return await _off_the_loop(read) if slow else read()

    def charged(
        self, trial: HeldTrial, call: Answered | Unanswered, price: Price | None
    ) -> partial[TrialUpdate]:
        """Charges the call to the model that it went to. If its cost is not known, its reservation is."""
        if isinstance(call, Answered):
            usage, maybe_billed = call.reply.usage, True
        else:
            usage, maybe_billed = call.error.usage, call.error.maybe_billed
        cost = (trial.reserved_nanos or None) if maybe_billed else None
        if (usd := cost_of(usage, price)) is not None:
            cost = to_nanos(usd)
        return partial(
            TrialUpdate, trial, call, cost, callee_id=self.resolved.assignment.callees[call.ask.role].id
        )

    def _advance(self, trial: HeldTrial, conditions: Conditions, turns: list[Turn]) -> Ask | Outcome:
        protocol = self.resolved.protocol
        step = protocol.outcome if trial.only_judge else protocol.advance
        following = step(trial.item, conditions, without_judgements(turns))
        if isinstance(following, Outcome) and following.undecided and "judge" in self.resolved.models:
            return begin_judging(trial, following, turns)
        return following

    def _after_reply(
        self,
        trial: HeldTrial,
        conditions: Conditions,
        ask: Ask,
        reply: Reply,
        latency_ms: int,
        price: Price | None,
    ) -> tuple[TrialUpdate, Ask]:
        assignment, protocol, error = self.resolved.assignment, self.resolved.protocol, None
        try:
            if trial.unjudged:
                turn = read_judgement(ask, reply.text, reply.finish)
                following, error = after_judgement(trial, turn, assignment.callees["judge"].model)
            else:
                turn = protocol.read_turn(trial.item, conditions, ask, reply.text, reply.finish)
                if reply.tokens:
                    turn = protocol.with_tokens(trial.item, conditions, turn, reply.tokens)
                following = self._advance(trial, conditions, [*trial.turns, turn])
        except Exception as fault:  # the reply is paid for, so it is stored whatever the reader does
            log.exception("A reply could not be read", job=assignment.job_id, trial=trial.id)
            turn = Turn(ask.step, reply.text, reply.finish, None, ask.reminder, ask.role)
            following, error = FAILED, internal_error(fault)
        update = self.charged(trial, Answered(ask, reply, turn, latency_ms), price)
        if isinstance(following, Outcome):
            return update(outcome=following, error=error), ask
        return update(), following


def ask_hash(ask: Ask) -> str:
    """Tells whether a reply that was long in coming still answers what its trial asks."""
    said = (ask.role, ask.step, ask.sample, *(message.text for message in ask.messages))
    return hashlib.sha256(ascii(said).encode()).hexdigest()[:32]


def internal_error(error: Exception) -> str:
    """Only the type: the text of an unforeseen error could hold anything."""
    return f"An internal error ({type(error).__name__}); see the worker's log."


async def _off_the_loop(work: Callable[[], _T]) -> _T:
    return await asyncio.get_running_loop().run_in_executor(_READERS, work)
