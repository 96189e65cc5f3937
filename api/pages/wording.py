"""Template filters that format text and times."""

import json
import re
from datetime import UTC, datetime
from typing import Any

from markupsafe import Markup, escape

from core.formatting import count, dollars, duration, interval, number, with_interval

# What UTF-8 cannot carry, what a browser would drop, and the marks that reorder the text around them.
_UNSHOWABLE = re.compile(
    "[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_STORED_TIME = re.compile(r"(?<!\d)[12]\d{3}-\d\d-\d\d \d\d:\d\d UTC")


def showable(text: str) -> str:
    """With each character that cannot be shown spelled out, as in `\\x00`."""
    return _UNSHOWABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def time_text(when: datetime) -> str:
    """Always in UTC, so that it agrees with the times in charts, reports and stored messages."""
    utc = when.astimezone(UTC)
    return f"{utc.day} {utc:%b %Y, %H:%M} UTC"


def moment(when: datetime) -> Markup:
    """The dashboard's script adds the reader's own time as a tooltip."""
    stamp = when.astimezone(UTC).isoformat(timespec="seconds")
    return Markup('<time datetime="{}">{}</time>').format(stamp, time_text(when))


def prose(text: str) -> Markup:
    """A message, with what it has in backticks set as code, and its times written like the page's own."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        parts = [text]
    code = Markup("<code>{}</code>")
    return Markup().join(
        code.format(part) if place % 2 else _with_moments(part) for place, part in enumerate(parts)
    )


def _with_moments(text: str) -> Markup:
    def written(found: re.Match[str]) -> str:
        try:
            return moment(datetime.fromisoformat(found[0].replace(" UTC", "Z")))
        except ValueError:
            return found[0]

    return Markup(_STORED_TIME.sub(written, escape(text)))


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith(('.', '?', '!')) else '.'}"


def words(name: str) -> str:
    """An identifier as a label."""
    return name.replace("_", " ").capitalize()


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


_NUMBERS = (number, interval, with_interval, count, dollars, duration)
FILTERS = {each.__name__: each for each in (*_NUMBERS, time_text, moment, prose, sentence, words, as_text)}
