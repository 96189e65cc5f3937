"""A suite's protocol with a job's signals around it.

The suite's protocol runs the trunk: the answer, and then the probes or else the stated confidence. Every
other signal follows on a branch from the answer.
"""

from collections.abc import Sequence
from dataclasses import replace

from core.conversation import (
    SIGNAL_OF_STEP,
    AnswerKey,
    Ask,
    CallRole,
    Conditions,
    Finish,
    Step,
    Token,
    Turn,
)
from core.item import Item
from core.records import Outcome
from items.protocols.base import TrialProtocol
from items.signals.agreement import Agreement
from items.signals.logprob import Logprob, answer_tokens
from items.signals.observer import Observer
from items.signals.p_true import PTrue, verdict_tokens
from items.signals.signal import Answer, Missing, Signal

# In the order in which their calls are made. The probes and the stated confidence are the protocol's own.
SIGNALS: dict[str, Signal] = {each.name: each for each in (Logprob(), PTrue(), Agreement(), Observer())}

_QUICK_TO_SEARCH = 300  # characters of a reply, which is read again for each place where its answer may stand


def offered_signals(protocol: TrialProtocol) -> tuple[str, ...]:
    return (*protocol.elicitations, *(SIGNALS if protocol.takes_signals else ()))


def with_signals(protocol: TrialProtocol, conditions: Conditions) -> TrialProtocol:
    """The protocol itself where the probes or the stated confidence are all that is asked for."""
    return SignalProtocol(protocol, conditions.signals) if conditions.signals else protocol


class SignalProtocol(TrialProtocol):
    def __init__(self, own: TrialProtocol, names: Sequence[str]) -> None:
        self._own = own
        self._signals = [signal for name, signal in SIGNALS.items() if name in names]
        self._by_step = {signal.step: signal for signal in self._signals if signal.step}
        # Beside the probes, the stated confidence needs a branch too.
        self._has_both = "probes" in names and "confidence" in names
        self.prompt_version, self.parser_version = own.prompt_version, own.parser_version
        self.elicitations, self.variants = own.elicitations, own.variants
        self.roles = (*own.roles, "observer") if "observer" in names else own.roles

    def advance(self, item: Item, conditions: Conditions, turns: Sequence[Turn]) -> Ask | Outcome:
        wanted = set(conditions.signals).difference(name for name, _ in conditions.skipped)
        trunk = [
            turn for turn in self._own_turns(turns) if not (self._has_both and turn.step == "confidence")
        ]
        following = self._own.advance(item, conditions, trunk)
        if isinstance(following, Ask) and SIGNAL_OF_STEP.get(following.step) in (None, *wanted):
            if following.step == self._own.answer_step(item):
                needed = any(each.needs_tokens and each.name in wanted for each in self._signals)
                following = replace(following, logprobs=needed)
            return _after(following, _last_in_role(trunk, following.role), turns)
        answer = self._answer(item, conditions, turns)
        if answer and (isinstance(following, Ask) or following.status == "answered"):
            if (
                self._has_both
                and "confidence" in wanted
                and (ask := self._confidence(item, conditions, turns))
            ):
                return ask
            for signal in self._signals:
                if signal.name in wanted and (asked := signal.ask(answer, _branch(signal, turns))):
                    return _after(*asked, turns)
        return self.outcome(item, conditions, turns)

    def read(self, item: Item, conditions: Conditions, step: Step, text: str) -> str | None:
        if signal := self._by_step.get(step):
            return signal.read(self._own, item, conditions, text)
        return self._own.read(item, conditions, step, text)

    def read_turn(self, item: Item, conditions: Conditions, ask: Ask, text: str, finish: Finish) -> Turn:
        read_turn = super().read_turn if ask.step in self._by_step else self._own.read_turn
        return read_turn(item, conditions, ask, text, finish)

    def with_tokens(self, item: Item, conditions: Conditions, turn: Turn, tokens: tuple[Token, ...]) -> Turn:
        if turn.finish != "done":
            return turn
        turn = replace(turn, tokens=tokens)
        if turn.step == PTrue.step:
            return replace(turn, tokens=verdict_tokens(turn))
        return replace(turn, tokens=answer_tokens(self._own, item, conditions, turn))

    def outcome(self, item: Item, conditions: Conditions, turns: Sequence[Turn]) -> Outcome:
        outcome = self._own.outcome(item, conditions, self._own_turns(turns))
        return self._rated(outcome, item, conditions, turns)

    def reread(self, item: Item, conditions: Conditions, turns: Sequence[Turn]) -> tuple[list[Turn], Outcome]:
        own, outcome = self._own.reread(item, conditions, self._own_turns(turns))
        fresh = []
        for turn in turns:
            if turn.step not in self._by_step:
                turn = own.pop(0)
            elif turn.finish == "done":
                turn = replace(turn, read_as=self.read(item, conditions, turn.step, turn.text))
            fresh.append(turn)
        return fresh, self._rated(outcome, item, conditions, fresh)

    def is_replayed(self, conditions: Conditions, ask: Ask) -> bool:
        if ask.step in self._by_step:
            return bool(ask.sample)  # the same request again
        replaying = set(conditions.signals) - {"logprob", "observer"}
        return (bool(replaying) or ask.step == "path") and self._own.is_replayed(conditions, ask)

    def may_be_slow(self, item: Item, turns: Sequence[Turn], reply: str = "") -> bool:
        if Agreement.step in self._by_step and not item.options:  # any two answers may be formulas
            return True
        if any(each.needs_tokens for each in self._signals):
            searched = (reply, *(turn.text for turn in turns if turn.tokens))
            if max(map(len, searched)) > _QUICK_TO_SEARCH:
                return True
        return self._own.may_be_slow(item, self._own_turns(turns), reply)

    def may_call(self, role: CallRole, item: Item) -> bool:
        return (role == "observer" and role in self.roles) or self._own.may_call(role, item)

    def answer_key(self, item: Item, conditions: Conditions, repeat: int, turns: Sequence[Turn]) -> AnswerKey:
        return self._own.answer_key(item, conditions, repeat, self._own_turns(turns))

    def _own_turns(self, turns: Sequence[Turn]) -> list[Turn]:
        """Those of the steps that the suite's protocol knows."""
        return [turn for turn in turns if turn.step not in self._by_step]

    def _answer(self, item: Item, conditions: Conditions, turns: Sequence[Turn]) -> Answer | None:
        own, step = self._own_turns(turns), self._own.answer_step(item)
        places = [place for place, turn in enumerate(own) if turn.step == step and turn.read_as is not None]
        return Answer(self._own, item, conditions, own[: places[-1] + 1]) if places else None

    def _confidence(self, item: Item, conditions: Conditions, turns: Sequence[Turn]) -> Ask | None:
        """As the protocol would ask for it in a job without the probes."""
        own = self._own_turns(turns)
        fork = next((place for place, turn in enumerate(own) if turn.step in SIGNAL_OF_STEP), len(own))
        branch = [*own[:fork], *(turn for turn in own if turn.step == "confidence")]
        ask = self._own.advance(item, replace(conditions, elicitation="confidence"), branch)
        if isinstance(ask, Ask) and ask.step == "confidence":
            return _after(ask, _last_in_role(branch, ask.role), turns)
        return None

    def _rated(self, outcome: Outcome, item: Item, conditions: Conditions, turns: Sequence[Turn]) -> Outcome:
        if outcome.status != "answered":
            return outcome
        answer, skipped = self._answer(item, conditions, turns), dict(conditions.skipped)
        values, missing = {}, {}
        for name in conditions.signals:
            value: float | Missing | None
            if signal := SIGNALS.get(name):
                value = (
                    signal.value(answer, _branch(signal, turns))
                    if answer
                    else Missing("No reply gives the answer.")
                )
            else:
                value = _missing_of_its_own(name, outcome, conditions, turns)
            if isinstance(value, Missing):
                missing[name] = skipped.get(name, value.reason)
            elif value is not None:
                values[name] = value
        return replace(outcome, signals=values or None, missing_signals=missing or None)


def _missing_of_its_own(
    name: str, outcome: Outcome, conditions: Conditions, turns: Sequence[Turn]
) -> Missing | None:
    """For the signals that have fields in an outcome, each named as its step is."""
    probes = ("bet",) if conditions.variant == "bet_only" else ("keep", "bet")
    for step in probes if name == "probes" else ("confidence",):
        if getattr(outcome, step) is None:
            return Missing.for_want_of_a_reply([turn for turn in turns if turn.step == step])
    return None


def _branch(signal: Signal, turns: Sequence[Turn]) -> list[Turn]:
    return [turn for turn in turns if turn.step == signal.step]


def _last_in_role(turns: Sequence[Turn], role: CallRole) -> Turn | None:
    return next((turn for turn in reversed(turns) if turn.role == role), None)


def _after(ask: Ask, followed: Turn | None, turns: Sequence[Turn]) -> Ask:
    return replace(ask, follows=next((place for place, turn in enumerate(turns) if turn is followed), -1))
