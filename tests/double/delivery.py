"""Puts a response on the wire, whole or broken."""

import asyncio

import orjson
from aiohttp import web

from tests.double.envelopes import Outgoing

_BLANK_LINE_SECONDS = 0.01


async def deliver(request: web.BaseRequest, sent: Outgoing, hang_seconds: float) -> web.StreamResponse:
    body = sent.body if isinstance(sent.body, bytes) else orjson.dumps(sent.body)
    headers = {"content-type": "application/json"} | sent.headers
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
