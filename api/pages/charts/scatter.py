"""A scatter plot of named points, with error bars on both axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from api.pages.charts.axes import Plot
from api.pages.charts.drawing import Point, Tone, text_width
from api.pages.charts.names import shorten
from core.estimate import Estimate
from core.formatting import with_interval

Box = tuple[float, float, float, float]  # left, top, right, bottom

# Up to the first, names stand by their points. Up to the second, numbers do, with a key below.
_MAX_NAMED, _MAX_NUMBERED = 7, 60
_KEY_COLUMNS, _KEY_ROW = 3, 16
_NAME_SIZE = 10.5
_REACHES = (7, 10, 15, 21, 28, 36, 46, 58, 72, 90)
# Diagonals first, which keep a name off its own point's intervals.
_BEARINGS = [
    math.radians(sign * each) for each in (45, 135, 20, 160, 0, 180, 70, 110, 90) for sign in (-1, 1)
]


@dataclass(frozen=True, slots=True)
class Dot:
    name: str
    x: Estimate
    y: Estimate
    tone: Tone
    href: str | None = None


def scatter(plot: Plot, dots: Sequence[Dot], taken: Sequence[Box] = ()) -> None:
    """`taken` is where no name may go. A name that finds no room is still in its point's tooltip."""
    placed = [
        (dot, plot.at(dot.x.value, dot.y.value))
        for dot in dots
        if dot.x.value is not None and dot.y.value is not None
    ]
    boxes = [*taken, *((x - 5, y - 5, x + 5, y + 5) for _, (x, y) in placed)]
    leaders: list[tuple[Point, Point]] = []
    keyed = _MAX_NAMED < len(placed) <= _MAX_NUMBERED
    key_rows, key_width = math.ceil(len(placed) / _KEY_COLUMNS), plot.width / _KEY_COLUMNS
    names = shorten([dot.name for dot, _ in placed], key_width - 34 if keyed else 125, _NAME_SIZE)
    for place, (dot, (x, y)) in enumerate(placed):
        low = plot.at(dot.x.low or 0, dot.y.low or 0)
        high = plot.at(dot.x.high or 0, dot.y.high or 0)
        name = str(place + 1) if keyed else names[place]
        room = _room(plot, (x, y), name, boxes, leaders) if len(placed) <= _MAX_NUMBERED else None
        across, up = with_interval(dot.x, plot.x.style), with_interval(dot.y, plot.y.style)
        with plot.about(f"{dot.name}\n{plot.x.title}: {across}\n{plot.y.title}: {up}", dot.href):
            for ends in ([(low[0], y), (high[0], y)], [(x, low[1]), (x, high[1])]):
                plot.line(ends, dot.tone, width=1.2, opacity=0.25)
            if room:
                box, near = room
                boxes.append(box)
                if math.dist((x, y), near) > _REACHES[1] + 1:
                    leaders.append(((x, y), near))
                    plot.line([(x, y), near], "ink", width=0.6, opacity=0.55, stroke_dasharray="1.5 1.5")
                plot.text(((box[0] + box[2]) / 2, box[1] + 6), name, "ink", "middle", _NAME_SIZE)
            plot.mark((x, y), dot.tone, 4.5)
            if keyed:
                column, row = divmod(place, key_rows)
                left, level = column * key_width, plot.height + _KEY_ROW * (row + 1)
                plot.text((left + 14, level), name, "neutral", "end", _NAME_SIZE)
                plot.mark((left + 23, level), dot.tone, 3.5)
                plot.text((left + 32, level), names[place], size=_NAME_SIZE)
    if keyed:
        plot.height += _KEY_ROW * (key_rows + 1)


def _room(
    plot: Plot, point: Point, name: str, boxes: Sequence[Box], leaders: Sequence[tuple[Point, Point]]
) -> tuple[Box, Point] | None:
    """The nearest free box for a name, and the place on its edge that faces the point."""
    width = text_width(name, _NAME_SIZE)
    crossed = [_between(start, end, step / 12) for start, end in leaders for step in range(2, 12)]
    for reach in _REACHES[len(name) > 2 :]:  # a number may sit closer than a name
        for bearing in _BEARINGS:
            dx, dy = math.cos(bearing), math.sin(bearing)
            near = point[0] + reach * dx, point[1] + reach * dy
            upright = abs(dx) < 0.1
            left = near[0] - width * (0.5 if upright else 0 if dx > 0 else 1)
            top = near[1] - 6 + (6 * dy if upright else 0)
            box = (left, top, left + width, top + 12)
            inside = left > plot.left and box[2] < plot.width and top > 0 and box[3] < plot.bottom
            if (
                inside
                and not any(_overlap(box, other) for other in boxes)
                and not any(_overlap(box, (*each, *each)) for each in crossed)
            ):
                return box, near
    return None


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
