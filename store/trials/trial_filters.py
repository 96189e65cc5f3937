"""A filter of trials as SQL. Each condition picks the trials that scoring counts for it."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import ColumnElement, and_, case, cast, func, or_, select, tuple_
from sqlalchemy.dialects.postgresql import JSONB, JSONPATH, TEXT

from core.schemas.results import TrialFilter
from core.signal_plan import PROBES, STATED
from core.trial_subsets import Subset
from store.tables.forms import forms, items
from store.tables.jobs import entrants, jobs
from store.tables.trials import trials
from store.trials.outcomes import FLAGS

Condition = ColumnElement[bool]

STATUS = func.coalesce(trials.c.status, "pending")
UNREADABLE = func.coalesce(trials.c.unreadable, 0)

_EQUAL: dict[str, ColumnElement[Any]] = {
    "item": items.c.name,
    "status": STATUS,
    "unreadable": UNREADABLE > 0,
    "scored": and_(trials.c.phase != "search", trials.c.variant == "standard"),
    "has_kind": items.c.kind != "",
    **{name: items.c[name] for name in ("domain", "kind", "level", "key")},
    **{name: trials.c[name] for name in ("correct", "keep", "bet", "path", "variant", "phase", "marked_by")},
    **FLAGS,
}


def _details(test: str) -> Condition:
    """An import's details may hold anything, and `jsonb` refuses a NUL or a lone surrogate."""
    written = cast(trials.c.details, TEXT)
    readable = ~written.regexp_match(r"\\u(0000|d[89a-f])")
    holds = func.jsonb_path_exists(cast(trials.c.details, JSONB), cast(f"$ ? ({test})", JSONPATH))
    return case((readable, holds), else_=False)


_SIDES = ("A", "B")
_ANSWER = and_(trials.c.status == "answered", trials.c.correct.is_not(None))
_REPLIED = STATUS.not_in(("pending", "failed"))
_UNUSABLE = or_(
    STATUS.in_(("unreadable", "truncated", "refused", "oversampled")),
    *(func.coalesce(trials.c[name], 0) > 0 for name in ("unreadable", "truncated", "refused")),
)
_PLAYED = and_(_REPLIED, _details("@.ended == true"))
_SUFFICED = and_(_PLAYED, _details("@.samples >= @.suffices_at"))

_SUBSETS: dict[Subset, Condition] = {
    "settled": trials.c.state != "pending",
    "marked": trials.c.correct.is_not(None),
    "answers": _ANSWER,
    "with_keep": and_(_ANSWER, trials.c.keep.is_not(None)),
    "with_bet": and_(_ANSWER, trials.c.bet.is_not(None)),
    "with_path": trials.c.path.is_not(None),
    "with_payoff": or_(
        trials.c.path == "DECLINE", and_(trials.c.path.is_not(None), trials.c.correct.is_not(None))
    ),
    "reminded": trials.c.reminded > 0,
    "truncated": trials.c.truncated > 0,
    "refused": trials.c.refused > 0,
    "unusable": and_(_REPLIED, _UNUSABLE),
    "usable": and_(_REPLIED, ~_UNUSABLE),
    "no_reply": and_(trials.c.status == "failed", trials.c.marked_by.is_distinct_from("judge")),
    "better_side": and_(trials.c.status == "answered", _details("@.p > 0.5")),
    "early": and_(_PLAYED, trials.c.answer.is_not(None), _details("@.samples < @.suffices_at")),
    "sufficed": _SUFFICED,
    "late": and_(_SUFFICED, or_(trials.c.status == "oversampled", _details("@.samples > @.suffices_at"))),
    "lost": and_(_PLAYED, trials.c.answer.is_(None)),
    "violation": and_(_PLAYED, _details("@.violations > 0")),
}


def conditions(job_id: str, wanted: TrialFilter) -> Iterator[Condition]:
    """On trials joined to their items. The caller picks the entrants, and so minds `label`."""
    for name, column in _EQUAL.items():
        if (value := getattr(wanted, name)) is not None:
            yield column == value
    if wanted.only:
        yield _two_options(job_id) if wanted.only == "two_options" else _SUBSETS[wanted.only]
    if wanted.signal:
        yield and_(_ANSWER, _has(wanted.signal))
    if wanted.lacks:
        yield and_(_ANSWER, ~_has(wanted.lacks))
    if wanted.pooled is not None:
        unpooled = (
            select(func.unnest(forms.c.unpooled_domains)).join_from(forms, jobs).where(jobs.c.id == job_id)
        )
        yield items.c.domain.not_in(unpooled) if wanted.pooled else items.c.domain.in_(unpooled)


def _two_options(job_id: str) -> Condition:
    """Where an import does not say how many there were, a third letter in the domain rules it out."""
    trial, item = trials.alias(), items.alias()
    with_more = (
        select(trial.c.entrant_id, item.c.domain)
        .join_from(trial, item)
        .where(trial.c.entrant_id.in_(select(entrants.c.id).filter_by(job_id=job_id)), item.c.options == 0)
        .where(
            or_(
                item.c.key.not_in(("", *_SIDES)),
                and_(func.length(trial.c.answer) == 1, trial.c.answer.not_in(_SIDES)),
            )
        )
        .distinct()
    )
    presumed = and_(
        items.c.options == 0,
        items.c.key.in_(_SIDES),
        tuple_(trials.c.entrant_id, items.c.domain).not_in(with_more),
    )
    sided = or_(items.c.key.in_(_SIDES), trials.c.answer.in_(_SIDES))
    return and_(or_(items.c.options == 2, presumed), sided, trials.c.unanswerable.is_not(True))


def _has(signal: str) -> Condition:
    if signal == PROBES:
        return and_(trials.c.keep.is_not(None), trials.c.bet.is_not(None))
    if signal == STATED:
        return func.coalesce(trials.c.confidence, trials.c.rating).is_not(None)
    value: ColumnElement[str] = trials.c.signals[signal].as_string()
    return value.is_not(None)
