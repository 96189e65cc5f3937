"""The sections on which signal to use: the advice, the table, and the overlaid charts."""

from collections.abc import Iterator, Sequence

from api.pages.addresses import url
from api.pages.charts.axes import Axis
from api.pages.charts.drawing import Tone
from api.pages.charts.overlay import MAX_TRACES
from api.pages.charts.signal_plots import THIN_BIN, calibration_chart, risk_coverage_chart
from api.pages.document import Cell, Column, Section, Stat, Table, Tag, heading
from api.pages.results.labels import column
from api.pages.results.scored_job import MAX_ROWS, ScoredJob
from core.estimate import Estimate
from core.formatting import count, per_thousand
from core.schemas.signals import SignalRow
from scoring.signals.measures import (
    AURC,
    AUROC,
    CALIBRATION,
    DIFFERENCE,
    STANDING_MEANING,
    STANDINGS,
    WITHIN_DOMAINS,
)

_TONES: dict[str, Tone] = {"recommended": "good", "better": "warn", "as_good": "info", "inverted": "bad"}
_SIGNAL = Column(
    "Signal",
    "The baselines take no call. length: a shorter question counts as safer. peers: the other models' mean "
    "headline on the question. Where one does as well, the signal may only be spotting hard questions.",
    numeric=False,
)
_COST = Column("Cost", "The calls that it adds to an answer, and their price for 1,000 answers.")
_ANSWERS = Column("Answers", "Those that it rates. Its figures leave out the rest.")


def signal_rows(
    scored: ScoredJob, label: str | None = None, domain: str | None = None
) -> tuple[list[SignalRow], str | None]:
    """With why there are none, if so."""
    rows, note = scored.results.signal_rows(label, domain, MAX_ROWS)
    return list(map(SignalRow.model_validate, rows)), note


def beside_the_results(scored: ScoredJob, label: str | None) -> tuple[list[Section], list[Section]]:
    """What goes near the top, if there is a choice to make; and at the end of a report, the rest."""
    top = int(len(scored.job.signals) > 1)
    rows = signal_rows(scored, label)[0] if top or not scored.linked else []
    if not any(row.answers for row in rows):
        return [], []
    sections = [_advice(scored, rows)] if scored.linked else signal_sections(scored, rows)
    return sections[:top], sections[top:]


def signal_sections(scored: ScoredJob, rows: Sequence[SignalRow]) -> list[Section]:
    return [_advice(scored, rows), *_table(scored, rows), *_charts(rows)]


def _advice(scored: ScoredJob, rows: Sequence[SignalRow]) -> Section:
    chosen = {row.label: row.signal for row in rows if row.recommended}
    stats = [
        Stat(
            Column(row.label, _plain(row.advice)),
            Cell(
                chosen.get(row.label, "None"),
                href=url("jobs", scored.job.id, "signals", label=row.label, domain=row.domain)
                if scored.linked
                else None,
                tags=scored.tags(row.label),
            ),
        )
        for row in rows
        if row.headline
    ]
    lede = (
        "For each model: the cheapest signal that beats chance and is not clearly worse than its best one, "
        "on the same answers and allowing for how many were compared."
    )
    return Section("which-signal", "Which signal to use", lede, stats=stats)


def _table(scored: ScoredJob, rows: Sequence[SignalRow]) -> Iterator[Section]:
    left_out = scored.left_out
    if not (shown := [row for row in rows if row.answers]):
        return
    axis = Axis.holding(AUROC.title, [row.auroc2 for row in shown], AUROC.style, AUROC.chance)
    apart = any(row.within_domain_auroc2 != row.auroc2 for row in shown)
    metrics = [
        each
        for each in (*[WITHIN_DOMAINS] * apart, AURC, *CALIBRATION)
        if any(each.of(row).value is not None for row in shown)
    ]
    costed, several = any(row.calls.value for row in shown), len({row.label for row in rows}) > 1
    columns = [
        *[heading("Model")] * several,
        *(_SIGNAL, column(AUROC), column(DIFFERENCE)),
        *[_COST] * costed,
        *map(column, metrics),
        _ANSWERS,
    ]
    cells = [
        [
            *[Cell(row.label)] * several,
            Cell(row.signal, tags=[Tag(STANDINGS[row.standing], _TONES.get(row.standing, "neutral"))]),
            Cell(
                row.auroc2,
                AUROC.style,
                _answers_url(scored, row),
                axis=axis,
                tone="neutral" if row.baseline else "info",
            ),
            Cell("headline") if row.headline else Cell(row.auroc2_difference, DIFFERENCE.style),
            *[_cost(row)] * costed,
            *(Cell(each.of(row), each.style) for each in metrics),
            Cell(
                row.answers,
                href=_answers_url(scored, row),
                below=f"{row.missing:,} lack it" if row.missing else "",
            ),
        ]
        for row in shown
    ]
    pooled = f"All domains{f' but {left_out}' * bool(left_out)} together, as one threshold would meet them."
    lede = pooled if rows[0].domain is None and (apart or left_out) else ""
    yield Section(
        "signals",
        "Every signal on the same answers",
        lede,
        table=Table(columns, cells),
        notes=[STANDING_MEANING, *_gaps(rows)],
    )


def _answers_url(scored: ScoredJob, row: SignalRow) -> str | None:
    """A baseline is worked out from the questions and the other models, so no trial holds it."""
    if row.baseline:
        return None
    pooled = True if scored.left_out and row.domain is None else None
    return scored.trials_url(row.label, signal=row.signal, domain=row.domain, pooled=pooled)


def _cost(row: SignalRow) -> Cell:
    if not row.calls.value:
        return Cell("free" if row.calls.value == 0 else row.calls)
    if row.calls.low == row.calls.high and row.calls.value.is_integer():
        return Cell(count(int(row.calls.value), "call"), below=_price(row.usd))
    return Cell(row.calls, "level", below=_price(row.usd))


def _price(usd: Estimate) -> str:
    if usd.value is None or usd.low is None or usd.high is None:
        return "price not known"
    value, low, high = map(per_thousand, (usd.value, usd.low, usd.high))
    return value if low == high else f"{value} ({low} to {high})"


def _gaps(rows: Sequence[SignalRow]) -> Iterator[str]:
    """Why a row is not in the table, once for all the models that share the reason."""
    lacking: dict[tuple[str, str], list[str]] = {}
    for row in rows:
        if not row.answers:
            lacking.setdefault((row.signal, row.auroc2.reason or ""), []).append(row.label)
    everyone = len({row.label for row in rows})
    for (signal, reason), labels in lacking.items():
        who = ", ".join(labels) if len(labels) <= 3 else count(len(labels), "model")
        yield f"No {signal}{f' for {who}' * (len(labels) < everyone)}. {_plain(reason)}"


def _charts(rows: Sequence[SignalRow]) -> Iterator[Section]:
    """One entrant's signals go on one chart, and several entrants on a chart for each signal."""
    alone = len({row.label for row in rows}) == 1
    sets: dict[str, list[SignalRow]] = {}
    for row in rows:
        sets.setdefault(row.label if alone else row.signal, []).append(row)
    for place, (name, own) in enumerate(sets.items(), 1):
        drawn = sum(bool(row.risk_coverage) for row in own)
        notes = [
            *["Point at a curve or its name for its 95% interval."] * (drawn > 3),
            *[f"Only the first {MAX_TRACES} models are drawn."] * (drawn > MAX_TRACES),
        ]
        if chart := risk_coverage_chart(own, title := f"Risk against coverage: {name}"):
            lede = "Accept the surest answers first: how many of those accepted are wrong? Lower is better."
            yield Section(f"signal-risk-{place}", title, lede, charts=[chart], notes=notes, layout="half")
        if chart := calibration_chart(own, title := f"Calibration: {name}"):
            lede = f"Below the diagonal is overconfidence. Bins of under {THIN_BIN} answers are left out."
            yield Section(
                f"signal-calibration-{place}", title, lede, charts=[chart], notes=notes, layout="half"
            )


def _plain(text: str) -> str:
    return text.replace("`", "")
