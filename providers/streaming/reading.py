"""Reads the response to a streamed call, as it arrives, into one reply."""

import asyncio
import codecs
from contextlib import suppress

import aiohttp

from core.endpoints import Dialect
from providers import wire_json
from providers.calls import CallError
from providers.streaming.assemblers import ASSEMBLERS, Assembler
from providers.streaming.events import EventReader
from providers.transport import Response, read_whole, too_large

# A token takes some 300 bytes of events, so this is far more than any model writes in one call.
MAX_STREAM_BYTES = 256 * 1024 * 1024
_CLOSE_SECONDS = 1.0


async def read_stream(response: aiohttp.ClientResponse, dialect: Dialect, limit: int) -> Response:
    """`limit` is on the reply, and on any one event. A server may also answer with plain JSON."""
    chunk = b""
    while not chunk.removeprefix(codecs.BOM_UTF8).strip() and (more := await response.content.readany()):
        chunk = chunk.strip() + more
    # The content type is no guide: gateways label errors as streams, and streams as JSON.
    if response.status >= 300 or chunk.removeprefix(codecs.BOM_UTF8).lstrip()[:1] in (b"{", b"[", b"<"):
        return await read_whole(response, limit, chunk)

    reader, assembler, size = EventReader(), ASSEMBLERS[dialect](), 0
    while chunk:
        _add(assembler, reader.feed(chunk))
        if (size := size + len(chunk)) > MAX_STREAM_BYTES:
            raise too_large(response, MAX_STREAM_BYTES)
        if max(assembler.characters, reader.unfinished_bytes) > limit:
            raise too_large(response, limit)
        if assembler.ended:
            await _let_it_close(response)
            break
        chunk = await response.content.readany()
    else:
        _add(assembler, reader.feed(b"\n\n"))  # a last event may lack its blank line
        assembler.closed()
    if not assembler.ended:
        raise _broken("The stream stopped before the reply was whole.")
    return Response(response.status, response.headers, b"", assembler.body(), assembler.characters > 0)


def _add(assembler: Assembler, events: list[bytes]) -> None:
    for data in events:
        if assembler.ended:
            return
        if data.strip() == b"[DONE]":
            assembler.sentinel()
        elif (event := wire_json.decode(data)) is not None:
            assembler.add(event)
        elif data.strip() not in (b"", b"ping", b"keep-alive"):  # skipping it could drop part of the text
            raise _broken("The stream held an event that is no whole JSON object.")


async def _let_it_close(response: aiohttp.ClientResponse) -> None:
    """So that the connection can be used again. The reply is whole, whatever happens here."""
    if not response.content.is_eof():
        with suppress(aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError):
            async with asyncio.timeout(_CLOSE_SECONDS):
                while await response.content.readany():
                    pass


def _broken(message: str) -> CallError:
    return CallError("transient", message, maybe_billed=True)
