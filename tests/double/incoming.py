"""A request in any dialect, read into one shape. Shares no code with `providers`, on purpose."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

# The path under which each provider serves. The three local servers would all be at /v1.
BASE_PATHS = {
    "openai": "/v1",
    "anthropic": "/v1",
    "google": "/v1beta",
    "azure": "/openai/v1",
    "bedrock": "/bedrock/openai/v1",
    "vertex": "/v1/publishers/google",
    "deepseek": "",
    "alibaba": "/compatible-mode/v1",
    "zhipu": "/api/paas/v4",
    "openrouter": "/api/v1",
    "vllm": "/vllm/v1",
    "llamacpp": "/llamacpp/v1",
    "ollama": "/ollama/v1",
}
_ROUTES = {
    f"{base}/chat/completions": ("chat", provider, None)
    for provider, base in BASE_PATHS.items()
    if provider not in ("anthropic", "google", "vertex")
} | {
    "/v1/responses": ("responses", "openai", None),
    "/openai/v1/responses": ("responses", "azure", None),
    "/responses": ("responses", "deepseek", None),
    "/bedrock/openai/v1/responses": ("responses", "bedrock", None),
    "/bedrock/anthropic/v1/messages": ("anthropic", "bedrock", None),
    "/v1/messages": ("anthropic", "anthropic", None),
}
PICTURE_TOKENS = 255


@dataclass(slots=True)
class Incoming:
    dialect: str
    provider: str
    model: str
    key: str
    body: dict[str, Any]
    version: str | None = None  # Anthropic's
    system: str = ""
    turns: list[tuple[str, str]] = field(default_factory=list)  # `user` or `assistant`, and the text
    pictures: list[str] = field(default_factory=list)  # in base 64
    cap: int | None = None
    effort: str | None = None
    commands: list[str] | None = None  # those of the schema
    top_logprobs: int | None = None  # None unless logprobs are asked for
    streams: bool = False
    cache_marks: list[int] = field(default_factory=list)  # how many turns each marked prefix has

    @property
    def input_tokens(self) -> int:
        return self.tokens_in(len(self.turns)) + PICTURE_TOKENS * len(self.pictures)

    def tokens_in(self, turns: int) -> int:
        return (len(self.system) + sum(len(text) for _, text in self.turns[:turns])) // 4 + 4 * turns


@lru_cache(maxsize=1024)
def route(path: str) -> tuple[str, str, str | None] | None:
    """The dialect, the provider, and the model if the path names it."""
    if found := re.fullmatch(
        r"/v1(?:beta|/publishers/google)?/models/([^/]+):(?:streamG|g)enerateContent", path
    ):
        return "gemini", "google", found[1]
    if found := re.fullmatch(r"/openai/deployments/([^/]+)/chat/completions", path):
        return "chat", "azure", found[1]
    return _ROUTES.get(path)


def read_request(dialect: str, provider: str, model: str | None, headers: Any, body: dict) -> Incoming:
    """Raises KeyError, TypeError or AttributeError on a body that is not of the dialect."""
    version = headers.get("anthropic-version")
    header = {"google": "x-goog-api-key", "azure": "api-key"}.get(provider)
    if provider == "anthropic" and version != "2026-10-21":
        header = "x-api-key"
    key = headers.get(header, "") if header else headers.get("authorization", "").partition("Bearer ")[2]
    call = Incoming(dialect, provider, model or body["model"], key, body, version)
    call.streams = bool(body.get("stream"))
    _READERS[dialect](call, body)
    if not call.turns or not isinstance(call.model, str):
        raise TypeError("no model, or no messages")
    return call


def _add(call: Incoming, role: str, content: str | list[dict]) -> None:
    if not isinstance(content, str):
        for part in content:
            if picture := part.get("inlineData") or part.get("source") or part.get("image_url"):
                data = picture if isinstance(picture, str) else picture.get("data") or picture["url"]
                call.pictures.append(data.rpartition(",")[2])
        if {"cache_control", "prompt_cache_breakpoint"} & set(content[-1]):
            call.cache_marks.append(len(call.turns) + 1)
        content = "".join(part.get("text", "") for part in content)
    if role in ("system", "developer"):
        call.system = content
    else:
        call.turns.append(("user" if role == "user" else "assistant", content))


def _commands(schema: dict | None) -> list[str] | None:
    return schema and schema["properties"]["answer"]["enum"]


def _chat(call: Incoming, body: dict) -> None:
    for message in body["messages"]:
        _add(call, message["role"], message["content"])
    call.cap = body.get("max_completion_tokens") or body.get("max_tokens")
    call.effort = body.get("reasoning_effort") or body.get("reasoning", {}).get("effort")
    call.commands = _commands(body.get("response_format", {}).get("json_schema", {}).get("schema"))
    call.top_logprobs = body.get("top_logprobs", 0) if body.get("logprobs") else None


def _responses(call: Incoming, body: dict) -> None:
    call.system = body.get("instructions", "")
    for message in body["input"]:
        _add(call, message["role"], message["content"])
    call.cap = body.get("max_output_tokens")
    call.effort = body.get("reasoning", {}).get("effort")
    call.commands = _commands(body.get("text", {}).get("format", {}).get("schema"))
    if "message.output_text.logprobs" in body.get("include", ()):
        call.top_logprobs = body.get("top_logprobs", 0)


def _anthropic(call: Incoming, body: dict) -> None:
    call.system = body.get("system", "")
    for message in body["messages"]:
        _add(call, message["role"], message["content"])
    call.cap = body["max_tokens"]
    config = body.get("output_config", {})
    call.effort = config.get("effort") or body.get("thinking", {}).get("type")
    call.commands = _commands(config.get("format", {}).get("schema"))


def _gemini(call: Incoming, body: dict) -> None:
    if instruction := body.get("systemInstruction"):
        _add(call, "system", instruction["parts"])
    for content in body["contents"]:
        _add(call, content.get("role", "user"), content["parts"])
    config = body.get("generationConfig", {})
    call.cap = config.get("maxOutputTokens")
    thinking = config.get("thinkingConfig", {})
    call.effort = thinking.get("thinkingLevel") or ("budget" if "thinkingBudget" in thinking else None)
    call.commands = _commands(config.get("responseJsonSchema"))
    call.top_logprobs = config.get("logprobs", 0) if config.get("responseLogprobs") else None


_READERS = {"chat": _chat, "responses": _responses, "anthropic": _anthropic, "gemini": _gemini}
