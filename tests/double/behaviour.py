"""Everything that a test can set about the double."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from tests.double.events import EVENTS, FAULTS

Parameter = Literal[
    "temperature",
    "top_p",
    "seed",
    "effort",
    "system",
    "schema",
    "logprobs",
    "max_tokens",
    "max_completion_tokens",
    "chat",  # a model that only the Responses API serves
    "stream",
    "cache_marks",
    "thinking_unstreamed",  # Qwen models that think only when streaming
]


class Limits(BaseModel):
    """Enforced with a 429. The minute slides."""

    model_config = ConfigDict(extra="forbid")

    requests_per_minute: int | None = None
    tokens_per_minute: int | None = None
    max_concurrency: int | None = None
    cap_counts: bool = False  # count the cap asked for toward the tokens, as OpenAI does, not the tokens used
    limit_hints: bool = True  # send Retry-After and rate headers


class Behaviour(Limits):
    """Of one model, or under `*` of all. Limits set here hold for each model apart."""

    latency: float = 0  # seconds; the median where there is a tail
    latency_sigma: float = 0  # of the logarithm
    refusal_latency: float = 0  # seconds, for a call that gets no reply

    # The answer is a pure function of the model and the conversation, unless one of these is set.
    reply: str | None = None
    # Text that is in the first user message -> step -> the reply. A list gives a step's replies in turn.
    planted: dict[str, dict[str, str | list[str]]] = Field(default_factory=dict)
    prose_length: int = 0  # characters of visible working before the answer
    varying: bool = False  # as if temperature 0 were not in force
    reported_model: str | None = None

    # `native` is where the provider puts it. The others are in the text, as from a server with no parser.
    reasoning: Literal["native", "details", "commentary", "tags", "no_opening_tag"] | None = None
    reasoning_tokens: int = 0  # they count toward the cap, and can use it up
    # The first user message -> the reasoning tokens of its answer, in place of those.
    answer_reasoning: dict[str, int] = Field(default_factory=dict)
    reasoning_sigma: float = 0  # of the logarithm; the mean stays
    truncation: Literal["null", "empty", "missing", "400"] = "null"
    finish_reason: str | None = None  # sent as it is
    usage: Literal["full", "bare", "none"] | dict[str, Any] = "full"
    cached_tokens: int = 0
    plain_replies: bool = False  # even to a call that asks for a stream
    # `with_reasoning` lists the reasoning's tokens first, and an end token last, as llama.cpp does.
    logprobs: Literal["plain", "with_reasoning", "after_temperature", "malformed"] = "plain"
    sureness: float | None = Field(default=None, gt=0, lt=1)  # the reply's probability among the valid ones
    headers: dict[str, str] = Field(default_factory=dict)  # on every response
    raw_body: str | None = None  # sent in place of a reply, each character as one byte
    raw_status: int = 200

    rejects: list[Parameter] = Field(default_factory=list)  # with a 400
    ignores: list[Literal["temperature", "max_completion_tokens", "logprobs"]] = Field(default_factory=list)
    efforts: list[str] | None = None  # the only values taken
    max_temperature: float = 2
    max_cap: int | None = None
    max_top_logprobs: int = 20
    context: int | None = None
    vision: bool = True
    key: str | None = None  # the only key taken; any, or none, if not set
    echo_key: bool = False  # in replies and errors alike

    # Names from `events.EVENTS`, such as `bad_key`, `unknown_model` and `empty_account`.
    always: str | None = None
    script: list[str] = Field(default_factory=list)  # for the next calls, one each
    fault_rate: float = Field(default=0, ge=0, le=1)
    faults: list[str] = Field(default=list(FAULTS), min_length=1)
    max_faults_per_call: int = 3
    fault_seed: int = 0
    retry_after: float | None = None  # stated by the events that throttle, in the provider's own format
    hang_seconds: float = 3600  # or until the client leaves

    record: bool = False  # keep each request, for `requests()`

    @field_validator("always", "script", "faults")
    @classmethod
    def _names_events(cls, value: Any) -> Any:
        if unknown := set(value if isinstance(value, list) else filter(None, [value])) - set(EVENTS):
            raise ValueError(f"no such event: {sorted(unknown)}; there are {sorted(EVENTS)}")
        return value
