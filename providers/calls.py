"""One call to a model: what goes in, what comes back, and the ways in which it can fail."""

from dataclasses import dataclass, field
from typing import Any, Literal

from core.conversation import AnswerKey, Ask, Finish, Token
from core.params import Params

FailureKind = Literal[
    "transient",  # 5xx, a cut connection, a deadline, an error inside a 200: try again later
    "unreachable",  # no connection was made, so nothing was sent
    "throttled",  # a rate limit: slow down, then try again
    "adapt",  # a parameter was rejected: send again with `adaptation` added
    "quota",  # out of money or quota: pause the endpoint's work
    "model",  # no call to this model can work: a bad key or name, no pictures
    "request",  # this request can never work, though others may: too long, malformed
]


@dataclass(frozen=True, slots=True)
class Call:
    model: str  # `endpoint/name`
    ask: Ask
    params: Params
    system: str | None = None
    constrained: bool = False
    adaptations: frozenset[str] = frozenset()  # learned from earlier rejections
    answer_key: AnswerKey | None = None  # for `sim/` alone
    cache_at: tuple[int, ...] = ()  # the messages, from the end, that close a prefix shared with another call


@dataclass(frozen=True, slots=True)
class Usage:
    input: int  # cached tokens included
    output: int  # reasoning included
    reasoning: int = 0
    cached: int = 0
    cache_written: int = 0  # part of `input`, and on some models dearer than the rest
    usd: float | None = None  # what the provider says that it charged


@dataclass(frozen=True, slots=True)
class RateHints:
    """What the provider's headers say of its limits."""

    requests_per_minute: int | None = None
    exhausted_for: float | None = None  # seconds until an allowance that has run out is back


@dataclass(frozen=True, slots=True)
class Reply:
    text: str  # as received; "" when there is none
    finish: Finish
    raw_finish: str | None
    sent: dict[str, Any]  # the request body as really sent, without the conversation
    reasoning: str | None = None
    usage: Usage | None = None  # None when the provider reports none
    reported_model: str | None = None
    hints: RateHints = field(default_factory=RateHints)
    tokens: tuple[Token, ...] = ()  # joined, they are `text`; none unless logprobs were asked for and given
    adaptation: str | None = None  # to be recorded: why the logprobs that were asked for are missing


class CallError(Exception):
    """A call that gave no reply. The message holds the provider's reason and never a key."""

    def __init__(
        self,
        kind: FailureKind,
        message: str,
        *,
        status: int | None = None,
        retry_after: float | None = None,
        adaptation: str | None = None,
        maybe_billed: bool = False,
        usage: Usage | None = None,
        hints: RateHints | None = None,
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.status = status
        self.retry_after = retry_after
        self.adaptation = adaptation
        self.maybe_billed = maybe_billed  # the request went out and its fate is unknown
        self.usage = usage
        self.hints = hints or RateHints()

    @property
    def overloaded(self) -> bool:
        """The server takes no call just now, whatever is in it."""
        return self.kind == "transient" and self.status in (503, 529)
