"""The double's own account of what it was sent, to hold against what the service says."""

from collections import Counter, deque
from dataclasses import dataclass, field
from typing import Any

from tests.double.behaviour import Limits

MINUTE = 60.0


@dataclass(slots=True)
class Account:
    """Of one model, or of all together."""

    in_flight: int = 0
    peak_concurrency: int = 0
    answered: int = 0
    abandoned: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    refusals: Counter[str] = field(default_factory=Counter)
    answers: Counter[int] = field(default_factory=Counter)
    arrivals: list[tuple[float, int]] = field(default_factory=list)
    _admitted: deque[tuple[float, int]] = field(default_factory=deque)
    _admitted_tokens: int = 0

    def arrive(self, now: float, tokens: int) -> None:
        self.arrivals.append((now, tokens))
        self.in_flight += 1
        self.peak_concurrency = max(self.peak_concurrency, self.in_flight)

    def wait_needed(self, limits: Limits, now: float, tokens: int) -> float | None:
        """Seconds until a call that has just arrived would be within the limits. None if it is now."""
        while self._admitted and self._admitted[0][0] <= now - MINUTE:
            self._admitted_tokens -= self._admitted.popleft()[1]
        too_many = limits.requests_per_minute and len(self._admitted) >= limits.requests_per_minute
        if too_many or (
            limits.tokens_per_minute and self._admitted_tokens + tokens > limits.tokens_per_minute
        ):
            return self.seconds_to_reset(now)
        return 0.1 if limits.max_concurrency and self.in_flight > limits.max_concurrency else None

    def admit(self, now: float, tokens: int) -> None:
        self._admitted.append((now, tokens))
        self._admitted_tokens += tokens

    def seconds_to_reset(self, now: float) -> float:
        return self._admitted[0][0] + MINUTE - now if self._admitted else MINUTE

    def requests_left(self, limit: int) -> int:
        return max(limit - len(self._admitted), 0)

    def bill(self, call: int, input_tokens: int, output_tokens: int, abandoned: bool) -> None:
        self.answered += 1
        self.abandoned += abandoned
        self.answers[call] += 1
        self.input_tokens += input_tokens
        self.output_tokens += output_tokens

    def report(self, arrivals: bool) -> dict[str, Any]:
        peak_requests, peak_tokens = _peaks(self.arrivals)
        return {
            "requests": len(self.arrivals),
            "answered": self.answered,  # and so billed
            "abandoned": self.abandoned,  # of those, the ones whose client had left
            # Two requests are the same call if their paths and bodies are the same.
            "answered_more_than_once": sum(count > 1 for count in self.answers.values()),
            "extra_answers": self.answered - len(self.answers),
            "refused": self.refusals.total(),
            "refusals": dict(self.refusals),  # by event, or `rejected`, `bad_key` or `over_limit`
            "over_limit": self.refusals["over_limit"],
            "in_flight": self.in_flight,
            # The peaks count every request that arrived, refused ones too.
            "peak_concurrency": self.peak_concurrency,
            "peak_requests_per_minute": peak_requests,
            "peak_tokens_per_minute": peak_tokens,
            "input_tokens": self.input_tokens,
            "output_tokens": self.output_tokens,
        } | ({"arrivals": [moment for moment, _ in self.arrivals]} if arrivals else {})


def _peaks(arrivals: list[tuple[float, int]]) -> tuple[int, int]:
    first = tokens = peak_requests = peak_tokens = 0
    for last, (now, added) in enumerate(arrivals):
        tokens += added
        while arrivals[first][0] <= now - MINUTE:
            tokens -= arrivals[first][1]
            first += 1
        peak_requests, peak_tokens = max(peak_requests, last - first + 1), max(peak_tokens, tokens)
    return peak_requests, peak_tokens
