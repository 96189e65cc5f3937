"""Numbers, times and counts as people read them."""

import json
import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from markupsafe import Markup, escape

# What UTF-8 cannot carry, what a browser would drop, and the marks that reorder the text around them.
_UNSHOWABLE = re.compile(
    "[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def showable(text: str) -> str:
    """With each character that cannot be shown spelled out, as in `\\x00`."""
    return _UNSHOWABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def number(value: float, style: str = "plain") -> str:
    """`style` is percent, signed, plain, fine or level. A value that rounds to zero has no sign."""
    if style == "percent":
        # Only exactly none or all is 0% or 100%.
        if 1e-9 < value < 0.005 or 0.995 <= value < 1 - 1e-9:
            return f"{min(max(value, 0.001), 0.999):.1%}"
        return f"{value:z.0%}".replace("-", "−")
    digits = {"level": 1, "fine": 3}.get(style, 2)
    sign = "+" if style == "signed" and round(value, digits) else ""
    return f"{value:{sign}z.{digits}f}".replace("-", "−")


def interval(estimate: Any, style: str = "plain") -> str:
    return f"{number(estimate.low, style).rstrip('%')} to {number(estimate.high, style)}"


def with_interval(estimate: Any, style: str = "plain") -> str:
    if estimate.value is None:
        return f"not defined ({str(estimate.reason).rstrip('.')})"
    return f"{number(estimate.value, style)} ({interval(estimate, style)})"


def count(amount: int, noun: str = "", plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 or not noun else plural or noun + 's'}".strip()


def usd(amount: float) -> str:
    in_cents = amount >= 0.1 or amount == round(amount, 2)
    return f"${amount:,.2f}" if in_cents else f"${max(amount, 0.0001):.4f}"


def duration(seconds: float) -> str:
    for size, unit in ((86_400, "days"), (3600, "h"), (60, "min")):
        if seconds >= 1.5 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


def moment(when: datetime) -> Markup:
    """In UTC. The dashboard's script turns it into the reader's own time."""
    utc = when.astimezone(UTC)
    stamp = utc.isoformat(timespec="seconds")
    return Markup('<time datetime="{}">{}</time>').format(stamp, f"{utc.day} {utc:%b %Y, %H:%M} UTC")


def prose(text: str) -> Markup:
    """A message, with what it has in backticks set as code."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        return escape(text)
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if place % 2 else part for place, part in enumerate(parts))


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith(('.', '?', '!')) else '.'}"


def words(name: str) -> str:
    """An identifier as a label."""
    return name.replace("_", " ").capitalize()


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


FILTERS: dict[str, Callable[..., Any]] = {
    each.__name__: each
    for each in (
        number,
        interval,
        with_interval,
        count,
        usd,
        duration,
        moment,
        prose,
        sentence,
        words,
        as_text,
    )
}
