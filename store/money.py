"""Money is stored in whole billionths of a dollar, so that sums are exact in any order."""

import math
from typing import Any

from sqlalchemy import Row

NANOS_A_DOLLAR = 10**9


def to_nanos(usd: float) -> int:
    """Rounds up, past float noise: a cost is never understated, and no amount becomes none."""
    return max(int(usd > 0), math.ceil(round(usd * NANOS_A_DOLLAR, 3)))


def to_usd(nanos: int) -> float:
    return nanos / NANOS_A_DOLLAR


def spend_is_known(member: Row[Any]) -> bool:
    """Of a row of `entrants`. OpenRouter states each call's cost, but a judge may have replaced another."""
    states_cost = member.model.startswith("openrouter/") and member.role != "judge"
    return bool(member.priced or (states_cost and member.spent_nanos))
