"""Many traces on one plot. Each has a colour, a dash and a number, so that twenty can be told apart."""

from collections.abc import Sequence
from dataclasses import dataclass

from api.pages.charts.axes import Axis, Plot
from api.pages.charts.drawing import Point, Tone, text_width
from api.pages.charts.lines import Stop
from api.pages.charts.names import shorten
from core.formatting import with_interval

_TONES: tuple[Tone, ...] = ("info", "good", "bad", "other", "warn")
_DASHES = ("none", "6 3", "1.5 2.5", "8 2.5 1.5 2.5")
MAX_TRACES = len(_TONES) * len(_DASHES)
_WIDTH, _HEIGHT, _GUTTER = 380, 310, 20
_LINE = 12.5  # the height of a number beside the plot
_FEW = 3  # with more traces, an interval shows only while its trace is pointed at


@dataclass(frozen=True, slots=True)
class Trace:
    name: str
    place: int  # from 0, the same in every chart of a page
    stops: Sequence[Stop]


def overlay(title: str, x: Axis, y: Axis, traces: Sequence[Trace]) -> Plot:
    """Each has at least one stop, with a defined estimate."""
    plot = Plot(title, x, y, _WIDTH - _GUTTER, _HEIGHT)
    plot.width = _WIDTH
    ends = [plot.at(each.stops[-1].x, each.stops[-1].y.value or 0) for each in traces]
    levels = _apart([end[1] for end in ends], plot.top, plot.bottom)
    columns = 2 if all(text_width(each.name) <= _WIDTH / 2 - 54 for each in traces) else 1
    names = shorten([each.name for each in traces], _WIDTH / columns - 52)
    depth = -(-len(traces) // columns)
    plot.height += 8 + 16 * depth
    for at, (trace, end, level) in enumerate(zip(traces, ends, levels, strict=True)):
        tone, dash = _TONES[trace.place % len(_TONES)], _DASHES[trace.place // len(_TONES) % len(_DASHES)]
        left, top = at // depth * _WIDTH / 2, _HEIGHT + 14.0 + 16 * (at % depth)
        with plot.about(trace.name):
            _draw(plot, trace, tone, dash, len(traces) <= _FEW)
            plot.line(
                [end, (plot.right + 2, end[1]), (plot.right + 16, level)], tone, width=0.6, opacity=0.45
            )
            plot.text((plot.right + 19, level), str(trace.place + 1), tone, font_weight=600)
            plot.text((left + 14, top), str(trace.place + 1), tone, "end", font_weight=600)
            plot.line([(left + 19, top), (left + 43, top)], tone, width=1.5, stroke_dasharray=dash)
            plot.text((left + 48, top), names[at])
    return plot


def _draw(plot: Plot, trace: Trace, tone: Tone, dash: str, few: bool) -> None:
    def along(end: str) -> list[Point]:
        return [plot.at(each.x, getattr(each.y, end)) for each in trace.stops]

    lows, values, highs = along("low"), along("value"), along("high")
    with plot.on_demand(not few):
        if len(values) == 1:
            plot.line(lows + highs, tone, width=4, opacity=0.25)
        plot.area(lows + highs[::-1], tone, 0.14)
    plot.line(values, tone, width=1.5, stroke_dasharray=dash)
    for stop, value in zip(trace.stops, values, strict=True):
        with plot.tip(f"{trace.name}\n{stop.name}\n{plot.y.title}: {with_interval(stop.y, plot.y.style)}"):
            plot.mark(value, tone, 2.8 if few or len(values) <= 4 else 1.8)


def _apart(wanted: Sequence[float], top: float, bottom: float) -> list[float]:
    """Heights near those wanted, in their order and a line apart."""
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    levels, limit = list(wanted), top
    for at in order:
        levels[at] = max(levels[at], limit)
        limit = levels[at] + _LINE
    limit = bottom
    for at in reversed(order):
        levels[at] = min(levels[at], limit)
        limit = levels[at] - _LINE
    return levels
