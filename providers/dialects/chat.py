"""Chat Completions, which OpenAI defined and most other servers speak."""

from collections.abc import Sequence

from core.conversation import Message
from core.endpoints import ModelRules
from providers.calls import Usage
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

KEY_HEADER = "authorization"
HEADERS: dict[str, str] = {}
STREAM: Json = {"stream": True, "stream_options": {"include_usage": True}}

_ENDINGS: dict[str, Ending] = {
    "stop": "done",
    "eos": "done",
    "eos_token": "done",
    "stop_sequence": "done",
    "length": "truncated",
    "model_length": "truncated",
    "model_context_window_exceeded": "truncated",
    "content_filter": "refused",
    "sensitive": "refused",
    "error": "failed",
    "abort": "failed",
    "aborted": "failed",
    "network_error": "failed",
    "insufficient_system_resource": "failed",
}


def path(base: str, model: str, *, stream: bool = False) -> str:
    return f"{base.removesuffix('/chat/completions')}/chat/completions"


def settings(options: RequestOptions) -> Json:
    fields: Json = {"model": options.model, options.cap_field: options.cap, **options.sampling}
    if options.schema:
        described = {"name": "reply", "strict": True, "schema": options.schema}
        fields["response_format"] = {"type": "json_schema", "json_schema": described}
    if options.top_logprobs:
        fields |= {"logprobs": True, "top_logprobs": options.top_logprobs}
    fields = base.merged(fields, options.effort)
    if (as_count(fields.get("thinking_budget")) or 0) >= options.cap:  # Qwen rejects one that is not smaller
        fields["thinking_budget"] = max(options.cap // 2, 1)
    return fields


def conversation(system: str | None, messages: Sequence[Message], rules: ModelRules) -> Json:
    turns: list[Json] = [{"role": "system", "content": system}] if system else []
    for message in messages:
        content: str | list[Json] = message.text
        if message.picture:
            image = {"url": f"data:image/png;base64,{base.encoded(message.picture)}"}
            content = [{"type": "image_url", "image_url": image}, {"type": "text", "text": message.text}]
        turns.append({"role": message.role, "content": content})
    return {"messages": turns}


def read(body: Json) -> ParsedReply:
    choice = next(iter(as_objects(body.get("choices"))), {})
    message = as_object(choice.get("message"))
    raw_finish = as_text(choice.get("finish_reason"))
    ending = base.ending_of(raw_finish, _ENDINGS) if message or raw_finish != "stop" else "failed"
    text = text_of(message)
    if not text and (refusal := as_text(message.get("refusal"))):
        text, ending = refusal, "refused"
    return ParsedReply(
        text,
        ending,
        raw_finish,
        reasoning_of(message),
        _usage(as_object(body.get("usage"))),
        as_text(body.get("model")),
        as_object(choice.get("error")) or None,
    )


def logprobs(body: Json) -> list[Json]:
    choice = next(iter(as_objects(body.get("choices"))), {})
    # DashScope puts them in the message.
    given = choice.get("logprobs") or as_object(choice.get("message")).get("logprobs")
    return as_objects(as_object(given).get("content"))


def text_of(message: Json) -> str:
    if (text := as_text(message.get("content"))) is not None:
        return text
    parts = as_objects(message.get("content"))
    return base.joined([part for part in parts if part.get("type") == "text"], "text")


def reasoning_of(message: Json, between: str = "\n\n") -> str | None:
    if plain := as_text(message.get("reasoning_content")) or as_text(message.get("reasoning")):
        return plain
    details = as_objects(message.get("reasoning_details"))
    return base.joined(details, "text", between) or base.joined(details, "summary", between) or None


def _usage(usage: Json) -> Usage | None:
    prompt, completion = as_count(usage.get("prompt_tokens")), as_count(usage.get("completion_tokens"))
    if prompt is not None and completion is not None:
        # Some servers bill reasoning but leave it out of `completion_tokens`. It is in their total.
        completion = max(completion, (as_count(usage.get("total_tokens")) or 0) - prompt)
    details = as_object(usage.get("prompt_tokens_details"))
    return base.usage_of(
        prompt,
        completion,
        reasoning=as_object(usage.get("completion_tokens_details")).get("reasoning_tokens"),
        cached=details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens"),
        cache_written=details.get("cache_write_tokens"),
        usd=base.charged(usage),
    )
