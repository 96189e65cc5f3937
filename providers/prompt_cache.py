"""Marks the messages up to which a provider is to cache a conversation.

A write costs a quarter more than plain input and a read a tenth of it or less, so a mark pays only
where a later call replays that prefix.
"""

from collections.abc import Sequence

from core.conversation import Message
from core.endpoints import Dialect, ModelRules
from providers.dialects.base import Json

# Generous: a mark on a prefix that is too short is ignored, and costs nothing.
_CHARACTERS_A_TOKEN = 3
_MARKS: dict[str, Json] = {
    "cache_control": {"cache_control": {"type": "ephemeral"}},
    "breakpoints": {"prompt_cache_breakpoint": {"mode": "explicit"}},
}


def only_where_marked(rules: ModelRules) -> Json:
    """Without this, OpenAI writes every request to its cache, and charges for that."""
    return {"prompt_cache_options": {"mode": "explicit"}} if rules.prompt_cache == "breakpoints" else {}


def mark(
    body: Json,
    dialect: Dialect,
    rules: ModelRules,
    system: str | None,
    messages: Sequence[Message],
    places: Sequence[int],
) -> None:
    """`places` are of user messages, counted from the end."""
    if rules.prompt_cache not in _MARKS or dialect == "gemini":
        return
    turns = body["input" if dialect == "responses" else "messages"]
    for place in places:
        prefix = messages[: len(messages) + place + 1]
        characters = len(system or "") + sum(len(each.text.encode(errors="replace")) for each in prefix)
        if (
            not prefix
            or prefix[-1].role != "user"
            or characters < _CHARACTERS_A_TOKEN * rules.least_cached_tokens
        ):
            continue
        turn = turns[place]
        if isinstance(turn["content"], str):
            turn["content"] = [
                {"type": "input_text" if dialect == "responses" else "text", "text": turn["content"]}
            ]
        turn["content"][-1] |= _MARKS[rules.prompt_cache]
