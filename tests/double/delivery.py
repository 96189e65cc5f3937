"""Puts a response on the wire, whole or broken."""

import asyncio

import orjson
from aiohttp import web

from tests.double.envelopes import Outgoing
from tests.double.incoming import Incoming
from tests.double.streams import error_event, events_of, on_the_wire

_BLANK_LINE_SECONDS = 0.01


async def deliver_stream(
    request: web.BaseRequest, call: Incoming, sent: Outgoing, hang_seconds: float
) -> web.StreamResponse:
    events, headers = events_of(call, sent.body), {"content-type": "text/event-stream"} | sent.headers
    if sent.stream_fault:
        events = events[: len(events) // 2 or 1] + [error_event(call)] * (sent.stream_fault == "error")
    response = web.StreamResponse(headers=headers)
    await response.prepare(request)
    await response.write(on_the_wire(call, events, whole=not sent.stream_fault))
    if sent.stream_fault == "silence":
        await asyncio.sleep(hang_seconds)
    if sent.stream_fault == "cut" and request.transport is not None:
        request.transport.close()
    else:
        await response.write_eof()
    return response


async def deliver(request: web.BaseRequest, sent: Outgoing, hang_seconds: float) -> web.StreamResponse:
    body = sent.body if isinstance(sent.body, bytes) else orjson.dumps(sent.body)
    headers = {"content-type": "application/json"} | sent.headers
    if sent.stream_fault:
        sent.delivery = "cut"
    if sent.delivery == "whole":
        return web.Response(status=sent.status, body=body, headers=headers)

    response = web.StreamResponse(status=sent.status, headers=headers)
    if sent.delivery == "cut":
        response.content_length = len(body)
        await response.prepare(request)
        await response.write(body[: len(body) // 2])
    elif sent.delivery != "drop":
        # A hang sends blank lines too, which defeats a client that has only a timeout between reads.
        await response.prepare(request)
        is_hang = sent.delivery == "hang"
        pause = min(0.1, hang_seconds) if is_hang else _BLANK_LINE_SECONDS
        for _ in range(round(hang_seconds / max(pause, 1e-6)) if is_hang else 3):
            await response.write(b"\n")
            await asyncio.sleep(pause)
        if not is_hang:
            await response.write_eof(body)
            return response
    if request.transport is not None:
        request.transport.close()
    return response
