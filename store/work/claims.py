"""Leasing entrants' free trials."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, TextClause, text

from core.item import Item
from store.database import as_json
from store.forms import load_items
from store.trials.calls import load_turns
from store.work.messages import Claim, Claimed, HeldTrial

_MAX_CACHED_ITEMS = 6000

_FREE = "entrant_id = x.id AND state = 'pending' AND lease_id IS NULL"
_DUE = "suspect_group IS NULL AND (not_before IS NULL OR not_before <= now())"
HELD_COLUMNS = """id, entrant_id, lease_id, item_id, run_order, position, repeat, variant, attempts,
    only_judge, failed_signals, reserved_nanos"""


def _lease(which: str, order: str) -> TextClause:
    return text(f"""
        UPDATE trials SET lease_id = :lease_id
        WHERE id = ANY(ARRAY(
            SELECT t.id
            FROM json_to_recordset(CAST(:rows AS json)) AS x(id bigint, count int, suspects bigint[]),
            LATERAL (SELECT id FROM trials WHERE {_FREE} AND {which}
                     ORDER BY {order} LIMIT x.count FOR NO KEY UPDATE SKIP LOCKED) t))
        RETURNING {HELD_COLUMNS}
    """)


_LEASE_NEXT = _lease(_DUE, "run_order, position")
_LEASE_UNTRIED = _lease(_DUE, "attempts, run_order, position")
_LEASE_SUSPECTS = _lease("suspect_group IS NOT NULL AND id = ANY(x.suspects)", "id")

_NEXT_FREE_IN = text(f"""
    SELECT x.id, (SELECT date_part('epoch', min(coalesce(not_before, now())) - now())
                  FROM trials WHERE {_FREE} AND suspect_group IS NULL)
    FROM unnest(CAST(:ids AS bigint[])) AS x(id)
""")

_IS_LEASED = text("SELECT EXISTS (SELECT FROM trials WHERE entrant_id = :entrant_id AND lease_id > 0)")

_MARK_RUNNING = text("""
    WITH started AS (
        UPDATE jobs SET status = 'running', started_at = coalesce(started_at, now()), resumed_at = now()
        WHERE id = :job_id AND status = 'queued' RETURNING id)
    UPDATE entrants SET settled_at_resume = done + failed WHERE job_id IN (SELECT id FROM started)
""")


def lease_trials(
    connection: Connection, lease_id: int, claims: Sequence[Claim], cache: dict[int, Item]
) -> dict[int, Claimed]:
    """By entrant, each of which has one claim. `cache` holds items by id; they never change."""
    blocked = {
        claim.entrant_id: Claimed([], 1)
        for claim in claims
        if claim.alone and connection.scalar(_IS_LEASED, {"entrant_id": claim.entrant_id})
    }
    claims = [claim for claim in claims if claim.entrant_id not in blocked]
    held: dict[int, list[HeldTrial]] = {claim.entrant_id: [] for claim in claims}
    for trial in held_trials(connection, _lease_rows(connection, lease_id, claims), cache):
        held[trial.entrant_id].append(trial)
    more_in: dict[int, float | None] = dict.fromkeys(held, 0)
    if short := [claim.entrant_id for claim in claims if len(held[claim.entrant_id]) < claim.count]:
        for entrant_id, seconds in connection.execute(_NEXT_FREE_IN, {"ids": short}):
            more_in[entrant_id] = seconds and max(0, seconds)
    return blocked | {entrant_id: Claimed(trials, more_in[entrant_id]) for entrant_id, trials in held.items()}


def held_trials(connection: Connection, rows: Sequence[Row[Any]], cache: dict[int, Item]) -> list[HeldTrial]:
    """From rows that have `HELD_COLUMNS`."""
    if len(cache) > _MAX_CACHED_ITEMS:
        cache.clear()
    if missing := {row.item_id for row in rows} - cache.keys():
        cache.update(load_items(connection, missing))
    turns = load_turns(connection, (row.id for row in rows))
    return [
        HeldTrial(
            row.id,
            row.entrant_id,
            row.lease_id,
            cache[row.item_id],
            row.repeat,
            row.variant,
            row.attempts,
            turns[row.id],
            row.reserved_nanos,
            only_judge=row.only_judge,
            failed_signals=row.failed_signals,
        )
        for row in rows
    ]


def _lease_rows(connection: Connection, lease_id: int, claims: Sequence[Claim]) -> list[Row[Any]]:
    wanted: dict[TextClause, list[dict[str, Any]]] = defaultdict(list)
    for claim in claims:
        statement = (
            _LEASE_SUSPECTS if claim.suspects else _LEASE_UNTRIED if claim.untried_first else _LEASE_NEXT
        )
        wanted[statement].append({"id": claim.entrant_id, "count": claim.count, "suspects": claim.suspects})
    rows: list[Row[Any]] = []
    for statement, each in wanted.items():
        rows += connection.execute(statement, {"lease_id": lease_id, "rows": as_json(each)}).all()
    return sorted(rows, key=lambda row: (row.run_order or 0, row.position))


def mark_running(connection: Connection, job_id: str) -> None:
    connection.execute(_MARK_RUNNING, {"job_id": job_id})
