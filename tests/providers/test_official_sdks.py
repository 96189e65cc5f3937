"""Our requests and the double's replies, held against the providers' own SDKs."""

from itertools import product
from typing import get_args

import anthropic
import openai
import pydantic
import pytest
from google import genai

from core.params import Effort, Params
from tests.double.process import DoubleProcess
from tests.providers.rig import (
    CHOICE,
    DIALECT_MODELS,
    KEEP,
    KEY,
    LOGPROBS_MODELS,
    QUESTION,
    WITH_LOGPROBS,
    WITH_PICTURE,
    every_dialect,
)
from tests.providers.sdk_types import (
    ANTHROPIC,
    CHAT,
    GEMINI,
    REPLY_TYPES,
    RESPONSES,
    as_the_sdk_knows_it,
    unknown_fields,
)


@pytest.mark.parametrize(
    "model",
    [*DIALECT_MODELS, "openai/gpt-6-sol", "anthropic/claude-opus-5", "google/gemini-2.5-flash"],
)
async def test_our_requests_are_of_the_sdks_types(rig, model):
    for ask, constrained in product((KEEP, WITH_PICTURE), (False, True)):
        await rig.reply(model, ask, system="Be brief.", constrained=constrained)
    for effort in get_args(Effort):
        await rig.reply(model, CHOICE, Params(temperature=0, top_p=0.9, seed=1, effort=effort))
    for request in rig.double.requests():
        body = dict(request["body"])
        if model == ANTHROPIC:  # the SDK knows only the later version of the API, which dropped these two
            body = {name: value for name, value in body.items() if name not in ("temperature", "top_p")}
        assert as_the_sdk_knows_it(request["path"], body) == body


@every_dialect
async def test_a_wrong_request_would_be_noticed(rig, model):
    await rig.reply(model)
    path, body = rig.last["path"], as_the_sdk_knows_it(rig.last["path"], rig.last["body"])
    turns = next(body[name] for name in ("messages", "input", "contents") if name in body)
    turns[0]["invented"] = 1
    try:
        noticed = as_the_sdk_knows_it(path, body) != body
    except pydantic.ValidationError:
        noticed = True
    assert noticed


@every_dialect
async def test_the_doubles_replies_are_of_the_sdks_types(rig, model):
    refusal = {ANTHROPIC: "refusal", GEMINI: "SAFETY"}.get(model, "content_filter")
    behaviours = [
        {"reasoning": "native", "cached_tokens": 5},
        {"reasoning": "commentary"},
        *({"reasoning_tokens": 10**6, "truncation": form} for form in ("null", "empty", "missing")),
        {"finish_reason": refusal},
        *([{"always": "block"}] if model == GEMINI else []),
    ]
    for behaviour in behaviours:
        rig.double.configure(**behaviour)
        await rig.reply(model)
        assert unknown_fields(REPLY_TYPES[model].model_validate(rig.last["reply"])) == []


def test_the_official_clients_can_use_the_double(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    messages = [{"role": "user", "content": QUESTION}]
    with DoubleProcess() as double:
        root = f"http://127.0.0.1:{double.port}"
        double.configure(key=KEY, reply="B", reasoning="native")
        double.configure("gone", always="unknown_model")
        with openai.OpenAI(api_key=KEY, base_url=double.base_url(), max_retries=0) as client:
            assert (
                client.chat.completions.create(model="x", messages=messages).choices[0].message.content == "B"
            )
            assert client.responses.create(model="x", input=messages).output_text == "B"
            with pytest.raises(openai.NotFoundError) as missing:
                client.chat.completions.create(model="gone", messages=messages)
            assert missing.value.code == "model_not_found"
        with anthropic.Anthropic(api_key=KEY, base_url=root, max_retries=0) as client:
            assert client.messages.create(model="x", max_tokens=99, messages=messages).content[-1].text == "B"
            with pytest.raises(anthropic.NotFoundError) as missing:
                client.messages.create(model="gone", max_tokens=99, messages=messages)
            assert (
                anthropic.types.ErrorResponse.model_validate(missing.value.body).error.type
                == "not_found_error"
            )
        with genai.Client(api_key=KEY, vertexai=False, http_options={"base_url": root}) as client:
            assert client.models.generate_content(model="x", contents=QUESTION).text == "B"
            with pytest.raises(genai.errors.ClientError) as missing:
                client.models.generate_content(model="gone", contents=QUESTION)
            assert missing.value.status == "NOT_FOUND"
        assert double.ledger()["answered"] == 4


@pytest.mark.parametrize("model", LOGPROBS_MODELS)
async def test_logprobs_are_asked_and_given_in_the_sdks_types(rig, model):
    assert (await rig.reply(model, WITH_LOGPROBS)).tokens
    assert as_the_sdk_knows_it(rig.last["path"], rig.last["body"]) == rig.last["body"]
    reply_type = REPLY_TYPES[(CHAT, RESPONSES, GEMINI)[LOGPROBS_MODELS.index(model)]]
    assert unknown_fields(reply_type.model_validate(rig.last["reply"])) == []
