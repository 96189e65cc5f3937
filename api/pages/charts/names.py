"""Shortens the names in a chart, keeping what tells each from the others."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from api.pages.charts.drawing import text_width

_WORD = re.compile(r"[^\s/_:-]+")
_LONGEST_WORD = 10


def shorten(names: Sequence[str], width: float, size: float = 11) -> list[str]:
    """Each fits the width, and names that differ still do."""
    distinct = list(dict.fromkeys(names))
    short = {name: _short(name, distinct, width, size) for name in distinct}
    uses = Counter(short.values())
    for place, name in enumerate(distinct, 1):
        if uses[short[name]] > 1 and short[name] != name:  # there is no room for all that sets it apart
            number = f" #{place}"
            short[name] = _short(name, distinct, width - text_width(number, size), size) + number
    return [short[name] for name in names]


def _short(name: str, names: Sequence[str], width: float, size: float) -> str:
    if text_width(name, size) <= width:
        return name
    kept: set[int] = set()

    def keep(places: range) -> bool:
        fits = text_width(_with_gaps(name, kept.union(places)), size) <= width
        if fits:
            kept.update(places)
        return fits

    # Where it parts from its nearest relative comes first.
    for fork in sorted({_fork(name, each) for each in names if each != name}, reverse=True):
        at = min(fork, len(name) - 1)
        if not keep(_word_at(name, at)):
            keep(range(at, at + 1))
    for place in _from_both_ends(len(name)):
        if not keep(range(place, place + 1)):
            break
    return _with_gaps(name, kept)


def _fork(name: str, other: str) -> int:
    """The first place where they differ."""
    pairs = enumerate(zip(name, other, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(name), len(other)))


def _word_at(name: str, place: int) -> range:
    """Or the next, from a separator. Of a long word, only the part around that place."""
    word = next((each for each in _WORD.finditer(name) if each.end() > place), None)
    start, end = word.span() if word else (place, place + 1)
    if end - start > _LONGEST_WORD:
        start = max(start, place - _LONGEST_WORD // 2)
    return range(min(start, place), min(end, start + _LONGEST_WORD))


def _from_both_ends(length: int) -> Iterator[int]:
    for step in range(length):
        yield step // 2 if step % 2 else length - 1 - step // 2


def _with_gaps(name: str, kept: set[int]) -> str:
    # An ellipsis is wider than one character.
    kept = kept | {place + 1 for place in kept if place + 2 in kept}
    places = sorted(kept)
    text = "".join("…" * (place > 0 and place - 1 not in kept) + name[place] for place in places)
    return text + "…" * (len(name) - 1 not in kept)
