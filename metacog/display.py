"""Rows as a short table, in a notebook or at a prompt. Each estimate is shown with its interval."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from metacog._core import flat_rows, formatting, is_printable

Json = Mapping[str, Any]

MAX_SHOWN = 60
# Of the dozens of fields in a row of metrics. A path leads into a part of the row.
_LEADING = """label domain kind level signal answers pooled_accuracy accuracy evidence.expected_delta
    evidence.efficiency withdraw_delta auroc2 auroc2_difference adjusted_auroc2 aurc brier graded.brier
    mean_samples calls usd validity insight standing""".split()  # noqa: SIM905
_MAX_FIELDS = 16


def leading_columns(rows: Sequence[Json]) -> list[str]:
    """Every field of short rows, and of rows of metrics the few that lead."""
    fields = list(dict.fromkeys(name for row in rows for name in row))
    if len(fields) <= _MAX_FIELDS or "auroc2" not in fields:
        return fields
    # Beside the plain share, `accuracy` is the mean of the domains.
    return [name for name in _LEADING if name != "accuracy" or "pooled_accuracy" not in fields]


def as_html(rows: Sequence[Json], columns: Sequence[str], notes: Sequence[str]) -> str:
    heading, *body = _grid(rows, columns)
    cells = "".join(f"<tr>{''.join(f'<td>{escape(each)}</td>' for each in row)}</tr>" for row in body)
    return (
        # The classes keep a notebook from reading dollar signs in a name as mathematics.
        '<div class="tex2jax_ignore mathjax_ignore"><table><thead><tr>'
        f"{''.join(f'<th>{escape(each)}</th>' for each in heading)}</tr></thead>"
        f"<tbody>{cells}</tbody></table>"
        f"{''.join(f'<p>{escape(each)}</p>' for each in _captions(rows, columns, notes))}</div>"
    )


def as_text(rows: Sequence[Json], columns: Sequence[str], notes: Sequence[str]) -> str:
    grid = _grid(rows, columns)
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in grid]
    return "\n".join([*lines, *_captions(rows, columns, notes)]).strip()


def _grid(rows: Sequence[Json], columns: Sequence[str]) -> list[list[str]]:
    """Without the columns that are empty in every row."""
    shown = rows[:MAX_SHOWN]
    filled = [name for name in columns if any(_is_filled(_at(row, name)) for row in shown)]
    heading = [_printable(name.replace(".", "_")) for name in filled]
    return [heading, *([_cell(_at(row, name)) for name in filled] for row in shown)]


def _captions(rows: Sequence[Json], columns: Sequence[str], notes: Sequence[str]) -> list[str]:
    estimated = any(flat_rows.is_estimate(_at(row, name)) for row in rows[:MAX_SHOWN] for name in columns)
    return [
        *["No rows."] * (not rows),
        *[f"The first {MAX_SHOWN} of {len(rows):,} rows."] * (len(rows) > MAX_SHOWN),
        *["In brackets: the 95% interval. `to_pandas()` has every field, and why one is n/a."] * estimated,
        *map(_printable, notes),
    ]


def _at(row: Json, path: str) -> Any:
    part, dot, name = path.partition(".")
    return (row.get(part) or {}).get(name) if dot and path not in row else row.get(path)


def _is_filled(value: Any) -> bool:
    return (value["value"] if flat_rows.is_estimate(value) else value) not in (None, [], "")


def _cell(value: Any) -> str:
    if not flat_rows.is_estimate(value):
        return "" if value is None else _printable(str(value))
    if value["value"] is None:
        return formatting.UNDEFINED
    whole = all(isinstance(value[end], int) for end in ("value", "low", "high"))
    tiny = 0 < max(abs(value["low"]), abs(value["high"])) < 0.01  # such as the price of an answer
    return formatting.spelled(value, ("{:d}" if whole else "{:z.2g}" if tiny else "{:z.3f}").format)


def _printable(text: str) -> str:
    if is_printable(text):
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
