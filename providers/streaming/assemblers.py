"""Builds, from a stream's events, the body that the same call would have had without streaming."""

from abc import ABC, abstractmethod
from collections import defaultdict

from core.endpoints import Dialect
from providers.dialects import chat
from providers.dialects.base import Json, as_object, as_objects, as_text, joined
from providers.rejection import error_in


class Assembler(ABC):
    """An error in the stream becomes the body's `error`. Usage is given only once it is final."""

    def __init__(self) -> None:
        self.ended = False  # the terminal event has come, or an error
        self.characters = 0
        self._error: Json | None = None
        self._texts: dict[object, list[str]] = defaultdict(list)

    @abstractmethod
    def add(self, event: Json) -> None: ...

    @abstractmethod
    def _reply(self) -> Json: ...

    def sentinel(self) -> None:
        """`[DONE]` has come."""
        return

    def closed(self) -> None:
        """The server has ended the stream in good order."""
        return

    def body(self) -> Json:
        return self._reply() | ({"error": self._error} if self._error else {})

    def _fail(self, error: Json) -> None:
        self._error, self.ended = error, True

    def _append(self, place: object, text: str | None) -> None:
        if text:
            self._texts[place].append(text)
            self.characters += len(text)

    def _text(self, place: object) -> str:
        return "".join(self._texts.get(place, ()))


class _Chat(Assembler):
    def __init__(self) -> None:
        super().__init__()
        self._fields: Json = {}
        self._finish: str | None = None
        self._logprobs: list[Json] = []

    def add(self, event: Json) -> None:
        choice = next(iter(as_objects(event.get("choices"))), {})
        delta = as_object(choice.get("delta"))
        self._append("content", chat.text_of(delta))
        self._append("refusal", as_text(delta.get("refusal")))
        self._append("reasoning", chat.reasoning_of(delta, between=""))
        if given := choice.get("logprobs") or delta.get("logprobs"):
            self._logprobs += as_objects(as_object(given).get("content"))
        self._finish = as_text(choice.get("finish_reason")) or self._finish
        error = as_object(choice.get("error")) or error_in(event)
        if event.get("model"):
            self._fields["model"] = event["model"]
        if event.get("usage") and (self._finish or error):
            self._fields["usage"] = event["usage"]
        # OpenRouter follows a reply that met its cap with the error "Token limit reached".
        if error and self._finish != "length":
            self._fail(error)

    def sentinel(self) -> None:
        self.ended = True

    def _reply(self) -> Json:
        message = {name: self._text(name) for name in ("content", "refusal", "reasoning")}
        choice = {"message": message, "finish_reason": self._finish, "logprobs": {"content": self._logprobs}}
        return self._fields | {"choices": [choice]}


class _Responses(Assembler):
    def __init__(self) -> None:
        super().__init__()
        self._response: Json = {}
        self._items: list[Json] = []

    def add(self, event: Json) -> None:
        kind = event.get("type")
        self.characters += len(as_text(event.get("delta")) or "")
        if kind in ("response.completed", "response.incomplete", "response.failed"):
            self._response, self.ended = as_object(event.get("response")), True
        elif kind == "response.output_item.done":
            self._items.append(as_object(event.get("item")))
        elif kind == "error" or event.get("error"):
            self._fail(error_in(event) or event)

    def _reply(self) -> Json:
        # Some gateways leave the output out of the last event.
        return self._response | {"output": self._response.get("output") or self._items}


class _Anthropic(Assembler):
    def __init__(self) -> None:
        super().__init__()
        self._message: Json = {}
        self._usage: Json = {}
        self._kinds: dict[str, object] = {}  # of each block, by its index

    def add(self, event: Json) -> None:
        kind, index = event.get("type"), str(event.get("index"))
        if kind == "message_start":
            self._message = dict(as_object(event.get("message")))
            self._usage = as_object(self._message.pop("usage", None))
        elif kind in ("content_block_start", "content_block_delta"):
            piece = as_object(event.get("content_block") or event.get("delta"))
            self._kinds.setdefault(index, str(piece.get("type")).removesuffix("_delta"))
            self._append(index, as_text(piece.get("text")) or as_text(piece.get("thinking")))
        elif kind == "message_delta":
            counts = {name: each for name, each in as_object(event.get("usage")).items() if each is not None}
            self._usage = self._usage | counts  # they are cumulative
            self._message |= as_object(event.get("delta")) | ({"usage": self._usage} if counts else {})
        elif kind == "message_stop":
            self.ended = True
        elif kind == "error" or event.get("error"):
            self._fail(error_in(event) or event)

    def _reply(self) -> Json:
        blocks = [{"type": kind, str(kind): self._text(index)} for index, kind in self._kinds.items()]
        return self._message | {"content": blocks}


class _Gemini(Assembler):
    def __init__(self) -> None:
        super().__init__()
        self._fields: Json = {}
        self._finish: str | None = None
        self._logprobs: dict[str, list[Json]] = {"chosenCandidates": [], "topCandidates": []}

    def add(self, event: Json) -> None:
        if error := error_in(event):
            self._fields.pop("usageMetadata", None)
            self._fail(error)
            return
        candidate = next(iter(as_objects(event.get("candidates"))), {})
        parts = as_objects(as_object(candidate.get("content")).get("parts"))
        for thought in (True, False):
            self._append(
                thought, joined([each for each in parts if bool(each.get("thought")) is thought], "text")
            )
        for name, entries in self._logprobs.items():
            entries += as_objects(as_object(candidate.get("logprobsResult")).get(name))
        self._finish = as_text(candidate.get("finishReason")) or self._finish
        for name in ("modelVersion", "promptFeedback", "usageMetadata"):
            self._fields[name] = event.get(name) or self._fields.get(name)

    def closed(self) -> None:
        """There is no terminal event, and usage can follow the finish reason."""
        self.ended = self.ended or bool(self._finish or self._is_blocked)

    @property
    def _is_blocked(self) -> bool:
        return bool(as_object(self._fields.get("promptFeedback")).get("blockReason"))

    def _reply(self) -> Json:
        if self._is_blocked and not self._finish:
            return self._fields
        parts = [{"text": self._text(True), "thought": True}, {"text": self._text(False)}]
        candidate = {"content": {"parts": parts}, "finishReason": self._finish}
        return self._fields | {"candidates": [candidate | {"logprobsResult": self._logprobs}]}


ASSEMBLERS: dict[Dialect, type[Assembler]] = {
    "openai": _Chat,
    "responses": _Responses,
    "anthropic": _Anthropic,
    "gemini": _Gemini,
}
