"""Settings: `METACOG_*` variables, over the configuration file, over the defaults."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from core.endpoints import Endpoint
from core.errors import InvalidInputError

WebhookEvent = Literal["alert", "job.finished"]
WebhookName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class Webhook(BaseModel):
    """`[webhooks.NAME]`. Give `url`, or `url_env` where the address is itself a secret."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    url: str | None = Field(default=None, repr=False)
    url_env: str | None = None
    secret_env: str | None = None
    format: Literal["json", "slack"] = "json"
    events: list[WebhookEvent] = Field(default=["alert", "job.finished"], min_length=1)

    @model_validator(mode="after")
    def _can_be_sent_to(self) -> Self:
        if bool(self.url) == bool(self.url_env):
            raise ValueError("give either `url` or `url_env`")
        if self.format == "json" and not self.secret_env:
            raise ValueError("give `secret_env`, the variable that holds the secret to sign with")
        for name in (self.url_env, self.secret_env):
            if name is not None and (not name.isidentifier() or name.startswith("whsec_")):
                raise ValueError("`url_env` and `secret_env` take the name of a variable, not its value")
        return self


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="METACOG_", extra="forbid", env_ignore_empty=True)

    database_url: SecretStr | None = None
    redis_url: SecretStr | None = None
    api_key: SecretStr | None = None
    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("metacog"))
    public_url: str | None = Field(default=None, description="Where people reach the service, for links.")
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    endpoints: dict[str, Endpoint] = Field(default_factory=dict)
    webhooks: dict[WebhookName, Webhook] = Field(default_factory=dict)

    max_job_trials: int = Field(default=500_000, ge=1)
    max_active_jobs: int = Field(default=100, ge=1)
    max_schedules: int = Field(default=100, ge=0)
    max_request_bytes: int = Field(default=1_048_576, ge=1024, description="Any body but a file's.")
    retention_days: float | None = Field(default=None, gt=0, description="For raw replies; none if unset.")

    lease_seconds: float = Field(default=20, ge=2)
    drain_seconds: float = Field(default=30, ge=0, description="How long SIGTERM waits for calls in flight.")
    max_attempts: int = Field(default=8, ge=1, description="Of one call, before its trial fails.")
    retry_seconds: float = Field(default=0.5, gt=0, description="The first delay; it doubles up to a minute.")
    outage_seconds: float = Field(default=900, gt=0, description="A model that only fails this long stops.")
    batch_search_seconds: float = Field(
        default=60, ge=0, description="How long a batch whose submission went unanswered is looked for."
    )
    worker_max_calls: int = Field(default=2048, ge=1, description="In flight, in one worker process.")
    task_memory_mb: int = Field(default=2048, ge=128, description="Of one scoring task or heavy request.")

    # Set by a stack that one command starts for itself: it works only on jobs posted or resumed through it.
    stack_scope: str | None = None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The file's values arrive as arguments, and variables override them.
        return env_settings, init_settings


def config_path(given: Path | None = None) -> Path | None:
    """The file in force. Never one that merely lies in the working directory: it could redirect keys."""
    if named := given or os.environ.get("METACOG_CONFIG"):
        return Path(named).expanduser().resolve()
    default = platformdirs.user_config_path("metacog") / "metacog.toml"
    return default if default.exists() else None


def load_settings(config: Path | None = None) -> Settings:
    path = config_path(config)
    try:
        return Settings(**(_read_toml(path) if path else {}))
    except ValidationError as error:
        causes = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        where = f"{path} or a METACOG_ variable" if path else "a METACOG_ variable"
        raise InvalidInputError(f"Bad setting in {where}. {causes}.") from None


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        raw = path.read_bytes()
        utf16 = raw.startswith((b"\xff\xfe", b"\xfe\xff"))
        return tomllib.loads(raw.decode("utf-16" if utf16 else "utf-8-sig"))
    except OSError as error:
        raise InvalidInputError(f"Cannot read the configuration file {path}: {error.strerror}.") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InvalidInputError(f"{path} is not valid TOML: {error}.") from None
