from dataclasses import replace

import pytest

from core.conversation import Message
from tests.providers.rig import CHOICE, KEEP
from tests.providers.sdk_types import as_the_sdk_knows_it

LONG = Message("user", "Some background. " * 500 + CHOICE.messages[0].text)
QUESTION = replace(CHOICE, messages=(LONG,))
PROBE = replace(KEEP, messages=(LONG, *KEEP.messages[1:]))
MARKED = ("anthropic/claude-sonnet-5-5", "openai/gpt-6-luna", "openai/gpt-6-luna-healthcare")


@pytest.mark.parametrize(
    "model", [*MARKED, "bedrock/anthropic.claude-sonnet-5-5", "openrouter/anthropic/claude-opus-5"]
)
async def test_a_long_question_is_written_once_and_then_read(rig, model):
    first = (await rig.reply(model, QUESTION, cache_at=(-1,))).usage
    second = await rig.reply(model, PROBE, cache_at=(-3,))
    assert (first.cache_written, second.usage.cached, second.usage.cache_written) == (
        first.input,
        first.input,
        0,
    )
    assert "cache" not in str(second.sent)
    if model in MARKED:
        assert as_the_sdk_knows_it(rig.last["path"], rig.last["body"]) == rig.last["body"]


@pytest.mark.parametrize("model", MARKED)
async def test_nothing_is_written_that_would_not_be_read(rig, model):
    for ask, cache_at in ((QUESTION, ()), (KEEP, (-3, -1))):  # no later call; too short
        assert (await rig.reply(model, ask, cache_at=cache_at)).usage.cache_written == 0
        unasked_writes = (
            model.startswith("openai") and rig.last["body"]["prompt_cache_options"]["mode"] != "explicit"
        )
        assert not unasked_writes


@pytest.mark.parametrize("model", ["openai/gpt-5.5", "azure/gpt-6-luna", "google/gemini-3.8-flash", "lab/x"])
async def test_a_provider_that_takes_no_marks_gets_none(rig, model):
    await rig.reply(model, PROBE, cache_at=(-3, -1))
    assert "cache" not in str(rig.last["body"])
