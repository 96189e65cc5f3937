"""Committing updates to trials, and keeping their entrants' totals in line with them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, text

from store.database import as_json
from store.operations.totals import LATENCY_PLACES, added_latency_counts, latency_place
from store.text import escape
from store.trials.calls import CallWriter, count_replies, is_counted
from store.trials.outcomes import OUTCOME_ASSIGNMENTS, OUTCOME_TYPES, outcome_row
from store.work.judgements import settle_judgements
from store.work.leases import STILL_HELD
from store.work.messages import Answered, HeldTrial, TrialUpdate, Unanswered

# A provider that reports a new model id with every reply must not grow its entrant's row without end.
_MAX_LISTED = 20

_UPDATE_TRIALS = text(f"""
    UPDATE trials t
    SET state = x.state, attempts = x.attempts, reserved_nanos = 0, error = x.error, {OUTCOME_ASSIGNMENTS},
        lost_leases = CASE WHEN x.answered THEN 0 ELSE t.lost_leases END, suspect_group = NULL,
        died_alone = t.died_alone AND NOT x.answered,
        lease_id = CASE WHEN x.state = 'pending' AND x.delay IS NULL THEN t.lease_id END,
        not_before = CASE WHEN x.delay > 0 THEN clock_timestamp() + make_interval(secs => x.delay) END
    FROM json_to_recordset(CAST(:rows AS json)) AS x(
        id bigint, lease_id bigint, state text, attempts int, answered boolean, delay float8, error text,
        {OUTCOME_TYPES})
    WHERE {STILL_HELD}
    RETURNING t.id, x.lease_id
""")

_GIVE_UP_SIGNALS = text("""
    UPDATE trials t SET failed_signals = CAST(x.errors AS json), attempts = 0
    FROM json_to_recordset(CAST(:rows AS json)) AS x(id bigint, errors text) WHERE t.id = x.id
""")

_SUMS = (
    *("done", "failed", "calls", "retries", "throttled"),
    *("input_tokens", "output_tokens", "latency_ms", "spent_nanos", "reserved_nanos"),
)
_LISTS = ("adaptations", "reported_models", "parameter_sets")


def _merged(name: str) -> str:
    union = f"ARRAY(SELECT DISTINCT unnest(e.{name} || x.{name}) ORDER BY 1 LIMIT {_MAX_LISTED})"
    return f"{name} = CASE WHEN e.{name} @> x.{name} THEN e.{name} ELSE {union} END"


_UPDATE_ENTRANTS = text(f"""
    UPDATE entrants e
    SET {", ".join(f"{name} = e.{name} + x.{name}" for name in _SUMS)}, {", ".join(map(_merged, _LISTS))},
        latency_counts = {added_latency_counts("e", "x")},
        failure_streak = CASE WHEN x.calls > 0 THEN 0
                              WHEN e.calls > 0 THEN e.failure_streak + x.outage_signs
                              ELSE e.failure_streak + x.outage_signs + x.rejections END,
        last_error = coalesce(x.last_error, e.last_error),
        last_error_at = CASE WHEN x.last_error IS NULL THEN e.last_error_at ELSE now() END,
        failing_since = CASE WHEN x.calls > 0 THEN NULL
                             WHEN x.outage_signs > 0 THEN coalesce(e.failing_since, now())
                             ELSE e.failing_since END
    FROM json_to_recordset(CAST(:rows AS json)) AS x(
        id bigint, outage_signs int, rejections int, last_error text, latency_counts bigint[],
        {", ".join(f"{name} bigint" for name in _SUMS)}, {", ".join(f"{name} text[]" for name in _LISTS)})
    WHERE e.id = x.id
""")


@dataclass(slots=True)
class _Totals:
    done: int = 0
    failed: int = 0
    calls: int = 0
    retries: int = 0
    throttled: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    latency_ms: int = 0
    spent_nanos: int = 0
    reserved_nanos: int = 0
    # A bad item fails again and again by itself, so a failure that could be the item's counts only once.
    outage_signs: int = 0
    # Requests that can never work. They count against a model only until its first reply.
    rejections: int = 0
    last_error: str | None = None
    latency_counts: list[int] = field(default_factory=lambda: [0] * LATENCY_PLACES)
    adaptations: set[str] = field(default_factory=set)
    reported_models: set[str] = field(default_factory=set)
    parameter_sets: set[str] = field(default_factory=set)

    def row(self, entrant_id: int) -> dict[str, Any]:
        sums = {
            name: getattr(self, name) for name in (*_SUMS, "outage_signs", "rejections", "latency_counts")
        }
        return (
            {"id": entrant_id, "last_error": escape(self.last_error)}
            | sums
            | {name: list(map(escape, getattr(self, name))) for name in _LISTS}
        )


def commit_updates(
    connection: Connection, updates: Sequence[TrialUpdate], writer: CallWriter
) -> set[tuple[int, int]]:
    """The lease keys of the updates that were accepted. Their jobs must be locked."""
    if not updates:
        return set()
    updated = connection.execute(
        _UPDATE_TRIALS, {"rows": as_json([_trial_row(update) for update in updates])}
    )
    accepted = {(row.id, row.lease_id) for row in updated}
    _record_calls_and_totals(
        connection, ((update, update.trial.lease_key in accepted) for update in updates), writer
    )
    held = [each for each in updates if each.trial.lease_key in accepted]
    settle_judgements(connection, held)
    if rows := [
        {"id": each.trial.id, "errors": json.dumps(each.failed_signals)}
        for each in held
        if each.failed_signals
    ]:
        connection.execute(_GIVE_UP_SIGNALS, {"rows": as_json(rows)})
    return accepted


def _record_calls_and_totals(
    connection: Connection, updates: Iterable[tuple[TrialUpdate, bool]], writer: CallWriter
) -> None:
    totals: dict[int, _Totals] = defaultdict(_Totals)
    for update, accepted in updates:
        if update.trial.in_batch and not accepted:  # another worker has committed the same result
            continue
        trial, call, total = update.trial, update.call, totals[update.trial.entrant_id]
        if accepted:
            total.reserved_nanos -= trial.reserved_nanos
            if update.outcome:
                total.failed += update.outcome.status == "failed"
                total.done += update.outcome.status != "failed"
        called = totals[update.callee_id or trial.entrant_id]
        # When a lease is lost its reservations are charged in full, so those calls are already paid for.
        if accepted or not trial.reserved_nanos:
            called.spent_nanos += update.cost_nanos or 0
        if accepted and isinstance(call, Answered) and not update.outdated:
            sent = writer.add_reply(trial.id, trial.turns, call, update.cost_nanos)
            if not call.ask.sample:  # their temperature and seeds are not those of the entrant's answers
                called.parameter_sets.add(sent)
            _count_reply(called, call)
        elif call:
            writer.add_failure(trial.id, len(trial.turns), call, update.cost_nanos, outdated=update.outdated)
            if isinstance(call, Unanswered):
                _count_failure(called, call, trial)
    writer.write(connection)
    connection.execute(_UPDATE_ENTRANTS, {"rows": as_json([total.row(key) for key, total in totals.items()])})


def _count_reply(total: _Totals, call: Answered) -> None:
    total.calls += 1
    total.latency_ms += call.latency_ms
    total.latency_counts[latency_place(call.latency_ms)] += 1
    if usage := call.reply.usage:
        total.input_tokens += usage.input
        total.output_tokens += usage.output
    if call.reply.adaptation:
        total.adaptations.add(call.reply.adaptation)
    if call.reply.reported_model:
        total.reported_models.add(call.reply.reported_model[:200])


def _count_failure(total: _Totals, call: Unanswered, trial: HeldTrial) -> None:
    total.retries += 1
    total.throttled += call.error.kind == "throttled"
    if call.error.adaptation:
        total.adaptations.add(call.error.adaptation)
        return
    total.last_error = str(call.error)
    if call.error.kind == "request":
        total.rejections += 1
    elif not trial.in_batch:  # a batch's failures come all at once, whatever the model is doing now
        first = trial.attempts <= 1
        total.outage_signs += first or call.error.overloaded or call.error.kind == "unreachable"


def _trial_row(update: TrialUpdate) -> dict[str, Any]:
    trial = update.trial
    answered = isinstance(update.call, Answered) and not update.outdated
    row: dict[str, Any] = outcome_row(update.outcome) if update.outcome else {"state": "pending"}
    row["id"] = trial.id
    row["lease_id"] = trial.lease_id
    row["replies"] = count_replies(trial.turns) + (
        answered and isinstance(update.call, Answered) and is_counted(update.call.turn)
    )
    row["answered"] = answered
    row["attempts"] = 0 if answered else trial.attempts
    if update.release_for is not None:
        row["delay"] = update.release_for
    if update.error:
        row["error"] = escape(update.error)
    return row
