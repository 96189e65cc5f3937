"""An SVG drawing, for a page or for a file.

Colours are attributes, which a saved file needs, and classes, by which a page's stylesheet turns them dark.
"""

import base64
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Literal

from markupsafe import Markup, escape

from api.pages.wording import showable

Tone = Literal["good", "warn", "bad", "info", "other", "neutral"]
Colour = Tone | Literal["ink", "line", "card"]
Point = tuple[float, float]

_COLOURS: dict[Colour, str] = {
    "good": "#0b7161",
    "warn": "#8f5a00",
    "bad": "#b5352b",
    "info": "#2f54c8",
    "other": "#7a45b5",
    "neutral": "#5f6672",
    "ink": "#1d2129",
    "line": "#e3e0d9",
    "card": "#ffffff",
}
# A shape for each tone, so that colour is never the only sign. The rest are circles.
_SHAPES: dict[Tone, Sequence[Point]] = {
    "warn": ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    "bad": ((-1.2, -0.9), (1.2, -0.9), (0, 1.2)),
    "other": ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
}
_FONT = "Inter, system-ui, Helvetica, Arial, sans-serif"
_MARGIN = 16


def text_width(text: str, size: float = 11) -> float:
    """A guess on the wide side, since the font is the reader's."""
    return size * sum(map(_ems, showable(text)))


@lru_cache(4096)
def _ems(char: str) -> float:
    if char in "…MWmw%@" or unicodedata.east_asian_width(char) in "WF":
        return 1
    if char in " .,:;/()-fijlrtI":
        return 0.38
    return 0.72 if char.isupper() else 0.64


class Drawing:
    def __init__(self, title: str, width: float, height: float) -> None:
        self.title = title
        self.width = width
        self.height = height
        self._for_page: list[str] = []
        self._for_file: list[str] = []

    def line(self, points: Sequence[Point], colour: Colour, *, width: float = 1, **more: object) -> None:
        self._add(_shape("polyline", None, colour, points=_points(points), stroke_width=width, **more))

    def area(self, points: Sequence[Point], colour: Colour, opacity: float) -> None:
        self._add(_shape("polygon", colour, None, points=_points(points), opacity=f"{opacity:.2f}"))

    def box(self, at: Point, size: Point, fill: Colour | None, stroke: Colour | None, **more: object) -> None:
        self._add(_shape("rect", fill, stroke, x=at[0], y=at[1], width=size[0], height=size[1], rx=4, **more))

    def mark(self, at: Point, tone: Tone, radius: float = 4) -> None:
        if shape := _SHAPES.get(tone):
            corners = [(at[0] + radius * x, at[1] + radius * y) for x, y in shape]
            self._add(_shape("polygon", tone, "card", points=_points(corners)))
        else:
            self._add(_shape("circle", tone, "card", cx=at[0], cy=at[1], r=radius))

    def text(
        self,
        at: Point,
        text: str,
        colour: Colour = "ink",
        anchor: str = "start",
        size: float = 11,
        **more: object,
    ) -> None:
        """`at` is the middle of the line's height."""
        self._add(_text(at, text, colour, anchor, size, **more))

    @contextmanager
    def about(self, tip: str, href: str | None = None) -> Iterator[None]:
        """What is drawn within has a tooltip and, on a page, perhaps a link."""
        title = f"<title>{escape(tip)}</title>"
        self._for_page.append(f'<a class="datum" href="{escape(href)}">' if href else '<g class="datum">')
        self._for_file.append("<g>")
        self._add(title)
        yield
        self._for_page.append("</a>" if href else "</g>")
        self._for_file.append("</g>")

    @contextmanager
    def tip(self, text: str) -> Iterator[None]:
        """A tooltip of its own for a part of what `about` holds."""
        self._add(f"<g><title>{escape(text)}</title>")
        yield
        self._add("</g>")

    @contextmanager
    def on_demand(self, hidden: bool) -> Iterator[None]:
        """If `hidden`, it shows only on a page, while what `about` holds is pointed at."""
        self._add('<g class="on-demand" display="none">' if hidden else "<g>")
        yield
        self._add("</g>")

    def legend(self, entries: Sequence[tuple[str, Tone]]) -> None:
        """Below all else."""
        x = 4.0
        self.height += 22
        for name, tone in entries:
            if x > 4 and x + text_width(name) + 14 > self.width:
                x, self.height = 4, self.height + 18
            self.mark((x + 5, self.height - 10), tone)
            self.text((x + 14, self.height - 10), name, "neutral")
            x += text_width(name) + 26

    def inline(self) -> Markup:
        return Markup(
            f'<svg class="chart" role="group" aria-label="{escape(self.title)}" width="{self.width:.0f}" '
            f'viewBox="0 0 {self.width:.0f} {self.height:.0f}">{"".join(self._for_page)}</svg>'
        )

    def file(self, footnote: str) -> str:
        """With its title and where it came from, which on a page are around it."""
        lines = textwrap.wrap(footnote, int(self.width / 5.4))
        # In full, since the title may be a model's name.
        title = textwrap.wrap(
            self.title, int(self.width * len(self.title) / (text_width(self.title, 13) or 1)) or 1
        )
        top = 24 + 16 * max(len(title), 1)
        width, height = self.width + 2 * _MARGIN, top + self.height + 20 + 13 * len(lines)
        parts = [
            _shape("rect", "card", None, width=width, height=height),
            *(
                _text((_MARGIN, 22 + 16 * place), line, "ink", "start", 13, font_weight=600)
                for place, line in enumerate(title)
            ),
            f'<g transform="translate({_MARGIN} {top})">{"".join(self._for_file)}</g>',
            *(
                _text((_MARGIN, top + self.height + 14 + 13 * place), line, "neutral", "start", 9)
                for place, line in enumerate(lines)
            ),
        ]
        return showable(
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
            f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="{_FONT}">{"".join(parts)}</svg>'
        )

    def file_address(self, footnote: str) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.file(footnote).encode()).decode()

    def _add(self, element: str) -> None:
        self._for_page.append(element)
        self._for_file.append(element)


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _text(at: Point, text: str, colour: Colour, anchor: str, size: float, **more: object) -> str:
    x, y = at[0], at[1] + 0.35 * size
    return _shape("text", colour, None, text, x=x, y=y, font_size=size, text_anchor=anchor, **more)


def _shape(tag: str, fill: Colour | None, stroke: Colour | None, text: str = "", /, **more: object) -> str:
    attributes = {
        "class": " ".join(f"{role}-{each}" for role, each in (("fill", fill), ("stroke", stroke)) if each),
        "fill": _COLOURS[fill] if fill else "none",
        **({"stroke": _COLOURS[stroke]} if stroke else {}),
        **{name.replace("_", "-"): round(v, 2) if isinstance(v, float) else v for name, v in more.items()},
    }
    written = " ".join(f'{name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag} {written}>{escape(text)}</{tag}>"
