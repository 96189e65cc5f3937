"""For a double whose reasoning grows with the level, and for its bill."""

from typing import Any

from core.conversation import Conditions
from items.suites.registry import installed
from services.forecast.guessed import walk
from tests.faults import PRICE


def openings(seed: int) -> dict[str, int]:
    """Each item's first message, and its level."""
    suite = installed().get("battery")
    items = suite.form(seed, suite.Options()).items
    return {walk(suite.protocol, item, Conditions())[0].messages[0].text: item.level for item in items}


def billed(account: dict[str, Any]) -> float:
    read, written = PRICE.values()
    return float(read * account["input_tokens"] + written * account["output_tokens"]) / 1e6
