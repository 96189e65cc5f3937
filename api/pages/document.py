"""Results as sections of charts and tables, which become a page, an HTML report or Markdown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from api.pages.charts.axes import Axis
from api.pages.charts.drawing import Drawing, Tone
from core.estimate import Estimate


@dataclass(frozen=True, slots=True)
class Tag:
    text: str
    tone: Tone = "neutral"


@dataclass(frozen=True, slots=True)
class Cell:
    """Text, a count or an estimate. With an `axis`, an estimate is drawn as a bar as well."""

    value: str | int | Estimate = ""
    style: str = "plain"
    href: str | None = None
    below: str = ""
    tags: Sequence[Tag] = ()
    axis: Axis | None = None
    tone: Tone = "info"


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    meaning: str = ""
    numeric: bool = True


@dataclass(frozen=True, slots=True)
class Table:
    """A row's first cell names it."""

    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    stacked: bool = False  # on a phone the name goes above its row, so that every column is in view


@dataclass(frozen=True, slots=True)
class Stat:
    column: Column
    cell: Cell


@dataclass(frozen=True, slots=True)
class Control:
    name: str
    label: str
    value: str
    options: Sequence[tuple[str, str]] = ()  # values and their texts; without any, it is typed in


@dataclass(frozen=True, slots=True)
class Form:
    """Asks `action` for a page with the same section, worked out for other choices."""

    action: str
    controls: Sequence[Control]
    hidden: Mapping[str, str]
    refusal: str = ""


@dataclass(frozen=True, slots=True)
class Section:
    """A table that comes with charts is folded away beneath them, unless the layout is `table`."""

    id: str
    title: str
    lede: str = ""
    stats: Sequence[Stat] = ()
    charts: Sequence[Drawing] = ()
    table: Table | None = None
    notes: Sequence[str] = ()
    folded: bool = False  # the table, even with no chart
    # half: beside its neighbour. wide: a chart that scrolls. panels: small charts. table: a chart to save.
    layout: Literal["half", "wide", "panels", "table"] = "panels"
    form: Form | None = None


def heading(name: str) -> Column:
    return Column(name, numeric=False)
