import json
import logging
import traceback

import pytest

from providers.redaction import Redactor
from tests.providers.rig import KEY, every_dialect


def shows_key(text: str) -> bool:
    return KEY[-4:] in text or any(KEY[start : start + 8] in text for start in range(len(KEY) - 7))


@every_dialect
async def test_an_echoed_key_is_in_no_reply(rig, model, caplog):
    caplog.set_level(logging.DEBUG)
    rig.double.configure(echo_key=True, reasoning="native", reply="B", reported_model=KEY)
    reply = await rig.reply(model)
    assert KEY in json.dumps(rig.last["reply"])
    assert reply.text == "Your key is [key].\nB"
    assert not shows_key(f"{reply!r} {vars(rig.gateway)} {rig.catalog.resolve(model)} {caplog.text}")


@every_dialect
async def test_an_echoed_key_is_in_no_error(rig, model):
    events = ["bad_key", "500", "429", "empty_account", "bad_request", "error_in_200", "cut", "drop", "ok"]
    rig.double.configure(echo_key=True, script=events, finish_reason=KEY)
    for _ in events:
        error = await rig.error(model)
        assert error.__context__ is None
        assert not shows_key("".join(traceback.format_exception(error)) + repr(vars(error)))


@pytest.mark.parametrize(
    "body",
    [
        KEY,
        f"<title>{KEY}</title>",
        json.dumps({"error": {"code": KEY}}),
        json.dumps({"error": "x" * 590 + KEY}),
    ],
)
async def test_a_key_anywhere_in_an_error_is_removed(rig, body):
    rig.double.configure(raw_status=400, raw_body=body)
    assert not shows_key(str(await rig.error("lab/x")))


@pytest.mark.parametrize(
    "echo",
    [KEY, KEY[:20], KEY[7:30], KEY[-13:], f"{KEY[:5]}***{KEY[-4:]}", f"****{KEY[-4:]}", f"sk-…{KEY[-4:]}"],
)
def test_a_part_of_a_key_is_removed(echo):
    assert Redactor(KEY).reply(f"See {echo}, twice: {echo}") == "See [key], twice: [key]"
    assert Redactor(KEY).line(f"See {echo}.") == "See [key]."


@pytest.mark.parametrize("key", [KEY, "", "A", "EMPTY", "anything", "sk-no-key-required"])
def test_a_models_own_words_are_left_alone(key):
    words = "**A**... The set is EMPTY, so anything is required. sk-test"
    assert Redactor(key).reply(words) == words


def test_a_short_key_is_still_removed_from_an_error():
    assert Redactor("abc").line("Bad key abc in abcdef") == "Bad key [key] in abcdef"
