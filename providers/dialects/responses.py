"""OpenAI's Responses API, which some of its models require."""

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

KEY_HEADER = "authorization"
HEADERS: dict[str, str] = {}
STREAM: Json = {"stream": True}

_ENDINGS: dict[str, Ending] = {
    "completed": "done",
    "max_output_tokens": "truncated",
    "reasoning_deadline_exceeded": "truncated",
    "content_filter": "refused",
    "failed": "failed",
    "cancelled": "failed",
}


def path(base: str, model: str, *, stream: bool = False) -> str:
    return f"{base.removesuffix('/responses')}/responses"


def settings(options: RequestOptions) -> Json:
    fields: Json = {"model": options.model, "max_output_tokens": options.cap, "store": False}
    fields |= {name: value for name, value in options.sampling.items() if name != "seed"}
    if options.schema:
        fields["text"] = {
            "format": {"type": "json_schema", "name": "reply", "strict": True, "schema": options.schema}
        }
    if options.top_logprobs:
        fields |= {"include": ["message.output_text.logprobs"], "top_logprobs": options.top_logprobs}
    effort = dict(options.effort)
    # So that one rule serves both of OpenAI's dialects.
    if effort.get("thinking") == {"type": "disabled"}:
        effort = {"reasoning_effort": "none"}
    if level := effort.pop("reasoning_effort", None):
        fields["reasoning"] = {"effort": level}
    return base.merged(fields, effort)


def conversation(system: str | None, messages: Sequence[Message], rules: ModelRules) -> Json:
    turns = []
    for message in messages:
        turn: Json = {"type": "message", "role": message.role, "content": message.text}
        if message.picture:
            url = f"data:image/png;base64,{base.encoded(message.picture)}"
            image = {"type": "input_image", "image_url": url, "detail": "auto"}
            turn["content"] = [image, {"type": "input_text", "text": message.text}]
        if message.role == "assistant" and rules.replay_phase:
            turn["phase"] = "final_answer"
        turns.append(turn)
    return {"instructions": system, "input": turns} if system else {"input": turns}


def read(body: Json) -> ParsedReply:
    answer: list[Json] = []
    thoughts: list[Json] = []
    for item in as_objects(body.get("output")):
        if _is_answer(item):
            answer += as_objects(item.get("content"))
        else:
            thoughts += as_objects(item.get("summary")) + as_objects(item.get("content"))
    raw_finish = as_text(body.get("status"))
    if raw_finish == "incomplete":
        raw_finish = as_text(as_object(body.get("incomplete_details")).get("reason")) or raw_finish
    text, ending = base.joined(answer, "text"), base.ending_of(raw_finish, _ENDINGS)
    if any(part.get("type") == "refusal" for part in answer):
        text, ending, raw_finish = text or base.joined(answer, "refusal"), "refused", "refusal"
    usage = as_object(body.get("usage"))
    details = as_object(usage.get("input_tokens_details"))
    counted = base.usage_of(
        as_count(usage.get("input_tokens")),
        as_count(usage.get("output_tokens")),
        reasoning=as_object(usage.get("output_tokens_details")).get("reasoning_tokens"),
        cached=details.get("cached_tokens"),
        cache_written=details.get("cache_write_tokens"),
        usd=base.charged(usage),
    )
    reasoning = base.joined(thoughts, "text", "\n\n") or None
    return ParsedReply(text, ending, raw_finish, reasoning, counted, as_text(body.get("model")))


def logprobs(body: Json) -> list[Json]:
    answers = filter(_is_answer, as_objects(body.get("output")))
    parts = [part for item in answers for part in as_objects(item.get("content"))]
    return [entry for part in parts for entry in as_objects(part.get("logprobs"))]


def _is_answer(item: Json) -> bool:
    return item.get("type") == "message" and item.get("phase") != "commentary"
