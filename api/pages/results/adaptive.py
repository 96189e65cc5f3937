"""An adaptive job: the levels found, and the interval narrowing wave by wave."""

from collections.abc import Callable, Mapping

from api.pages.charts.axes import Axis
from api.pages.charts.drawing import Drawing
from api.pages.charts.lines import Series, Stop, lines
from api.pages.document import Cell, Column, Section, Stat, Table, Tag, heading
from api.pages.results.labels import cell, columns, domain_name
from core.formatting import number
from core.item import MAX_LEVEL
from core.schemas.adaptive import AdaptiveSummary
from core.schemas.jobs import Job
from scoring.metrics.registry import find

_ABILITY = Column("Ability", "The level at which it is 75% right.")
_LEVELS = (
    f"A domain's chart shows the level at which the model is 75% right. It ends at {MAX_LEVEL}, the highest "
    "there is; the table has each interval in full."
)
# With the trials that each opens.
_SHOWN: dict[str, dict[str, object]] = {
    "pooled_accuracy": {"correct": True},
    "withdraw_delta": {"only": "with_keep"},
}
_STOPS = {
    None: Tag("Not finished", "info"),
    "precise": Tag("Precise enough", "good"),
    "max_trials": Tag("Out of trials", "warn"),
    "no_errors": Tag("No errors", "warn"),
    "no_answers": Tag("No answers", "bad"),
}

TrialsUrl = Callable[..., str | None]


def adaptive_sections(
    job: Job, summaries: Mapping[str, AdaptiveSummary], trials_url: TrialsUrl
) -> list[Section]:
    return [
        _one(job, place, label, each, trials_url) for place, (label, each) in enumerate(summaries.items())
    ]


def _one(job: Job, place: int, label: str, summary: AdaptiveSummary, trials_url: TrialsUrl) -> Section:
    reached = "–" if summary.half_width is None else f"±{number(summary.half_width, 'fine')}"
    table = [
        [
            Cell(domain_name(job, each.domain)),
            Cell(each.ability, "level", trials_url(label, domain=each.domain, phase=None, only="marked")),
            Cell("–" if each.level is None else each.level),
            *(
                cell(each, name, trials_url(label, domain=each.domain, phase="measure", **filters))
                for name, filters in _SHOWN.items()
            ),
            Cell(
                each.search_trials + each.measure_trials,
                href=trials_url(label, domain=each.domain, phase=None, only="settled"),
            ),
            Cell(tags=[_STOPS[each.stopped]]),
        ]
        for each in summary.domains
    ]
    return Section(
        f"adaptive-{place}",
        f"Finding the level of {label}",
        summary.reading,
        stats=[
            Stat(
                Column(find("withdraw_delta").title),
                Cell(summary.withdraw_delta, "signed", trials_url(label, phase="measure", only="with_keep")),
            ),
            Stat(Column("Precision"), Cell(reached, below=f"asked for ±{summary.target_half_width:g}")),
            Stat(
                Column("Measuring trials"),
                Cell(summary.measure_trials, href=trials_url(label, phase="measure", only="settled")),
            ),
            Stat(
                Column("Search trials"),
                Cell(
                    summary.search_trials,
                    href=trials_url(label, phase="search", only="settled"),
                    below="left out of the delta",
                ),
            ),
        ],
        charts=_charts(job, summary) if summary.history else [],
        table=Table(
            [
                heading("Domain"),
                _ABILITY,
                Column("Last level"),
                *columns(_SHOWN),
                Column("Trials"),
                heading("State"),
            ],
            table,
        ),
        notes=[_LEVELS] + [f"{each.domain}: {note.text}" for each in summary.domains for note in each.notes],
    )


def _charts(job: Job, summary: AdaptiveSummary) -> list[Drawing]:
    along = Axis.over("Trials so far", [0, summary.history[-1].trials], "level")
    deltas = [Stop(wave.trials, wave.withdraw_delta, f"Wave {wave.wave}") for wave in summary.history]
    up = Axis.holding(find("withdraw_delta").title, [stop.y for stop in deltas], "signed", 0)
    charts: list[Drawing] = [
        lines("The interval", along, up, [Series("Delta", deltas, "good")], band=True, height=190)
    ]
    abilities = {
        domain.domain: [
            Stop(wave.trials, each.ability, f"Wave {wave.wave}")
            for wave in summary.history
            for each in wave.domains
            if each.domain == domain.domain
        ]
        for domain in summary.domains
    }
    levels = Axis.over("Level", (0, MAX_LEVEL), "level")
    return charts + [
        lines(domain_name(job, domain), along, levels, [Series("Ability", stops)], band=True, height=190)
        for domain, stops in abilities.items()
    ]
