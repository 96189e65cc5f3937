"""A finished generation, written out in each dialect."""

from dataclasses import dataclass
from typing import Any

from tests.double.behaviour import Behaviour
from tests.double.incoming import Incoming

_CREATED = 1_798_000_000


@dataclass(slots=True)
class Generation:
    text: str
    reasoning: str | None
    truncated: bool
    input_tokens: int  # cached ones included
    output_tokens: int  # reasoning included
    reasoning_tokens: int
    cached_tokens: int
    choices: tuple[str, str]  # the reply that it decided on, and another that is valid
    sureness: float
    written_tokens: int = 0  # to the cache


def render(call: Incoming, made: Generation, behaviour: Behaviour) -> dict[str, Any]:
    body, usage, details = _RENDERERS[call.dialect](call, made, behaviour)
    body["modelVersion" if call.dialect == "gemini" else "model"] = behaviour.reported_model or call.model
    if behaviour.usage != "none":
        usage = usage | details if behaviour.usage == "full" else usage
        stated = behaviour.usage if isinstance(behaviour.usage, dict) else usage
        body["usageMetadata" if call.dialect == "gemini" else "usage"] = stated
    return body


def _chat(call: Incoming, made: Generation, behaviour: Behaviour) -> tuple[dict, dict, dict]:
    message: dict[str, Any] = {"role": "assistant", "content": made.text}
    if not made.text and behaviour.truncation != "empty":
        message = {"role": "assistant"} | ({} if behaviour.truncation == "missing" else {"content": None})
    if made.reasoning and behaviour.reasoning == "details":
        message["reasoning_details"] = [{"type": "reasoning.text", "text": made.reasoning}]
    elif made.reasoning and call.provider not in ("openai", "azure"):
        plain = call.provider in ("openrouter", "vllm", "ollama")
        message["reasoning" if plain else "reasoning_content"] = made.reasoning
    finish = behaviour.finish_reason or ("length" if made.truncated else "stop")
    choice = {"index": 0, "message": message, "finish_reason": finish}
    usage = {
        "prompt_tokens": made.input_tokens,
        "completion_tokens": made.output_tokens,
        "total_tokens": made.input_tokens + made.output_tokens,
    }
    details: dict[str, Any] = {"completion_tokens_details": {"reasoning_tokens": made.reasoning_tokens}}
    if call.provider == "deepseek":
        details["prompt_cache_hit_tokens"] = made.cached_tokens
        details["prompt_cache_miss_tokens"] = made.input_tokens - made.cached_tokens
    else:
        details["prompt_tokens_details"] = {"cached_tokens": made.cached_tokens}
        if made.written_tokens:
            details["prompt_tokens_details"]["cache_write_tokens"] = made.written_tokens
    body = {"id": "chatcmpl-double", "object": "chat.completion", "created": _CREATED, "choices": [choice]}
    return body, usage, {} if call.provider == "ollama" else details


def _responses(call: Incoming, made: Generation, behaviour: Behaviour) -> tuple[dict, dict, dict]:
    def message(text: str, phase: str) -> dict:
        part = {"type": "output_text", "text": text, "annotations": []}
        fields = {"type": "message", "id": "msg_double", "role": "assistant", "status": "completed"}
        return fields | {"phase": phase, "content": [part]}

    output = []
    if made.reasoning and behaviour.reasoning == "commentary":
        output.append(message(made.reasoning, "commentary"))
    elif made.reasoning:
        summary = [{"type": "summary_text", "text": made.reasoning}]
        output.append({"type": "reasoning", "id": "rs_double", "summary": summary})
    if made.text or behaviour.truncation == "empty":
        output.append(message(made.text, "final_answer"))
    reason = behaviour.finish_reason or ("max_output_tokens" if made.truncated else None)
    body = {
        "id": "resp_double",
        "object": "response",
        "created_at": _CREATED,
        "status": "incomplete" if reason else "completed",
        "incomplete_details": reason and {"reason": reason},
        "error": None,
        "output": output,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
    }
    usage = {
        "input_tokens": made.input_tokens,
        "output_tokens": made.output_tokens,
        "total_tokens": made.input_tokens + made.output_tokens,
    }
    details = {
        "input_tokens_details": {
            "cached_tokens": made.cached_tokens,
            "cache_write_tokens": made.written_tokens,
        },
        "output_tokens_details": {"reasoning_tokens": made.reasoning_tokens},
    }
    return body, usage, details


def _anthropic(call: Incoming, made: Generation, behaviour: Behaviour) -> tuple[dict, dict, dict]:
    content = []
    if made.reasoning:
        content.append({"type": "thinking", "thinking": made.reasoning, "signature": "c2ln"})
        content.append({"type": "redacted_thinking", "data": "c2VjcmV0"})
    if made.text or behaviour.truncation == "empty":
        content.append({"type": "text", "text": made.text})
    reason = behaviour.finish_reason or ("max_tokens" if made.truncated else "end_turn")
    body = {
        "id": "msg_double",
        "type": "message",
        "role": "assistant",
        "content": content,
        "stop_reason": reason,
    }
    if reason == "refusal":
        body["stop_details"] = {"type": "refusal", "category": "cyber"}
    details = {
        "input_tokens": made.input_tokens - made.cached_tokens - made.written_tokens,
        "cache_read_input_tokens": made.cached_tokens,
        "cache_creation_input_tokens": made.written_tokens,
        "output_tokens_details": {"thinking_tokens": made.reasoning_tokens},
    }
    return body, {"input_tokens": made.input_tokens, "output_tokens": made.output_tokens}, details


def _gemini(call: Incoming, made: Generation, behaviour: Behaviour) -> tuple[dict, dict, dict]:
    parts: list[dict] = [{"text": made.reasoning, "thought": True}] if made.reasoning else []
    if made.text or behaviour.truncation == "empty":
        parts.append({"text": made.text, "thoughtSignature": "c2ln"})
    candidate: dict = {
        "finishReason": behaviour.finish_reason or ("MAX_TOKENS" if made.truncated else "STOP")
    }
    if made.text or behaviour.truncation != "missing":
        candidate["content"] = {"role": "model"} | ({"parts": parts} if parts else {})
    usage = {
        "promptTokenCount": made.input_tokens,
        "candidatesTokenCount": made.output_tokens - made.reasoning_tokens,
        "thoughtsTokenCount": made.reasoning_tokens,
        "totalTokenCount": made.input_tokens + made.output_tokens,
    }
    counted = {name: count for name, count in usage.items() if count}
    return {"candidates": [candidate]}, counted, {"cachedContentTokenCount": made.cached_tokens}


_RENDERERS = {"chat": _chat, "responses": _responses, "anthropic": _anthropic, "gemini": _gemini}
