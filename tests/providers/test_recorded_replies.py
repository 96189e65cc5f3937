"""Replies recorded from live providers, through our readers. The providers' SDKs say what each holds."""

import json
from collections import Counter

import anthropic
import openai
from google import genai

from core.params import Params
from providers.calls import CallError
from tests.providers.rig import WITH_LOGPROBS, call_to
from tests.shared_data import SHARED, needs_shared

pytestmark = needs_shared


def events_in(row):
    if not row["streamed"]:
        return [json.loads(row["body"])]
    return [json.loads(line[5:]) for line in row["body"].splitlines() if line.startswith("data: {")]


def by_the_sdk(row):
    """The text, and the tokens read and written."""
    events, streamed = events_in(row), row["streamed"]
    if row["dialect"] == "openai":
        kind = openai.types.chat.ChatCompletionChunk if streamed else openai.types.chat.ChatCompletion
        chunks = [kind.construct(**each) for each in events]
        said = [choice.delta if streamed else choice.message for each in chunks for choice in each.choices]
        usage = next(each.usage for each in reversed(chunks) if each.usage)
        return (
            "".join(each.content or "" for each in said),
            usage.prompt_tokens,
            usage.total_tokens - usage.prompt_tokens,
        )
    if row["dialect"] == "responses":
        response = openai.types.responses.Response.construct(
            **events[-1]["response"] if streamed else events[0]
        )
        response.output = [each for each in response.output if getattr(each, "phase", None) != "commentary"]
        return response.output_text, response.usage.input_tokens, response.usage.output_tokens
    if row["dialect"] == "gemini":
        chunks = [
            genai.types.GenerateContentResponse._from_response(response=each, kwargs={}) for each in events
        ]
        usage = chunks[-1].usage_metadata
        written = (usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0)
        return "".join(each.text or "" for each in chunks), usage.prompt_token_count, written
    message = None if streamed else anthropic.types.Message.construct(**events[0])
    for event in events if streamed else ():
        if event["type"] != "ping":
            message = anthropic.lib.streaming._messages.accumulate_event(
                event=event, current_snapshot=message, json_bufs={}
            )
    usage = message.usage
    read = (
        usage.input_tokens + (usage.cache_read_input_tokens or 0) + (usage.cache_creation_input_tokens or 0)
    )
    return "".join(each.text for each in message.content if each.type == "text"), read, usage.output_tokens


async def test_every_recorded_reply_is_read_as_its_sdk_reads_it(rig):
    rows = [json.loads(line) for line in (SHARED / "real/provider-replies.jsonl").read_text().splitlines()]
    outcomes, with_tokens = Counter(), 0
    for row in rows:
        rig.endpoint(row["provider"], dialect=row["dialect"], models={"*": {"logprobs": "send"}})
        if row["dialect"] == "responses":  # the double has that path for OpenAI alone
            rig.endpoint(row["provider"], base_url=rig.double.base_url())
        rig.double.configure(raw_status=row["status"], raw_body=row["body"].encode().decode("latin-1"))
        params = Params(temperature=0, effort="xhigh" if "effort" in row["body"][:200] else None)
        call = call_to(f"{row['provider']}/recorded", WITH_LOGPROBS, params, system="Be brief.")
        try:
            reply = await rig.gateway.call(call)
        except CallError as error:
            outcomes[row["status"], error.adaptation or error.kind] += 1
            continue
        outcomes[row["status"], reply.finish] += 1
        assert (reply.text, reply.usage.input, reply.usage.output) == by_the_sdk(row), row["model"]
        assert "".join(token.text for token in reply.tokens) in ("", reply.text)
        assert (reply.usage.usd is not None) == (row["provider"] == "openrouter" and '"cost"' in row["body"])
        with_tokens += bool(reply.tokens)

    assert len(rows) == 101
    assert with_tokens == 2
    assert outcomes == {
        (200, "done"): 82,
        (200, "truncated"): 1,  # OpenRouter's, which ends in an error about the cap
        (400, "fold system prompt"): 1,
        (400, "omit temperature"): 1,
        (400, "skip effort xhigh"): 1,
        (400, "model"): 2,
        (404, "model"): 3,
        (400, "request"): 7,  # files, tools and roles that we never send
        (429, "throttled"): 3,
    }
