"""What a model's earlier runs used, call by call."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, select, true

from store.jobs.pilot import IS_TO_RUN
from store.tables.forms import forms
from store.tables.jobs import IS_ENTRANT, entrants, jobs
from store.tables.trials import calls, trials

LEAST_TRIALS = 8
_RUNS, _TRIALS = 20, 600


def recent_runs(connection: Connection, model: str, suite: str) -> Sequence[Row[Any]]:
    """The newest first."""
    return connection.execute(
        select(*entrants.c["id", "job_id", "params", "system", "penalty"], forms.c.version)
        .add_columns(*jobs.c["request", "prompt_version", "form_id", "piloting"])
        .join_from(entrants, jobs)
        .join(forms)
        .where(IS_ENTRANT, entrants.c.model == model, entrants.c.done >= LEAST_TRIALS)
        .where(jobs.c.kind == "run", forms.c.suite == suite)
        .order_by(entrants.c.id.desc())
        .limit(_RUNS)
    ).all()


def use_by_step(connection: Connection, entrant_id: int) -> Sequence[Row[Any]]:
    """A row for each trial and step. The trials are the first that were run, which are a balanced sample.

    None comes after one that is unfinished, since the trials with the fewest calls finish first.
    """
    place = func.coalesce(trials.c.run_order, trials.c.position)
    unfinished = connection.scalar(
        select(func.min(place)).where(trials.c.entrant_id == entrant_id, IS_TO_RUN)
    )
    first = (
        select(*trials.c["id", "item_id"])
        .filter_by(entrant_id=entrant_id, state="done")
        .where(true() if unfinished is None else place < unfinished)
        .order_by(*trials.c["run_order", "position"])
        .limit(_TRIALS)
        .subquery()
    )
    summed = ("input_tokens", "output_tokens", "cached_tokens", "latency_ms")
    return connection.execute(
        select(first.c.id.label("trial_id"), first.c.item_id, *calls.c["role", "step"])
        .add_columns(
            func.count().label("calls"),
            func.count().filter(calls.c.finish == "truncated").label("truncated"),
            func.bool_and(calls.c.output_tokens.is_not(None)).label("counted"),
            *(func.coalesce(func.sum(calls.c[name]), 0).label(name) for name in summed),
        )
        .join_from(first, calls, calls.c.trial_id == first.c.id)
        .group_by(first.c.id, first.c.item_id, calls.c.role, calls.c.step)
        .order_by(first.c.id, calls.c.role, calls.c.step)
    ).all()
