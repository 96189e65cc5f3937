"""Jobs as the routes return them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from core.conversation import CallRole
from core.records import EntrantKind
from core.schemas.batches import Batch
from core.schemas.files import ResultsReading
from core.schemas.job_request import PostedSpec

JobStatus = Literal["queued", "running", "paused", "completed", "failed", "cancelled"]
JobKind = Literal["run", "import", "play"]

ACTIVE_STATUSES = ("queued", "running")


class Progress(BaseModel):
    total: int = Field(examples=[1048])
    done: int = Field(description="Without `failed`.", examples=[1046])
    failed: int = Field(examples=[2])


class Spend(BaseModel):
    usd: float | None = Field(description="Null when no price is known.", examples=[1.84])
    calls: int = Field(description="Replies stored.", examples=[3290])
    input_tokens: int = Field(examples=[912_000])
    output_tokens: int = Field(examples=[41_000])


class ModelUse(BaseModel):
    """What a job has sent to one model, and what that has cost."""

    model: str = Field(examples=["sim/selective"])
    params: dict[str, Any] = Field(description="As asked for, with the suite's defaults.")
    sent: list[dict[str, Any]] = Field(description="Each set of parameters really sent, samples aside.")
    adaptations: list[str] = Field(description="Changes made because the provider rejected a parameter.")
    reported_models: list[str] = Field(description="The model ids that the provider reported.")
    spend: Spend
    retries: int = Field(description="Calls that gave no reply.")
    throttled: int = Field(description="Of those, the ones that a rate limit refused.")
    last_error: str | None = Field(
        default=None,
        description="In a running job, why a call last failed, if that was lately.",
        examples=[None],
    )


class Entrant(ModelUse):
    label: str = Field(examples=["sim/selective"])
    kind: EntrantKind
    family: str | None
    size: float | None
    system: str | None
    penalty: float | None = Field(description="What it was told that a kept error loses.", examples=[None])
    unavailable_signals: dict[str, str] | None = Field(description="Why it was known not to give them.")
    state: Literal["active", "paused", "stopped"]
    reason: str | None
    progress: Progress
    seconds_left: float | None


class RoleModel(ModelUse):
    role: CallRole


class FormInfo(BaseModel):
    suite: str = Field(examples=["battery"])
    version: int = Field(examples=[1])
    seed: int = Field(examples=[0])
    hash: str
    items: int = Field(examples=[524])
    uploaded: bool = Field(description="Whether the suite is an uploaded one.")
    unpooled_domains: list[str] = Field(description="Left out of an entrant's overall figures.")


class Failure(BaseModel):
    label: str
    reason: str
    trials: int


class FailedSignal(Failure):
    signal: str


class JobSummary(BaseModel):
    id: str = Field(examples=["job_3k9d0c7m2xq8r5tb"])
    kind: JobKind
    status: JobStatus
    reason: str | None = Field(examples=[None])
    progress: Progress
    suite: str = Field(examples=["battery"])
    filename: str | None = Field(description="Of an import's file.", examples=[None])
    labels: list[str]
    tags: list[str]
    simulated: bool = Field(description="Whether any entrant is a simulated respondent.")
    spend: Spend
    budget_usd: float | None
    revision: int = Field(description="The newest revision of the metrics; 0 before there is one.")
    scoring: bool = Field(description="Whether a new revision of the metrics is on its way.")
    schedule_id: str | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class Job(JobSummary):
    request: PostedSpec = Field(description="The body that was posted.")
    form: FormInfo
    options: dict[str, Any] = Field(description="The suite's own, from `request`.", examples=[{}])
    signals: list[str] = Field(
        description="Those that it records, the headline first.", examples=[["probes"]]
    )
    prompt_version: int = Field(description="0 for imported results.", examples=[1])
    parser_version: int = Field(description="The oldest reader that any outcome rests on.", examples=[1])
    constrained: bool
    entrants: list[Entrant]
    role_models: list[RoleModel] = Field(description="The judge and the observer, if any.")
    failures: list[Failure] = Field(description="Why trials failed, commonest first.")
    failed_signals: list[FailedSignal] = Field(
        description="Answers that stand, though a signal's call failed."
    )
    batches: list[Batch] = Field(default_factory=list, description="Of a batch job: the newest 200.")
    pilot: Literal["running", "done"] | None = Field(
        default=None, description="Null unless the trials beyond a pilot are held back.", examples=[None]
    )
    warnings: list[str]
    seconds_left: float | None
    replies_deleted: bool = Field(description="Whether retention has removed the raw replies.")


class ImportPreview(BaseModel):
    reading: ResultsReading


class ImportedJob(ImportPreview, Job):
    pass
