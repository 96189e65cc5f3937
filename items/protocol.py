"""Protocols as pure functions: an item and its replies so far give the next request, or the outcome."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from items.probes import prompts
from items.probes import protocol as probes
from metacog.conversation import Ask, Conditions, Crib, Finish, Turn
from metacog.item import Item
from metacog.records import Outcome

PROMPT_VERSION = prompts.PROMPT_VERSION
# Raised whenever a stored reply could be read or graded differently.
PARSER_VERSION = 1


def _protocol(item: Item) -> Any:
    return import_module("items.curves.protocol") if item.protocol == "curves" else probes


def advance(item: Item, conditions: Conditions, turns: Sequence[Turn]) -> Ask | Outcome:
    return _protocol(item).advance(item, conditions, turns)


def read_turn(item: Item, conditions: Conditions, ask: Ask, text: str, finish: Finish) -> Turn:
    return _protocol(item).read_turn(item, conditions, ask, text, finish)


def reread(item: Item, conditions: Conditions, turns: Sequence[Turn]) -> tuple[list[Turn], Outcome]:
    """Reads stored replies with today's reader. A step that was never asked stays unasked."""
    return _protocol(item).reread(item, conditions, turns)


def crib(item: Item, conditions: Conditions, repeat: int, turns: Sequence[Turn]) -> Crib:
    return _protocol(item).crib(item, conditions, repeat, turns)
