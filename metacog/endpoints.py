"""Endpoints as the operator configures them."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Dialect = Literal["openai", "responses", "anthropic", "gemini", "sim"]


class Limits(BaseModel):
    """Each holds over all workers and jobs."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    requests_per_minute: int | None = Field(default=None, ge=1)
    tokens_per_minute: int | None = Field(default=None, ge=1)
    max_concurrency: int | None = Field(default=None, ge=1)


class ModelSettings(Limits):
    """`[endpoints.NAME.models."MODEL"]`. Its limits hold beside the endpoint's."""

    family: str | None = None
    size: float | None = Field(default=None, gt=0)
    input_usd_per_million: float | None = Field(default=None, ge=0)
    output_usd_per_million: float | None = Field(default=None, ge=0)


class Endpoint(Limits):
    """`[endpoints.NAME]`. Under a built-in name, the fields given replace the built-in ones."""

    dialect: Dialect = "openai"
    base_url: str | None = None
    api_key_env: str | None = None
    timeout_seconds: float = Field(default=600, gt=0, description="The total deadline of one call.")
    allowed_models: list[str] | None = Field(default=None, description="Names or globs; all if not given.")
    models: dict[str, ModelSettings] = Field(default_factory=dict)
