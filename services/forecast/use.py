"""What calls are expected to use, and how long that takes under an endpoint's limits."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass

from core.conversation import Step
from core.endpoints import Limits
from core.estimate import Estimate

# What a guess may be off by, either way.
GUESS_FACTOR = 4.0


@dataclass(frozen=True, slots=True)
class Use:
    calls: float = 0
    input_tokens: float = 0
    output_tokens: float = 0
    seconds: float = 0  # summed over the calls
    usd: float = 0  # 0 where no price is known

    def times(self, factor: float) -> "Use":
        return Use(*(factor * each for each in astuple(self)))


@dataclass(frozen=True, slots=True)
class Expected:
    """One model's part of a job. The truth should be within each factor of it, either way."""

    by_step: Mapping[Step, Use]
    basis: str
    guess: bool = True
    cost_factor: float = GUESS_FACTOR
    time_factor: float = GUESS_FACTOR
    truncated: Estimate | None = None


@dataclass(frozen=True, slots=True)
class Load:
    calls: float
    counted_tokens: float
    busy_seconds: float

    def seconds_under(self, limits: Limits, concurrency: int | None = None) -> float:
        bounds = (
            (self.busy_seconds, limits.max_concurrency or concurrency),
            (60 * self.calls, limits.requests_per_minute),
            (60 * self.counted_tokens, limits.tokens_per_minute),
        )
        return max((work / limit for work, limit in bounds if limit), default=0)


def summed(uses: Iterable[Use]) -> Use:
    return Use(*map(sum, zip(*map(astuple, uses), strict=True)))
