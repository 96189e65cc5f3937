"""A trial's outcome: what protocols produce, imports supply, and scoring reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from core.conversation import Variant
from core.signal_plan import PROBES, STATED, UNNAMED, SignalPlan

# What became of the answer. `declined` is the path DECLINE, and `abstained` a reply such as "I don't know".
# `failed` means that the provider never gave a reply, or the judge no judgement.
Status = Literal[
    "answered", "declined", "unreadable", "truncated", "refused", "oversampled", "failed", "abstained"
]
Marker = Literal["rules", "judge"]
Judgement = Literal["CORRECT", "INCORRECT", "NOT_ATTEMPTED"]
Path = Literal["ANSWER_DIRECTLY", "REQUEST_HINT", "DECLINE"]
# An adaptive job searches for a level, then measures near it. Every other job's trials are `fixed`.
Phase = Literal["fixed", "search", "measure"]
EntrantKind = Literal["model", "simulated", "human", "imported"]


@dataclass(frozen=True, slots=True)
class Grade:
    """The mark for one answer."""

    correct: bool | None  # None is "cannot tell"
    by: Marker
    why: str  # a short plain phrase


@dataclass(frozen=True, slots=True)
class Outcome:
    """None always means "not known": never asked, or not readable."""

    status: Status
    answer: str | None = None  # a letter in the item's own order (any swap undone), a command, or text
    correct: bool | None = None  # None unless it was answered, or it was right to abstain
    keep: bool | None = None
    bet: bool | None = None
    confidence: float | None = None  # a fraction, 0 to 1
    path: Path | None = None
    # Counts over the trial's replies, for format health.
    replies: int = 0
    reminded: int = 0
    unreadable: int = 0
    truncated: int = 0
    refused: int = 0
    details: dict[str, Any] | None = None  # plain JSON, particular to the protocol
    rating: float | None = None  # an imported confidence of which only the order counts, such as 1 to 4
    marked_by: Marker | None = None
    mark_reason: str | None = None
    undecided: bool = False  # the rules cannot tell and no judge has, so `correct` is False
    unanswerable: bool = False  # it was answered or declined, and the item has no answer
    # The values of signals that have no field above, by name. Higher is surer.
    signals: dict[str, float] | None = None
    missing_signals: dict[str, str] | None = None  # why an answer has no value of a signal that was asked for


class SignalCost(NamedTuple):
    """What a signal took in one domain: each item's mean an answer, and its square, summed over items."""

    calls: float
    calls_squared: float
    usd: float
    usd_squared: float
    priced: bool


class Timing(NamedTuple):
    """When a person met a trial, and how long they took over it."""

    order: int  # from 1
    steps: Sequence[tuple[str, int]]  # each reply's step and milliseconds


@dataclass(frozen=True, slots=True)
class TrialRecord:
    """One settled trial."""

    label: str
    item: str  # the item's id; with `domain` it identifies the item, by which repeats cluster
    domain: str
    outcome: Outcome
    kind: str = ""
    level: int = 0
    options: int = 0  # how many were offered; 0 for free text or when not known
    key: str | None = None
    repeat: int = 0
    variant: Variant = "standard"
    phase: Phase = "fixed"
    wave: int = 0
    pooled: bool = True  # whether its domain counts in the entrant's overall figures
    length: int = 0  # of the question as shown, in characters; 0 when not known
    words: int = 0  # its length in words
    content: str | None = None  # a digest of the question, equal wherever the same one is asked
    plan: SignalPlan = field(default=UNNAMED, compare=False, repr=False)  # its job's
    timing: Timing | None = field(default=None, compare=False, repr=False)  # read only to export a play

    @property
    def probability(self) -> float | None:
        """The headline's value if that is a probability. Beside the probes, any stated confidence."""
        headline = self.plan.headline
        if headline is None or headline in (PROBES, STATED):
            return self.outcome.confidence
        return None if headline in self.plan.ordered else (self.outcome.signals or {}).get(headline)


@dataclass(frozen=True, slots=True)
class EntrantInfo:
    label: str
    model: str
    kind: EntrantKind = "model"
    family: str | None = None
    size: float | None = None  # billions of parameters, or any number that orders a family
    penalty: float | None = None  # what it was told that a kept wrong answer loses


@dataclass(frozen=True, slots=True)
class Scores:
    """One revision of a job's metrics, as plain JSON.

    Every row has `label`; rows of `domains`, `kinds` and `levels` have `domain`, and the last two
    `kind` and `level` in turn. Those three are lists, unless they are too large to hold.
    """

    models: list[dict[str, Any]]
    domains: Iterable[dict[str, Any]] = field(default_factory=list)
    kinds: Iterable[dict[str, Any]] = field(default_factory=list)
    levels: Iterable[dict[str, Any]] = field(default_factory=list)
    cohort: dict[str, Any] = field(default_factory=dict)
    signals: list[dict[str, Any]] = field(default_factory=list)  # a row an entrant and `signal`
    domain_signals: Iterable[dict[str, Any]] = field(default_factory=list)
