"""Makes every form safe to send twice, to reload and to go Back to. A form need do nothing for it.

`page` puts a token in each form. Of the requests that bring one token with the same fields, the first is
served, and the rest get its redirect. A page that answers a form is kept, and the browser is sent to fetch
it, so that its history holds no POST.
"""

import asyncio
import hashlib
import json
import secrets
import zlib
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self, TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

from fastapi import Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.pages.addresses import ROOT
from api.pages.forms.markup import TOKEN
from api.pages.rendering import ONE_VIEW, redirect
from api.pages.visitors import Visitor, get_cookie
from formats.limits import MAX_COLUMNS
from store.auth import form_answers
from store.database import TRANSIENT_ERRORS

T = TypeVar("T")

_LEASE = timedelta(seconds=30)
_POLL_SECONDS = 0.05
# Later than this, pressing the same button again is meant.
_REPEATS_WITHIN = timedelta(minutes=5)
_PAGES_LAST = timedelta(days=1)
_KEPT_PAGE = "answer"  # in an address


class AnsweredError(Exception):
    """The request has an answer already, and its route must not run."""

    def __init__(self, response: Response) -> None:
        self.response = response


@dataclass
class _Answer:
    status: int
    headers: list[tuple[str, str]]
    body: str

    @classmethod
    def of(cls, messages: list[Message]) -> Self:
        body = b"".join(each.get("body", b"") for each in messages)
        return cls(messages[0]["status"], Headers(raw=messages[0]["headers"]).items(), body.decode())

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        return cls(*json.loads(zlib.decompress(packed)))

    def pack(self) -> bytes:
        return zlib.compress(json.dumps([self.status, self.headers, self.body]).encode())

    def has(self, header: str) -> bool:
        return any(name == header.lower() for name, _ in self.headers)

    def response(self) -> Response:
        response = Response(self.body, self.status)
        response.raw_headers = [(name.encode(), value.encode("latin-1")) for name, value in self.headers]
        return response


@dataclass
class _Sending:
    claim: str | None = None
    renewing: asyncio.Task[None] | None = None


async def answer_once(request: Request, _: Visitor) -> AsyncIterator[None]:
    """A dependency of every router, after that which checks who is calling."""
    if request.method != "POST":
        await _show_kept_page(request)
        yield
        return
    sending: _Sending = request.state.sending
    async with request.form(max_files=1, max_fields=3 * MAX_COLUMNS) as form:
        if form.get(TOKEN):
            secret = await run_in_threadpool(_fingerprint, request, form)
            while not await _stored(request, form_answers.claim, secret, _LEASE):
                if found := await _stored(request, form_answers.find, secret):
                    raise AnsweredError(_Answer.unpack(found).response())
                await asyncio.sleep(_POLL_SECONDS)
            sending.claim, sending.renewing = secret, asyncio.create_task(_renew(request, secret))
        yield


class KeepAnswers:
    """Middleware that stores what `answer_once` looks for, before the browser hears of it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            await self._app(scope, receive, send)
            return
        request, messages = Request(scope), list[Message]()
        sending = request.state.sending = _Sending()

        async def hold(message: Message) -> None:
            messages.append(message)

        answer = None
        try:
            await self._app(scope, receive, hold)
            answer = _Answer.of(messages)
        finally:
            await _settle(request, sending, answer)
        response = answer.response()
        if answer.body and "text/html" in request.headers.get("accept", "") and not is_htmx(request):
            response = await _keep_page(request, answer) or response
        await response(scope, receive, send)


def is_htmx(request: Request) -> bool:
    return "hx-request" in request.headers


async def _settle(request: Request, sending: _Sending, answer: _Answer | None) -> None:
    """Only a redirect says that something was done. A form that was refused may be tried again."""
    if not (sending.claim and sending.renewing):
        return
    sending.renewing.cancel()
    with suppress(*TRANSIENT_ERRORS):  # the user must still hear of what was done
        if answer and (answer.has("location") or answer.has("hx-redirect")):
            await _stored(request, form_answers.keep, sending.claim, answer.pack(), _REPEATS_WITHIN)
        else:
            await _stored(request, form_answers.forget, sending.claim)


async def _keep_page(request: Request, answer: _Answer) -> Response | None:
    """Its address is that of the page which had the form, so that is what shows once it has expired."""
    try:
        origin = urlsplit(request.headers.get("referer", ""))
    except ValueError:
        return None
    if not origin.path.startswith(f"{ROOT}/"):
        return None
    if answer.status == 401:  # which that page will now say too
        return redirect(f"{origin.path}?{origin.query}".removesuffix("?"))
    token, lifetime = secrets.token_urlsafe(16), _REPEATS_WITHIN if answer.has(ONE_VIEW) else _PAGES_LAST
    try:
        await _stored(request, form_answers.keep, _page_secret(request, token), answer.pack(), lifetime)
    except TRANSIENT_ERRORS:
        return None
    query = dict(parse_qsl(origin.query)) | {_KEPT_PAGE: token}
    return redirect(f"{origin.path}?{urlencode(query)}")


async def _show_kept_page(request: Request) -> None:
    if not (token := request.query_params.get(_KEPT_PAGE)) or is_htmx(request):
        return
    secret = _page_secret(request, token)
    if found := await _stored(request, form_answers.find, secret):
        answer = _Answer.unpack(found)
        if answer.has(ONE_VIEW):
            await _stored(request, form_answers.forget, secret)
        raise AnsweredError(answer.response())


def _page_secret(request: Request, token: str) -> str:
    """The page is for the session that sent the form, while that lasts."""
    return f"page {token} {getattr(request.state, 'caller', None) and get_cookie(request, 'session')}"


def _fingerprint(request: Request, form: FormData) -> str:
    """Without the cookies, which the first of two clicks may or may not have changed by now."""
    fields = []
    for name, value in form.multi_items():
        if isinstance(value, str):
            fields.append([name, value])
        else:
            digest = hashlib.file_digest(value.file, "sha256").hexdigest()  # type: ignore[call-overload]
            fields.append([name, value.filename or "", digest])
            value.file.seek(0)
    return json.dumps([request.url.path, request.url.query, is_htmx(request), fields])


async def _renew(request: Request, secret: str) -> None:
    """A claim lapses soon after its process dies, however long an import may take."""
    while True:
        await asyncio.sleep(_LEASE.total_seconds() / 4)
        with suppress(*TRANSIENT_ERRORS):
            await _stored(request, form_answers.renew, secret, _LEASE)


async def _stored(request: Request, work: Callable[..., T], *arguments: Any) -> T:
    engine = request.app.state.service.engine

    def transact() -> T:
        with engine.begin() as connection:
            return work(connection, *arguments)

    return await run_in_threadpool(transact)
