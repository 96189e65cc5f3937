"""Which characters a name may hold, and when two names read the same."""

import re
import unicodedata

_JOINERS = "\u200c\u200d"
_LETTER = f"[^\0-\x7f{_JOINERS}]"
# `str.isprintable` refuses these, though they are part of how a name is written.
_SPELLING = re.compile(
    # Joiners shape Persian, Indic scripts and emoji, and do nothing between ASCII characters.
    f"(?<={_LETTER})[{_JOINERS}]{{1,2}}|[{_JOINERS}]{{1,2}}(?={_LETTER})"
    "|(?<=[\u1820-\u18aa])\u180e"  # Mongolian's vowel separator
    "|(?<=\U0001f3f4)[\U000e0030-\U000e007a]{3,7}\U000e007f"  # a region's flag
    "|[\U0001f300-\U0001faff]"  # emoji, which may be newer than Python's tables
)
# What pasting brings along unseen: soft hyphens, spaces of no width, and marks of direction.
_STRAY = re.compile(f"({_SPELLING.pattern})|[{_JOINERS}\xad\u061c\u200b\u200e\u200f\u2060\ufeff]")
# Printable by their category, and yet blank: fillers, variation selectors and the empty braille cell.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


def is_printable(text: str) -> bool:
    """As `str.isprintable`, but allowing the invisible characters that a script or an emoji needs."""
    return text.isprintable() or _SPELLING.sub("", text).isprintable()


def tidied(text: str) -> str:
    """Composed, singly spaced, and without the invisible characters that do nothing where they stand."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    return " ".join(_STRAY.sub(lambda found: found[1] or "", spaced).split())


def name_key(name: str) -> str:
    """Equal for names that differ only in case, width, spacing or what cannot be seen."""
    seen = "".join(each for each in _BLANK.sub("", name) if unicodedata.category(each) != "Cf")
    return "".join(unicodedata.normalize("NFKC", seen).casefold().split())
