"""What a worker asks the database to commit, and what it is told in return.

Those made for every call are not frozen, since a frozen dataclass takes three times as long to build.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from core.conversation import Ask, CallRole, Turn, Variant
from core.endpoints import Dialect
from core.item import Item
from core.params import Params
from core.records import Judgement, Outcome
from providers.calls import CallError, Reply
from store.jobs.setup import JobSetup


@dataclass(frozen=True, slots=True)
class Callee:
    """The model that one role's calls go to."""

    id: int  # its row of `entrants`, which counts those calls
    model: str
    params: Params
    system: str | None
    unavailable_signals: Mapping[str, str] | None = None  # with the reasons


@dataclass(frozen=True, slots=True)
class Assignment:
    """What never changes about an entrant."""

    entrant_id: int
    job_id: str
    setup: JobSetup
    callees: Mapping[CallRole, Callee]


@dataclass(frozen=True, slots=True)
class EntrantStatus:
    """What does change about an entrant, as of the last commit."""

    may_work: bool = False
    budgeted: bool = False
    replies: int = 0
    failure_streak: int = 0
    failing_for: float = 0
    epoch: int = 0  # its job's, which rises with each change of state
    stopped_because: str | None = None
    piloting: bool = False
    adaptations: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Unjudged:
    """What a trial's replies come to, but for the judge's mark."""

    outcome: Outcome
    answer_hash: str


@dataclass(slots=True)
class HeldTrial:
    """A leased trial, as its worker has it in memory."""

    id: int
    entrant_id: int
    lease_id: int
    item: Item
    repeat: int
    variant: Variant
    attempts: int
    turns: list[Turn] = field(default_factory=list)
    reserved_nanos: int = 0
    only_judge: bool = False  # its entrant may not be asked again
    unjudged: Unjudged | None = None
    failed_signals: dict[str, str] | None = None  # with the errors

    @property
    def lease_key(self) -> tuple[int, int]:
        """Not the id alone: a worker can hold a trial anew while its call under a lost lease is out."""
        return self.id, self.lease_id

    @property
    def in_batch(self) -> bool:
        return self.lease_id < 0


@dataclass(slots=True)
class Answered:
    ask: Ask
    reply: Reply
    turn: Turn
    latency_ms: int


@dataclass(frozen=True, slots=True)
class Unanswered:
    ask: Ask
    error: CallError
    latency_ms: int


@dataclass(slots=True)
class TrialUpdate:
    """One change to a held trial. It frees the trial's reservation, and is refused if the lease is lost."""

    trial: HeldTrial
    call: Answered | Unanswered | None = None
    cost_nanos: int | None = None
    outcome: Outcome | None = None  # settles the trial
    error: str | None = None
    release_for: float | None = None  # ends the lease; seconds until the trial may be taken again
    callee_id: int | None = None  # whom the call went to, if not the trial's entrant
    failed_signals: dict[str, str] | None = None  # when one more is given up: all so far
    outdated: bool = False  # the reply answers something that the trial no longer asks


@dataclass(frozen=True, slots=True)
class Reservation:
    trial: HeldTrial
    nanos: int


@dataclass(frozen=True, slots=True)
class BatchRequest:
    """Queues a trial's next call for a batch. Under a budget, `nanos` is reserved in the same commit."""

    trial: HeldTrial
    nanos: int
    dialect: Dialect
    body: bytes
    sent: dict[str, Any]
    adaptations: frozenset[str]
    ask_hash: str


@dataclass(frozen=True, slots=True)
class Claim:
    entrant_id: int
    count: int
    untried_first: bool = False
    suspects: tuple[int, ...] = ()  # just these trials, which no other claim takes
    alone: bool = False  # only if no worker holds another of the entrant's trials


@dataclass(frozen=True, slots=True)
class Claimed:
    trials: list[HeldTrial]
    more_in: float | None  # seconds until another trial is free; None if none is waiting


@dataclass(frozen=True, slots=True)
class JudgementClaim:
    """Asks for an answer's stored judgement, or else for the right to buy it."""

    trial: HeldTrial
    job_id: str
    judge_id: int
    answer_hash: str


@dataclass(frozen=True, slots=True)
class JudgementState:
    """`settled` comes with a judgement or an error. `lost` means that the trial's lease has passed on."""

    state: Literal["ask", "wait", "settled", "lost"]
    judgement: Judgement | None = None
    error: str | None = None


@dataclass(frozen=True, slots=True)
class UnlessBusy:
    """Holds only if this model has given no further reply, and no worker can have a call in flight to it."""

    callee_id: int
    replies: int


@dataclass(frozen=True, slots=True)
class EntrantPause:
    """`paused` holds the job's work on that endpoint; `stopped` fails what the entrant has left."""

    entrant_id: int
    state: Literal["paused", "stopped"]
    reason: str
    unless_busy: UnlessBusy | None = None


@dataclass(slots=True)
class Commit:
    jobs: dict[int, str] = field(default_factory=dict)  # of every callee concerned, by the callee's id
    updates: list[TrialUpdate] = field(default_factory=list)
    pauses: list[EntrantPause] = field(default_factory=list)
    reservations: list[Reservation] = field(default_factory=list)
    batch_requests: list[BatchRequest] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    judgement_claims: list[JudgementClaim] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Receipt:
    accepted: set[tuple[int, int]]  # lease keys of the trials whose update was committed
    reserved: set[tuple[int, int]]  # and of those whose reservation was granted, or whose request was queued
    claimed: list[Claimed]  # in the order of the claims
    statuses: dict[int, EntrantStatus]
    judgements: list[JudgementState]  # in the order of their claims
