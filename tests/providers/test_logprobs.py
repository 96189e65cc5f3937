"""From a list of logprobs to the tokens of a text."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.conversation import Token
from providers.dialects import responses
from providers.logprobs import aligned, are_flattened
from tests.shared_data import SHARED, needs_shared


def entry(token, logprob=-0.5, top=()):
    spelt = {"token": "?", "bytes": list(token)} if isinstance(token, bytes) else {"token": token}
    return spelt | {"logprob": logprob, "top_logprobs": [entry(*each) for each in top]}


@pytest.mark.parametrize(
    ("text", "listed", "expected"),
    [
        ("Answer: B", ["Answer", ":", " B"], ["Answer", ":", " B"]),
        ("B", [" B", "\n", "<|END_OF_TURN_TOKEN|>", ""], ["B"]),
        ("\nB \n", ["B"], ["\n", "B", " \n"]),
        ("B", ["<think>", "B", " or", " A", "</think>", "\n\n", "B", "</s>"], ["B"]),
        ("B", ["A", "</", "think", ">B"], ["B"]),
        ("<think>A</think>B", ["<think>", "A", "</think>", "B"], ["<think>", "A", "</think>", "B"]),
        ("<think>\nA</think>B", ["A", "</think>", "B"], ["<think>\n", "A", "</think>", "B"]),
        ("{B}\n", ["```", "json", "\n", "{", "B", "}", "\n", "```", ""], ["{", "B", "}", "\n"]),
        ("{B}", ["```json\n{", "B", "}\n``", "`"], ["{", "B", "}"]),
        ("`B`", ["`", "B", "`"], ["`", "B", "`"]),
        ("It is <b>", ["It", " is ", "<b>"], ["It", " is ", "<b>"]),
        ("H₂O", [b"H", b"\xe2", b"\x82", b"\x82O"], ["H", "₂O"]),
        ("H₂O", ["H", "<0xE2>", "<0x82>", "<0x82>", "O"], ["H", "₂", "O"]),
        ("H₂O", ["H", "", "", "₂", "O"], ["H", "₂", "O"]),
        ("是 鑫鑫。", ["是", " \ufffd", "\ufffd", "\ufffd", "\ufffd", "。"], ["是", " 鑫鑫", "。"]),
        ("🙂", ["\ufffd", "\ufffd"], ["🙂"]),
        # These spell something else, or not all of it.
        ("B", ["A"], []),
        ("B", ["AB"], []),
        ("B", ["B", " or", " A"], []),
        ("Answer: B", [" B"], []),
        ("Answer: B", ["Answer", ":"], []),
        ("B", [], []),
    ],
)  # fmt: skip
def test_tokens_are_those_of_the_text_alone(text, listed, expected):
    assert [token.text for token in aligned(text, [entry(each) for each in listed])] == expected


def test_the_answer_takes_its_own_logprob_and_not_one_from_the_reasoning():
    entries = [entry("B", -3), entry("</think>"), entry(""), entry("B", -0.1, [("B", -0.1), (" A", -2.5)])]
    assert aligned("B", entries) == (Token("B", -0.1, (("B", -0.1), (" A", -2.5))),)


def test_a_split_character_has_the_probability_of_all_its_parts():
    entries = [entry(b"\xc3", -1, [("e", -0.7)]), entry(b"\xa9", -0.25)]
    assert aligned("é", entries) == (Token("é", -1.25),)


@pytest.mark.parametrize("sentinel", [-9999, -9999.0, -3.4028234663852886e38, float("-inf")])
def test_a_sentinel_is_no_logprob(sentinel):
    top = [("A", -0.2), ("C", -2.0), ("B", sentinel)]
    assert aligned("B", [entry("B", sentinel, top)]) == (Token("B", -2.0, (("A", -0.2), ("C", -2.0))),)
    assert aligned("B", [entry("B", sentinel)]) == ()


@pytest.mark.parametrize("logprob", [None, "-0.1", True, 0.9, float("nan"), [], 10**400])
def test_a_malformed_logprob_gives_no_tokens(logprob):
    assert aligned("B", [entry("B", logprob)]) == ()


def test_a_logprob_rounded_above_zero_is_zero():
    assert aligned("B", [entry("B", 1e-7)]) == (Token("B", 0.0),)


def test_only_certainty_with_impossible_rivals_is_taken_for_a_temperature_of_zero():
    forced = entry("{", 0, [("{", 0), ("[", -9999)])
    assert are_flattened([forced, entry("B", 0, [("B", 0), ("A", -9999)])])
    assert not are_flattened([forced, entry("B", 0, [("B", 0), ("A", -21.5)])])
    assert not are_flattened([entry("B", 0)])


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "B", " B", "é", "\ufffd"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["token", "logprob", "bytes"]), inner)
    ),
    max_leaves=5,
)
_ENTRY = st.fixed_dictionaries(
    {"token": st.text("Bé \ufffd", max_size=2) | _JSON, "logprob": st.just(-1) | _JSON},
    optional={"bytes": _JSON, "top_logprobs": _JSON},
)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.text("Bé ", max_size=3), st.lists(_ENTRY, max_size=3))
def test_whatever_is_listed_the_tokens_spell_the_text_or_there_are_none(text, entries):
    are_flattened(entries)
    tokens = aligned(text, entries)
    assert "".join(token.text for token in tokens) in (text, "")
    assert all(token.logprob <= 0 for token in tokens)


@needs_shared
def test_the_recorded_replies_of_a_live_provider():
    lines = (SHARED / "real/provider-replies.jsonl").read_text().splitlines()
    plain, stream = (body for line in lines if '"logprob"' in (body := json.loads(line)["body"]))
    last_event = json.loads(stream.strip().rpartition("\ndata: ")[2])
    for body in (json.loads(plain), last_event["response"]):
        listed = body["output"][0]["content"][0]["logprobs"]
        tokens = aligned(responses.read(body).text, responses.logprobs(body))
        assert len(tokens) > 5
        assert tokens == tuple(Token(each["token"], each["logprob"]) for each in listed)
