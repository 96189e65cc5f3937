"""A protocol is a pure function: an item and its replies so far give the next request, or the outcome."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from core.conversation import (
    AnswerKey,
    Ask,
    CallRole,
    Conditions,
    Elicitation,
    Finish,
    Step,
    Token,
    Turn,
    Variant,
)
from core.item import Item
from core.records import Outcome
from items.reading.reasoning import visible_text


class TrialProtocol(ABC):
    """Workers, resuming, rescoring and people in a browser all run the same one."""

    # Released words never change. New ones are a new protocol, listed in the suite after the old.
    prompt_version = 1
    # Raised whenever a stored reply could be read or marked differently.
    parser_version = 1

    # What a job may choose from: ways of asking how sure the entrant is, wordings, and further models.
    elicitations: tuple[Elicitation, ...] = ()
    variants: tuple[Variant, ...] = ("standard",)
    roles: tuple[CallRole, ...] = ()
    takes_own_prompt = False  # whether it follows a job's `template` and `instruction`
    states_stakes = False  # whether its KEEP probe states `Conditions.penalty`
    takes_signals = False  # whether those of `items.signals` may rate the reply to its `answer_step`

    # For people: what to expect, said before they play, and a transcript's heading for each step.
    briefing = ""
    step_titles: Mapping[Step, str] = MappingProxyType({})

    @abstractmethod
    def advance(self, item: Item, conditions: Conditions, turns: Sequence[Turn]) -> Ask | Outcome: ...

    @abstractmethod
    def read(self, item: Item, conditions: Conditions, step: Step, text: str) -> str | None:
        """What a complete reply commits to; None if it is unreadable."""

    @abstractmethod
    def outcome(self, item: Item, conditions: Conditions, turns: Sequence[Turn]) -> Outcome:
        """Also of turns that stop short, as they may once a newer parser has read them."""

    def read_turn(self, item: Item, conditions: Conditions, ask: Ask, text: str, finish: Finish) -> Turn:
        read_as = self.read(item, conditions, ask.step, text) if finish == "done" else None
        return Turn(ask.step, text, finish, read_as, ask.reminder, ask.role)

    def with_tokens(self, item: Item, conditions: Conditions, turn: Turn, tokens: tuple[Token, ...]) -> Turn:
        """The turn, with as much of its reply's tokens as is worth storing."""
        return replace(turn, tokens=tokens)

    def answer_step(self, item: Item) -> Step:
        return "choice" if item.options else "answer"

    def replayed(self, item: Item, conditions: Conditions, turn: Turn) -> str:
        """A reply as a later request shows it."""
        return visible_text(turn.text)

    def is_replayed(self, conditions: Conditions, ask: Ask) -> bool:
        """Whether a later request will probably begin with this one's messages, so that caching them pays."""
        return False

    def reread(self, item: Item, conditions: Conditions, turns: Sequence[Turn]) -> tuple[list[Turn], Outcome]:
        """Reads stored replies with today's parser. A step that was never asked stays unasked."""

        def reading(turn: Turn) -> str | None:
            if turn.finish != "done":
                return None
            if not self.may_reread(item, turn, turns):
                return turn.read_as
            return self.read(item, conditions, turn.step, turn.text)

        fresh = [replace(turn, read_as=reading(turn)) for turn in turns]
        return fresh, self.outcome(item, conditions, fresh)

    def may_be_slow(self, item: Item, turns: Sequence[Turn], reply: str = "") -> bool:
        """Whether going on from these turns and a new reply may block, as it must not on an event loop."""
        return False

    def may_reread(self, item: Item, turn: Turn, turns: Sequence[Turn]) -> bool:
        return True

    def may_call(self, role: CallRole, item: Item) -> bool:
        """Whether a trial of this item can ever need that role's model."""
        return role in self.roles

    def answer_key(self, item: Item, conditions: Conditions, repeat: int, turns: Sequence[Turn]) -> AnswerKey:
        """What a simulated respondent is told before its next reply."""
        return AnswerKey(
            item.hash, item.domain, item.kind, item.level, item.key, repeat, conditions, tuple(turns)
        )
