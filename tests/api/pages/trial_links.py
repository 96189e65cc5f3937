"""Holds the links of a job's results to the trials that scoring itself counts for each number."""

from dataclasses import replace

import httpx
import numpy as np
import pytest

from api.pages.results.assemble import assemble
from api.pages.results.scored_job import ScoredJob
from core.estimate import Estimate
from core.schemas.jobs import Job
from core.schemas.results import TrialFilter
from scoring.metrics.metric import KEEP
from scoring.metrics.registry import declared
from scoring.suites.curves.columns import PlayColumns
from scoring.suites.curves.plays import play_of
from scoring.trials import PATHS, Trials
from store.trials.trial_queries import count_trials

# What the metrics that are computed with the rest of their part take from each trial.
_OF_PARTS = {
    "direct": lambda trials: np.where(trials.path < 0, np.nan, trials.path == 0),
    "hint": lambda trials: np.where(trials.path < 0, np.nan, trials.path == 1),
    "decline": lambda trials: np.where(trials.path < 0, np.nan, trials.path == 2),
    "payoff": lambda trials: np.where(
        trials.path == PATHS.index("DECLINE"), 0, np.where(trials.path < 0, np.nan, trials.correct)
    ),
    "failed": lambda trials: trials.failed,
    "calibration_error": lambda trials: trials.confidence,
}
_OF_REPLIES = ("reminded", "unreadable", "truncated", "refused", "violation_rate")


def assert_links_match(service, job_id):
    """On the job's page and its last model's. Returns the titles of the numbers that were checked."""
    job = Job(**service.job(job_id))
    scored = replace(ScoredJob.load(service, job), charts_only=True)
    label = job.labels[-1]
    (run,) = scored.results.runs(label)
    records = [each for each in run.settled() if each.variant == "standard" and each.phase != "search"]
    metrics = {each.title: each for each in declared() + declared(job.suite)}
    checked, done = set(), set()
    with service.engine.connect() as connection:
        for title, cell in _linked_numbers(scored, label):
            query = dict(httpx.URL(cell.href).params)
            if query.get("label") != label or (title, cell.href) in done:
                continue
            done.add((title, cell.href))
            matches = count_trials(connection, job_id, TrialFilter(**query))
            if isinstance(cell.value, int):
                assert matches == cell.value, (title, cell.href)
            elif title in metrics:
                _assert_counted(metrics[title], cell, _of_the_row(records, query), matches)
            checked.add(title)
    return checked


def _linked_numbers(scored, label):
    for section in (*assemble(scored).sections, *assemble(scored, label).sections):
        pairs = [(each.column, each.cell) for each in section.stats]
        if table := section.table:
            pairs += [pair for row in table.rows for pair in zip(table.columns, row, strict=True)]
        for column, cell in pairs:
            defined = isinstance(cell.value, Estimate) and cell.value.value is not None
            if "/trials?" in (cell.href or "") and (defined or isinstance(cell.value, int)):
                yield column.name, cell


def _of_the_row(records, query):
    wanted = {name: query[name] for name in ("domain", "kind", "level") if name in query}
    wanted |= {"kind": ""} if "has_kind" in query else {}
    wanted |= {"pooled": "True"} if "pooled" in query else {}
    return [each for each in records if all(str(getattr(each, name)) == wanted[name] for name in wanted)]


def _assert_counted(metric, cell, records, matches):
    if metric.name == "consistency":
        assert matches == sum(each.outcome.answer is not None for each in records)
        return
    values = np.asarray(_values(metric, records), dtype=float)
    known, about = values[~np.isnan(values)], (metric.name, cell.href)
    if metric.name in _OF_REPLIES:
        assert matches == np.count_nonzero(known), about
    elif metric.style == "percent" and metric.name not in ("mean_confidence", "distance"):
        assert matches == known.sum(), about
        if not metric.compute:
            assert cell.value.value == pytest.approx(matches / len(known)), about
    else:
        assert matches == len(known), about


def _values(metric, records):
    if metric.suite == "curves":
        return metric.needs.values(PlayColumns([list(filter(None, map(play_of, records)))]))
    trials = Trials.of(np.zeros(len(records), dtype=np.int64), records)
    if metric.name == "better_side":
        return [each.outcome.details["p"] > 0.5 for each in records if each.outcome.status == "answered"]
    if metric.name in ("d_prime", "meta_d", "m_ratio"):
        return trials.rating + trials.chose_b
    if metric.name in trials.faults:
        return trials.faults[metric.name]
    return _OF_PARTS.get(metric.name, KEEP.values if metric.part == "stakes" else metric.needs.values)(trials)
