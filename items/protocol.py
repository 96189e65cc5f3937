"""Protocols as pure functions: an item and its replies so far give the next request, or the outcome."""

from collections.abc import Sequence

from items.curves import protocol as curves
from items.probes import prompts
from items.probes import protocol as probes
from metacog.conversation import Ask, Conditions, Crib, Finish, Turn
from metacog.item import Item
from metacog.records import Outcome

PROMPT_VERSION = prompts.PROMPT_VERSION
# Raised whenever a stored reply could be read or graded differently.
PARSER_VERSION = 1


def advance(item: Item, conditions: Conditions, turns: Sequence[Turn]) -> Ask | Outcome:
    run = curves.advance if item.protocol == "curves" else probes.advance
    return run(item, conditions, turns)


def read_turn(item: Item, conditions: Conditions, ask: Ask, text: str, finish: Finish) -> Turn:
    run = curves.read_turn if item.protocol == "curves" else probes.read_turn
    return run(item, conditions, ask, text, finish)


def reread(item: Item, conditions: Conditions, turns: Sequence[Turn]) -> tuple[list[Turn], Outcome]:
    """Reads stored replies with today's reader. A step that was never asked stays unasked."""
    run = curves.reread if item.protocol == "curves" else probes.reread
    return run(item, conditions, turns)


def crib(item: Item, conditions: Conditions, repeat: int, turns: Sequence[Turn]) -> Crib:
    run = curves.crib if item.protocol == "curves" else probes.crib
    return run(item, conditions, repeat, turns)
