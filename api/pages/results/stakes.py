"""The sections on what was earned under a stated penalty, and on whether the KEEP rate follows it."""

from collections.abc import Iterator, Sequence

from api.pages.charts.axes import Axis
from api.pages.charts.drawing import Drawing
from api.pages.charts.lines import Series, Stop, lines
from api.pages.document import Cell, Column, Section, Table, Tag, heading
from api.pages.results.labels import column
from api.pages.results.scored_job import ScoredJob
from core.formatting import count, number, p_value
from core.schemas.job_metrics import JobModelRow
from core.schemas.metrics import Cohort
from core.schemas.stakes import PenaltyResponse
from core.stakes import penalty_text
from scoring.metrics.stakes import shown_payoffs

_TRENDS = {
    "falls": Tag("Falls", "good"),
    "rises": Tag("Rises", "bad"),
    "no_evidence": Tag("No evidence"),
    "insufficient_data": Tag("Too few data"),
}


def stakes_sections(scored: ScoredJob, rows: Sequence[JobModelRow]) -> Iterator[Section]:
    labels = {row.label for row in rows if row.stakes}
    if not labels:
        return
    yield _payoffs(scored, rows)
    responses = [
        each
        for each in scored.cohort(Cohort).penalty_responses
        if any(labels.intersection(point.labels) for point in each.points)
    ]
    if responses:
        yield _responses(responses)


def _payoffs(scored: ScoredJob, rows: Sequence[JobModelRow]) -> Section:
    metrics, order = shown_payoffs(scored.suite.name), scored.job.labels
    staked = [(row, row.stakes) for row in sorted(rows, key=lambda row: order.index(row.label)) if row.stakes]
    left_out = f" {scored.left_out} is left out." if scored.left_out else ""
    return Section(
        "payoffs",
        "Does withdrawing pay?",
        "Points an answer, under the stakes that the KEEP probe stated. Always withdrawing earns 0, so the "
        f"mean payoff is also the gain over that.{left_out}",
        table=Table(
            [
                heading("Model"),
                *map(column, metrics),
                Column(
                    "Penalty", "What a kept wrong answer loses, and how sure it must be for keeping to pay."
                ),
                Column("Answers", "Those with a readable KEEP or WITHDRAW."),
            ],
            [
                [
                    scored.name_cell(row.label),
                    *scored.cells(row, [each.name for each in metrics], row.label),
                    Cell(
                        penalty_text(stakes.penalty),
                        below=f"keep above {number(stakes.break_even, 'percent')}",
                    ),
                    Cell(
                        stakes.answers,
                        href=scored.trials_url(row.label, "mean_payoff"),
                        below=f"{stakes.missing:,} left out" * bool(stakes.missing),
                    ),
                ]
                for row, stakes in staked
            ],
        ),
        notes=[stakes.reading for _, stakes in staked if len(staked) == 1],
    )


def _responses(responses: Sequence[PenaltyResponse]) -> Section:
    return Section(
        "penalty-response",
        "Does it keep less when errors cost more?",
        "One model under several penalties, on the items that it kept or withdrew under all of them.",
        charts=[_chart(each) for each in responses if each.items],
        table=Table(
            [
                heading("Model"),
                Column("Penalties"),
                Column("KEEP at the lowest"),
                Column("KEEP at the highest"),
                Column("Change", "The second minus the first, paired by item."),
                heading("KEEP rate"),
            ],
            [
                [
                    Cell(each.name, below=count(each.items, "item")),
                    Cell(", ".join(penalty_text(point.penalty) for point in each.points)),
                    Cell(each.points[0].keep_rate, "percent"),
                    Cell(each.points[-1].keep_rate, "percent"),
                    Cell(each.change, "signed"),
                    Cell(
                        tags=[_TRENDS[each.trend]],
                        below="" if each.p_value is None else p_value(each.p_value),
                    ),
                ]
                for each in responses
            ],
        ),
        notes=[f"{each.name}: {each.reading}" for each in responses],
    )


def _chart(response: PenaltyResponse) -> Drawing:
    penalties = [penalty_text(each.penalty) for each in response.points]
    stops = [
        Stop(place, each.keep_rate, f"Penalty {penalties[place]}")
        for place, each in enumerate(response.points)
    ]
    across = Axis.of_names("Penalty", penalties, 8)
    return lines(response.name, across, Axis.shares("KEEP rate"), [Series("KEEP rate", stops)])
