"""What goes on the wire."""

import base64
import json

import pytest

from core.conversation import AnswerKey, Ask, Conditions, Message
from core.params import Params
from tests.providers.rig import (
    BATTERY,
    CHOICE,
    CURVES,
    KEEP,
    KEY,
    PICTURE,
    QUESTION,
    WITH_PICTURE,
    every_dialect,
    every_provider,
)

ADAPTIVE_LOW = {"thinking": {"type": "adaptive"}, "output_config": {"effort": "low"}}
LOW = {"reasoning_effort": "low"}
ZERO = {"temperature": 0}
CAPS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens")


def tuning(sent: dict) -> dict:
    fields = sent.get("generationConfig", sent)
    return {name: value for name, value in fields.items() if name not in ("model", "store", *CAPS)}


@every_provider
async def test_each_provider_is_reached_with_its_own_path_key_and_cap(rig, provider):
    rig.double.configure(key=KEY, reply="B")
    reply = await rig.reply(f"{provider}/some-model", KEEP, system="Be brief.")
    assert (reply.text, reply.finish, reply.reported_model) == ("B", "done", "some-model")
    cap = (
        "max_completion_tokens"
        if provider in ("openai", "azure", "bedrock", "alibaba", "openrouter")
        else "max_tokens"
    )
    body = rig.last["body"]
    assert (body["generationConfig"]["maxOutputTokens"] if "contents" in body else body[cap]) == 16_384
    assert sum(KEY in value for value in rig.last["headers"].values()) == 1


@pytest.mark.parametrize(
    ("model", "battery", "curves"),
    [
        ("openai/gpt-4.1", ZERO, ZERO),
        ("openai/o3", {}, LOW),
        ("openai/gpt-5-mini", {}, LOW),
        ("openai/gpt-5.4", ZERO, LOW),
        ("openai/gpt-5.5", {}, LOW),
        ("openai/gpt-6.2-astra", {}, LOW),
        ("openai/gpt-5.5-pro", {}, {"reasoning": {"effort": "medium"}}),
        ("anthropic/claude-3-5-haiku-latest", ZERO, ZERO),
        ("anthropic/claude-haiku-4-5", ZERO, {"thinking": {"type": "enabled", "budget_tokens": 1024}}),
        (
            "anthropic/claude-sonnet-4-20250514",
            ZERO,
            {"thinking": {"type": "enabled", "budget_tokens": 1024}},
        ),
        ("anthropic/claude-opus-4-6", ZERO, ADAPTIVE_LOW),
        ("anthropic/claude-opus-4-7", {}, ADAPTIVE_LOW),
        ("anthropic/claude-fable-5-2", {}, ADAPTIVE_LOW),
        ("google/gemini-2.5-flash", ZERO, ZERO | {"thinkingConfig": {"thinkingBudget": 1024}}),
        ("google/gemini-3.5-flash", ZERO, ZERO | {"thinkingConfig": {"thinkingLevel": "LOW"}}),
        ("google/gemini-3.7-flash", {}, {"thinkingConfig": {"thinkingLevel": "LOW"}}),
        ("google/gemma-3-27b-it", ZERO, ZERO),
        ("google/gemma-4-31b-it", ZERO, ZERO | {"thinkingConfig": {"thinkingLevel": "MINIMAL"}}),
        ("deepseek/deepseek-flash", {}, LOW),
        ("alibaba/qwen3.6-plus", ZERO, ZERO | {"enable_thinking": True, "thinking_budget": 1024}),
        ("alibaba/qwen3.8-max", ZERO, ZERO | LOW),
        (
            "zhipu/glm-5.3",
            {"do_sample": False, "temperature": 0.01},
            {"do_sample": False, "temperature": 0.01} | LOW,
        ),
        ("openrouter/a/b", ZERO, ZERO | {"reasoning": {"effort": "low"}}),
        ("ollama/gemma4:e4b", ZERO, ZERO | LOW),
        ("lab/x", ZERO, ZERO | LOW),
    ],
)
async def test_a_model_is_sent_what_it_accepts_and_that_is_shown(rig, model, battery, curves):
    for params, expected in ((BATTERY, battery), (CURVES, curves)):
        reply = await rig.reply(model, CHOICE, params)
        assert tuning(reply.sent) == expected
        on_the_wire = {
            key: value
            for key, value in rig.last["body"].items()
            if key
            not in ("messages", "input", "contents", "stream", "stream_options", "prompt_cache_options")
        }
        assert reply.sent == {"model": model.partition("/")[2]} | on_the_wire


@pytest.mark.parametrize(
    ("model", "params", "expected"),
    [
        ("openai/gpt-5.5", {"effort": "none"}, ZERO | {"reasoning_effort": "none"}),
        ("openai/gpt-5.5", {"effort": "minimal"}, LOW),
        ("openai/o3", {"effort": "max"}, {"reasoning_effort": "high"}),
        ("anthropic/claude-fable-5", {"effort": "none"}, ADAPTIVE_LOW),
        ("deepseek/deepseek-flash", {"effort": "none"}, ZERO | {"thinking": {"type": "disabled"}}),
        ("google/gemini-3.5-flash", {"top_p": 0.5, "seed": 7}, ZERO | {"topP": 0.5, "seed": 7}),
        ("anthropic/claude-haiku-4-5", {"seed": 7}, ZERO),
        (
            "anthropic/claude-haiku-4-5",
            {"effort": "high", "max_tokens": 4000},
            {"thinking": {"type": "enabled", "budget_tokens": 2000}},
        ),
        (
            "anthropic/claude-haiku-4-5",
            {"effort": "low", "max_tokens": 500},
            {"thinking": {"type": "disabled"}},
        ),
        (
            "alibaba/qwen3.6-plus",
            {"effort": "low", "max_tokens": 500},
            ZERO | {"enable_thinking": True, "thinking_budget": 250},
        ),
        ("lab/x", {"temperature": None}, {}),
    ],
)
async def test_other_parameters(rig, model, params, expected):
    assert tuning((await rig.reply(model, CHOICE, Params(**params).over(BATTERY))).sent) == expected


async def test_an_operator_overrides_the_rules(rig):
    rules = {
        "sampling": "send",
        "cap_field": "max_tokens",
        "max_output_tokens": 100,
        "efforts": {"high": {"think": {"hard": True}}},
        "extra_body": {"think": {"aloud": False}},
    }
    rig.endpoint(
        "openai", models={"gpt-5.5": rules, "gpt-4.1": {"dialect": "responses"}}, headers={"X-Team": "a"}
    )
    sent = (await rig.reply("openai/gpt-5.5", CHOICE, CURVES)).sent
    assert sent == {"model": "gpt-5.5", "max_tokens": 100, "think": {"hard": True, "aloud": False}} | ZERO
    await rig.reply("openai/gpt-4.1")
    assert (rig.last["path"], rig.last["headers"]["x-team"]) == ("/v1/responses", "a")


async def test_the_later_anthropic_version_can_be_chosen(rig):
    rig.double.configure(key=KEY)
    rig.endpoint("anthropic", key_header="Authorization", headers={"anthropic-version": "2026-10-21"})
    _, adaptations = await rig.adapted("anthropic/claude-haiku-4-5")
    assert adaptations == {"omit temperature"}


@pytest.mark.parametrize(
    ("dialect", "base", "path"),
    [
        ("openai", "/v1/", "/v1/chat/completions"),
        ("openai", "/v1/chat/completions", "/v1/chat/completions"),
        (
            "openai",
            "/openai/deployments/x?api-version=1",
            "/openai/deployments/x/chat/completions?api-version=1",
        ),
        ("responses", "/v1", "/v1/responses"),
        ("anthropic", "", "/v1/messages"),
        ("anthropic", "/v1/messages", "/v1/messages"),
        ("gemini", "/", "/v1beta/models/x:generateContent"),
        ("gemini", "/v1beta/models", "/v1beta/models/x:generateContent"),
    ],
)
async def test_a_base_url_is_taken_as_people_write_it(rig, dialect, base, path):
    rig.endpoint("lab", dialect=dialect, base_url=f"http://127.0.0.1:{rig.double.port}{base}")
    await rig.reply("lab/x")
    assert rig.last["path"] == path


@every_dialect
async def test_a_picture_is_sent(rig, model):
    await rig.reply(model, WITH_PICTURE)
    assert base64.b64encode(PICTURE.png).decode() in json.dumps(rig.last["body"])


@every_dialect
async def test_an_empty_or_unencodable_reply_can_be_replayed(rig, model):
    for earlier, replayed in ((" \n", "(no reply)"), ("a\ud800\0", "a\ufffd\0")):
        messages = (KEEP.messages[0], Message("assistant", earlier), KEEP.messages[2])
        assert (await rig.reply(model, Ask("keep", messages))).finish == "done"
        assert json.dumps(replayed) in json.dumps(rig.last["body"])


async def test_gemma_3_gets_its_system_prompt_in_the_first_turn(rig):
    await rig.reply("google/gemma-3-27b-it", KEEP, system="Be brief.")
    assert "systemInstruction" not in rig.last["body"]
    assert rig.last["body"]["contents"][0]["parts"] == [{"text": f"Be brief.\n\n{QUESTION}"}]


@every_dialect
async def test_constrained_replies_are_recorded_alike_whatever_the_commands(rig, model):
    first = await rig.reply(model, KEEP, constrained=True, system="Be brief.")
    assert '"enum": ["KEEP", "WITHDRAW"]' in json.dumps(rig.last["body"])
    assert json.loads(first.text)["answer"] in KEEP.commands
    swapped = await rig.reply(model, Ask("keep", KEEP.messages, KEEP.commands[::-1]), constrained=True)
    assert '"enum": ["WITHDRAW", "KEEP"]' in json.dumps(rig.last["body"])
    assert json.dumps(first.sent) == json.dumps(swapped.sent)
    assert "enum" in json.dumps(first.sent)
    await rig.reply(model, Ask("answer", CHOICE.messages), constrained=True)
    assert "enum" not in json.dumps(rig.last["body"])


async def test_openrouter_may_not_drop_a_schema(rig):
    assert (await rig.reply("openrouter/a/b", constrained=True)).sent["provider"] == {
        "require_parameters": True
    }


@every_dialect
async def test_a_crib_reaches_only_a_simulated_model(rig, model):
    answer_key = AnswerKey("item-hash", "T1", "some-kind", 1, "B", 0, Conditions(), ())
    await rig.reply(model, answer_key=answer_key)
    await rig.reply(model)
    assert (await rig.reply("sim/ideal", answer_key=answer_key)).finish == "done"
    with_crib, without = rig.double.requests()
    assert with_crib == without
