"""Endpoints as the operator configures them."""

import re
from typing import Literal, Self
from urllib.parse import parse_qsl, urlsplit

from pydantic import BaseModel, ConfigDict, Field, JsonValue, field_validator, model_validator

from core.params import Effort

Dialect = Literal["openai", "responses", "anthropic", "gemini", "sim"]
Provider = Literal[
    "openai",
    "anthropic",
    "google",
    "alibaba",
    "deepseek",
    "zhipu",
    "openrouter",
    "azure",
    "bedrock",
    "vertex",
    "vllm",
    "llamacpp",
    "ollama",
]
BodyFields = dict[str, JsonValue]

# Setting one of these would change the conversation, or let a call cost more than was reserved for it.
_RESERVED_FIELDS = frozenset(
    {"model", "messages", "input", "contents", "system", "instructions", "systemInstruction", "stream"}
    | {"n", "best_of", "candidateCount", "tools", "n_predict"}
    | {"max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens"}
)
_STRICT = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, hide_input_in_errors=True)


class Limits(BaseModel):
    """Each holds over all workers and jobs."""

    model_config = _STRICT

    requests_per_minute: int | None = Field(default=None, ge=1)
    tokens_per_minute: int | None = Field(default=None, ge=1)
    max_concurrency: int | None = Field(default=None, ge=1)


class ModelRules(BaseModel):
    """What a model accepts. A field that the operator gives replaces the built-in one."""

    model_config = _STRICT

    sampling: Literal["send", "omit", "unless_thinking"] = Field(
        default="send", description="When `temperature` and `top_p` are sent."
    )
    zero_temperature: BodyFields | None = Field(default=None, description="Sent in place of temperature 0.")
    takes_seed: bool = True
    thinks_by_default: bool = False
    efforts: dict[Effort, BodyFields] | None = Field(
        default=None, description="The body fields of each effort. One not listed takes the nearest that is."
    )
    cap_field: Literal["max_tokens", "max_completion_tokens"] = Field(
        default="max_tokens", description="The output cap's name in the Chat dialect."
    )
    max_output_tokens: int | None = Field(default=None, ge=1, description="A larger cap is lowered to this.")
    tokens_beyond_cap: int = Field(default=0, ge=0, description="Reasoning that the cap does not hold back.")
    fold_system: bool = Field(default=False, description="Put the system prompt in the first user turn.")
    replay_phase: bool = Field(default=False, description="Responses: mark replayed replies as final.")
    vision: bool = True
    json_schema: bool = Field(default=True, description="Whether the server enforces a reply's schema.")
    json_schema_dialect: Literal["responses"] | None = Field(
        default=None, description="Where the Chat dialect takes no schema, and this one does."
    )
    json_schema_body: BodyFields = Field(default_factory=dict, description="Added along with a schema.")
    logprobs: Literal["send", "omit", "unless_thinking"] = Field(
        default="send", description="When logprobs are asked for, in a job that needs them."
    )
    top_logprobs: int = Field(default=20, ge=1, le=100, description="The alternatives asked for a token.")
    logprobs_after_temperature: bool = Field(default=False, description="If so, they say nothing at 0.")
    logprobs_body: BodyFields = Field(default_factory=dict, description="Added along with logprobs.")
    prompt_cache: Literal["unmarked", "cache_control", "breakpoints"] = Field(
        default="unmarked", description="How a prefix that later calls replay is marked for caching."
    )
    least_cached_tokens: int = Field(default=1024, ge=0, description="A shorter prefix is not marked.")
    extra_body: BodyFields = Field(default_factory=dict, description="Added to every request.")

    @model_validator(mode="after")
    def _leaves_reserved_fields_alone(self) -> Self:
        added = [self.extra_body, self.json_schema_body, self.logprobs_body, self.zero_temperature or {}]
        for fields in (*added, *(self.efforts or {}).values()):
            nested = fields.get("generationConfig")
            names = {*fields, *(nested if isinstance(nested, dict) else ())}
            if reserved := sorted(names & _RESERVED_FIELDS):
                raise ValueError(f"the body field {reserved[0]} is set by metacog alone; remove it")
        return self


class ModelSettings(Limits, ModelRules):
    """`[endpoints.NAME.models."MODEL"]`, where MODEL may be a glob. Its limits hold beside the endpoint's."""

    dialect: Literal["openai", "responses"] | None = None
    family: str | None = None
    size: float | None = Field(default=None, gt=0)
    input_usd_per_million: float | None = Field(default=None, ge=0)
    output_usd_per_million: float | None = Field(default=None, ge=0)
    cached_input_usd_per_million: float | None = Field(default=None, ge=0)
    priced_as: str | None = Field(
        default=None, pattern=r"^[^/]+/.+$", description="`provider/model` in the list of prices."
    )

    @model_validator(mode="after")
    def _has_a_whole_price(self) -> Self:
        given = [self.input_usd_per_million is not None, self.output_usd_per_million is not None]
        if not all(given) and (any(given) or self.cached_input_usd_per_million is not None):
            raise ValueError("give both input_usd_per_million and output_usd_per_million")
        return self


class Endpoint(Limits, ModelRules):
    """`[endpoints.NAME]`. Under a built-in name, the fields given replace the built-in ones."""

    dialect: Dialect = "openai"
    base_url: str | None = None
    api_key_env: str | None = Field(default=None, description="The key's variable; empty for no key.")
    provider: Provider | None = Field(default=None, description="Whose rules and error codes it follows.")
    key_header: str | None = Field(
        default=None, pattern=r"^[A-Za-z0-9-]+$", description="`Authorization` sends `Bearer KEY`."
    )
    headers: dict[str, str] = Field(default_factory=dict, repr=False, description="Not for secrets.")
    timeout_seconds: float = Field(default=600, gt=0, description="The total deadline of one call.")
    stream: bool = Field(default=False, description="True unless given, for the built-in paid providers.")
    silence_seconds: float = Field(default=600, gt=0, description="How long a stream may send nothing.")
    batch: bool | None = Field(default=None, description="Whether it has its dialect's batch API.")
    allowed_models: list[str] | None = Field(default=None, description="Names or globs; all if not given.")
    models: dict[str, ModelSettings] = Field(default_factory=dict)

    @field_validator("base_url")
    @classmethod
    def _is_a_plain_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        try:
            parts = urlsplit(url)
            whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            whole = False
        if not whole or parts.fragment or re.search(r"[^!-~]|\\", url):
            raise ValueError("give an address such as http://127.0.0.1:8080/v1")
        if "@" in parts.netloc or any("key" in name.lower() for name, _ in parse_qsl(parts.query)):
            raise ValueError("leave keys and passwords out of the address; name a variable in api_key_env")
        return url

    @field_validator("api_key_env")
    @classmethod
    def _names_a_variable(cls, name: str | None) -> str | None:
        # A key pasted here would otherwise be shown in the message about the missing variable.
        if name and not re.fullmatch(r"[A-Z_][A-Z0-9_]{0,99}|[A-Za-z_][A-Za-z0-9_]{0,27}", name):
            raise ValueError("give the name of a variable, such as LAB_KEY, and not the key itself")
        return name

    @field_validator("headers")
    @classmethod
    def _are_plain_headers(cls, headers: dict[str, str]) -> dict[str, str]:
        for name, value in headers.items():
            if not re.fullmatch(r"[A-Za-z0-9-]+", name) or not re.fullmatch(r"[ -~]*", value):
                raise ValueError("a header's name and value must be plain ASCII, on one line")
            if name.lower() == "authorization" or name.lower().endswith("-key"):
                raise ValueError(f"name the key's variable in api_key_env, and set key_header = {name!r}")
        return {name.lower(): value for name, value in headers.items()}
