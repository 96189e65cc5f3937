"""People's trials for export, with the order in which they came up and the time that each reply took."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy import Engine, select

from core.records import Timing, TrialRecord
from store.tables.trials import calls, trials
from store.trials.outcomes import load_records


def timed_batches(engine: Engine, labels: dict[int, str]) -> Iterator[list[TrialRecord]]:
    """A batch a play. A play settles its trials in order, so a record's index is its trial's position."""
    for entrant_id, label in labels.items():
        records = load_records(engine, {entrant_id: label})
        with engine.connect() as connection:
            rows = connection.execute(
                select(trials.c.position, calls.c.step, calls.c.latency_ms)
                .join_from(trials, calls)
                .where(trials.c.entrant_id == entrant_id, calls.c.role == "entrant")
                .order_by(trials.c.position, calls.c.seq)
            ).all()
        steps: dict[int, list[tuple[str, int]]] = defaultdict(list)
        for position, step, milliseconds in rows:
            steps[position].append((step, milliseconds))
        yield [replace(each, timing=Timing(at + 1, steps[at])) for at, each in enumerate(records)]
