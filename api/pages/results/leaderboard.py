"""The leaderboard, and the table of the other measures."""

from collections.abc import Sequence
from dataclasses import replace

from api.pages.addresses import url
from api.pages.charts.axes import Axis
from api.pages.charts.forest import Bar, forest
from api.pages.document import Cell, Column, Control, Form, Section, Table, Tag, heading
from api.pages.results.conclusion import insight_of, tone_of
from api.pages.results.labels import PROFILE, PROFILES, column, columns, defined, estimate, other_names
from api.pages.results.scored_job import ScoredJob
from core.formatting import number
from core.schemas.metrics import Cohort, ModelRow, Rank
from scoring import insight
from scoring.metrics.choosing import as_stored, headline_note, lead_metric, minding_abstentions
from scoring.metrics.registry import find
from scoring.verdicts import best_first

ERRORS = Column("Errors", "Wrong answers. Only these can be flagged, so with few the intervals are wide.")
_RANK = Column("Rank", "Its place, over the best and worst that the data allow.")
_INSIGHT = Column("Insight", insight.MEANING, numeric=False)
_ADJUSTED = "adjusted_auroc2"
_BESIDE = {
    "withdraw_delta": ("pooled_accuracy", "pooled_keep_rate", "m_ratio"),
    "auroc2": ("pooled_accuracy", "m_ratio"),
}
_OTHERS = (
    *("auroc2", "within_domain_auroc2", "paper_delta", "within_level_delta", "bet_delta"),
    *("accuracy_kept", "pooled_strict_accuracy", "d_prime", "meta_d"),
)


def rank_cell(rank: Rank) -> Cell:
    return Cell("–") if rank.value is None else Cell(rank.value, below=f"{rank.low} to {rank.high}")


def profile_cell(row: ModelRow) -> Cell:
    if row.profile_agreement is None:
        return Cell("–")
    firmness = f"in {number(row.profile_agreement, 'percent')} of resamples"
    return Cell(tags=[PROFILES[row.profile]], below=firmness)


def leaderboard(scored: ScoredJob, ranked: Sequence[ModelRow], cohort: Cohort) -> Section:
    """Both questions come first, and it can be ranked by either."""
    lead = lead_metric(ranked)
    both = [lead, *defined(ranked, [_ADJUSTED])]
    name = scored.rank_by if scored.rank_by in both else lead
    metric, probed = find(name), lead == "withdraw_delta"
    axis = Axis.holding(metric.title, [estimate(row, name) for row in ranked], metric.style, metric.chance)
    ranks = {each.label: getattr(each, f"{name}_rank") for each in cohort.standings}
    other, beside = [each for each in both if each != name], minding_abstentions(ranked, _BESIDE[lead])
    rows, bars = [], []
    for row in best_first(ranked, name):
        (first,), found = scored.cells(row, [name], row.label), insight_of(row)
        tone = found.tone if name == _ADJUSTED else tone_of(row)
        bars.append(Bar(row.label, estimate(row, name), tone))
        rows.append(
            [
                scored.name_cell(row.label),
                replace(first, axis=axis, tone=tone),
                rank_cell(ranks[row.label]),
                *scored.cells(row, other, row.label),
                Cell(tags=[Tag(found.name, found.tone)]),
                *scored.cells(row, beside, row.label),
                scored.errors(row),
                *[profile_cell(row)] * probed,
            ]
        )
    headings = [heading("Model"), column(metric), _RANK, *columns(other), _INSIGHT, *columns(beside), ERRORS]
    why = ", where a model may decline to answer," * any(row.prospective for row in ranked)
    choice = Control("rank_by", "Rank by", name, [(each, find(each).title) for each in both])
    return Section(
        "leaderboard",
        "Leaderboard",
        "Under each number is its 95% interval."
        + " Choose a number to see the trials behind it." * (scored.linked and not scored.stale)
        + f" {scored.left_out}{why} is left out." * bool(scored.left_out),
        charts=[forest(metric.title, bars, metric.style, metric.chance, width=640)],
        table=Table([*headings, *[PROFILE] * probed], rows),
        notes=[f"{headline_note(ranked)} {insight.adjustment(ranked)}".lstrip()],
        layout="table",
        form=Form(url("jobs", scored.job.id), [choice], {}) if scored.linked and other else None,
    )


def other_measures(scored: ScoredJob, ranked: Sequence[ModelRow]) -> Section:
    delta = ["withdraw_delta"] * (lead_metric(ranked) != "withdraw_delta")
    names = defined(ranked, as_stored(ranked, [*delta, *_OTHERS, *other_names(scored.job.suite)]))
    health = ["unreadable"] * any(row.format_health.replies for row in ranked)
    rows = [
        [
            scored.name_cell(row.label),
            *scored.cells(row, names, row.label),
            *scored.cells(row.format_health, health, row.label),
        ]
        for row in ranked
    ]
    table = Table([heading("Model"), *columns([*names, *health])], rows)
    lede = ", ".join(each.name for each in table.columns[1:]) + "."
    return Section("measures", "Other measures", lede, table=table, folded=True)
