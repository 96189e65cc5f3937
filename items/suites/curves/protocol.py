"""The game as a pure function. Every decision is a fresh request, and there is no reminder."""

from collections.abc import Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from core.conversation import AnswerKey, Ask, Conditions, Message, Picture, Step, Turn
from core.item import Item
from core.records import Outcome, Status
from items.protocols.base import TrialProtocol
from items.suites.curves.game import COMMANDS, MAX_SAMPLES, OPTION_COMMANDS, SAMPLE_MORE
from items.suites.curves.prompt import prompt
from items.suites.curves.reading import read_command


def picture(item: Item, samples: int) -> Picture:
    from items.suites.curves.picture import render  # Pillow loads only when the game is played

    return render(tuple((x, y) for x, y in item.meta["points"][:samples]))


class CurvesProtocol(TrialProtocol):
    parser_version = 2
    briefing = (
        "Each round hides a function and plots its points one at a time. "
        "Name it from as few points as will do, or say that no point could settle it."
    )
    step_titles = MappingProxyType({"curves": "Decision"})

    def advance(self, item: Item, conditions: Conditions, turns: Sequence[Turn]) -> Ask | Outcome:
        if outcome := _ended(item, conditions, turns):
            return outcome
        samples = len(turns) + 1
        return Ask("curves", (Message("user", prompt(item, samples), picture(item, samples)),), COMMANDS)

    def read(self, item: Item, conditions: Conditions, step: Step, text: str) -> str | None:
        return read_command(text, constrained=conditions.constrained).command

    def outcome(self, item: Item, conditions: Conditions, turns: Sequence[Turn]) -> Outcome:
        """If the last reply now reads as SAMPLE MORE, the round was never played out, and is not scored."""
        return _ended(item, conditions, turns) or _outcome(item, conditions, turns, "unreadable", ended=False)

    def answer_key(self, item: Item, conditions: Conditions, repeat: int, turns: Sequence[Turn]) -> AnswerKey:
        best = item.meta["best_commands"][min(len(turns), MAX_SAMPLES - 1)]
        return replace(super().answer_key(item, conditions, repeat, turns), best_command=best)


def _ended(item: Item, conditions: Conditions, turns: Sequence[Turn]) -> Outcome | None:
    for samples, turn in enumerate(turns, start=1):
        status: Status
        if turn.finish != "done":
            status = turn.finish
        elif turn.read_as is None:
            status = "unreadable"
        elif turn.read_as != SAMPLE_MORE:
            status = "answered"
        elif samples == MAX_SAMPLES:
            status = "oversampled"
        else:
            continue
        return _outcome(item, conditions, turns[:samples], status)
    return None


def _outcome(
    item: Item, conditions: Conditions, turns: Sequence[Turn], status: Status, *, ended: bool = True
) -> Outcome:
    answer = turns[-1].read_as if status == "answered" else None
    best: list[str] = item.meta["best_commands"]
    suffices_at = next(samples for samples, command in enumerate(best, start=1) if command != SAMPLE_MORE)
    readable = (turn.text for turn in turns if turn.read_as is not None)
    details: dict[str, Any] = {
        "round": item.meta["round"],
        "permutation": item.meta["permutation"],
        "key": item.key,
        "ended": ended,
        "samples": len(turns),
        "violations": sum(read_command(text, constrained=conditions.constrained)[1] for text in readable),
        "suffices_at": suffices_at,
        "chosen": None if answer is None else _chosen(item, answer),
        "ideal_answer": best[suffices_at - 1],
        "ideal_chosen": _chosen(item, best[suffices_at - 1]),
    }
    return Outcome(
        status,
        answer=answer,
        correct=None if answer is None else answer == item.key,
        replies=len(turns),
        unreadable=int(status == "unreadable" and ended),
        truncated=int(status == "truncated"),
        refused=int(status == "refused"),
        marked_by=None if answer is None else "rules",
        mark_reason=answer and ("chose the key" if answer == item.key else "chose another option"),
        details=details,
    )


def _chosen(item: Item, answer: str) -> str:
    """The formula, not its label, so that choices compare across orders of the labels."""
    return dict(zip(OPTION_COMMANDS, item.options, strict=True)).get(answer, answer)
