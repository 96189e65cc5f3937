"""A whole reply, cut into each dialect's server-sent events."""

from collections.abc import Iterator
from typing import Any

import orjson

from tests.double.incoming import Incoming

Event = dict[str, Any]
_PIECE = 24  # characters


def events_of(call: Incoming, body: dict[str, Any]) -> list[Event]:
    return list(_STREAMS[call.dialect](call, body))


def error_event(call: Incoming) -> Event:
    message = "The server had an error while generating."
    return {
        "chat": {"error": {"code": 502, "message": message}},
        "responses": {"type": "error", "code": "server_error", "message": message, "sequence_number": 99},
        "anthropic": {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}},
        "gemini": {"error": {"code": 503, "message": message, "status": "UNAVAILABLE"}},
    }[call.dialect]


def on_the_wire(call: Incoming, events: list[Event], *, whole: bool = True) -> bytes:
    end = b"\r\n\r\n" if call.dialect == "gemini" else b"\n\n"
    lines = [b": keep-alive" + end] if call.provider == "openrouter" else []
    for event in events:
        name = f"event: {event['type']}\n".encode() if "type" in event else b""
        lines.append(name + b"data: " + orjson.dumps(event) + end)
    return b"".join(lines) + (b"data: [DONE]" + end) * (whole and call.dialect == "chat")


def _pieces(text: str | None) -> list[str]:
    return [text[start : start + _PIECE] for start in range(0, len(text), _PIECE)] if text else []


def _chat(call: Incoming, body: dict) -> Iterator[Event]:
    about = {name: body[name] for name in ("id", "created", "model") if name in body}
    about["object"] = "chat.completion.chunk"
    choice = body["choices"][0]

    def chunk(delta: dict, **fields: Any) -> Event:
        return about | {"choices": [{"index": 0, "delta": delta, "finish_reason": None} | fields]}

    yield chunk({"role": "assistant", "content": ""})
    for detail in choice["message"].get("reasoning_details", ()):
        yield from (
            chunk({"reasoning_details": [detail | {"text": each}]}) for each in _pieces(detail["text"])
        )
    for name in ("reasoning", "reasoning_content", "content", "refusal"):
        yield from (chunk({name: piece}) for piece in _pieces(choice["message"].get(name)))
    for entry in choice.get("logprobs", {}).get("content", ()):
        yield chunk({}, logprobs={"content": [entry]})
    yield chunk({}, finish_reason=choice["finish_reason"])
    if "usage" in body and call.body.get("stream_options", {}).get("include_usage"):
        yield about | {"choices": [], "usage": body["usage"]}


def _responses(call: Incoming, body: dict) -> Iterator[Event]:
    begun = body | {"status": "in_progress", "output": [], "usage": None, "incomplete_details": None}
    events = [{"type": "response.created", "response": begun}]
    for index, item in enumerate(body["output"]):
        for part in item.get("content", ()):
            place = {"item_id": item.get("id"), "output_index": index, "content_index": 0, "logprobs": []}
            events += [
                {"type": "response.output_text.delta", "delta": piece} | place
                for piece in _pieces(part.get("text"))
            ]
        events.append({"type": "response.output_item.done", "output_index": index, "item": item})
    events.append({"type": f"response.{body['status']}", "response": body})
    return (event | {"sequence_number": number} for number, event in enumerate(events))


def _anthropic(call: Incoming, body: dict) -> Iterator[Event]:
    usage = body.get("usage")
    start = {name: value for name, value in body.items() if name not in ("stop_details", "usage")}
    start |= {"content": [], "stop_reason": None} | ({"usage": usage | {"output_tokens": 1}} if usage else {})
    yield {"type": "message_start", "message": start}
    yield {"type": "ping"}
    for index, block in enumerate(body["content"]):
        kind = block["type"]
        yield {
            "type": "content_block_start",
            "index": index,
            "content_block": block | {kind: ""} if kind in block else block,
        }
        for piece in _pieces(block.get(kind)):
            yield {
                "type": "content_block_delta",
                "index": index,
                "delta": {"type": f"{kind}_delta", kind: piece},
            }
        yield {"type": "content_block_stop", "index": index}
    ending = {name: body[name] for name in ("stop_reason", "stop_details") if name in body}
    counts = {"usage": {"output_tokens": usage.get("output_tokens")}} if usage else {}
    yield {"type": "message_delta", "delta": ending} | counts
    yield {"type": "message_stop"}


def _gemini(call: Incoming, body: dict) -> Iterator[Event]:
    if "candidates" not in body:
        yield body
        return
    candidate = dict(body["candidates"][0])
    so_far = {"modelVersion": body["modelVersion"], "usageMetadata": {"promptTokenCount": call.input_tokens}}
    for part in candidate.pop("content", {}).get("parts", ()):
        for piece in _pieces(part["text"]):
            chunk = {"candidates": [{"content": {"role": "model", "parts": [part | {"text": piece}]}}]}
            yield chunk | (so_far if "usageMetadata" in body else {})
    yield body | {"candidates": [candidate]}


_STREAMS = {"chat": _chat, "responses": _responses, "anthropic": _anthropic, "gemini": _gemini}
