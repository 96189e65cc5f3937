"""How often a schedule runs, and whether its runs could overlap."""

import math
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from core.errors import InvalidInputError
from core.formatting import duration
from core.schemas.job_request import JobSpec
from core.schemas.schedules import Schedule
from services.forecast.batching import batches_a_turn
from services.jobs.submission import prepare_job
from services.schedules.cron import next_slot, slots_after
from services.service import Service

_YEAR, _MONTH = timedelta(weeks=52), timedelta(days=365.25 / 12)
_MOST_SLOTS = 800
# A choice of path, the answer and one reminder. Each signal adds its own.
_TURNS, _TURNS_OF = 3, {"probes": 2, "confidence": 1, "p_true": 1}


class Rhythm(NamedTuple):
    runs_a_month: float
    shortest_gap: float  # seconds


def rhythm(cron: str, timezone: str, now: datetime) -> Rhythm:
    """Over the next year, or over whole weeks where there are too many slots for that."""
    slots = [next_slot(cron, timezone, now)]
    for slot in slots_after(cron, timezone, slots[0]):
        slots.append(slot)
        span = slot - slots[0]
        if span >= _YEAR or (len(slots) > _MOST_SLOTS and span.days > 0 and span.days % 7 == 0):
            break
    if len(slots) < 2:
        return Rhythm(0, math.inf)
    gap = min(later - earlier for earlier, later in pairwise(slots))
    return Rhythm((len(slots) - 1) * (_MONTH / (slots[-1] - slots[0])), gap.total_seconds())


def overlap_warning(shortest_gap: float, run_seconds: float) -> str | None:
    if run_seconds <= shortest_gap:
        return None
    return (
        f"Its runs could overlap: they can be {duration(shortest_gap)} apart, and one may take "
        f"{duration(run_seconds)}. A slot that comes while a run is still going is skipped."
    )


def with_overlap_warning(service: Service, schedule: Schedule) -> Schedule:
    """For a batch job. How long a live one takes is known only from its forecast."""
    if schedule.job.batch:
        with suppress(InvalidInputError):  # a model or a cron line that no longer works is reported elsewhere
            gap = rhythm(schedule.cron, schedule.timezone, schedule.updated_at).shortest_gap
            schedule.warnings += filter(None, [overlap_warning(gap, _batch_seconds(service, schedule.job))])
    return schedule


def _batch_seconds(service: Service, job: JobSpec) -> float:
    catalog = service.catalog
    in_a_row = batches_a_turn(prepare_job(service.engine, service.settings, catalog, job), catalog)
    turns_of = _TURNS_OF | {"agreement": job.conditions(0).samples}
    turns = _TURNS + sum(turns_of.get(name, 0) for name in job.signal_names)
    return 3600.0 * turns * in_a_row * max(catalog.resolve(each.model).batch_hours for each in job.entrants)
