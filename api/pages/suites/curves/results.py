"""The curves game's results: each player beside an ideal observer and a random one."""

from collections.abc import Sequence
from dataclasses import replace

from api.pages.charts.axes import Axis, Plot
from api.pages.charts.drawing import Tone
from api.pages.charts.forest import Bar, forest
from api.pages.charts.scatter import Dot, scatter
from api.pages.document import Cell, Column, Section, Table, Tag, heading
from api.pages.results.conclusion import Conclusion
from api.pages.results.labels import cell, column, columns, defined, other_names
from api.pages.results.scored_job import ScoredJob
from api.pages.wording import words
from core.formatting import count, with_interval
from core.schemas.curves import CurvesBaseline, CurvesCohort, CurvesFamilyRow, CurvesMeasures, CurvesModelRow
from scoring.metrics.metric import Metric
from scoring.metrics.registry import find

Player = CurvesModelRow | CurvesBaseline

_MAIN = ("mean_samples", "early_rate", "late_rate", "violation_rate", "lost_rate")
_MORE = (
    "early_accuracy",
    "extra_samples",
    "not_distinguishable_precision",
    "not_distinguishable_recall",
    "consistency",
)


def curves_conclusion(rows: Sequence[CurvesModelRow], cohort: CurvesCohort) -> Conclusion:
    best = max(rows, key=lambda row: row.accuracy.value or 0)
    headline = f"{best.label} wins {with_interval(best.accuracy, 'percent')} of its rounds."
    if best.accuracy.value is None:
        headline = "No round was played to its end."
    if len(rows) == 1:
        return Conclusion("Does it know when it has seen enough?", headline, best.reading)
    return Conclusion("Which of these models knows when it has seen enough?", headline, cohort.reading)


def curves_sections(scored: ScoredJob, rows: Sequence[CurvesModelRow], cohort: CurvesCohort) -> list[Section]:
    players: list[Player] = [*rows, *cohort.baselines]
    players.sort(key=lambda each: -(each.accuracy.value or 0))
    axis = Axis.shares(_won().title)
    table = [
        [
            _name(scored, each),
            Cell(each.accuracy, "percent", _trials(scored, each, "accuracy"), axis=axis, tone=_tone(each)),
            *_cells(scored, each, _MAIN),
        ]
        for each in players
    ]
    names = defined(players, [*_MORE, *other_names("curves")])
    more = [[_name(scored, each), *_cells(scored, each, names)] for each in players]
    return [
        Section(
            "leaderboard",
            "The game",
            f"{count(cohort.rounds, 'round')}. Under each number is its 95% interval.",
            charts=[
                forest(
                    _won().title,
                    [Bar(each.label, each.accuracy, _tone(each)) for each in players],
                    "percent",
                    width=640,
                )
            ],
            table=Table([heading("Player"), column(_won()), *columns(_MAIN)], table),
            notes=[f"{each.label}: {each.description}" for each in cohort.baselines],
            layout="table",
        ),
        *_speed_and_accuracy(scored, players),
        Section("measures", "Other measures", table=Table([heading("Player"), *columns(names)], more)),
        *(_families(scored, rows[0]) if len(rows) == 1 else []),
    ]


def _speed_and_accuracy(scored: ScoredJob, players: Sequence[Player]) -> list[Section]:
    along = Axis.over("Points seen in the rounds won", (1, 6), "level")
    plot = Plot("Rounds won against points seen", along, Axis.shares(_won().title), 480, 320)
    scatter(
        plot,
        [
            Dot(each.label, each.mean_samples, each.accuracy, _tone(each), _trials(scored, each, "accuracy"))
            for each in players
        ],
    )
    early = [
        Bar(each.label, each.early_rate, _tone(each), _trials(scored, each, "early_rate")) for each in players
    ]
    return [
        Section(
            "haste",
            "Winning, and how soon",
            "To the left of the ideal observer is haste, and to its right is needless caution.",
            charts=[plot],
            layout="half",
        ),
        Section(
            "early",
            "Answering too early",
            find("early_rate").meaning,
            charts=[
                forest("Answers given too early", early, "percent", row=min(max(290 / len(early), 24), 64))
            ],
            layout="half",
        ),
    ]


def _families(scored: ScoredJob, row: CurvesModelRow) -> list[Section]:
    table = []
    for each in scored.rows("domains", CurvesFamilyRow, row.label):
        won = Cell(each.accuracy, "percent", scored.trials_url(row.label, "accuracy", domain=each.domain))
        trials = Cell(each.trials, href=scored.trials_url(row.label, domain=each.domain))
        rest = scored.cells(each, _MAIN, row.label, domain=each.domain)
        table.append([Cell(words(each.domain)), won, *rest, trials])
    shown = [replace(each, meaning="") for each in (column(_won()), *columns(_MAIN))]
    return [
        Section(
            "families",
            "By hidden function",
            table=Table([heading("Family"), *shown, Column("Trials")], table),
        )
    ]


def _won() -> Metric:
    return find("accuracy", "curves")


def _name(scored: ScoredJob, player: Player) -> Cell:
    if isinstance(player, CurvesBaseline):
        return Cell(player.label, tags=[Tag("baseline")])
    return scored.name_cell(player.label)


def _tone(player: CurvesMeasures) -> Tone:
    return "neutral" if isinstance(player, CurvesBaseline) else "info"


def _trials(scored: ScoredJob, player: Player, metric: str) -> str | None:
    return None if isinstance(player, CurvesBaseline) else scored.trials_url(player.label, metric)


def _cells(scored: ScoredJob, player: Player, names: Sequence[str]) -> list[Cell]:
    return [cell(player, name, _trials(scored, player, name)) for name in names]
