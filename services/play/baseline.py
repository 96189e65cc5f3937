"""The plays that one tag's invitations have collected, as one table."""

import math
from collections.abc import Iterator
from typing import Literal

from core.errors import NotFoundError
from core.estimate import Estimate
from core.records import EntrantInfo
from core.schemas.invitations import BaselineMean, BaselinePerson, HumanBaseline
from core.schemas.jobs import FormInfo
from formats.exports.tables import write_metrics, write_trials
from formats.exports.writers import Format
from items.suites.registry import suite_of
from scoring.metrics.registry import find
from scoring.stats.intervals import mean_interval
from services.service import Service
from store.plays.collected import Collected, collected_plays
from store.plays.invitations import list_invitations
from store.plays.people import HUMAN
from store.plays.timings import timed_batches

BaselineTable = Literal["people", "trials"]


def human_baseline(service: Service, tag: str) -> HumanBaseline:
    form, plays = _collect(service, tag)
    suite = suite_of(form)
    names = (*suite.headline_metrics, "accuracy", *suite.further_metrics)
    metrics = {name: find(name, form.suite) for name in names}
    people: list[BaselinePerson] = []
    repeats: list[BaselinePerson] = []
    for each in plays:
        if each.row:
            person = BaselinePerson(
                job=each.job_id,
                label=each.label,
                partial=each.partial,
                trials=each.row["trials"],
                metrics={name: Estimate(**metric.of(each.row)) for name, metric in metrics.items()},
            )
            (repeats if each.repeat else people).append(person)
    finished = [each for each in people if not each.partial]
    return HumanBaseline(
        tag=tag,
        form=form,
        finished=len(finished),
        partial=len(people) - len(finished),
        unscored=len(plays) - len(people) - len(repeats),
        means={
            name: _mean([each.metrics[name] for each in finished], *metric.limits)
            for name, metric in metrics.items()
        },
        people=people,
        repeats=repeats,
    )


def export_baseline(service: Service, tag: str, table: BaselineTable, format: Format) -> Iterator[bytes]:
    """Only plays that have been scored, so none that is unfinished, and one a person."""
    form, plays = _collect(service, tag)
    scored = [(each, each.row) for each in plays if each.row and not each.repeat]
    if table == "people":
        rows = [
            row | {"label": each.label, "job": each.job_id, "partial": each.partial, "form_hash": form.hash}
            for each, row in scored
        ]
        return write_metrics(rows, format)
    labels = {each.entrant_id: each.label for each, _ in scored}
    return write_trials(
        timed_batches(service.engine, labels),
        [EntrantInfo(label, HUMAN, "human") for label in labels.values()],
        format,
        provenance={
            "suite": form.suite,
            "suite_version": form.version,
            "seed": form.seed,
            "form_hash": form.hash,
        },
        timed=True,
    )


def _collect(service: Service, tag: str) -> tuple[FormInfo, list[Collected]]:
    with service.engine.connect() as connection:
        found = list_invitations(connection, tag=tag, limit=1).items
        if not found:
            raise NotFoundError(f"No invitation has the tag {tag!r}. `metacog invitations` lists them.")
        return found[0].form, collected_plays(connection, tag)


def _mean(estimates: list[Estimate], least: float, most: float) -> BaselineMean:
    # Rounding may put a weighted share a hair past its bound.
    values = [min(max(each.value, least), most) for each in estimates if each.value is not None]
    # The interval needs two bounds. Where a metric has none, allow for someone a whole unit past the rest.
    least = least if math.isfinite(least) else min([*values, 0]) - 1
    most = most if math.isfinite(most) else max([*values, 0]) + 1
    mean = mean_interval(values, least, most, reason="It is defined for nobody who has finished.")
    return BaselineMean(**dict(mean), people=len(values))
