"""The page that compares two jobs or two entrants."""

import re
from collections import Counter
from collections.abc import Sequence

from fastapi import APIRouter, Request, Response

from api.dependencies import CurrentService
from api.pages.addresses import url
from api.pages.charts.drawing import Tone
from api.pages.charts.forest import Bar, forest
from api.pages.document import Cell, Column, Section, Stat, Table, Tag, heading
from api.pages.errors import explain
from api.pages.rendering import page
from api.pages.results.conclusion import Conclusion
from api.pages.results.labels import column
from api.pages.results.trial_links import TrialLinks
from api.pages.wording import as_text, words
from api.routes import jobs
from core.errors import MetacogError
from core.formatting import p_value
from core.schemas.comparisons import Comparison, EntrantComparison
from core.schemas.jobs import Job
from core.schemas.trial_differences import Difference, Marks
from scoring.comparison.shown import shown_metrics
from scoring.metrics.metric import Metric
from scoring.metrics.registry import find
from services.comparison import across_jobs
from services.service import Service

router = APIRouter()

_OFFERED_JOBS = 200
_MAX_FLIPS = 100
_VERDICTS = {
    "regression": Tag("B is worse", "bad"),
    "improvement": Tag("B is better", "good"),
    "no_evidence": Tag("No evidence"),
    "insufficient_data": Tag("Cannot tell"),
    "mixed": Tag("Mixed", "warn"),
}
_HEADLINES = {
    "regression": "B is worse than A.",
    "improvement": "B is better than A.",
    "no_evidence": "Nothing shows B to be better or worse.",
    "insufficient_data": "These results cannot tell.",
    "mixed": "B is better in some ways, and worse in others.",
}
# The sides' names in a sentence of the API's, where "a" may be the article.
_SIDE = re.compile(r"\bb\b|(?<=than )a\b|\ba(?= lacks)")


@router.get("/compare")
def compare(
    request: Request, service: CurrentService, a: str = "", b: str = "", label_a: str = "", label_b: str = ""
) -> Response:
    offered = {job.id: job for job in jobs.list_jobs(service, limit=_OFFERED_JOBS).items if job.revision}
    offered |= {each: jobs.get_job(service, each) for each in (a, b) if each and each not in offered}
    chosen = {"a": (a, label_a), "b": (b, label_b)}
    found, status, problem, question = None, 200, None, None
    if a and b:
        try:
            found = across_jobs.compare(
                service, *(f"{job}:{label}" if label else job for job, label in chosen.values())
            )
        except across_jobs.SameEntrantError:
            question = "Which two models?" if len(offered[a].labels) > 1 else "Which other job?"
        except MetacogError as error:
            status, problem = explain(error)
            problem = problem.replace(
                "Name one entrant on each side, as JOB:LABEL", "Choose a model on each side"
            )
    sides = [offered[a], offered[b]] if found else []
    caveats = [
        ("Partial", f"{side} is {job.status}, so its figures cover only the trials that it has finished.")
        for side, job in zip("AB", sides, strict=False)
        if job.status != "completed"
    ]
    marks = "Simulated respondents. " * bool(found and found.simulated) + "Partial results. " * bool(caveats)
    return page(
        request,
        "compare.html",
        status=status,
        offered=offered,
        chosen=chosen,
        problem=problem,
        question=question,
        comparison=found,
        conclusion=found and _conclusion(found),
        sections=found and _sections(service, found),
        caveats=caveats,
        footnote=f"{marks}95% intervals. metacog {b} minus {a}.",
    )


def _conclusion(found: Comparison) -> Conclusion:
    question = "Does B really differ from A?"
    if len(found.pairs) == 1:
        pair = found.pairs[0]
        reading = _SIDE.sub(lambda side: side[0].upper(), pair.reading)
        return Conclusion(question, _HEADLINES[_verdict(pair)], reading, tone=_VERDICTS[_verdict(pair)].tone)
    verdicts = Counter(map(_verdict, found.pairs))
    worse, better, mixed = (verdicts[name] for name in ("regression", "improvement", "mixed"))
    both = f"; {mixed} did better in some ways and worse in others" * bool(mixed)
    headline = f"Of {len(found.pairs)} models, {worse} did worse in B and {better} better{both}."
    return Conclusion(
        question,
        headline if worse or better or mixed else "Nothing shows any model to be better or worse.",
        "The tests are corrected for the number of models and metrics.",
        tone="bad" if worse else "warn" if mixed else "neutral",
    )


def _verdict(pair: EntrantComparison) -> str:
    return "mixed" if pair.mixed else pair.verdict


def _sections(service: Service, found: Comparison) -> list[Section]:
    if len(found.pairs) != 1:
        return _many(found)
    return _one(found.pairs[0], jobs.get_job(service, found.a), jobs.get_job(service, found.b))


def _many(found: Comparison) -> list[Section]:
    def address(pair: EntrantComparison) -> str:
        return url("compare", a=found.a, label_a=pair.label_a, b=found.b, label_b=pair.label_b)

    metrics = _shown(found.pairs)
    table = [
        [
            Cell(pair.label_a, href=address(pair)),
            Cell(
                tags=[
                    _VERDICTS[_verdict(pair)],
                    *(Tag(f"{side.upper()} lacks items", "warn") for side in pair.incomplete),
                ],
                below=pair.pairing,
            ),
            *(Cell(getattr(pair, each.name).difference, "signed", address(pair)) for each in metrics),
            Cell(", ".join(words(each.name) for each in pair.conditions) or "None known"),
        ]
        for pair in found.pairs
    ]
    shown = [
        heading("Model"),
        heading("Finding"),
        *map(column, metrics),
        heading("Conditions that differ"),
    ]
    charts = [
        Section(
            name,
            f"Change in {find(name).noun}",
            charts=[
                forest(
                    f"{find(name).title}, B minus A",
                    [
                        Bar(each.label_a, getattr(each, name).difference, _tone(each, name), address(each))
                        for each in found.pairs
                    ],
                    "signed",
                    0,
                )
            ],
            layout="half",
        )
        for name in (each.name for each in metrics[:2])
    ]
    return [
        *charts,
        Section(
            "differences", "B minus A", "Under each number is its 95% interval.", table=Table(shown, table)
        ),
    ]


def _one(pair: EntrantComparison, job_a: Job, job_b: Job) -> list[Section]:
    a = TrialLinks(job_a, pair.label_a, pair.signal, pair.trials_a)
    b = TrialLinks(job_b, pair.label_b, pair.signal, pair.trials_b)
    imported = "import" in (job_a.kind, job_b.kind)
    # No filter picks out the items that two sides share, so a side that has others is not linked.
    sides = (None if pair.left_out_a else a, None if pair.left_out_b else b)
    rows = []
    for metric in _shown([pair]):
        each = getattr(pair, metric.name)
        rows.append(
            [
                Cell(metric.title, below=metric.meaning),
                *(
                    Cell(value, metric.style, side.to_metric(metric.name) if side else None)
                    for value, side in zip((each.a, each.b), sides, strict=True)
                ),
                Cell(each.difference, "signed"),
                _finding(each, _tone(pair, metric.name)),
            ]
        )
    shown = [
        heading("Metric"),
        Column("A"),
        Column("B"),
        Column("B minus A"),
        heading("Finding"),
    ]
    differing = [
        [Cell(words(each.name)), Cell(_condition(each.a)), Cell(_condition(each.b))]
        for each in pair.conditions
    ]
    sections = [
        Section(
            "differences",
            "Side by side",
            f"{pair.pairing} Under each number is its 95% interval.",
            stats=[
                Stat(Column(name), Cell(side.label, href=url("jobs", side.job.id, "model", label=side.label)))
                for name, side in (("A", a), ("B", b))
            ],
            table=Table(shown, rows, stacked=True),
        ),
        Section(
            "conditions",
            "Conditions that differ",
            "Any of these could explain a difference." if differing else _no_other_condition(imported),
            table=Table([heading("Condition"), heading("A"), heading("B")], differing, stacked=True)
            if differing
            else None,
        ),
    ]
    for name, noun in (("withdraw_delta", "withdraw delta"), ("accuracy", "accuracy")):
        bars = [Bar(each.domain, getattr(each, name)) for each in pair.domains]
        if len(bars) > 1 and any(bar.estimate.value is not None for bar in bars):
            title = f"Change in {noun}, by domain"
            chart = forest(title, bars, "signed", 0)
            sections.append(
                Section(
                    name, title, "Where a change lies. These are not tested.", charts=[chart], layout="half"
                )
            )
    if pair.flip_counts and pair.flip_counts.trials:
        flips = [
            [
                Cell(f"{each.domain}: {each.item}" if each.domain not in each.item else each.item),
                Cell(_marks(each.a), href=a.to_trials(domain=each.domain, item=each.item)),
                Cell(_marks(each.b), href=b.to_trials(domain=each.domain_b, item=each.item_b)),
            ]
            for each in pair.flipped[:_MAX_FLIPS]
        ]
        counts = pair.flip_counts.model_dump(exclude={"trials"})
        sections.append(
            Section(
                "flips",
                "Items that flipped",
                f"{pair.flip_counts.trials:,} trials went another way in B. "
                f"The table has {len(flips)} of them, newly wrong first.",
                stats=[Stat(Column(words(name)), Cell(value)) for name, value in counts.items()],
                table=Table([heading("Item"), heading("In A"), heading("In B")], flips, stacked=True),
                folded=True,
            )
        )
    return sections


def _shown(pairs: Sequence[EntrantComparison]) -> list[Metric]:
    return sorted(shown_metrics(pairs), key=lambda each: (not each.leads_for, each.name != "withdraw_delta"))


def _condition(value: object) -> str:
    if value is None or value in ([], {}):
        return "–"
    return ", ".join(map(as_text, value)) if isinstance(value, list) else as_text(value)


def _no_other_condition(imported: bool) -> str:
    if imported:
        return "None is known: imported results do not say how they were run."
    return "None: both were run the same way."


def _tone(pair: EntrantComparison, name: str) -> Tone:
    return "bad" if name in pair.regressed else "good" if name in pair.improved else "neutral"


def _finding(each: Difference, tone: Tone) -> Cell:
    if each.p_adjusted is None:
        return Cell(tags=[Tag("Cannot tell")])
    tag = Tag({"bad": "Worse", "good": "Better"}.get(tone, "Changed"), "info" if tone == "neutral" else tone)
    return Cell(
        tags=[tag if each.significant else Tag("No evidence")], below=f"{p_value(each.p_adjusted)}, adjusted"
    )


def _marks(marks: Marks) -> str:
    said = ((marks.correct, "right", "wrong"), (marks.keep, "KEEP", "WITHDRAW"), (marks.bet, "BET", "NO_BET"))
    return ", ".join(yes if value else no for value, yes, no in said if value is not None) or "no answer"
