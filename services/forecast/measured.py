"""What a model will use, fitted to a pilot or an earlier run under the same conditions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row

from core.conversation import CallRole, Conditions, Step
from core.item import Item
from core.question import length_of
from providers.calls import Usage
from providers.prices import Price
from scoring.stats.extrapolation import Extrapolation, Features
from scoring.stats.intervals import wilson
from services.forecast.guessed import GUESS, MEASURE_IT, guessed_seconds
from services.forecast.use import Expected, Use
from services.jobs.submission import PreparedJob
from store.forms import load_items
from store.jobs.earlier_use import LEAST_TRIALS, recent_runs, use_by_step
from store.jobs.new_jobs import NewEntrant
from store.jobs.setup import role_models

# Of a job's items, the share that may be unlike any of the run's.
_MOST_UNSEEN = 0.05
_RUNS_TRIED = 3
# What no sample shows: a provider's pace and caching change from hour to hour.
_LEAST_COST_FACTOR, _LEAST_TIME_FACTOR = 1.05, 1.5


@dataclass(frozen=True, slots=True)
class EarlierRun:
    job_id: str
    trials: dict[int, Features]
    rows: Sequence[Row[Any]]
    roles: dict[CallRole, str]
    batched: bool
    alike: bool  # under the same conditions
    covers: bool  # and on items like the job's

    def output_tokens(self) -> dict[Step, float]:
        """Of one of the entrant's calls."""
        totals: dict[Step, list[int]] = defaultdict(lambda: [0, 0])
        for row in self.rows:
            if row.role == "entrant":
                totals[row.step][0] += row.output_tokens
                totals[row.step][1] += row.calls
        return {step: tokens / calls for step, (tokens, calls) in totals.items()}


def features(item: Item) -> Features:
    return Features(item.domain, item.level, length_of(item))


def best_run(
    connection: Connection, job: PreparedJob, entrant: NewEntrant, population: Sequence[Features]
) -> EarlierRun | None:
    """The newest under the same conditions that covers the items, or else the nearest to that."""
    runs = [
        each
        for each in recent_runs(connection, entrant.model, job.form.suite)
        if each.params.get("effort") == entrant.params.get("effort")
    ]
    runs.sort(key=lambda run: (not _is_alike(run, job, entrant), run.form_id != job.form.id))
    found: list[EarlierRun] = []
    for run in runs:
        rows = use_by_step(connection, run.id)
        uncounted = {row.trial_id for row in rows if not row.counted}
        rows = [row for row in rows if row.trial_id not in uncounted]
        items = load_items(connection, {row.item_id for row in rows})
        trials = {row.trial_id: features(items[row.item_id]) for row in rows}
        if len(trials) < LEAST_TRIALS:
            continue
        alike, roles = _is_alike(run, job, entrant), role_models(connection, run.job_id)
        covers = job.sampling.fixed_form and (run.form_id == job.form.id or _covers(trials, population))
        batched = run.request.batch and not run.piloting
        earlier = EarlierRun(run.job_id, trials, rows, roles, batched, alike, alike and covers)
        if earlier.covers:
            return earlier
        found.append(earlier)
        if len(found) == _RUNS_TRIED:
            break
    return next(iter(found), None)


def measure(
    run: EarlierRun,
    role: CallRole,
    price: Price | None,
    population: Sequence[Features],
    trials: int,
    *,
    cached: bool,
) -> Expected:
    """At today's price. `cached`: whether the job can count on the caching that the run had."""
    fit = Extrapolation(list(run.trials.values()), population)
    places = {trial_id: place for place, trial_id in enumerate(run.trials)}
    rows = [row for row in run.rows if row.role == role]
    caching = {row.trial_id for row in rows if row.cached_tokens and cached}
    tables: dict[Step, Any] = defaultdict(lambda: np.zeros((len(places), len(astuple(Use())))))
    for row in rows:
        tables[row.step][places[row.trial_id]] = astuple(
            _use(row, price, row.trial_id in caching, run.batched)
        )
    by_step = {step: Use(*map(fit.mean, table.T)).times(trials) for step, table in tables.items()}
    if not run.covers:
        unlike = "its run under these conditions did not meet items of all these levels, domains and lengths"
        return Expected(by_step, f"{GUESS}: {unlike}. {MEASURE_IT}")
    *_, seconds, usd = sum(tables.values(), np.zeros((len(places), len(astuple(Use()))))).T
    expected = Expected(
        by_step,
        f"Measured on {len(places):,} trials of {run.job_id}, under the same conditions.",
        guess=False,
        cost_factor=max(_LEAST_COST_FACTOR, fit.factor(usd, trials)),
    )
    if not run.batched:
        expected = replace(expected, time_factor=max(_LEAST_TIME_FACTOR, fit.factor(seconds, trials)))
    if replies := sum(row.calls for row in rows):
        # A trial's replies are not independent, so the interval counts each trial once.
        share = sum(row.truncated for row in rows) / replies
        expected = replace(expected, truncated=wilson(share * len(places), len(places)))
    return expected


def _use(row: Row[Any], price: Price | None, caching: bool, batched: bool) -> Use:
    read, cached = round(row.input_tokens / row.calls), round(row.cached_tokens / row.calls) * caching
    # What was written to the cache is not stored, so in a trial that used it all other input counts as that.
    usage = Usage(read, round(row.output_tokens / row.calls), 0, cached, (read - cached) * caching)
    seconds = guessed_seconds(float(row.output_tokens), row.calls) if batched else row.latency_ms / 1000
    usd = row.calls * price.cost(usage) if price else 0
    return Use(row.calls, float(row.input_tokens), float(row.output_tokens), float(seconds), usd)


def _is_alike(run: Row[Any], job: PreparedJob, entrant: NewEntrant) -> bool:
    """In all that bears on how much a model reads and writes."""

    def asked(conditions: Conditions) -> Conditions:
        return replace(conditions, signals=tuple(sorted(conditions.signals)), roles=frozenset())

    before = run.params, run.system, run.penalty is None, run.version
    now = entrant.params, entrant.system, entrant.penalty is None, job.form.version
    return before == now and asked(run.request.conditions(run.prompt_version)) == asked(job.conditions)


def _covers(trials: dict[int, Features], population: Sequence[Features]) -> bool:
    domains, levels, lengths = map(set, zip(*trials.values(), strict=True))
    lowest, highest, longest = min(levels), max(levels), 2 * max(lengths)
    unseen = sum(
        each.domain not in domains or not lowest <= each.level <= highest or each.length > longest
        for each in population
    )
    return unseen <= _MOST_UNSEEN * len(population)
