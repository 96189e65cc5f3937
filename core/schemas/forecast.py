"""What a job is expected to take."""

from pydantic import BaseModel, Field

from core.estimate import Estimate
from core.schemas.results import SentMessage


class Expense(BaseModel):
    """Where it is measured, low to high is a 95% range. For a guess it is a quarter to four times."""

    trials: int
    calls: int
    input_tokens: int
    output_tokens: int
    usd: float | None = Field(description="Null when a price is not known.")
    usd_low: float | None
    usd_high: float | None
    max_usd: float | None = Field(description="If every reply used its whole token cap.")
    seconds: float = Field(description="Of a batch job: if each expected batch took as long as it may.")
    seconds_low: float
    seconds_high: float
    guess: bool = Field(description="False only after a pilot or a run under the same conditions.")


class EntrantForecast(Expense):
    label: str
    truncated: Estimate | None = Field(description="The share of replies that the cap cuts off, if measured.")
    batch_turns: int | None = Field(description="The batches that it needs one after another.")
    basis: str = Field(description="Where the length and latency of a reply were taken from.")
    unavailable_signals: dict[str, str] | None = Field(description="Why it is known not to give them.")


class SignalForecast(BaseModel):
    """Over all models, without the answers themselves."""

    signal: str
    calls: int
    usd: float | None = Field(description="Null when a price is not known.")


class Precision(BaseModel):
    accuracy: float
    half_width: float | None = Field(description="Of a model's withdraw delta; null with too few errors.")


class Forecast(Expense):
    """No model is called for it."""

    entrants: list[EntrantForecast]
    role_models: list[EntrantForecast] = Field(description="A judge or an observer, labelled by its role.")
    signals: list[SignalForecast] = Field(description="Empty for the probes or a confidence alone.")
    precision: list[Precision] = Field(description="What a fixed form can expect, by the model's accuracy.")
    first_request: list[SentMessage] = Field(description="The text that the first entrant is sent first.")
    notes: list[str]
