"""A grid of estimates, shaded by their distance from chance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from api.pages.charts.drawing import Drawing, text_width
from api.pages.charts.names import shorten
from core.estimate import Estimate
from core.formatting import count, interval, number, with_interval

_WIDTH, _ROW, _TOP = 1080, 30, 26
_NARROWEST, _WIDEST = 148, 200


@dataclass(frozen=True, slots=True)
class Patch:
    estimate: Estimate
    errors: int
    thin: bool
    href: str | None = None


def heat_map(
    title: str,
    rows: Sequence[str],
    columns: Sequence[str],
    patches: Mapping[tuple[int, int], Patch],
    style: str,
    chance: float,
) -> Drawing:
    """`patches` is by row and column. Full colour is a perfect score, which is 1."""
    names = shorten(rows, 190, 12)
    left = max(text_width(name, 12) for name in names) + 12
    column = min(max((_WIDTH - left) / len(columns), _NARROWEST), _WIDEST)
    drawing = Drawing(title, left + column * len(columns), _TOP + _ROW * len(rows))
    for place, name in enumerate(shorten(columns, column - 4, 11.5)):
        with drawing.about(columns[place]):
            at = (left + column * (place + 0.5), 10)
            drawing.text(at, name, "neutral", "middle", 11.5, font_weight=550)
    for place, name in enumerate(names):
        with drawing.about(rows[place]):
            drawing.text((0, _TOP + _ROW * (place + 0.5)), name, size=12)
    for (down, along), patch in patches.items():
        corner, size = (left + column * along + 1.5, _TOP + _ROW * down + 1.5), (column - 3, _ROW - 3)
        y, found = corner[1] + size[1] / 2, patch.estimate
        errors = count(patch.errors, "error")
        tip = f"{rows[down]}, {columns[along]}: {with_interval(found, style)}, on {errors}"
        with drawing.about(tip, patch.href):
            if found.value is None:
                drawing.box(corner, size, "card", "line")
                gap = "not defined" if patch.errors else "no errors"
                drawing.text((corner[0] + size[0] / 2, y), gap, "neutral", "middle", 10.5)
                continue
            strength = min(abs(found.value - chance) / (1 - chance), 1) * (0.25 if patch.thin else 1)
            outline = {"stroke_dasharray": "3 3", "stroke_opacity": 0.7} if patch.thin else {}
            drawing.box(
                corner,
                size,
                "good" if found.value >= chance else "bad",
                "neutral" if patch.thin else None,
                fill_opacity=0.03 + 0.5 * strength,
                **outline,
            )
            middle = corner[0] + size[0] / 2 - 22
            weight = 400 if patch.thin else 600
            drawing.text((middle, y), number(found.value, style), "ink", "end", 12, font_weight=weight)
            drawing.text((middle + 7, y), interval(found, style), "ink", size=10, opacity=0.85)
    return drawing
