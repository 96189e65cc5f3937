"""A leaderboard as CSV, Markdown or LaTeX. In each a label stays text, whatever it holds."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable

from core.estimate import Estimate
from core.formatting import UNDEFINED
from core.schemas.leaderboard import Leaderboard, LeaderboardColumn, LeaderboardRow
from core.schemas.metrics import Rank
from scoring import insight
from scoring.comparison.latex import UNICODE_MACRO, latex_text, one_line
from scoring.comparison.leaderboard_columns import NOT_METRICS

_CSV_TEXTS = ("label", "model", "entrant_kind", "profile", "validity")
_CSV_COUNTS = ("trials", "wrong", "excluded")
_CSV_FIGURES = (
    *("rank", "accuracy_rank", "accuracy", "keep_rate"),
    *("withdraw_delta", "bet_delta", "paper_delta", "auroc2", "m_ratio"),
)
# These come last, so that the columns of the first release keep their places.
_CSV_LATER = (
    *("insight", "adjusted_for", "adjusted_auroc2", "pooled_accuracy", "pooled_keep_rate"),
    *("pooled_trials", "pooled_right", "pooled_wrong", "partial"),
)
_CSV_ABOUT = ("ranked_by", "ahead_of", "notes")
_ENDS = {"": "value", "_low": "low", "_high": "high"}


def to_csv(board: Leaderboard) -> str:
    """A row an entrant, at full precision. An undefined figure is empty, with its reason under `notes`."""
    names = [*_CSV_TEXTS, *_CSV_COUNTS, *_CSV_FIGURES, *_CSV_ABOUT, *_CSV_LATER]
    names += [each.name for each in board.columns if each.name not in names]
    if board.chosen:
        names = [
            "label",
            "model",
            "entrant_kind",
            "rank",
            *(each.name for each in board.columns),
            *_CSV_ABOUT,
            "partial",
        ]
    rows = [_csv_row(board, row, names) for row in board.rows]
    out = io.StringIO()
    writer = csv.DictWriter(out, list(rows[0]) if rows else names)
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def _csv_row(board: Leaderboard, row: LeaderboardRow, names: list[str]) -> dict[str, object]:
    values = dict(row) | _metrics(board, row) | (_counts(row) if board.chosen else {})
    figures = {name: each for name in names if isinstance(each := values.get(name), Estimate | Rank)}
    notes = [f"{name}: {each.reason}" for name, each in figures.items() if each.reason] + row.warnings
    if row.validity == "valid" and insight.standing(row) != "shown":
        notes.append(insight.sentence(row))
    values |= {
        "ranked_by": board.ranked_by,
        "ahead_of": " | ".join(row.ahead_of),
        "notes": " ".join(notes),
        "adjusted_for": " ".join(row.adjusted_for),
    }
    cells: dict[str, object] = {}
    for name in names:
        if name in figures:
            cells |= {name + suffix: getattr(figures[name], end) for suffix, end in _ENDS.items()}
        else:
            cells[name] = _not_a_formula(each) if isinstance(each := values[name], str) else each
    return cells


def to_markdown(board: Leaderboard) -> str:
    heading, *rows = _table(board, markdown_text, lambda number: number)
    rule = ["---:", "---", *("---" if each.name == "insight" else "---:" for each in board.columns)]
    lines = ["| " + " | ".join(cells) + " |" for cells in (heading, rule, *rows)]
    lines += ["", markdown_text(board.method)]
    if notes := _notes(board):
        lines += ["", *(f"- {markdown_text(note)}" for note in notes)]
    return "\n".join(lines) + "\n"


def to_latex(board: Leaderboard) -> str:
    """A `table*` that needs the packages booktabs and graphicx."""
    heading, *rows = _table(board, latex_text, lambda number: f"${number}$")
    sides = "".join("l" if each.name == "insight" else "r" for each in board.columns)
    body = [
        r"\begin{table*}",
        r"\centering",
        rf"\caption{{{latex_text(board.method)}}}",
        r"\smallskip",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{rl{sides}}}",
        r"\toprule",
        " & ".join(heading) + r" \\",
        r"\midrule",
        *(" & ".join(cells) + r" \\" for cells in rows),
        r"\bottomrule",
        r"\end{tabular}}",
        *(rf"\par{{\footnotesize\raggedright {latex_text(note)}\par}}" for note in _notes(board)),
        r"\end{table*}",
    ]
    macros = [UNICODE_MACRO] * any(r"\metacogchar" in line for line in body)
    return "\n".join([r"% Needs \usepackage{booktabs,graphicx}", *macros, *body]) + "\n"


# Each format's writer and media type.
TEXT_FORMATS = {
    "csv": (to_csv, "text/csv"),
    "markdown": (to_markdown, "text/markdown"),
    "latex": (to_latex, "text/x-tex"),
}


def _metrics(board: Leaderboard, row: LeaderboardRow) -> dict[str, Estimate]:
    names = [each.name for each in board.columns if each.name not in NOT_METRICS]
    return {name: Estimate.model_validate(getattr(row, name)) for name in names}


def _counts(row: LeaderboardRow) -> dict[str, int]:
    """Of the trials behind the figures."""
    excluded = row.pooled_trials - row.pooled_right - row.pooled_wrong
    return {"trials": row.pooled_trials, "wrong": row.pooled_wrong, "excluded": excluded}


def _table(board: Leaderboard, text: Callable[[str], str], number: Callable[[str], str]) -> list[list[str]]:
    """The heading and the rows."""

    def figure(each: Estimate | Rank, digits: int) -> str:
        if each.value is None:
            return UNDEFINED
        value, low, high = (number(f"{end:z.{digits}f}") for end in (each.value, each.low, each.high))
        return f"{value} [{low}, {high}]"

    def cell(row: LeaderboardRow, column: LeaderboardColumn) -> str:
        if column.name == "insight":
            return insight.STANDINGS[insight.standing(row)]
        if column.name in NOT_METRICS:
            return number(str(_counts(row)[column.name]))
        return figure(Estimate.model_validate(getattr(row, column.name)), column.digits)

    return [["Rank", "Entrant", *(text(each.title) for each in board.columns)]] + [
        [
            figure(row.rank, 0),
            text(row.label) + (" (simulated)" if row.entrant_kind == "simulated" else ""),
            *(cell(row, each) for each in board.columns),
        ]
        for row in board.rows
    ]


def _notes(board: Leaderboard) -> list[str]:
    """A note that several entrants share stands once."""
    labels: dict[str, list[str]] = defaultdict(list)
    for row in board.rows:
        missing: dict[str, list[str]] = defaultdict(list)
        metrics = _metrics(board, row)
        for column in board.columns:
            if column.name in metrics and (reason := metrics[column.name].reason):
                missing[reason].append(column.title)
        own = [f"{', '.join(titles)} {UNDEFINED}: {reason}" for reason, titles in missing.items()]
        for note in (*own, *row.warnings):
            labels[note].append(row.label)
    return [*board.warnings, *(f"{', '.join(names)}: {note}" for note, names in labels.items())]


def _not_a_formula(text: str) -> str:
    return "'" + text if text.lstrip().startswith(tuple("=+-@")) or text.startswith(("\t", "\r")) else text


def markdown_text(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>|~&$#@]|:(?=//)|(?<=www)\.", r"\\\g<0>", one_line(text))
    # At the start of a note these would open a list.
    return re.sub(r"^(\d*)([-+]|(?<=\d)[.)])", r"\1\\\2", escaped)
