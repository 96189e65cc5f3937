"""Sends one call to one model, and turns whatever happens into a Reply or a CallError."""

from dataclasses import dataclass
from functools import lru_cache, partial

from yarl import URL

from core.endpoints import Dialect
from core.errors import InvalidInputError
from providers import wire_json
from providers.calls import Call, CallError, Reply, Usage
from providers.catalog import Catalog, ResolvedModel
from providers.classify_error import NO_PICTURES, NO_SCHEMA, SentRequest
from providers.read_response import read_response
from providers.redaction import Redactor
from providers.request_plan import DEFAULT_CAP, DIALECTS, Plan, plan_for
from providers.streaming.reading import read_stream
from providers.token_bounds import most_input_tokens
from providers.transport import (
    MAX_LOGPROBS_REPLY_BYTES,
    MAX_REPLY_BYTES,
    Target,
    Transport,
    deadline,
    proxy_for,
    read_whole,
)

# Large, so that the samples under one seed are not those under the next.
_SEED_STRIDE = 1_000_003


@dataclass(frozen=True, slots=True)
class Address:
    target: Target
    redactor: Redactor


class Gateway:
    """Belongs to the event loop of its first call. It never retries: that is the caller's to decide."""

    def __init__(self, catalog: Catalog) -> None:
        self.transport = Transport()
        self.address = lru_cache(maxsize=4096)(self._address)
        self._catalog = catalog

    async def call(self, call: Call) -> Reply:
        try:
            model = self._catalog.resolve(call.model)
        except InvalidInputError as error:  # a worker's configuration or variables can differ from the API's
            raise CallError("model", str(error)) from None
        if model.simulated:
            from providers.sim import respond

            return respond.reply(model.name, call)

        plan, request = _prepare(model, call)
        address = self.address(model, plan.dialect, plan.streams)
        payload = wire_json.encode(plan.body(call.system, call.ask.messages, call.cache_at))
        limit = MAX_LOGPROBS_REPLY_BYTES if plan.sent.top_logprobs else MAX_REPLY_BYTES
        read = partial(read_stream, dialect=plan.dialect) if plan.streams else read_whole
        response = await self.transport.send("POST", address.target, payload, partial(read, limit=limit))
        return read_response(response, plan, request, address.redactor)

    def worst_case(self, call: Call) -> Usage:
        """An upper bound on what the call can be billed. Raises as `Catalog.resolve` does."""
        model = self._catalog.resolve(call.model)
        read = most_input_tokens(call)
        if model.simulated:
            return Usage(read, call.params.max_tokens or DEFAULT_CAP)
        plan = _plan(model, call)
        written = plan.sent.cap + model.rules.tokens_beyond_cap
        # Writing to a cache is the dearest way to be read, and some providers do it unasked.
        return Usage(read, written, cache_written=read)

    async def close(self) -> None:
        await self.transport.close()

    def _address(self, model: ResolvedModel, dialect: Dialect, stream: bool = False) -> Address:
        endpoint, wire = model.endpoint, DIALECTS[dialect]
        base = URL(endpoint.base_url or "")
        path, _, query = wire.path(base.raw_path.rstrip("/"), model.name, stream=stream).partition("?")
        url = base.with_path(path, encoded=True, keep_query=True).update_query(query)
        headers = (
            {"content-type": "application/json", "user-agent": "metacog"} | wire.HEADERS | endpoint.headers
        )
        if key := self._catalog.variable(endpoint.api_key_env):
            name = (endpoint.key_header or wire.KEY_HEADER).lower()
            headers[name] = f"Bearer {key}" if name == "authorization" else key
        timeout = deadline(endpoint.timeout_seconds, endpoint.silence_seconds if stream else None)
        return Address(Target(url, timeout, headers, proxy_for(url, self._catalog.variable)), Redactor(key))


def _prepare(model: ResolvedModel, call: Call) -> tuple[Plan, SentRequest]:
    """Raises a CallError if the model is known not to take the call."""
    plan, request = describe(model, call, batched=False)
    if request.has_picture and not model.rules.vision:
        raise CallError("model", f"{NO_PICTURES} If it can, set vision = true in its configuration.")
    if request.constrained and not model.rules.json_schema:
        raise CallError("model", f"{NO_SCHEMA} If it can, set json_schema = true in its configuration.")
    return plan, request


def describe(model: ResolvedModel, call: Call, *, batched: bool) -> tuple[Plan, SentRequest]:
    has_picture = any(message.picture for message in call.ask.messages)
    constrained = call.constrained and bool(call.ask.commands)
    plan, endpoint = _plan(model, call, batched), model.endpoint
    return plan, SentRequest(
        endpoint.provider, endpoint.api_key_env, model.name, plan.sent, has_picture, constrained
    )


def _plan(model: ResolvedModel, call: Call, batched: bool = False) -> Plan:
    ask, params = call.ask, call.params
    if ask.temperature is not None:
        params = params.model_copy(update={"temperature": ask.temperature})
    if ask.sample and params.seed is not None:
        params = params.model_copy(update={"seed": (params.seed + ask.sample * _SEED_STRIDE) % 2**31})
    commands = ask.commands if call.constrained else ()
    return plan_for(model, params, call.adaptations, commands, bool(call.system), ask.logprobs, batched)
