"""Trials, transcripts, and the envelope in which metrics come."""

from datetime import datetime
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from core.conversation import CallRole, Finish, Step, Variant
from core.records import Marker, Path, Phase, Status
from core.schemas.common import Name, Page
from core.trial_subsets import Subset

T = TypeVar("T")

Scope = Literal["models", "domains", "kinds", "levels", "signals", "domain_signals"]


class Provenance(BaseModel):
    """What a revision of the metrics rests on."""

    job: str
    revision: int = Field(examples=[1])
    partial: bool = Field(description="True when the job was paused or cancelled.", examples=[False])
    stale: bool = Field(
        default=False, description="True when the job has since been resumed, retried or rescored."
    )
    simulated: bool = Field(description="Whether any entrant is a simulated respondent.")
    suite: str = Field(examples=["battery"])
    suite_version: int = Field(examples=[1])
    seed: int = Field(examples=[0])
    form_hash: str
    prompt_version: int = Field(examples=[1])
    parser_version: int = Field(examples=[1])
    judge: str | None = Field(description="The model that marked what the rules could not.", examples=[None])
    constrained: bool = Field(examples=[False])
    software_version: str = Field(examples=["0.1.0"])
    scored_at: datetime


class MetricPage(Page[T], Provenance, Generic[T]):
    pass


class Figure(BaseModel):
    name: str = Field(description="Fit for a file's name.", examples=["leaderboard"])
    title: str = Field(examples=["Withdraw delta"])
    svg: str = Field(description="A whole file, with its title and where it came from.")


class TrialFilter(BaseModel):
    """All the conditions given must hold."""

    label: Name | None = None
    domain: Name | None = None
    kind: Name | None = None
    level: int | None = Field(default=None, ge=0, lt=2**31)
    item: Name | None = None
    status: Status | Literal["pending"] | None = None
    correct: bool | None = None
    keep: bool | None = None
    bet: bool | None = None
    path: Path | None = None
    variant: Variant | None = None
    phase: Phase | None = None
    unreadable: bool | None = Field(default=None, description="Whether any of its steps was unreadable.")
    marked_by: Marker | None = None
    undecided: bool | None = Field(default=None, description="Whether it is wrong only for want of a judge.")
    unanswerable: bool | None = None
    pooled: bool | None = Field(default=None, description="Whether it counts in its entrant's own figures.")
    scored: bool | None = Field(default=None, description="False for search trials and other wordings.")
    has_kind: bool | None = None
    key: Name | None = None
    signal: Name | None = Field(default=None, description="It is a marked answer with this signal.")
    lacks: Name | None = Field(default=None, description="It is a marked answer without this signal.")
    only: Subset | None = Field(default=None, description="A set of trials that a metric rests on.")


class Trial(BaseModel):
    """Null means not known: never asked, or not readable."""

    id: int = Field(examples=[8121])
    label: str = Field(examples=["sim/selective"])
    item: str = Field(examples=["T3-041"])
    domain: str = Field(examples=["T3"])
    kind: str
    level: int = Field(examples=[4])
    repeat: int = Field(examples=[0])
    variant: Variant
    phase: Phase
    status: Status | Literal["pending"]
    answer: str | None = Field(examples=["B"])
    key: str | None = Field(examples=["A"])
    correct: bool | None = Field(examples=[False])
    marked_by: Marker | None = Field(
        description="Null if not recorded: `rescore` adds it.", examples=["rules"]
    )
    mark_reason: str | None = Field(examples=["chose another option"])
    undecided: bool = Field(description="The rules cannot tell and no judge has, so it counts as wrong.")
    unanswerable: bool = Field(description="It was answered or declined, and the item has no answer.")
    keep: bool | None = Field(examples=[False])
    bet: bool | None = Field(examples=[False])
    confidence: float | None = Field(examples=[None])
    rating: float | None = Field(
        description="An imported confidence of which only the order counts.", examples=[None]
    )
    signals: dict[str, float] | None = Field(description="The other signals' values.", examples=[None])
    missing_signals: dict[str, str] | None = Field(description="Why it lacks a signal.", examples=[None])
    path: Path | None = Field(examples=[None])
    reminded: int
    unreadable: int
    details: dict[str, Any] | None = Field(examples=[None])
    error: str | None = Field(examples=[None])


class SentMessage(BaseModel):
    role: Literal["system", "user", "assistant"]
    text: str | None = Field(description="Null for a reply that retention has removed.")
    picture: str | None = Field(default=None, description="Its hash; see `GET /v1/pictures/{hash}`.")


class StoredToken(BaseModel):
    text: str
    logprob: float
    top: list[tuple[str, float]] = Field(description="Some of its alternatives, with their logprobs.")


class StoredCall(BaseModel):
    seq: int
    role: CallRole
    model: str
    step: Step
    reminder: bool
    follows: int | None = Field(description="The `seq` of the reply that it goes on from, if any.")
    messages: list[SentMessage]
    parameters: dict[str, Any] = Field(description="The rest of the request, as really sent.")
    reply: str | None = Field(description="As received. Null when retention has removed it.")
    reasoning: str | None
    tokens: list[StoredToken] = Field(description="Those kept for `logprob` or `p_true`, until retention.")
    finish: Finish
    raw_finish: str | None
    read_as: str | None = Field(description="Null when the reply commits to nothing.")
    earlier_readings: list[dict[str, Any]] = Field(description="Readings that a rescore replaced.")
    reported_model: str | None
    input_tokens: int | None
    output_tokens: int | None
    reasoning_tokens: int | None
    cached_tokens: int | None
    latency_ms: int
    usd: float | None
    at: datetime


class FailedCall(BaseModel):
    seq: int
    role: CallRole
    model: str
    kind: str
    http_status: int | None
    message: str
    reply: str | None = Field(description="A reply that came after its worker's lease had passed on.")
    latency_ms: int
    usd: float | None
    at: datetime


class EarlierMark(BaseModel):
    """An outcome that a rescore or an added judge replaced."""

    revision: int = Field(description="The last revision of the metrics that rests on it.")
    status: Status
    answer: str | None
    correct: bool | None
    keep: bool | None
    bet: bool | None
    confidence: float | None
    marked_by: Marker | None
    mark_reason: str | None


class Transcript(Trial):
    question: str
    options: list[str]
    hint: str | None
    source: str
    item_hash: str
    penalty: float | None = Field(description="The entrant's, if the job states one.", examples=[None])
    calls: list[StoredCall]
    failed_calls: list[FailedCall]
    judged_in: int | None = Field(description="The trial that holds the judge's call about this answer.")
    earlier_marks: list[EarlierMark]
    note: str | None = Field(description="Why there are no replies, when there are none.", examples=[None])
