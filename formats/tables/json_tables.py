"""JSON and JSON Lines, in the shapes that scripts, data sets and pandas write."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from core.advice import Fix, UnclearFileError
from core.errors import InvalidInputError
from formats.limits import MAX_DEPTH, Budget, check_columns
from formats.tables import inspect_log
from formats.tables.header import Layout, from_grid
from formats.tables.json_values import check_size, documents
from formats.tables.table import Line, Table, column_key, filled, quote

LOOKS_LIKE_JSON = re.compile(r"""\s*+(?>(//.*+\s*+)*)(\{\s*(["'}]|$)|\[\s*([\[{\]"]|$))""")
# Beside a list of rows, these hold for each of them.
_INHERITED = ("model", "model_name", "domain", "subject", "task_prefix")


def read_json(text: str, layout: Layout, budget: Budget, skip: Collection[str]) -> Table:
    check_size(text, budget)
    if text.count("\n{") > budget.rows.left:
        budget.rows.check(text.count("\n{"))
    values = documents(text)
    first = list(islice(values, 2))
    if len(first) > 1:
        return _from_rows(_unnested(chain(first, values), layout), "line", layout, budget)
    if inspect_log.is_log(document := first[0][1]):
        samples = document.get("samples")
        return inspect_log.read_log(document, samples if isinstance(samples, list) else [], budget)
    notes: list[str] = []
    rows = document if isinstance(document, list) else _rows(document, layout, budget, skip, notes)
    budget.rows.check(len(rows))
    table = _from_rows(_unnested(enumerate(rows, 1), layout), "record", layout, budget)
    table.notes += notes
    return table


def _rows(
    document: dict[str, Any], layout: Layout, budget: Budget, skip: Collection[str], notes: list[str]
) -> list[Any]:
    values = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [document["columns"], *document["data"]]
    is_a_row = layout.score(document) >= 2
    if is_a_row and isinstance(document.get("question"), str):  # one item, whatever lists it has
        return [document]
    held = {key: rows for key, value in document.items() if (rows := _listed(value, layout))}
    lists = [key for key, rows in held.items() if _holds_rows(rows, layout)]
    if not lists and not layout.score(document) and not _holds_rows(values, layout):
        lists = sorted(held, key=lambda key: len(held[key]))[-1:]
    notes += [f"The list {quote(key)} was left out." for key in lists if key in skip]
    lists = [key for key in lists if key not in skip]
    if len(lists) > 1:
        raise UnclearFileError(
            f"Both {quote(lists[0])} and {quote(lists[1])} hold rows.",
            (
                Fix(tuple(f"skip={other}" for other in lists[:20] if other != key), f"to read {quote(key)}")
                for key in lists[:4]
            ),
        )
    if lists:
        shared = {key: value for key, value in document.items() if column_key(key) in _INHERITED}
        return [shared | row if isinstance(row, dict) else row for row in held[lists[0]]]
    alike = _all_objects(values) and not values[0].keys().isdisjoint(values[-1])
    if not is_a_row:
        return _keyed_by_id(document) if alike else [document]
    if all(isinstance(value, list) for value in values):  # a list a column
        if len({len(value) for value in values}) > 1:
            raise InvalidInputError("The columns' lists differ in length. Give each a value for every row.")
        budget.rows.check(len(values[0]))
        return [dict(zip(document, cells, strict=True)) for cells in zip(*values, strict=True)]
    if alike:  # pandas' default: column, then index
        indexes = dict.fromkeys(chain.from_iterable(values))
        budget.rows.check(len(indexes))
        check_columns(len(document))
        budget.cells.check(len(indexes) * len(document))
        return [{name: column.get(index) for name, column in document.items()} for index in indexes]
    return [document]


def _all_objects(values: Collection[Any]) -> bool:
    return bool(values) and all(isinstance(value, dict) for value in values)


def _keyed_by_id(rows: dict[str, Any]) -> list[Any]:
    return [{"id": key} | row for key, row in rows.items()]


def _listed(value: Any, layout: Layout) -> list[Any]:
    """The objects in a list, or in an object that holds rows by their ids."""
    if isinstance(value, dict) and _all_objects(value.values()):
        return _keyed_by_id(value) if layout.score(next(iter(value.values()))) >= 2 else []
    return value if isinstance(value, list) and value and isinstance(value[0], dict) else []


def _names(row: dict[str, Any]) -> list[str]:
    """Its fields, and those of the objects in it."""
    return [*row, *(name for value in row.values() if isinstance(value, dict) for name in value)]


def _holds_rows(values: Any, layout: Layout, depth: int = 0) -> bool:
    if not (isinstance(values, list) and values and isinstance(first := values[0], dict)):
        return False
    if layout.score(_names(first)) >= 2:
        return True
    return depth < MAX_DEPTH and any(_holds_rows(value, layout, depth + 1) for value in first.values())


def _unnested(rows: Iterable[tuple[int, Any]], layout: Layout) -> Iterator[tuple[int, Any]]:
    """Where the rows are inside groups, as SQuAD's are, each takes its groups' other fields."""
    rows = iter(rows)
    first = list(islice(rows, 1))
    top = first[0][1] if first else None
    # One column that the user names, such as a group's title, does not make the group a row.
    unaided = replace(layout, named=())
    is_a_row = isinstance(top, dict) and sum(name in top for name in layout.named) > 1
    path = [] if is_a_row else _path(top, unaided) or _path(top, layout)
    if not path:
        return chain(first, rows)
    return ((number, row) for number, group in chain(first, rows) for row in _members(group, path))


def _path(group: Any, layout: Layout) -> list[str]:
    path: list[str] = []
    while isinstance(group, dict) and layout.score(group) < 2 and len(path) < MAX_DEPTH:
        if (inner := next((key for key in group if _holds_rows(group[key], layout)), None)) is None:
            break
        path.append(inner)
        group = group[inner][0]
    return path


def _members(group: Any, path: list[str]) -> Iterator[Any]:
    if not (path and isinstance(group, dict) and isinstance(group.get(path[0]), list)):
        yield group
        return
    shared = {key: value for key, value in group.items() if key not in (path[0], "id")}
    for member in group[path[0]]:
        yield from _members(shared | member if isinstance(member, dict) else member, path[1:])


def _from_rows(rows: Iterable[tuple[int, Any]], unit: str, layout: Layout, budget: Budget) -> Table:
    header: list[str] = []
    positions: dict[str, int] = {}
    lines: list[Line] = []
    grid: list[Line] = []
    for number, row in rows:
        if isinstance(row, list) and not lines:
            grid.append((number, row))
            budget.rows.check(len(grid) - 1)
            continue
        if not isinstance(row, dict) or grid:
            raise InvalidInputError(
                f"{unit.title()} {number} is not an object like the rest. Mend or delete it."
            )
        cells: dict[int, Any] = {}
        for name, cell in row.items():
            position = positions.setdefault(column_key(name), len(header))
            if position == len(header):
                header.append(name)
                check_columns(len(header))
            if position in cells and column_key(name) in layout.known:
                raise InvalidInputError(f"{unit.title()} {number} has {quote(name)} twice. Keep one.")
            cells[position] = cell
        budget.rows.spend(1)
        budget.cells.spend(len(header))
        lines.append((number, [cells.get(position) for position in range(len(header))]))
    if grid:
        return from_grid(list(filled(grid)), layout, budget)
    if not header:
        raise layout.no_table()
    budget.cells.spend(sum(len(header) - len(cells) for _, cells in lines))
    padded = ((number, [*cells, *[None] * (len(header) - len(cells))]) for number, cells in lines)
    names = [*header, *_names(dict(zip(header, lines[0][1], strict=False)))]
    return Table(header, filled(padded), unit, recognised=layout.score(names) >= 2)
