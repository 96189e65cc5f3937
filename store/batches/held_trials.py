"""Loading the trials that a batch holds, so that their results can be committed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, select, text

from store.batches.steps import LeasedBatch
from store.tables.trials import trials
from store.work.claims import HELD_COLUMNS, held_trials
from store.work.messages import HeldTrial

_WITH_REQUESTS = text(f"""
    SELECT t.*, r.sent, r.adaptations, r.ask_hash
    FROM (SELECT {HELD_COLUMNS} FROM trials WHERE id = ANY(:ids) AND lease_id = -CAST(:batch_id AS bigint)) t
    JOIN batch_requests r ON r.trial_id = t.id AND r.batch_id = :batch_id
""")


class Awaiting(NamedTuple):
    trial: HeldTrial
    sent: dict[str, Any]
    adaptations: frozenset[str]
    ask_hash: str


def held_ids(connection: Connection, batch: LeasedBatch) -> list[int]:
    return list(
        connection.scalars(select(trials.c.id).filter_by(entrant_id=batch.entrant_id, lease_id=-batch.id))
    )


def load_awaiting(connection: Connection, batch: LeasedBatch, trial_ids: Sequence[int]) -> list[Awaiting]:
    """Leaves out those whose results are already committed."""
    rows = connection.execute(_WITH_REQUESTS, {"ids": list(trial_ids), "batch_id": batch.id}).all()
    return [
        Awaiting(trial, row.sent, frozenset(row.adaptations), row.ask_hash)
        for row, trial in zip(rows, held_trials(connection, rows, {}), strict=True)
    ]
