import json

import pytest

from core.conversation import Ask, Message
from core.params import Params
from providers.adaptations import Adaptable, adaptation_for
from tests.providers.rig import CHOICE, CURVES, DIALECT_MODELS, WITH_PICTURE, every_dialect

EVERYTHING = Params(temperature=0, top_p=0.9, seed=1, effort="low", max_tokens=16_384)


@pytest.mark.parametrize(
    ("model", "behaviour", "adaptation", "gone"),
    [
        ("openai/new", {"rejects": ["temperature"]}, "omit temperature", "temperature"),
        ("google/new", {"rejects": ["temperature"]}, "omit temperature", "temperature"),
        ("anthropic/claude-3-5-haiku", {"rejects": ["temperature"]}, "omit temperature", "temperature"),
        ("anthropic/claude-3-5-haiku", {"rejects": ["top_p"]}, "omit top_p", "top_p"),
        ("lab/x", {"rejects": ["seed"]}, "omit seed", "seed"),
        ("openai/gpt-5.5", {"efforts": ["medium"]}, "skip effort low", '"low"'),
        ("openai/gpt-5.5-pro", {"efforts": ["high"]}, "skip effort medium", "medium"),
        ("anthropic/claude-opus-5", {"rejects": ["effort"]}, "omit effort", "thinking"),
        ("google/new", {"efforts": ["MEDIUM"]}, "skip effort low", "LOW"),
        ("ollama/x", {"rejects": ["effort"]}, "omit effort", "effort"),
        ("google/new", {"rejects": ["system"]}, "fold system prompt", "systemInstruction"),
        ("vllm/x", {"rejects": ["system"]}, "fold system prompt", '"system"'),
        ("openai/new", {"rejects": ["system"]}, "fold system prompt", '"system"'),
        ("lab/x", {"rejects": ["max_tokens"]}, "rename cap", "max_tokens"),
        ("azure/x", {"rejects": ["max_completion_tokens"]}, "rename cap", "max_completion_tokens"),
        ("openai/new", {"rejects": ["chat"]}, "use responses", "messages"),
        ("openai/gpt-5.5", {"rejects": ["stream"]}, "no streaming", "stream"),
        ("openai/gpt-6-luna", {"rejects": ["cache_marks"]}, "no cache marks", "prompt_cache"),
        *(
            (f"{name}/x", {"max_cap": 4096}, "cap at 4096", "16384")
            for name in ("openai", "anthropic", "google", "deepseek", "alibaba")
        ),
        *(
            (f"{name}/x", {"context": 8192}, "cap at 4096", "16384")
            for name in ("openai", "anthropic", "vllm")
        ),
        ("vllm/x", {"context": 16_384}, "cap at 8192", "16384"),
    ],
)
async def test_a_rejected_parameter_is_changed_once(rig, model, behaviour, adaptation, gone):
    rig.double.configure(**behaviour)
    reply, adaptations = await rig.adapted(model, CHOICE, EVERYTHING, system="Be brief.")
    assert (reply.finish, adaptations) == ("done", {adaptation})
    before, after = (json.dumps(each["body"]) for each in rig.double.requests())
    assert gone in before
    assert gone not in after + json.dumps(reply.sent)
    assert "Be brief." in after


async def test_adaptations_add_up(rig):
    rig.double.configure(rejects=["temperature", "max_tokens", "effort"], max_cap=2000)
    reply, adaptations = await rig.adapted("lab/x", CHOICE, CURVES)
    assert reply.sent == {"model": "x", "max_completion_tokens": 2000}
    skipped = {f"skip effort {level}" for level in ("low", "medium", "minimal")}
    assert adaptations == {"omit temperature", "rename cap", "cap at 2000", "omit effort", *skipped}


async def test_a_refused_effort_of_none_becomes_the_lowest_that_is_taken(rig):
    rig.double.configure(efforts=["low", "high"])
    reply, _ = await rig.adapted("openrouter/a/b", CHOICE, Params(effort="none"))
    assert reply.sent["reasoning"] == {"effort": "low"}


async def test_a_model_that_thinks_only_in_a_stream_stops_thinking_only_without_one(rig):
    rig.double.configure(rejects=["thinking_unstreamed"])
    assert (await rig.adapted("alibaba/qwen3-32b", CHOICE, CURVES))[1] == set()
    rig.endpoint("alibaba", stream=False)
    reply, adaptations = await rig.adapted("alibaba/qwen3-32b", CHOICE, CURVES)
    assert (adaptations, "thinking_budget" in reply.sent) == ({"disable thinking"}, False)


async def test_a_change_that_did_not_help_is_not_asked_for_again(rig):
    rig.double.configure(rejects=["max_tokens", "max_completion_tokens"])
    assert (await rig.error("lab/x", adaptations=frozenset({"rename cap"}))).kind == "request"


async def test_a_prompt_that_is_too_long_does_not_lower_the_cap(rig):
    rig.double.configure(context=8192)
    assert (await rig.error("lab/x", Ask("answer", (Message("user", "word " * 8000),)))).kind == "request"


async def test_a_models_name_is_not_taken_for_a_parameter(rig):
    rig.double.configure(raw_status=400, raw_body='{"error": {"message": "kimi-thinking is closed today"}}')
    assert (await rig.error("lab/kimi-thinking", CHOICE, CURVES)).kind == "request"


@pytest.mark.parametrize(
    ("said", "adaptation"),
    [
        ("`max_completion_tokens` must be less than or equal to `8192`, the maximum value", "cap at 8192"),
        ("max_tokens参数非法：限制数值范围[1,4096]", "cap at 4096"),
        (
            "maximum context length is 4096 tokens. you requested 16384 output tokens "
            "and your prompt contains 2500 input tokens",
            "cap at 1024",
        ),
        (
            "maximum context length is 8192 tokens. however, your messages resulted in 9000 tokens",
            None,
        ),
        ("no endpoints found that can handle the requested parameters", "omit temperature"),
        ("unsupported parameter: 'top_p'", None),  # it was not sent
    ],
)
def test_other_wordings(said, adaptation):
    assert (
        adaptation_for(said, Adaptable(16_384, frozenset({"omit temperature", "rename cap"}))) == adaptation
    )


@pytest.mark.parametrize("model", [*DIALECT_MODELS, "deepseek/x"])
async def test_a_rejected_schema_stops_the_model_and_is_never_dropped(rig, model):
    rig.double.configure(rejects=["schema"])
    error = await rig.error(model, CHOICE, CURVES, constrained=True)
    assert (error.kind, "without `constrained`" in str(error)) == ("model", True)


@pytest.mark.parametrize("model", [*DIALECT_MODELS, "deepseek/x", "openrouter/x", "vllm/x", "llamacpp/x"])
async def test_a_model_without_vision_is_stopped(rig, model):
    rig.double.configure(vision=False)
    error = await rig.error(model, WITH_PICTURE, CURVES)
    assert (error.kind, "cannot take pictures" in str(error)) == ("model", True)


async def test_what_is_known_not_to_work_is_not_sent(rig):
    assert (await rig.error("deepseek/deepseek-v4-pro", WITH_PICTURE)).kind == "model"
    assert (await rig.error("zhipu/glm-5.3", WITH_PICTURE)).kind == "model"
    assert (await rig.error("zhipu/glm-5.3", constrained=True)).kind == "model"
    assert rig.double.requests() == []
    for model in ("zhipu/glm-5.3-flash", "zhipu/glm-4.6v", "deepseek/deepseek-flash"):
        assert (await rig.reply(model, WITH_PICTURE)).finish == "done"


@every_dialect
async def test_a_rejection_is_not_billed(rig, model):
    rig.double.configure(max_cap=1000)
    error = await rig.error(model)
    assert (error.kind, error.status, error.maybe_billed) == ("adapt", 400, False)
