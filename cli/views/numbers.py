"""Numbers in few characters. A measure never appears without its interval."""

from collections.abc import Mapping
from typing import Any

Json = Mapping[str, Any]

UNDEFINED = "n/a"


def percent(estimate: Json) -> str:
    if estimate["value"] is None:
        return UNDEFINED
    value, low, high = (_whole_percent(estimate[name]) for name in ("value", "low", "high"))
    return f"{value}% ({low}-{high})"


def decimal(estimate: Json, *, digits: int = 2, signed: bool = False) -> str:
    if estimate["value"] is None:
        return UNDEFINED
    value = format(estimate["value"], f"{'+' if signed else ''}z.{digits}f")
    return f"{value} ({estimate['low']:z.{digits}f}, {estimate['high']:z.{digits}f})"


def place(rank: Json) -> str:
    return UNDEFINED if rank["value"] is None else f"{rank['value']} ({rank['low']}-{rank['high']})"


def dollars(usd: float | None) -> str:
    if usd is None:
        return "unknown"
    if 0 < usd < 0.0001:
        return "<$0.0001"
    return f"${usd:.4f}" if 0 < usd < 0.1 else f"${usd:,.2f}"


def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60:,} h {minutes % 60:02} min"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _whole_percent(share: float) -> str:
    """0 and 100 are kept for none and all."""
    whole = round(100 * share)
    return f"{100 * share:.1f}" if whole in (0, 100) and 0.0005 < share < 0.9995 else str(whole)
