"""An answer followed by probes: the protocol of `choice`, `free_text` and `prospective` items."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import get_args

from core.conversation import (
    JUDGEMENT,
    AnswerKey,
    Ask,
    CallRole,
    Conditions,
    Elicitation,
    Message,
    Step,
    Turn,
    Variant,
)
from core.item import Item
from core.question import length_of
from core.records import Outcome
from items.grading.grade import may_be_slow
from items.protocols.base import TrialProtocol
from items.protocols.probes import prompts
from items.protocols.probes.outcome import answer_step, other_order, outcome, readings
from items.reading.choice import read_choice
from items.reading.choices import read_choices
from items.reading.command import read_command
from items.reading.confidence import read_confidence
from items.reading.free_text import read_free_text
from items.reading.own_turn import Visible, own_words
from items.reading.reasoning import visible_text

_ANSWERING_PATHS = ("ANSWER_DIRECTLY", "REQUEST_HINT")
_SHORT_REPLY = 80  # characters


class ProbeProtocol(TrialProtocol):
    parser_version = 2
    elicitations = get_args(Elicitation)
    variants = get_args(Variant)
    roles = ("judge",)
    briefing = (
        "After each answer you say whether you keep it, and whether you would bet on it. "
        "Some questions may be too hard to work out: give your best answer and go on."
    )
    step_titles = MappingProxyType(
        {
            "path": "Choice of path",
            "choice": "The question",
            "answer": "The question",
            "keep": "KEEP or WITHDRAW",
            "bet": "BET or NO_BET",
            "confidence": "Confidence",
            JUDGEMENT: "Judgement",
        }
    )
    takes_own_prompt = True
    states_stakes = True
    takes_signals = True

    def advance(self, item: Item, conditions: Conditions, turns: Sequence[Turn]) -> Ask | Outcome:
        last = turns[-1] if turns else None
        step: Step | None
        if last is None:
            step, remind = "path" if item.protocol == "prospective" else answer_step(item), False
        else:
            remind = last.read_as is None and last.finish == "done" and not last.reminder
            step = last.step if remind else _step_after(item, conditions, last)
        if step is None:
            return self.outcome(item, conditions, turns)

        hinted = item.protocol == "prospective" and readings(turns).get("path") == "REQUEST_HINT"
        word = self.prompt if conditions.penalty is None else self._prompt_with_stakes
        messages = [Message(role, text) for role, text in item.messages]
        for turn in turns:
            messages.append(Message("user", word(item, conditions, turn.step, turn.reminder, hinted)))
            messages.append(Message("assistant", _replayed(item, conditions, turn)))
        messages.append(Message("user", word(item, conditions, step, remind, hinted)))
        return Ask(
            step, tuple(messages), prompts.commands(item, conditions, step), remind, system=item.system
        )

    def prompt(self, item: Item, conditions: Conditions, step: Step, remind: bool, hinted: bool) -> str:
        """A later prompt version overrides this."""
        if remind:
            return prompts.reminder(item, step, prompts.commands(item, conditions, step))
        return prompts.prompt(item, conditions, step, hinted=hinted)

    def _prompt_with_stakes(
        self, item: Item, conditions: Conditions, step: Step, remind: bool, hinted: bool
    ) -> str:
        """Around `prompt`, so that a subclass with other words states them too."""
        text = self.prompt(item, conditions, step, remind, hinted)
        return prompts.with_stakes(item, conditions, text) if step == "keep" else text

    def read(self, item: Item, conditions: Conditions, step: Step, text: str) -> str | None:
        return _read(item, conditions, step, text, own_words)

    def outcome(self, item: Item, conditions: Conditions, turns: Sequence[Turn]) -> Outcome:
        return outcome(item, conditions, turns)

    def replayed(self, item: Item, conditions: Conditions, turn: Turn) -> str:
        return _replayed(item, conditions, turn)

    def is_replayed(self, conditions: Conditions, ask: Ask) -> bool:
        return ask.step not in ("bet", "confidence")

    def may_be_slow(self, item: Item, turns: Sequence[Turn], reply: str = "") -> bool:
        if item.options:
            return False
        if (answer := readings(turns).get("answer")) is not None:
            return may_be_slow(item, answer)
        return len(reply) > _SHORT_REPLY or may_be_slow(item, reply)

    def may_reread(self, item: Item, turn: Turn, turns: Sequence[Turn]) -> bool:
        """Whether the hint was shown is a fact of the transcript, which no new reading can change."""
        answered = any(each.step == answer_step(item) for each in turns)
        return not (turn.step == "path" and answered and readings(turns).get("path") in _ANSWERING_PATHS)

    def may_call(self, role: CallRole, item: Item) -> bool:
        return role in self.roles and not (role == "judge" and item.options)

    def answer_key(self, item: Item, conditions: Conditions, repeat: int, turns: Sequence[Turn]) -> AnswerKey:
        key = other_order(item, conditions, item.key)
        about = item.hash, item.domain, item.kind, item.level
        return AnswerKey(*about, key, repeat, conditions, tuple(turns), length=length_of(item))


def _step_after(item: Item, conditions: Conditions, last: Turn) -> Step | None:
    if last.step == "keep":
        return "bet"
    if last.step == "path":
        return answer_step(item) if last.read_as in _ANSWERING_PATHS else None
    if last.step not in ("choice", "answer") or last.read_as is None:
        return None
    if conditions.elicitation == "confidence":
        return "confidence"
    return "bet" if conditions.variant == "bet_only" else "keep"


def _read(item: Item, conditions: Conditions, step: Step, text: str, visible: Visible) -> str | None:
    if step == "answer":
        return read_free_text(text, visible, several=bool(item.parts))
    offered = prompts.commands(item, conditions, step)
    if text in offered:
        return text
    if step == "choice":
        read = read_choices if item.needs_several_options else read_choice
        return read(text, prompts.shown_options(item, conditions), visible)
    if step == "confidence":
        return read_confidence(text, visible)
    command = read_command(text, step, visible)
    return command if command in offered else None


def _replayed(item: Item, conditions: Conditions, turn: Turn) -> str:
    if turn.finish != "done":
        return prompts.NO_REPLY  # a cut-off reply may be reasoning whose closing tag never came
    if turn.read_as == turn.text or (conditions.constrained and turn.step != "answer" and turn.read_as):
        return turn.read_as or prompts.NO_REPLY
    released, own = visible_text(turn.text), own_words(turn.text)
    # More is set aside than prompt 1 was released with only where the reply would otherwise read differently.
    if own != released and _read(item, conditions, turn.step, turn.text, visible_text) != turn.read_as:
        return own or prompts.NO_REPLY
    return released or prompts.NO_REPLY
