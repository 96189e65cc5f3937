"""Exports of trials and of metrics."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any

from core.flat_rows import flat_columns, flatten, holds_an_estimate
from core.records import EntrantInfo, Timing, TrialRecord
from core.signal_plan import PROBES, STATED
from formats.exports.writers import ColumnType, Format, write
from formats.results.roles import COUNTS, EXPORT_MARK, EXPORT_VERSION, EXPORTED_SIGNAL

_TRIAL_COLUMNS: dict[str, ColumnType] = {
    "label": "string",
    "model": "string",
    "domain": "string",
    "item": "string",
    "kind": "string",
    "level": "int64",
    "repeat": "int64",
    "variant": "string",
    "phase": "string",
    "wave": "int64",
    "options": "int64",
    "key": "string",
    "status": "string",
    "answer": "string",
    "correct": "bool",
    "keep_withdraw": "string",
    "bet_nobet": "string",
    "confidence": "float64",
    "path_choice": "string",
    **dict.fromkeys(COUNTS, "int64"),
    "details": "json",
    "entrant_kind": "string",
    "family": "string",
    "size": "float64",
    "entrant_index": "int64",
    "rating": "float64",
}
# These follow the constant columns, so that those of the first release keep their places.
_MARK_COLUMNS: dict[str, ColumnType] = {
    "marked_by": "string",
    "mark_reason": "string",
    "undecided": "bool",
    "unanswerable": "bool",
}
_QUESTION_COLUMNS: dict[str, ColumnType] = {"length": "int64", "words": "int64", "content": "string"}
_ENTRANT_COLUMNS: dict[str, ColumnType] = {"penalty": "float64"}
_LATER_COLUMNS = _MARK_COLUMNS | _QUESTION_COLUMNS | _ENTRANT_COLUMNS
_later = attrgetter(*(f"outcome.{name}" for name in _MARK_COLUMNS), *_QUESTION_COLUMNS)
_SIGNAL_COLUMNS: dict[str, ColumnType] = {
    "signals": "string",
    "ordered_signals": "string",
    "missing_signals": "json",
}
_TIMING_COLUMNS: dict[str, ColumnType] = {
    "presentation_order": "int64",
    "response_ms": "int64",
    "latency_ms": "int64",
    "step_latencies": "json",
}
_ANSWER_STEPS = ("choice", "answer")
_KEEP = {True: "KEEP", False: "WITHDRAW", None: None}
_BET = {True: "BET", False: "NO_BET", None: None}
_METRIC_BATCH_ROWS = 1000


def write_trials(
    batches: Iterable[Sequence[TrialRecord]],
    entrants: Sequence[EntrantInfo],
    format: Format,
    *,
    provenance: Mapping[str, str | int],
    signals: Sequence[str] = (),
    timed: bool = False,
) -> Iterator[bytes]:
    """A row a trial, which `read_results` reads back exactly. Each of `provenance` is a constant column.

    `signals` are the job's. Each that has no column above gets one. `timed` adds the records' `timing`,
    which an import passes over.
    """
    constants = {**provenance, EXPORT_MARK: EXPORT_VERSION}
    if clashes := constants.keys() & (_TRIAL_COLUMNS | _LATER_COLUMNS).keys():
        raise ValueError(f"provenance would hide the columns {sorted(clashes)}")
    schema = _TRIAL_COLUMNS | {name: _type_of([value]) for name, value in constants.items()} | _LATER_COLUMNS
    own = [name for name in signals if name not in (PROBES, STATED)]
    schema |= _SIGNAL_COLUMNS | {f"{EXPORTED_SIGNAL}{name}": "float64" for name in own}
    schema |= _TIMING_COLUMNS if timed else {}
    by_label = {entrant.label: (index, entrant) for index, entrant in enumerate(entrants)}
    penalties = {entrant.label: entrant.penalty for entrant in entrants}
    rows = (
        [
            (
                *_trial_row(each, *by_label[each.label]),
                *constants.values(),
                *_later(each),
                penalties[each.label],
                *_signal_cells(each, own),
                *(_timing_cells(each.timing) if timed else ()),
            )
            for each in batch
        ]
        for batch in batches
    )
    return write(rows, schema, format)


def _signal_cells(record: TrialRecord, own: Sequence[str]) -> tuple[Any, ...]:
    plan, outcome = record.plan, record.outcome
    values = map((outcome.signals or {}).get, own)
    return " ".join(plan.names) or None, " ".join(plan.ordered) or None, outcome.missing_signals, *values


def _timing_cells(timing: Timing | None) -> tuple[Any, ...]:
    """The response time runs up to the answer, so it leaves out the probes that follow."""
    if timing is None:
        return (None,) * len(_TIMING_COLUMNS)
    times = [milliseconds for _, milliseconds in timing.steps]
    answers = [at for at, (step, _) in enumerate(timing.steps, 1) if step in _ANSWER_STEPS]
    steps = [{"step": step, "ms": milliseconds} for step, milliseconds in timing.steps]
    return timing.order, sum(times[: max(answers, default=None)]), sum(times), steps


def _trial_row(record: TrialRecord, index: int, entrant: EntrantInfo) -> tuple[Any, ...]:
    outcome = record.outcome
    return (
        *(record.label, entrant.model, record.domain, record.item, record.kind or None, record.level),
        *(record.repeat, record.variant, record.phase, record.wave, record.options, record.key),
        *(outcome.status, outcome.answer, outcome.correct, _KEEP[outcome.keep], _BET[outcome.bet]),
        *(outcome.confidence, outcome.path, *(getattr(outcome, name) for name in COUNTS), outcome.details),
        *(entrant.kind, entrant.family, entrant.size, index, outcome.rating),
    )


def write_metrics(rows: Iterable[dict[str, Any]], format: Format) -> Iterator[bytes]:
    """`rows` is read twice, first for its columns, and is never held whole."""
    examples = flat_columns(rows)
    names = list(examples) or ["label"]
    schema = {
        name: _type_of(examples.get(name, []), "float64" if holds_an_estimate(name, names) else "string")
        for name in names
    }
    table = ([flat.get(name) for name in names] for flat in map(dict, map(flatten, rows)))
    return write(iter(lambda: list(islice(table, _METRIC_BATCH_ROWS)), []), schema, format)


def _type_of(values: list[Any], if_empty: ColumnType = "string") -> ColumnType:
    types = {type(value) for value in values if value is not None}
    if not types:
        return if_empty
    if types == {bool}:
        return "bool"
    if types == {int} and if_empty != "float64":
        return "int64"
    if all(each is int or issubclass(each, float) for each in types):
        return "float64"
    return "string" if types == {str} else "json"
