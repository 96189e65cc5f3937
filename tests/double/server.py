"""The provider double, on the running event loop.

    async with Double() as double:
        double.configure("x", latency=0.05, fault_rate=0.2)
        endpoint = Endpoint(base_url=double.base_url())

`process.DoubleProcess` has the same methods, and runs it in a process of its own.
"""

import asyncio
import time
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any, Self

import orjson
from aiohttp import web

from tests.double.batch_apis import BatchApis
from tests.double.batches import Batches
from tests.double.behaviour import Behaviour, Limits
from tests.double.delivery import deliver, deliver_stream
from tests.double.envelopes import Outgoing, error, throttle
from tests.double.events import EVENTS, bad_key
from tests.double.incoming import BASE_PATHS, Incoming, read_request, route
from tests.double.ledger import Account
from tests.double.model import Model
from tests.double.replies import Generation, render
from tests.double.strictness import rejection
from tests.double.tokens import add_logprobs

CONTROLS = ("configure", "configure_batches", "limit", "ledger", "requests", "reset")
_TRUNCATED = "Could not finish the message because max_tokens or model output limit was reached."


class Double:
    def __init__(self, port: int = 0) -> None:
        self.port = port
        self.reset()

    async def __aenter__(self) -> Self:
        # A call ends when its client leaves, so that it no longer counts as in flight.
        server = web.Server(self._handle, handler_cancellation=True, access_log=None)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=4096).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    def base_url(self, provider: str = "openai") -> str:
        """The path decides whose envelopes and codes the double uses."""
        return f"http://127.0.0.1:{self.port}{BASE_PATHS[provider]}"

    def configure(self, model: str = "*", **fields: Any) -> None:
        """Changes the given fields of `Behaviour`. A model's own fields hold over those of `*`."""
        Behaviour(**fields)
        self._settings[model] |= fields
        for name, each in self._models.items():
            if model in ("*", name):
                each.change(self._behaviour(name), new_script="script" in fields)

    def configure_batches(self, **fields: Any) -> None:
        """Sets the whole `BatchBehaviour`."""
        self.batches.configure(**fields)

    def limit(self, **fields: Any) -> None:
        """Sets the `Limits` that hold over all models together."""
        self._limits = Limits(**fields)

    def ledger(self, arrivals: bool = False) -> dict[str, Any]:
        """`Account.report` for all models together, and under `models` for each. Arrivals are Unix times."""
        batches = self.batches.report()
        each = {name: account.report(arrivals) for name, account in self._accounts.items()}
        return self._total.report(arrivals) | {"models": each, "batches": batches}

    def requests(self) -> list[dict[str, Any]]:
        """The `path`, `headers` and `body` of each request to a model with `record` set, and its `reply`."""
        return self._recorded

    def reset(self, keep_behaviour: bool = False) -> None:
        if not keep_behaviour:
            self._settings: dict[str, dict[str, Any]] = defaultdict(dict)
            self._limits = Limits()
        self.batches = Batches(self._run_row)
        self._batch_apis = BatchApis(self.batches, lambda: self._settings["*"].get("key"))
        self._models: dict[str, Model] = {}
        self._total = Account()
        self._accounts: dict[str, Account] = defaultdict(Account)
        self._recorded: list[dict[str, Any]] = []

    def _behaviour(self, model: str) -> Behaviour:
        return Behaviour(**self._settings["*"] | self._settings[model])

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        raw = await request.content.read()
        if request.path.startswith("/control/"):
            return self._control(request.path.removeprefix("/control/"), raw)
        if request.method != "POST" or (found := route(request.path)) is None:
            if (response := await self._batch_apis.handle(request, raw)) is not None:
                return response
            return web.json_response({"error": {"message": f"Unknown URL: {request.path}"}}, status=404)
        try:
            call = read_request(*found, request.headers, orjson.loads(raw))
        except (ValueError, KeyError, TypeError, AttributeError) as cause:
            return web.json_response({"error": {"message": f"Malformed request: {cause!r}"}}, status=400)
        call.streams |= request.path.endswith(":streamGenerateContent") and request.query.get("alt") == "sse"
        return await self._serve(request, raw, call, self._model(call.model))

    def _model(self, name: str) -> Model:
        if name not in self._models:
            self._models[name] = Model(name, self._behaviour(name))
        return self._models[name]

    def _run_row(self, call: Incoming) -> Outgoing:
        """Of a batch. Its faults must be ones that have a body."""
        model, raw = self._model(call.model), orjson.dumps(call.body)
        identity, made = hash((call.model, raw)), model.generate(call)
        sent = rejection(call, model.behaviour) or EVENTS[model.next_event(call, raw, identity)](call, None)
        if sent.body is None:
            _fill(sent, call, made, model.behaviour)
            for account in (self._total, self._accounts[call.model]):
                account.bill(identity, made.input_tokens, made.output_tokens, False)
        return sent

    def _control(self, name: str, raw: bytes) -> web.Response:
        if name not in CONTROLS:
            return web.Response(status=404, text=f"The controls are {CONTROLS}.")
        try:
            return web.Response(body=orjson.dumps(getattr(self, name)(**orjson.loads(raw or b"{}"))))
        except (ValueError, TypeError) as cause:
            return web.Response(status=400, text=str(cause))

    async def _serve(
        self, request: web.BaseRequest, raw: bytes, call: Incoming, model: Model
    ) -> web.StreamResponse:
        behaviour, made, now = model.behaviour, model.generate(call), time.time()
        identity = hash((request.path, raw))
        limited = ((self._total, self._limits), (self._accounts[call.model], behaviour))
        cap_counts = self._limits.cap_counts or behaviour.cap_counts
        tokens = made.input_tokens + ((cap_counts and call.cap) or made.output_tokens)
        for account, _ in limited:
            account.arrive(now, tokens)
        billed, abandoned = False, True
        try:
            cause, sent = _refusal(call, behaviour) or _over_limit(call, limited, now, tokens) or (None, None)
            if sent is None:
                cause = model.next_event(call, raw, identity)
                sent = EVENTS[cause](call, behaviour.retry_after)
            if billed := sent.body is None:
                _fill(sent, call, made, behaviour)
            else:
                for account, _ in limited:
                    account.refusals[cause] += 1
                if behaviour.echo_key and isinstance(sent.body, dict) and "error" in sent.body:
                    sent.body["error"]["message"] += f" (key {call.key}, ending in {call.key[-4:]})"
            sent.headers |= _rate_headers(call, limited, now) | behaviour.headers
            if behaviour.record:
                headers = {name.lower(): value for name, value in request.headers.items()}
                reply = sent.body if isinstance(sent.body, dict) else None
                self._recorded.append(
                    {"path": request.raw_path, "headers": headers, "body": call.body, "reply": reply}
                )
            if behaviour.latency and billed:
                await asyncio.sleep(model.latency())
            elif behaviour.refusal_latency and not billed:
                await asyncio.sleep(behaviour.refusal_latency)
            if call.streams and _is_a_reply(sent) and not behaviour.plain_replies:
                response = await deliver_stream(request, call, sent, behaviour.hang_seconds)
            else:
                response = await deliver(request, sent, behaviour.hang_seconds)
            abandoned = False
            return response
        finally:
            for account, _ in limited:
                account.in_flight -= 1
                if billed:  # as a provider does, whether or not the client stayed for the reply
                    account.bill(identity, made.input_tokens, made.output_tokens, abandoned)


_Limited = tuple[tuple[Account, Limits], ...]


def _is_a_reply(sent: Outgoing) -> bool:
    whole = sent.status == 200 and sent.delivery == "whole"
    return whole and isinstance(sent.body, dict) and not sent.body.get("error")


def _refusal(call: Incoming, behaviour: Behaviour) -> tuple[str, Outgoing] | None:
    if behaviour.key is not None and call.key != behaviour.key:
        return "bad_key", bad_key(call)
    sent = rejection(call, behaviour)
    return sent and ("rejected", sent)


def _over_limit(call: Incoming, limited: _Limited, now: float, tokens: int) -> tuple[str, Outgoing] | None:
    for account, limits in limited:
        if (wait := account.wait_needed(limits, now, tokens)) is not None:
            return "over_limit", throttle(call, wait if limits.limit_hints else None)
    for account, _ in limited:
        account.admit(now, tokens)
    return None


def _fill(sent: Outgoing, call: Incoming, made: Generation, behaviour: Behaviour) -> None:
    if behaviour.raw_body is not None:
        sent.status, sent.body = behaviour.raw_status, behaviour.raw_body.encode("latin-1")
    elif made.truncated and behaviour.truncation == "400":
        sent.status, sent.body = 400, error(call, 400, _TRUNCATED).body
    else:
        sent.body = render(call, made, behaviour)
        add_logprobs(sent.body, call, made, behaviour)


def _rate_headers(call: Incoming, limited: _Limited, now: float) -> dict[str, str]:
    for account, limits in limited:
        if (limit := limits.requests_per_minute) and limits.limit_hints:
            wait = account.seconds_to_reset(now)
            resets = {
                "openai": ("x-ratelimit-{}-requests", f"{wait:.3f}s"),
                "azure": ("x-ratelimit-{}-requests", f"{wait:.0f}"),
                "anthropic": (
                    "anthropic-ratelimit-requests-{}",
                    datetime.fromtimestamp(now + wait, UTC).isoformat(),
                ),
            }
            if call.provider in resets:
                name, reset = resets[call.provider]
                values = {"limit": limit, "remaining": account.requests_left(limit), "reset": reset}
                return {name.format(part): str(value) for part, value in values.items()}
    return {}
