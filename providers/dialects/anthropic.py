"""Anthropic's Messages API."""

from collections.abc import Sequence

from core.conversation import Message
from core.endpoints import ModelRules
from providers.dialects import base
from providers.dialects.base import (
    Ending,
    Json,
    ParsedReply,
    RequestOptions,
    as_count,
    as_object,
    as_objects,
    as_text,
)

KEY_HEADER = "x-api-key"
# The later version, 2026-10-21, rejects a temperature on every model.
HEADERS = {"anthropic-version": "2023-06-01"}
STREAM: Json = {"stream": True}

_LEAST_THINKING_BUDGET = 1024
_ENDINGS: dict[str, Ending] = {
    "end_turn": "done",
    "stop_sequence": "done",
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "refusal": "refused",
    "schema_enforcement_failed": "failed",
}


def path(base: str, model: str, *, stream: bool = False) -> str:
    return f"{base.removesuffix('/messages').removesuffix('/v1')}/v1/messages"


def settings(options: RequestOptions) -> Json:
    fields: Json = {"model": options.model, "max_tokens": options.cap}
    fields |= {name: value for name, value in options.sampling.items() if name != "seed"}
    if options.schema:
        fields["output_config"] = {"format": {"type": "json_schema", "schema": options.schema}}
    fields = base.merged(fields, options.effort)
    budget = as_count(as_object(fields.get("thinking")).get("budget_tokens"))
    if budget and budget >= options.cap:  # thinking must leave room for the answer
        smaller = {"type": "enabled", "budget_tokens": max(options.cap // 2, _LEAST_THINKING_BUDGET)}
        fields["thinking"] = smaller if options.cap > _LEAST_THINKING_BUDGET else {"type": "disabled"}
    return fields


def conversation(system: str | None, messages: Sequence[Message], rules: ModelRules) -> Json:
    turns = []
    for message in messages:
        content: str | list[Json] = message.text
        if message.picture:
            source = {"type": "base64", "media_type": "image/png", "data": base.encoded(message.picture)}
            content = [{"type": "image", "source": source}, {"type": "text", "text": message.text}]
        turns.append({"role": message.role, "content": content})
    return {"system": system, "messages": turns} if system else {"messages": turns}


def read(body: Json) -> ParsedReply:
    blocks = as_objects(body.get("content"))
    raw_finish = as_text(body.get("stop_reason"))
    ending = base.ending_of(raw_finish, _ENDINGS)
    if ending == "refused" and (category := as_text(as_object(body.get("stop_details")).get("category"))):
        raw_finish = f"{raw_finish}:{category}"
    usage = as_object(body.get("usage"))
    cached, written = usage.get("cache_read_input_tokens"), usage.get("cache_creation_input_tokens")
    counted = base.usage_of(
        base.total(usage.get("input_tokens"), cached, written),
        as_count(usage.get("output_tokens")),
        reasoning=as_object(usage.get("output_tokens_details")).get("thinking_tokens"),
        cached=cached,
        cache_written=written,
    )
    text = base.joined([block for block in blocks if block.get("type") == "text"], "text")
    reasoning = base.joined(blocks, "thinking", "\n\n") or None
    return ParsedReply(text, ending, raw_finish, reasoning, counted, as_text(body.get("model")))


def logprobs(body: Json) -> list[Json]:
    return []
