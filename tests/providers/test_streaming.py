import asyncio
import socket
from dataclasses import replace

import anthropic
import openai
import orjson
import pytest
from google import genai
from hypothesis import given, settings
from hypothesis import strategies as st

from core.endpoints import Endpoint
from providers.builtin import BUILT_IN
from providers.catalog import Catalog
from providers.streaming.events import EventReader
from providers.transport import MAX_REPLY_BYTES
from tests.double.incoming import read_request, route
from tests.double.streams import error_event, events_of, on_the_wire
from tests.providers.rig import CHOICE, KEY, WITH_LOGPROBS, every_dialect
from tests.providers.sdk_types import ANTHROPIC, CHAT, GEMINI, RESPONSES, adapter, unknown_fields

EVENT_TYPES = {
    CHAT: openai.types.chat.ChatCompletionChunk,
    RESPONSES: openai.types.responses.ResponseStreamEvent,
    ANTHROPIC: anthropic.types.RawMessageStreamEvent,
    GEMINI: genai.types.GenerateContentResponse,
}


def last_stream(rig):
    sent = rig.last
    call = read_request(*route(sent["path"].partition("?")[0]), sent["headers"], sent["body"])
    return call, events_of(call, sent["reply"])


def send_raw(rig, stream: bytes):
    rig.double.configure(raw_body=stream.decode("latin-1"), headers={"content-type": "text/event-stream"})


@every_dialect
@pytest.mark.parametrize(
    "behaviour",
    [
        {"reasoning": "native", "prose_length": 900, "cached_tokens": 5},
        {"reasoning": "details"},
        {"reasoning_tokens": 10**6},
        {"usage": "none"},
        {"always": "block"},
    ],
)
async def test_a_stream_gives_the_reply_that_a_plain_call_does(rig, model, behaviour):
    rig.double.configure(**behaviour)
    streamed = await rig.reply(model, WITH_LOGPROBS)
    assert rig.last["body"].get("stream") or rig.last["path"].endswith(":streamGenerateContent?alt=sse")
    rig.double.configure(plain_replies=True)
    assert await rig.reply(model, WITH_LOGPROBS) == streamed
    rig.endpoint(model.partition("/")[0], stream=False)
    assert await rig.reply(model, WITH_LOGPROBS) == streamed
    assert "stream" not in f"{rig.last['path']} {list(rig.last['body'])}"


@every_dialect
async def test_the_doubles_events_are_of_the_sdks_types(rig, model):
    rig.double.configure(reasoning="native", prose_length=100)
    await rig.reply(model, WITH_LOGPROBS)
    call, events = last_stream(rig)
    events = [each for each in events if each != {"type": "ping"}] + [error_event(call)] * (
        model == RESPONSES
    )
    assert len(events) > 5
    assert unknown_fields([adapter(EVENT_TYPES[model]).validate_python(each) for each in events]) == []


@every_dialect
@pytest.mark.parametrize("fault", ["stream_ends_early", "stream_cut", "error_in_stream"])
async def test_a_stream_that_stops_short_is_a_failure_that_may_be_billed(rig, model, fault):
    rig.double.configure(always=fault, prose_length=200)
    error = await rig.error(model)
    assert (error.kind, error.maybe_billed, error.usage) == ("transient", True, None)


@every_dialect
async def test_no_prefix_of_a_stream_passes_for_a_reply(rig, model):
    rig.double.configure(reasoning="native")
    whole = await rig.reply(model)
    stream = on_the_wire(*last_stream(rig)).rstrip()
    ends = [place for place in range(len(stream)) if stream[place] == ord("\n")]
    for end in (0, *ends, len(stream) - 1):
        send_raw(rig, stream[:end])
        assert (await rig.error(model)).maybe_billed
    send_raw(rig, stream)
    assert await rig.reply(model) == whole


async def test_an_event_that_cannot_be_read_is_not_skipped(rig):
    await rig.reply(CHAT)
    send_raw(rig, on_the_wire(*last_stream(rig)).replace(b'{"content"', b'{content"', 1))
    assert "no whole JSON" in str(await rig.error(CHAT))


async def test_an_error_after_the_model_has_begun_blames_no_parameter(rig):
    error = b'data: {"error": {"message": "stream disconnected", "type": "invalid_request_error"}}\n\n'
    send_raw(rig, b'data: {"choices": [{"delta": {"content": "So"}}]}\n\n' + error)
    failure = await rig.error(CHAT)
    assert (failure.kind, failure.adaptation, failure.maybe_billed) == ("transient", None, True)


async def test_silence_has_its_own_deadline(rig):
    rig.endpoint("openai", silence_seconds=0.2)
    rig.double.configure(always="stream_goes_silent")
    error = await rig.error(CHAT)
    assert (error.kind, error.maybe_billed, "silence_seconds" in str(error)) == ("transient", True, True)

    rig.endpoint("openai", silence_seconds=30, timeout_seconds=0.4)
    rig.double.configure(always="hang")  # blank lines keep coming
    assert "timeout_seconds" in str(await rig.error(CHAT))


@pytest.mark.parametrize("events", [1, 9])
async def test_a_stream_past_the_limit_is_refused(rig, events):
    text = "x" * (2 * MAX_REPLY_BYTES // events)
    send_raw(rig, (b"data: " + orjson.dumps({"choices": [{"delta": {"content": text}}]}) + b"\n\n") * events)
    error = await rig.error(CHAT)
    assert (error.kind, error.maybe_billed, "8 MiB" in str(error)) == ("request", True, True)


async def test_a_key_split_over_events_is_still_removed(rig):
    rig.double.configure(echo_key=True)
    assert KEY[-12:] not in (await rig.reply(CHAT, replace(CHOICE, commands=()))).text


async def test_a_streams_connection_is_kept_alive_and_used_again(rig):
    for _ in range(3):
        await rig.reply(ANTHROPIC)
        await asyncio.sleep(0)
    (idle,) = rig.gateway.transport._session.connector._conns.values()
    ((protocol, _),) = idle
    assert protocol.transport.get_extra_info("socket").getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)


def test_only_the_paid_providers_stream_unasked():
    own = {"base_url": "http://127.0.0.1:9/v1"}
    configured = {
        "proxy": Endpoint(**own, provider="openai"),
        "asked": Endpoint(**own, stream=True, timeout_seconds=5),
        "eu": Endpoint(base_url="https://eu.api.openai.com/v1"),
    }
    described = {each.name: each for each in Catalog(configured, {}).endpoints()}
    plain = {name for name, each in described.items() if not each.stream}
    assert plain == {"sim", "proxy", "vllm", "llamacpp", "ollama"} < {"sim", "proxy", *BUILT_IN}
    assert [described[name].timeout_seconds for name in ("openai", "asked", "proxy")] == [3600, 5, 600]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from([b"\n", b"\r\n", b"\r"]), st.lists(st.integers(1, 7), min_size=1))
def test_events_are_read_alike_however_the_bytes_arrive(end, sizes):
    stream = end.join(
        [b"\xef\xbb\xbfdata: a", b"", b": note", b"event: x", b"data:b", b"data:  c", b"", b"data: d"]
    )
    reader, events, start = EventReader(), [], 0
    while start < len(stream):
        size = sizes[start % len(sizes)]
        events += reader.feed(stream[start : start + size])
        start += size
    assert events == [b"a", b"b\n c"]
