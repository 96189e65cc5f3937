"""What the dialects share: their interface, and careful reading of JSON that may have any shape."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from core.conversation import Message, Picture
from core.endpoints import BodyFields, ModelRules
from providers.calls import Usage

Json = dict[str, Any]
# `failed` is a fault that the provider reports, `restricted` speaks of the account, and `unknown` is a
# finish reason that we have never seen.
Ending = Literal["done", "truncated", "refused", "failed", "restricted", "unknown"]

# No model reads or writes this many tokens in one call, so a larger count is a fault in the report.
MAX_CREDIBLE_TOKENS = 20_000_000
MAX_CREDIBLE_USD = 1000


@dataclass(frozen=True, slots=True)
class RequestOptions:
    """What is to be sent beside the conversation, after the model's rules are applied."""

    model: str
    cap: int
    cap_field: str
    sampling: Json  # any of `temperature`, `top_p` and `seed`
    effort: BodyFields
    schema: Json | None
    top_logprobs: int  # 0 where no logprobs are asked for


@dataclass(slots=True)
class ParsedReply:
    text: str
    ending: Ending
    raw_finish: str | None
    reasoning: str | None
    usage: Usage | None
    reported_model: str | None
    error: Json | None = None  # an error that came inside the reply


class WireDialect(Protocol):
    KEY_HEADER: str
    HEADERS: dict[str, str]
    STREAM: Json  # the body fields that ask for a stream

    def path(self, base: str, model: str, *, stream: bool = False) -> str: ...
    def settings(self, options: RequestOptions) -> Json: ...
    def conversation(self, system: str | None, messages: Sequence[Message], rules: ModelRules) -> Json: ...
    def read(self, body: Json) -> ParsedReply: ...
    def logprobs(self, body: Json) -> list[Json]:
        """An entry a token, in the Chat dialect's shape: `token`, `logprob`, `bytes`, `top_logprobs`."""


def merged(base: Mapping[str, Any], *others: Mapping[str, Any]) -> Json:
    """Later fields replace earlier ones, except that two objects are merged in turn."""
    result = dict(base)
    for other in others:
        for name, value in other.items():
            both = isinstance(value, dict) and isinstance(result.get(name), dict)
            result[name] = merged(result[name], value) if both else value
    return result


def encoded(picture: Picture) -> str:
    return base64.b64encode(picture.png).decode("ascii")


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_objects(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def as_text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def joined(parts: Sequence[Json], field: str, between: str = "") -> str:
    return between.join(text for part in parts if (text := as_text(part.get(field))))


def ending_of(raw_finish: str | None, known: Mapping[str, Ending]) -> Ending:
    """A reply with no finish reason was cut short somewhere, so it is `failed` and not `unknown`."""
    return known.get(raw_finish, "unknown") if raw_finish else "failed"


def as_count(value: object) -> int | None:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= MAX_CREDIBLE_TOKENS:
        return None
    return int(value)


def total(first: object, *optional: object) -> int | None:
    """The sum of a count and of others that may be absent. None if any is there and not credible."""
    counts = [as_count(first), *(as_count(each) for each in optional if each is not None)]
    return None if None in counts else sum(filter(None, counts))


def usage_of(
    read: int | None,
    written: int | None,
    *,
    reasoning: object,
    cached: object,
    cache_written: object = None,
    usd: float | None = None,
) -> Usage | None:
    """None unless both totals are credible. Details are kept within their totals."""
    if not read or written is None:
        return None
    from_cache = min(as_count(cached) or 0, read)
    to_cache = min(as_count(cache_written) or 0, read - from_cache)
    return Usage(read, written, min(as_count(reasoning) or 0, written), from_cache, to_cache, usd)


def charged(usage: Json) -> float | None:
    """The dollars that OpenRouter states. With the customer's own key, its host bills the tokens apart."""
    amounts: list[Any] = [usage.get("cost")]
    if usage.get("is_byok"):
        amounts.append(as_object(usage.get("cost_details")).get("upstream_inference_cost"))
    credible = [each for each in amounts if type(each) in (int, float) and 0 <= each <= MAX_CREDIBLE_USD]
    return float(sum(credible)) if len(credible) == len(amounts) else None
