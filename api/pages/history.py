"""The pages that chart an entrant's metrics over time, and list alerts."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC

from fastapi import APIRouter, Request, Response

from api.dependencies import CurrentService
from api.pages.addresses import url
from api.pages.charts.axes import Axis
from api.pages.charts.drawing import Drawing
from api.pages.charts.lines import Series, Stop, lines
from api.pages.document import Cell, Column, Section, Table, Tag, heading
from api.pages.rendering import page
from api.pages.results.labels import column, estimate, other_names
from api.pages.wording import time_text, words
from api.routes import history, jobs
from core.estimate import Estimate
from core.formatting import count
from core.item import DEFAULT_SUITE
from core.schemas.common import Name
from core.schemas.history import HistoryPoint
from scoring.metrics.metric import Metric
from scoring.metrics.registry import declared, find
from services.schedules.history import UNKNOWN_QUESTIONS
from services.service import Service

router = APIRouter()

_RUNS = 120
_RECENT_JOBS = 300
_FREE_TO_VARY = ("seed", "form_hash", "reported_model")
_CHARTED = (
    "withdraw_delta",
    "pooled_accuracy",
    "pooled_keep_rate",
    "bet_delta",
    "auroc2",
    "brier",
    "m_ratio",
    "mean_samples",
    "early_rate",
)
_ONLY_IDS = (
    "This import has only numbers for its items, so nothing shows that another asked the same questions. "
    "To chart imports together, give each its questions, or the same tags."
)


@router.get("/history")
def show_history(
    request: Request,
    service: CurrentService,
    label: Name | None = None,
    suite: Name = DEFAULT_SUITE,
    schedule: Name | None = None,
    series: str = "",
) -> Response:
    if label is None:
        return _index(request, service)
    found = history.get_history(service, label, suite, schedule=schedule, order="desc", limit=_RUNS)
    points = found.items
    # Runs under other conditions are never joined by one line.
    series = series if any(each.series == series for each in points) else _usual_series(points)
    alike = [each for each in reversed(points) if each.series == series]
    names = _charted(alike, suite)
    simulated = any(each.simulated for each in points)

    def series_url(point: HistoryPoint) -> str:
        return url("history", label=label, suite=suite, schedule=schedule, series=point.series)

    sections = [
        Section(
            "metrics",
            "Run by run",
            f"{count(len(alike), 'run')} under the same conditions, with 95% intervals. "
            "A red triangle is an alert.",
            charts=[_chart(alike, find(name, suite), label) for name in names],
            notes=_not_charted(alike, len(points) - len(alike)),
        ),
        Section(
            "runs",
            "Runs",
            f"The newest {_RUNS}." if found.next else "",
            table=Table(
                [
                    heading("Run"),
                    *(column(find(name, suite)) for name in names),
                    Column("Trials"),
                    heading("Notes"),
                    heading("Compare with"),
                ],
                [
                    [
                        Cell(
                            time_text(each.created_at),
                            href=_model_url(each, label),
                        ),
                        *(
                            Cell(_metric(each, name), find(name, suite).style, _model_url(each, label))
                            for name in names
                        ),
                        Cell(each.trials),
                        _notes(each, alike[-1], series_url(each)),
                        _step(each, points[place + 1 :], label),
                    ]
                    for place, each in enumerate(points)
                ],
            ),
        ),
    ]
    return page(
        request,
        "history/model.html",
        label=label,
        suite=suite,
        schedule=schedule,
        simulated=simulated,
        alerts=[alert for each in points for alert in each.alerts],
        sections=sections if points else [],
        footnote=f"{'Simulated. ' * simulated}95% intervals. metacog history of {label} on {suite}.",
    )


def _index(request: Request, service: Service) -> Response:
    recent = [job for job in jobs.list_jobs(service, limit=_RECENT_JOBS).items if job.status == "completed"]
    runs = Counter((label, job.suite) for job in recent for label in job.labels)
    latest = {(label, job.suite): job for job in reversed(recent) for label in job.labels}
    entries = [(label, suite, n, latest[label, suite]) for (label, suite), n in runs.most_common()]
    alerts = history.list_alerts(service, history.AlertQuery(limit=10)).items
    return page(request, "history/index.html", entries=entries, alerts=alerts, window=_RECENT_JOBS)


def _usual_series(points: Sequence[HistoryPoint]) -> str:
    """That of the latest scheduled run; with no schedule, of the latest run."""
    return next((each.series for each in points if each.schedule_id), points[0].series if points else "")


def _charted(points: Sequence[HistoryPoint], suite: str) -> list[str]:
    own = [each.name for each in declared(suite) if each.leads_for]
    names = dict.fromkeys(_stored_as(name, points) for name in (*own, *_CHARTED, *other_names(suite)))
    return [name for name in names if any(_metric(each, name).value is not None for each in points)]


def _not_charted(charted: Sequence[HistoryPoint], others: int) -> list[str]:
    if not others:
        return []
    only_ids = (charted[-1].conditions.get("questions") or "").startswith(UNKNOWN_QUESTIONS)
    note = f"Not charted: {count(others, 'run')} under other conditions. Choose one below to see those."
    return [note, _ONLY_IDS] if only_ids else [note]


def _stored_as(name: str, points: Sequence[HistoryPoint]) -> str:
    """Older revisions, and some suites, have only the counterpart of a plain share."""
    return name if all(name in each.other_metrics for each in points) else find(name).weighted or name


def _metric(point: HistoryPoint, name: str) -> Estimate:
    return estimate(dict(point) | point.other_metrics, name)


def _model_url(point: HistoryPoint, label: str) -> str:
    return url("jobs", point.job_id, "model", label=label)


def _chart(points: Sequence[HistoryPoint], metric: Metric, label: str) -> Drawing:
    name, times = metric.name, [each.created_at.astimezone(UTC) for each in points]
    one_day = times[0].date() == times[-1].date()
    ticks = [f"{each:%H:%M}" if one_day else f"{each.day} {each:%b}" for each in times]
    stops = [
        Stop(
            place,
            _metric(each, name),
            time_text(each.created_at),
            _model_url(each, label),
            any(alert.metric in (name, metric.weighted, None) for alert in each.alerts),
        )
        for place, each in enumerate(points)
    ]
    up = Axis.holding(metric.title, [stop.y for stop in stops], metric.style, metric.chance)
    return lines(
        metric.title,
        Axis.of_names("Time (UTC)" if one_day else "Day (UTC)", ticks, 5),
        up,
        [Series(metric.title, stops)],
        band=True,
        height=206,
    )


def _notes(point: HistoryPoint, charted: HistoryPoint, series_url: str) -> Cell:
    tags = [Tag("alert", "bad")] * bool(point.alerts) + [Tag("scheduled")] * bool(point.schedule_id)
    if point.series == charted.series:
        return Cell(tags=tags)
    differing = [
        words(name).lower()
        for name, value in point.conditions.items()
        if name not in _FREE_TO_VARY and value != charted.conditions.get(name)
    ]
    return Cell("Other conditions", href=series_url, tags=tags, below=", ".join(differing))


def _step(point: HistoryPoint, earlier: Sequence[HistoryPoint], label: str) -> Cell:
    if not earlier:
        return Cell()
    before = next((each for each in earlier if each.series == point.series), earlier[0])
    return Cell(
        "Previous", href=url("compare", a=before.job_id, b=point.job_id, label_a=label, label_b=label)
    )
