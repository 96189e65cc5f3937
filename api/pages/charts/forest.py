"""A forest plot: an estimate a row, on one axis."""

from collections.abc import Sequence
from dataclasses import dataclass

from api.pages.charts.axes import Axis
from api.pages.charts.drawing import Drawing, Tone, text_width
from api.pages.charts.names import shorten
from core.estimate import Estimate
from core.formatting import with_interval


@dataclass(frozen=True, slots=True)
class Bar:
    name: str
    estimate: Estimate
    tone: Tone = "info"
    href: str | None = None


def forest(
    title: str,
    bars: Sequence[Bar],
    style: str = "plain",
    reference: float | None = None,
    width: float = 480,
    row: float = 24,
) -> Drawing:
    axis = Axis.holding(title, [bar.estimate for bar in bars], style, reference)
    figures = [
        "not defined" if bar.estimate.value is None else with_interval(bar.estimate, style) for bar in bars
    ]
    names = shorten([bar.name for bar in bars], width * 0.33)
    left = max(map(text_width, names), default=0) + 14
    right = width - max(map(text_width, figures), default=0) - 10
    bottom = row * len(bars) + 4
    drawing = Drawing(title, width, bottom + 22)

    def across(value: float) -> float:
        return left + axis.share(value) * (right - left)

    crowded = (right - left) / len(axis.ticks) < 32
    zero = next((place for place, (value, _) in enumerate(axis.ticks) if value == 0), 0)
    for place, (value, name) in enumerate(axis.ticks):
        drawing.line([(across(value), 0), (across(value), bottom)], "line")
        if not (crowded and (place - zero) % 2):
            drawing.text((across(value), bottom + 12), name, "neutral", "middle", 10)
    if reference is not None:
        drawing.line([(across(reference), 0), (across(reference), bottom)], "neutral", stroke_dasharray="4 3")
    for place, (bar, name, figure) in enumerate(zip(bars, names, figures, strict=True)):
        y, found = row * (place + 0.5) + 2, bar.estimate
        with drawing.about(f"{bar.name}: {with_interval(found, style)}", bar.href):
            drawing.text((0, y), name)
            drawing.text((width, y), figure, "neutral", "end")
            if found.value is not None:
                ends = [(across(found.low or 0), y), (across(found.high or 0), y)]
                drawing.line(ends, bar.tone, width=3, opacity=0.4, stroke_linecap="round")
                drawing.mark((across(found.value), y), bar.tone, 4.5)
    return drawing
