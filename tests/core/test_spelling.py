"""Invisible characters in names: those that spell are kept, and no others tell two names apart."""

import pytest

from core.spelling import is_printable, name_key, tidied

SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    "name", ["علی\u200cرضا", "ශ්\u200dරී", "അവന്\u200d", "🏳\ufe0f\u200d🌈", "\U0001fa77", SCOTLAND]
)
def test_a_name_keeps_the_characters_that_spell_it(name):
    assert (is_printable(name), tidied(name)) == (True, name)


@pytest.mark.parametrize("name", ["\u202eAda", "علی\u2067", "Ada\U000e0041", "\u200d", "gpt\u200d4", "é\0"])
def test_what_hides_or_reorders_text_is_not_printable(name):
    assert not is_printable(name)


def test_what_pasting_brings_along_is_dropped():
    assert tidied("\ufeffA\u200dda \u200b Love\xadlace\u200f\xa0") == "Ada Lovelace"


def test_names_that_read_alike_have_one_key():
    assert len(set(map(name_key, ["Zoë", "zoe\u0308", "\uff3aoë\u200d", "Zoë\ufe0f\u3164"]))) == 1
    assert name_key("Zoë") != name_key("Zoe")
    assert name_key("\u3164\u200d\u2800") == ""
