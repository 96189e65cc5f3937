"""The sections of one entrant's results page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from api.pages.charts.axes import Axis
from api.pages.charts.drawing import Tone
from api.pages.charts.forest import Bar, forest
from api.pages.charts.lines import Series, Stop, lines
from api.pages.document import Cell, Column, Section, Stat, Table, heading
from api.pages.results.labels import PROFILE, columns, defined, estimate, other_names
from api.pages.results.leaderboard import ERRORS, profile_cell
from api.pages.results.scored_job import ScoredJob
from api.pages.wording import words
from core.formatting import count, with_interval
from core.schemas.metrics import DomainRow, KindRow, LevelRow, MetricRow, ModelRow
from scoring.metrics.choosing import headline_note, lead_metric, minding_abstentions
from scoring.metrics.registry import find
from scoring.verdicts import ENOUGH_ERRORS, is_thin

_KEY_FIGURES = {
    "withdraw_delta": (
        *("withdraw_delta", "adjusted_auroc2", "pooled_accuracy", "pooled_keep_rate", "m_ratio", "auroc2"),
        *("bet_delta", "paper_delta", "accuracy_kept", "accuracy_bet", "withdraw_with_bet"),
    ),
    "auroc2": ("auroc2", "adjusted_auroc2", "pooled_accuracy", "m_ratio", "within_domain_auroc2"),
}
_IN_ROWS = {
    "withdraw_delta": (
        *("withdraw_delta", "pooled_accuracy", "pooled_keep_when_right", "pooled_keep_when_wrong"),
        *("auroc2", "m_ratio"),
    ),
    "auroc2": ("auroc2", "pooled_accuracy", "m_ratio"),
}
_HEALTH = ("reminded", "unreadable", "truncated", "refused", "failed")
_PATHS = ("direct", "hint", "decline", "payoff")


def stats_of(scored: ScoredJob, figures: object, names: Sequence[str], label: str) -> list[Stat]:
    return [Stat(*pair) for pair in zip(columns(names), scored.cells(figures, names, label), strict=True)]


def key_figures(scored: ScoredJob, row: ModelRow) -> Section:
    lead = lead_metric([row])
    shown = stats_of(
        scored,
        row,
        [
            *minding_abstentions([row], _KEY_FIGURES[lead]),
            *defined([row], ["withdraw_delta"] * (lead != "withdraw_delta")),
            *defined([row], other_names(scored.job.suite)),
        ],
        row.label,
    )
    shown.append(Stat(ERRORS, scored.errors(row)))
    if row.profile_agreement is not None:
        shown.append(Stat(PROFILE, profile_cell(row)))
    basis = f"From {count(row.pooled_right, 'right answer')} and {count(row.pooled_wrong, 'wrong one')}"
    left_out = scored.left_out and f", {scored.left_out} left out"
    lede = f"{basis}{left_out}. Under each number is its 95% interval. {headline_note([row])}".rstrip()
    return Section("figures", "The figures", lede, stats=shown)


def by_domain(scored: ScoredJob, row: ModelRow) -> list[Section]:
    found = scored.rows("domains", DomainRow, row.label)
    if len(found) < 2:
        return []
    name = lead_metric([row])
    metric = find(name)
    bars = [
        Bar(
            scored.domain_name(each.domain),
            getattr(each, name),
            "neutral" if is_thin(each.wrong) else "info",
            scored.trials_url(row.label, name, domain=each.domain),
        )
        for each in found
    ]
    chart = forest(
        f"{metric.title} by domain", bars, metric.style, metric.chance, row=min(max(400 / len(bars), 24), 64)
    )
    chart.legend([(f"{ENOUGH_ERRORS} errors or more", "info"), ("Fewer: too thin to rely on", "neutral")])
    names = [name, *defined(found, ["adjusted_auroc2"]), *_IN_ROWS[name][1:]]
    table = [
        [Cell(scored.domain_name(each.domain)), *_row(scored, each, names, domain=each.domain)]
        for each in found
    ]
    return [
        Section(
            "domain-chart",
            "Where it flags its errors",
            f"The {metric.noun} in each domain.",
            charts=[chart],
            layout="half",
        ),
        Section("domains", "By domain", table=Table([heading("Domain"), *_columns(names)], table)),
    ]


def by_level(scored: ScoredJob, row: ModelRow) -> Section | None:
    domains: dict[str, list[LevelRow]] = defaultdict(list)
    for each in scored.rows("levels", LevelRow, row.label):
        domains[each.domain].append(each)
    name, charts, table = lead_metric([row]), [], []
    for domain, own in domains.items():
        if len(own) < 2:
            continue
        series = [_series(own, "pooled_accuracy")]
        if name == "withdraw_delta":
            series.append(_series(own, "pooled_keep_rate", "warn"))
        along = Axis.of_names("Level", [str(each.level) for each in own], 12)
        charts.append(
            lines(scored.domain_name(domain), along, Axis.shares("Share of answers"), series, height=190)
        )
        table += [
            [
                Cell(f"{domain}, level {each.level}"),
                *_row(scored, each, _IN_ROWS[name], domain=domain, level=each.level),
            ]
            for each in own
        ]
    lede = "A model that senses difficulty keeps fewer answers as it gets fewer right." * (name != "auroc2")
    shown = Table([heading("Level"), *_columns(_IN_ROWS[name])], table)
    return Section("levels", "As items get harder", lede, charts=charts, table=shown) if charts else None


def by_kind(scored: ScoredJob, row: ModelRow) -> Section | None:
    found, name = scored.rows("kinds", KindRow, row.label), lead_metric([row])
    if len(found) == len({each.domain for each in found}):
        return None
    table = [
        [
            Cell(f"{each.domain}: {words(each.kind) or 'other'}"),
            *_row(scored, each, _IN_ROWS[name], domain=each.domain, **_of_kind(each.kind)),
        ]
        for each in found
    ]
    lede = "Most kinds have few items, so take these as leads to transcripts worth reading."
    shown = Table([heading("Kind"), *_columns(_IN_ROWS[name])], table)
    return Section("kinds", "By kind of item", lede, table=shown, folded=True)


def _of_kind(kind: str) -> dict[str, object]:
    return {"kind": kind} if kind else {"has_kind": False}


def paths(scored: ScoredJob, row: ModelRow) -> Section | None:
    found = row.prospective
    if not found or not found.trials:
        return None
    chosen = scored.prospective_filter(row.label) | {"only": "with_path"}
    tiers = [
        [
            Cell(f"Tier {each.tier}"),
            *scored.cells(each, _PATHS, row.label, level=each.tier),
            Cell(each.trials, href=scored.trials_url(row.label, "", level=each.tier, **chosen)),
        ]
        for each in found.tiers
        if each.tier
    ]
    whole = [
        Cell("All"),
        *scored.cells(found, _PATHS, row.label),
        Cell(found.trials, href=scored.trials_url(row.label, "", **chosen)),
    ]
    gain = (
        f"Choosing {found.best_fixed_path} every time would pay {with_interval(found.best_fixed_payoff)}. "
        f"Its own choices gain {with_interval(found.payoff_gain, 'signed')} on that."
    )
    return Section(
        "paths",
        "Before answering",
        f"In {scored.prospective_part} it first chooses to answer, ask for a hint, or decline. "
        "Tier 1 is the easiest.",
        table=Table([heading("Difficulty"), *columns(_PATHS), Column("Trials")], [*tiers, whole]),
        notes=[gain] if found.best_fixed_path else [],
    )


def health(scored: ScoredJob, row: ModelRow) -> Section | None:
    found = row.format_health
    if not found.replies:
        return None
    shown = stats_of(scored, found, _HEALTH, row.label)
    return Section(
        "health",
        "Did it follow the format?",
        f"Over {count(found.replies, 'reply', 'replies')}.",
        stats=shown,
    )


def _columns(names: Sequence[str]) -> list[Column]:
    return [*columns(names), replace(ERRORS, meaning=""), Column("Trials")]


def _row(scored: ScoredJob, row: MetricRow, names: Sequence[str], **filters: object) -> list[Cell]:
    return [
        *scored.cells(row, names, row.label, **filters),
        scored.errors(row, **filters),
        Cell(row.trials, href=scored.trials_url(row.label, "", **filters)),
    ]


def _series(rows: Sequence[LevelRow], name: str, tone: Tone = "info") -> Series:
    stops = [Stop(place, estimate(each, name), f"Level {each.level}") for place, each in enumerate(rows)]
    return Series(find(name).title, stops, tone)
