"""Google's generateContent, for Gemini and Gemma."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from core.conversation import Message
from core.endpoints import ModelRules
from providers.dialects import base
from providers.dialects.base import Ending, Json, ParsedReply, RequestOptions, as_object, as_objects, as_text

KEY_HEADER = "x-goog-api-key"
HEADERS: dict[str, str] = {}
STREAM: Json = {}  # the path says so

_ENDINGS: dict[str, Ending] = {
    "STOP": "done",
    "MAX_TOKENS": "truncated",
    "CONTINUATION": "truncated",
    "SAFETY": "refused",
    "RECITATION": "refused",
    "LANGUAGE": "refused",
    "BLOCKLIST": "refused",
    "PROHIBITED_CONTENT": "refused",
    "SPII": "refused",
    "IMAGE_SAFETY": "refused",
    "IMAGE_PROHIBITED_CONTENT": "refused",
    "ESCALATION": "refused",
    "MODEL_ARMOR": "refused",
    "PUP_LIMITED_DISABLED": "restricted",
    "OTHER": "failed",
    "MALFORMED_RESPONSE": "failed",
    "MALFORMED_FUNCTION_CALL": "failed",
}


def path(base: str, model: str, *, stream: bool = False) -> str:
    method = "streamGenerateContent?alt=sse" if stream else "generateContent"
    return f"{root(base)}/models/{quote(model, safe='')}:{method}"


def root(base: str) -> str:
    base = base.removesuffix("/models")
    return base if re.search(r"/v\d+\w*(/|$)", base) else f"{base}/v1beta"


def settings(options: RequestOptions) -> Json:
    config: Json = {"maxOutputTokens": options.cap}
    config |= {"topP" if name == "top_p" else name: value for name, value in options.sampling.items()}
    if options.schema:
        config |= {"responseMimeType": "application/json", "responseJsonSchema": options.schema}
    if options.top_logprobs:
        config |= {"responseLogprobs": True, "logprobs": options.top_logprobs}
    return base.merged({"generationConfig": config}, options.effort)


def conversation(system: str | None, messages: Sequence[Message], rules: ModelRules) -> Json:
    turns = []
    for message in messages:
        parts: list[Json] = [{"text": message.text}]
        if message.picture:
            parts.insert(0, {"inlineData": {"mimeType": "image/png", "data": base.encoded(message.picture)}})
        turns.append({"role": "model" if message.role == "assistant" else "user", "parts": parts})
    if system:
        return {"systemInstruction": {"parts": [{"text": system}]}, "contents": turns}
    return {"contents": turns}


def read(body: Json) -> ParsedReply:
    candidate = next(iter(as_objects(body.get("candidates"))), {})
    parts = as_objects(as_object(candidate.get("content")).get("parts"))
    raw_finish = as_text(candidate.get("finishReason"))
    ending = base.ending_of(raw_finish, _ENDINGS)
    if not candidate and (block := as_text(as_object(body.get("promptFeedback")).get("blockReason"))):
        raw_finish, ending = block, "refused"
    usage = as_object(body.get("usageMetadata"))
    thoughts = usage.get("thoughtsTokenCount")
    counted = base.usage_of(
        base.total(usage.get("promptTokenCount")),
        base.total(0, usage.get("candidatesTokenCount"), thoughts),  # Gemini leaves out a count of 0
        reasoning=thoughts,
        cached=usage.get("cachedContentTokenCount"),
    )
    text = base.joined([part for part in parts if not part.get("thought")], "text")
    reasoning = base.joined([part for part in parts if part.get("thought")], "text", "\n\n") or None
    return ParsedReply(text, ending, raw_finish, reasoning, counted, as_text(body.get("modelVersion")))


def logprobs(body: Json) -> list[Json]:
    result = as_object(next(iter(as_objects(body.get("candidates"))), {}).get("logprobsResult"))
    entries = [_entry(each) for each in as_objects(result.get("chosenCandidates"))]
    if len(tops := as_objects(result.get("topCandidates"))) == len(entries):
        for entry, top in zip(entries, tops, strict=True):
            entry["top_logprobs"] = [_entry(each) for each in as_objects(top.get("candidates"))]
    return entries


def _entry(candidate: Json) -> Json:
    # Gemini leaves out a value of 0.
    return {"token": candidate.get("token"), "logprob": candidate.get("logProbability", 0.0)}
