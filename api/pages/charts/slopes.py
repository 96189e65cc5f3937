"""Two rankings side by side, with a line from each entrant's place in one to its place in the other."""

from collections.abc import Sequence
from dataclasses import dataclass

from api.pages.charts.drawing import Drawing, Tone
from api.pages.charts.names import shorten
from core.schemas.metrics import Rank

_WIDTH, _TOP = 480, 28
_NAME, _RANK = 122, 70


@dataclass(frozen=True, slots=True)
class Slope:
    name: str
    ranks: tuple[Rank, Rank]
    tone: Tone
    href: str | None = None


def place_text(rank: Rank) -> str:
    return "–" if rank.value is None else f"{rank.value} ({rank.low}–{rank.high})"


def slopes(title: str, headings: tuple[str, str], entries: Sequence[Slope]) -> Drawing:
    row = min(max(490 / len(entries), 16), 60)
    drawing = Drawing(title, _WIDTH, _TOP + row * len(entries))
    edges = (_NAME + _RANK, _WIDTH - _NAME - _RANK)
    names = shorten([each.name for each in entries], _NAME, 10.5)
    orders = [_order(entries, side) for side in (0, 1)]
    drawing.text((0, 8), headings[0], "neutral", font_weight=550)
    drawing.text((_WIDTH, 8), headings[1], "neutral", "end", font_weight=550)
    drawing.line([(0, 20), (_WIDTH, 20)], "line")
    for index, entry in enumerate(entries):
        left, right = ((edges[side], _TOP + row * (orders[side].index(index) + 0.4)) for side in (0, 1))
        first, second = map(place_text, entry.ranks)
        name = names[index]
        with drawing.about(f"{entry.name}\n{headings[0]}: {first}\n{headings[1]}: {second}", entry.href):
            drawing.line([left, right], entry.tone, width=1.5, opacity=0.55)
            drawing.mark(left, entry.tone, 3.5)
            drawing.mark(right, entry.tone, 3.5)
            drawing.text((0, left[1]), name, size=10.5)
            drawing.text((left[0] - 8, left[1]), first, "neutral", "end", 10)
            drawing.text((right[0] + 8, right[1]), second, "neutral", size=10)
            drawing.text((_WIDTH, right[1]), name, "ink", "end", 10.5)
    return drawing


def _order(entries: Sequence[Slope], side: int) -> list[int]:
    return sorted(range(len(entries)), key=lambda index: entries[index].ranks[side].value or 0)
