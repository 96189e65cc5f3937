"""A cell as text, a number or a name."""

import re
from decimal import Decimal
from typing import Any

from core.spelling import is_printable
from formats.limits import MAX_NAME_CHARS
from formats.tables.table import quote

# These mean "no value" only where a number or a fixed word is expected. In text they stay text.
MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "-", "–", "—", "\\n"})
_NUMBER = re.compile(r"[+-]?(\d{1,40}([.,]\d{0,400})?|[.,]\d{1,400})(e[+-]?\d{1,3})?", re.ASCII | re.I)


def parse_number(text: str) -> Decimal | None:
    """With a decimal point or a decimal comma."""
    text = text.strip().replace("−", "-")
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def as_text(cell: Any) -> str | None:
    """A single value as it would be typed; None for anything else."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Decimal):
        return f"{cell:f}" if cell.is_finite() and abs(cell.adjusted()) < 30 else str(cell)
    if isinstance(cell, int | float):
        return str(cell)
    if isinstance(cell, bytes):
        return cell.decode(errors="surrogateescape")
    return None


def clean_name(text: str) -> str:
    """Raises ValueError with the cause and the fix."""
    if not (text.isascii() and text.isprintable()):
        text = re.sub(r"[\xa0\u2000-\u200a\u202f\u3000]", " ", text)
        text = text.strip().strip("\u200b\ufeff")
        if not is_printable(text):
            raise ValueError(f"{quote(text)} holds a control or invisible character. Remove it.")
    text = text.strip()
    if not 0 < len(text) <= MAX_NAME_CHARS:
        raise ValueError(
            f"A name has 1 to {MAX_NAME_CHARS} characters, and this has {len(text):,}. Change it."
        )
    return text


def fold(text: str) -> str:
    """Equal for two spellings of one label: `Yes` and `yes`, `1` and `1.0`."""
    number = None if "," in text else parse_number(text)
    return " ".join(text.casefold().split()) if number is None else f"{number.normalize() + 0:f}"
