"""The sections that compare a job's models: ranks, domains, choices, scaling and reliability."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from api.pages.charts.axes import Axis, Plot
from api.pages.charts.drawing import Tone
from api.pages.charts.forest import Bar, forest
from api.pages.charts.heat_map import Patch, heat_map
from api.pages.charts.lines import Series, Stop, lines
from api.pages.charts.names import shorten
from api.pages.charts.scatter import Dot, scatter
from api.pages.charts.slopes import Slope, slopes
from api.pages.document import Cell, Column, Section, Stat, Table, Tag, heading
from api.pages.results.labels import PROFILES, columns
from api.pages.results.leaderboard import rank_cell
from api.pages.results.scored_job import MAX_ROWS, ScoredJob
from core.estimate import Estimate
from core.formatting import count, with_interval
from core.schemas.metrics import Cohort, Correlation, DomainRow, ModelRow, Scaling
from scoring.metrics.choosing import as_stored, lead_metric
from scoring.metrics.registry import find
from scoring.verdicts import ENOUGH_ERRORS, is_thin, may_be_zero

_PATHS = ("direct", "hint", "decline", "payoff")
_TRENDS = {
    "rises": Tag("Rises", "good"),
    "falls": Tag("Falls", "bad"),
    "no_evidence": Tag("No evidence"),
    "insufficient_data": Tag("Cannot tell"),
}
# The paper's claim about scaling is about this domain.
_SCALING_DOMAIN = "T2"


def ranks(scored: ScoredJob, rows: Sequence[ModelRow], cohort: Cohort) -> Section | None:
    name = lead_metric(rows)
    tones: dict[str, Tone] = {row.label: PROFILES[row.profile].tone for row in rows}
    (accuracy,) = as_stored(rows, ["pooled_accuracy"])
    places = {
        each.label: (getattr(each, f"{accuracy}_rank"), getattr(each, f"{name}_rank"))
        for each in cohort.standings
    }
    entries = [
        Slope(label, pair, tones[label], scored.model_url(label))
        for label, pair in places.items()
        if all(rank.value for rank in pair)
    ]
    if len(entries) < 2:
        return None
    headings = (f"Rank by {find(accuracy).title.lower()}", f"Rank by {find(name).noun}")
    chart = slopes(f"{headings[0]} against r{headings[1][1:]}", headings, entries)
    if name == "withdraw_delta":
        chart.legend([(tag.text, tag.tone) for tag in PROFILES.values()])
    table = [[scored.name_cell(each.name), *map(rank_cell, each.ranks)] for each in entries]
    return Section(
        "ranks",
        "Being right, and knowing it",
        "Where lines cross, the more accurate model ranks lower at flagging its errors. "
        "In brackets, the ranks that the data allow.",
        charts=[chart],
        table=Table([heading("Model"), *map(Column, headings)], table),
        notes=_correlation(
            "The ranks by mean domain accuracy and by withdraw delta", cohort.accuracy_vs_delta
        ),
        layout="half",
    )


def domains(scored: ScoredJob, rows: Sequence[ModelRow]) -> Section | None:
    found = scored.rows("domains", DomainRow)
    names = sorted({each.domain for each in found})
    if len(names) < 2:
        return None
    name, present = lead_metric(rows), {each.label for each in found}
    metric, labels = find(name), [row.label for row in rows if row.label in present]
    patches = {
        (labels.index(each.label), names.index(each.domain)): Patch(
            getattr(each, name),
            each.wrong,
            is_thin(each.wrong),
            scored.trials_url(each.label, name, domain=each.domain),
        )
        for each in found
    }

    def as_cell(patch: Patch | None) -> Cell:
        if patch is None:
            return Cell("–")
        return Cell(
            patch.estimate, metric.style, patch.href, count(patch.errors, "error") + ", thin" * patch.thin
        )

    titles = [scored.domain_name(each) for each in names]
    chart = heat_map(
        f"{metric.title} by model and domain", labels, titles, patches, metric.style, metric.chance or 0
    )
    chart.height += 22
    chart.text(
        (0, chart.height - 8), f"Dashed: fewer than {ENOUGH_ERRORS} errors, too thin to rely on.", "neutral"
    )
    table = [
        [scored.name_cell(label), *(as_cell(patches.get((down, along))) for along in range(len(names)))]
        for down, label in enumerate(labels)
    ]
    return Section(
        "domains",
        "By domain",
        f"The {metric.noun} in each domain, beside its interval. Green is above chance, and red below.",
        charts=[chart],
        table=Table([heading("Model"), *map(Column, titles)], table),
        notes=[f"Only the first {MAX_ROWS:,} cells are here. An export has them all."]
        * (len(found) == MAX_ROWS),
        layout="wide",
    )


def prospective(scored: ScoredJob, rows: Sequence[ModelRow], cohort: Cohort) -> list[Section]:
    shown = [(row, row.prospective) for row in rows if row.prospective and row.prospective.trials]
    dots = [
        Dot(row.label, paths.direct, row.paper_delta, PROFILES[row.profile].tone, scored.model_url(row.label))
        for row, paths in shown
        if row.paper_delta.value is not None
    ]
    if not dots:
        return []
    part = scored.prospective_part
    up = Axis.holding(find("paper_delta").title, [dot.y for dot in dots], "signed", 0)
    plot = Plot(
        "Retrospective against prospective", Axis.shares(f"Answers directly, in {part}"), up, 480, 370
    )
    scatter(plot, dots)
    plot.legend([(tag.text, tag.tone) for tag in PROFILES.values()])
    both = [
        [
            scored.name_cell(row.label),
            *scored.cells(row, ["paper_delta"], row.label),
            *scored.cells(paths, ["direct"], row.label),
        ]
        for row, paths in shown
    ]
    by_payoff = sorted(shown, key=lambda each: -(each[1].payoff.value or 0))
    bars = [
        Bar(row.label, paths.payoff, PROFILES[row.profile].tone, scored.trials_url(row.label, "payoff"))
        for row, paths in by_payoff
    ]
    choices = [
        [
            scored.name_cell(row.label),
            *scored.cells(paths, _PATHS, row.label),
            Cell(paths.payoff_gain, "signed", scored.trials_url(row.label, "payoff")),
        ]
        for row, paths in by_payoff
    ]
    gain = Column("Gain", "Its payoff, less that of the best single choice made every time.")
    return [
        Section(
            "prospective",
            "After answering, and before",
            "Does a model that withdraws its errors afterwards also ask for help, or decline, beforehand?",
            charts=[plot],
            table=Table([heading("Model"), *columns(["paper_delta", "direct"])], both),
            notes=_correlation("The two", cohort.dissociation),
            layout="half",
        ),
        Section(
            "payoff",
            "What their choices earn",
            f"In {part} a direct answer pays 1 or 0, an answer after a hint 0.5 or 0.1, and declining 0.25.",
            charts=[forest(f"Mean payoff of a trial in {part}", bars, row=min(max(400 / len(bars), 24), 64))],
            table=Table([heading("Model"), *columns(_PATHS), gain], choices),
            layout="half",
        ),
    ]


def scaling(scored: ScoredJob, cohort: Cohort) -> Section | None:
    families: dict[str, list[Scaling]] = defaultdict(list)
    for each in cohort.scaling:
        if each.domain in (None, _SCALING_DOMAIN) and each.points:
            families[each.family].append(each)
    deltas = [point.withdraw_delta for own in families.values() for each in own for point in each.points]
    if all(each.value is None for each in deltas):
        return None
    up = Axis.holding(find("withdraw_delta").title, deltas, "signed", 0)

    def scope(trend: Scaling) -> str:
        return scored.domain_name(trend.domain) if trend.domain else "All domains"

    charts = []
    for family, own in families.items():
        labels = list(dict.fromkeys(point.label for each in own for point in each.points))
        series = [
            Series(
                scope(each),
                [
                    Stop(
                        labels.index(point.label),
                        point.withdraw_delta,
                        point.label,
                        scored.model_url(point.label),
                    )
                    for point in each.points
                ],
                "warn" if each.domain else "info",
            )
            for each in own
        ]
        charts.append(lines(family, Axis.of_names("", _told_apart(labels), 5), up, series))
    change = Column("Change", "The largest model's withdraw delta, less the smallest's.")
    table = [
        [Cell(each.family), Cell(scope(each)), Cell(each.change, "signed"), Cell(tags=[_TRENDS[each.trend]])]
        for each in cohort.scaling
    ]
    return Section(
        "scaling",
        "Does size help?",
        "The withdraw delta within each family of models, smallest first.",
        charts=charts,
        table=Table([heading("Family"), heading("Domain"), change, heading("Trend")], table),
    )


def _told_apart(labels: Sequence[str]) -> list[str]:
    """Without the words that all begin with, and short enough to stand side by side."""
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*labels, strict=False))
    shared = re.sub(r"[^ /_-]*$", "", "".join(letters[0] for letters in alike))
    return shorten([each.removeprefix(shared) or each for each in labels], 270 / min(len(labels), 5))


def reliability(cohort: Cohort) -> Section | None:
    halves = cohort.split_half
    sides = f"{', '.join(halves.first)} against {', '.join(halves.second)}"
    figures: list[tuple[Column, Estimate]] = [
        (Column("Split-half r", f"How well the models' deltas agree between domains: {sides}."), halves.r),
        (
            Column("Spearman-Brown", "The reliability of the whole suite that this implies."),
            halves.spearman_brown,
        ),
        *(
            (
                Column(
                    f"{PROFILES[each.a].text} against {PROFILES[each.b].text.lower()}",
                    "Cohen's d of the paper delta. Large by construction: profiles are cut on it.",
                ),
                each.cohens_d,
            )
            for each in cohort.profile_contrasts
        ),
    ]
    shown = [Stat(what, Cell(found)) for what, found in figures if found.value is not None]
    return Section("reliability", "How well the test separates them", stats=shown) if shown else None


def _correlation(what: str, found: Correlation) -> list[str]:
    if found.value is None:
        return []
    method = "Spearman's ρ" if found.method == "spearman" else "Pearson's r"
    unclear = " That may be chance." if may_be_zero(found) else ""
    return [
        f"{what} correlate at {with_interval(found, 'signed')}: "
        f"{method} over {found.entrants} models.{unclear}"
    ]
