"""What the providers' batch APIs share."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

import aiohttp

from core.endpoints import Dialect
from providers import wire_json
from providers.adaptations import Adaptable
from providers.calls import CallError
from providers.catalog import ResolvedModel
from providers.classify_error import SentRequest
from providers.dialects.base import Json, as_text
from providers.gateway import Gateway
from providers.read_response import error_of
from providers.transport import MAX_LOGPROBS_REPLY_BYTES, Response, Target, deadline, read_whole, too_large

# Well within every provider's limits, so that it is quick to send and Gemini's inline results fit in memory.
MAX_REQUESTS, MAX_BYTES = 2_000, 16_000_000
_DEADLINE = deadline(1800, silence=120)

Requests = Sequence[tuple[str, bytes]]  # each one's key, and its body


@dataclass(frozen=True, slots=True)
class RemoteBatch:
    id: str
    state: str  # in the provider's own word
    ended: bool
    answered: int  # and so billed, as far as the provider says
    results: int = 0  # how many it says that it will give, failures included
    failure: CallError | None = None  # why the batch as a whole was not run
    fields: Json = field(default_factory=dict, repr=False)


@dataclass(frozen=True, slots=True)
class Result:
    key: str
    response: Response | None  # None for a request that was not run before the batch ended


Take = Callable[[Result], Awaitable[bool]]  # False stops the reading


class UnprovenError(Exception):
    """A batch that may be the one sought is still running, and only its results can tell."""


class BatchApi(ABC):
    """Of one model. Every method raises CallError, and only `create` is unsafe to repeat."""

    def __init__(self, gateway: Gateway, model: ResolvedModel, dialect: Dialect) -> None:
        self._transport, self._model, self._dialect = gateway.transport, model, dialect
        self.hours = model.batch_hours
        address = gateway.address(model, dialect)
        self._live, self.redactor = address.target, address.redactor

    @abstractmethod
    async def stage(self, token: str, requests: Requests) -> bytes:
        """The body for `create`. Nothing is bought yet. Every key begins with the token."""

    @abstractmethod
    async def create(self, staged: bytes) -> RemoteBatch: ...

    @abstractmethod
    async def find(self, token: str, size: int, since: datetime, others: Collection[str]) -> str | None:
        """The id of the batch that was created with this token. `others` are ids known not to be it."""

    @abstractmethod
    async def get(self, batch_id: str) -> RemoteBatch: ...

    @abstractmethod
    async def cancel(self, batch_id: str) -> None: ...

    @abstractmethod
    async def read_results(self, batch: RemoteBatch, take: Take) -> None:
        """In any order."""

    def _target(self, path: str, **query: str) -> Target:
        """Always under the endpoint's own address: the key follows no link that a reply gives."""
        url = self._live.url.with_path(path, encoded=True, keep_query=True).update_query(query)
        return replace(self._live, url=url, timeout=_DEADLINE)

    async def _json(
        self, method: str, target: Target, payload: bytes | aiohttp.FormData | None = None
    ) -> Json:
        read = partial(read_whole, limit=MAX_LOGPROBS_REPLY_BYTES)
        response = await self._transport.send(method, target, payload, read)
        if response.status >= 300:
            raise self._error(response)
        if (body := wire_json.decode(response.body or b"{}")) is None:
            raise CallError("transient", "The batch API sent no whole JSON object.", maybe_billed=True)
        return body

    async def _lines(self, target: Target, result_of: Callable[[Json], Result], take: Take) -> None:
        """Results can be far larger than memory, so each is handed on as it arrives."""

        async def hand_on(line: bytes | bytearray) -> bool:
            row = wire_json.decode(bytes(line))
            return row is None or await take(result_of(row))

        async def read(response: aiohttp.ClientResponse) -> None:
            if response.status >= 300:
                raise self._error(await read_whole(response, MAX_LOGPROBS_REPLY_BYTES))
            line = bytearray()
            while chunk := await response.content.readany():
                *ends, rest = chunk.split(b"\n")
                for end in ends:
                    if not await hand_on(line + end):
                        return
                    line.clear()
                line += rest
                if len(line) > MAX_LOGPROBS_REPLY_BYTES:
                    raise too_large(response, MAX_LOGPROBS_REPLY_BYTES)
            await hand_on(line)

        await self._transport.send("GET", target, None, read)

    def _error(self, response: Response) -> CallError:
        endpoint, nothing = self._model.endpoint, Adaptable(0, frozenset())
        request = SentRequest(
            endpoint.provider, endpoint.api_key_env, self._model.name, nothing, False, False
        )
        return error_of(response, request, self.redactor)


def response_of(status: int, body: object) -> Response:
    return Response(status, {}, wire_json.encode(body if isinstance(body, dict) else {}))


def id_in(body: Json, name: str = "id") -> str:
    """A reply that names nothing does not show that nothing was made."""
    found = as_text(body.get(name))
    if not (found and found.isascii() and found.isprintable() and ".." not in found and len(found) <= 200):
        raise CallError("transient", "The batch API's reply gives no id.", maybe_billed=True)
    return found


def listed(body: Json, name: str) -> list[Json]:
    """A page that cannot be read must not pass for an empty one, or a batch would be bought again."""
    if not isinstance(rows := body.get(name), list):
        raise CallError("transient", "The batch API's list could not be read.")
    return [each for each in rows if isinstance(each, dict)]


def is_before(moment: object, since: datetime) -> bool:
    """Of a Unix time or an RFC 3339 one. False where it cannot be read."""
    try:
        if isinstance(moment, str):
            return datetime.fromisoformat(moment) < since
        return isinstance(moment, int | float) and moment < since.timestamp()
    except (ValueError, TypeError):
        return False
