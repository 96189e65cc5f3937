"""The providers' own SDKs, as judges of what goes over the wire."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import anthropic
import pydantic
from anthropic.types.message_create_params import MessageCreateParams
from google import genai
from openai.types.chat import ChatCompletion
from openai.types.chat.completion_create_params import CompletionCreateParams
from openai.types.responses import Response
from openai.types.responses.response_create_params import ResponseCreateParams

from tests.providers.rig import DIALECT_MODELS

CHAT, RESPONSES, ANTHROPIC, GEMINI = DIALECT_MODELS
REQUEST_TYPES = {
    "/v1/chat/completions": CompletionCreateParams,
    "/v1/responses": ResponseCreateParams,
    "/v1/messages": MessageCreateParams,
}
REPLY_TYPES = {
    CHAT: ChatCompletion,
    RESPONSES: Response,
    ANTHROPIC: anthropic.types.Message,
    GEMINI: genai.types.GenerateContentResponse,
}
adapter = cache(pydantic.TypeAdapter)


class GeminiRequest(pydantic.BaseModel, extra="forbid", alias_generator=pydantic.alias_generators.to_camel):
    contents: list[genai.types.Content]
    system_instruction: genai.types.Content | None = None
    generation_config: genai.types.GenerationConfig


def plain(value: Any) -> Any:
    """Pydantic checks an Iterable only as it is consumed."""
    if isinstance(value, dict):
        return {name: plain(each) for name, each in value.items()}
    return [plain(each) for each in value] if isinstance(value, list | Iterator) else value


def as_the_sdk_knows_it(path: str, body: dict) -> dict:
    """Unknown fields are dropped, so a body that is right comes back equal."""
    if path in REQUEST_TYPES:
        return plain(adapter(REQUEST_TYPES[path]).validate_python(body))
    return GeminiRequest.model_validate(body).model_dump(mode="json", by_alias=True, exclude_none=True)


def unknown_fields(value: Any) -> list[str]:
    if isinstance(value, pydantic.BaseModel):
        return [*(value.model_extra or ()), *unknown_fields(list(vars(value).values()))]
    return [name for each in value for name in unknown_fields(each)] if isinstance(value, list) else []
