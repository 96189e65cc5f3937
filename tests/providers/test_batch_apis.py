"""Our batch requests and the double's batch APIs, held against the providers' own SDKs."""

import asyncio
from datetime import UTC, datetime, timedelta

import anthropic
import openai
import orjson
import pytest
from google import genai

from providers import wire_json
from providers.batches.apis import BATCH_APIS
from providers.batches.base import UnprovenError
from providers.calls import CallError
from providers.gateway import describe
from tests.providers.rig import KEY, call_to, every_dialect
from tests.providers.sdk_types import (
    ANTHROPIC,
    CHAT,
    GEMINI,
    adapter,
    as_the_sdk_knows_it,
    plain,
    unknown_fields,
)

RECENTLY = datetime.now(UTC) - timedelta(minutes=10)


def api_for(rig, model):
    resolved = rig.catalog.resolve(model)
    return BATCH_APIS[resolved.dialect](rig.gateway, resolved, resolved.dialect)


async def submit(rig, model, token="token", size=4):
    call, api = (
        call_to(model, params=call_to(model).params.model_copy(update={"temperature": None})),
        api_for(rig, model),
    )
    plan, _ = describe(rig.catalog.resolve(model), call, batched=True)
    body = wire_json.encode(plan.body("Be brief.", call.ask.messages))
    return await api.create(await api.stage(token, [(f"{token}-{n}", body) for n in range(size)]))


async def submit_each_kind_of_row(rig, model):
    """One is answered, one fails, and two expire."""
    rig.double.configure(key=KEY, reply="B", script=["ok", "500"])
    rig.double.configure_batches(scripts={model.partition("/")[2]: ["expire"]})
    return (await submit(rig, model)).id, f"http://127.0.0.1:{rig.double.port}"


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


async def test_openais_sdk_reads_our_batch(rig):
    batch_id, _ = await submit_each_kind_of_row(rig, CHAT)
    fields = {
        name: each for name, each in rig.double.batches.held[batch_id].fields.items() if name != "cause"
    }
    assert adapter(openai.types.BatchCreateParams).validate_python(fields) == fields
    for line in map(orjson.loads, rig.double.batches.files[fields["input_file_id"]].splitlines()):
        assert as_the_sdk_knows_it(line["url"], line["body"]) == line["body"]
    async with openai.AsyncOpenAI(
        api_key=KEY, base_url=rig.double.base_url(), _strict_response_validation=True
    ) as client:
        (batch,) = [each async for each in client.batches.list()]
        assert (unknown_fields(batch), batch.status, batch.metadata) == ([], "expired", {"metacog": "token"})
        assert len((await client.files.content(batch.error_file_id)).text.splitlines()) == 3
        stored = await client.files.create(file=("a.jsonl", orjson.dumps(line)), purpose="batch")
        assert (
            await client.batches.create(**fields | {"input_file_id": stored.id})
        ).request_counts.total == 1


async def test_anthropics_sdk_reads_our_batch(rig):
    batch_id, root = await submit_each_kind_of_row(rig, ANTHROPIC)
    fields = {"requests": rig.double.batches.held[batch_id].fields["requests"]}
    assert plain(adapter(anthropic.types.messages.BatchCreateParams).validate_python(fields)) == fields
    async with anthropic.AsyncAnthropic(
        api_key=KEY, base_url=root, _strict_response_validation=True
    ) as client:
        (batch,) = [each async for each in client.messages.batches.list()]
        results = [each async for each in await client.messages.batches.results(batch.id)]
    checked = [type(each).model_validate(each.to_dict()) for each in results]
    assert unknown_fields([batch, *checked]) == []
    assert sorted(each.result.type for each in results) == ["errored", "expired", "expired", "succeeded"]


@pytest.mark.filterwarnings("ignore:Inheritance class AiohttpClientSession")
async def test_googles_sdk_reads_our_batch_and_sends_one_like_it(rig):
    batch_id, root = await submit_each_kind_of_row(rig, GEMINI)
    async with genai.Client(
        api_key=KEY, vertexai=False, http_options={"base_url": root, "api_version": "v1beta"}
    ).aio as client:
        (listed,) = [each async for each in await client.batches.list()]
        batch = await client.batches.get(name=batch_id)
        rows = [
            {"contents": "Which?", "metadata": {"key": "k"}, "config": {"system_instruction": "Be brief."}}
        ]
        await client.batches.create(model="m", src=rows, config={"display_name": "theirs"})
    assert (listed.display_name, batch.state) == ("token", genai.types.JobState.JOB_STATE_EXPIRED)
    results = {
        each.metadata["key"]: each.error.code if each.error else each.response.text
        for each in batch.dest.inlined_responses
    }
    assert results == {"token-0": "B", "token-1": 13}
    ours, theirs = (each.fields["batch"] for each in rig.double.batches.held.values())
    (our_row, *_), (their_row,) = (each["inputConfig"]["requests"]["requests"] for each in (ours, theirs))
    assert (set(ours), set(our_row), set(our_row["request"])) == (
        set(theirs),
        set(their_row),
        set(their_row["request"]),
    )


@every_dialect
async def test_a_batch_is_found_by_its_token_among_others(rig, model):
    api, ours = api_for(rig, model), await submit(rig, model, "ours")
    for number in range(4):
        await submit(rig, model, f"other{number}")
    assert await api.find("ours", 4, RECENTLY, set()) == ours.id
    assert await api.find("never-sent", 4, RECENTLY, set()) is None


async def test_an_unlabelled_batch_that_still_runs_is_neither_taken_nor_ruled_out(rig):
    rig.double.configure_batches(holds={"claude-haiku-4-5": "running"})
    api, other = api_for(rig, ANTHROPIC), await submit(rig, ANTHROPIC, "other")
    with pytest.raises(UnprovenError):
        await api.find("ours", 4, RECENTLY, set())
    ruled_out = (5, RECENTLY, set()), (4, RECENTLY, {other.id}), (4, RECENTLY + timedelta(days=1), set())
    assert await asyncio.gather(*(api.find("ours", *each) for each in ruled_out)) == [None] * 3


@every_dialect
async def test_a_list_that_cannot_be_fetched_does_not_pass_for_empty(rig, model):
    rig.double.configure(key="another")
    with pytest.raises(CallError, match="Check the key"):
        await api_for(rig, model).find("ours", 4, RECENTLY, set())
