"""T5's keys, from the text alone, in exact fractions."""

import re
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from tests.items.battery.samples import check_keys, find, form, numbered_lines, numbers, sample

WORDS = dict(
    zip(
        re.findall(
            r"\w+",
            "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
            "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety",
        ),
        [*range(1, 20), *range(20, 100, 10)],
        strict=True,
    )
)
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
MILLI, CENTI = Fraction(1, 1000), Fraction(1, 100)
UNITS = {
    "mm": MILLI,
    "cm": CENTI,
    "m": 1,
    "centimetres": CENTI,
    "metres": 1,
    "kilometres": 1000,
    "mg": MILLI,
    "g": 1,
    "kg": 1000,
    "grams": 1,
    "kilograms": 1000,
    "mL": MILLI,
    "cL": CENTI,
    "L": 1,
    "minutes": 1,
    "hours": 60,
    "days": 24 * 60,
    "weeks": 7 * 24 * 60,
}


def spelled(text):
    total = group = 0
    for word in re.split("[ -]", text):
        if word in SCALES:
            total, group = total + group * SCALES[word], 0
        else:
            group = group * 100 if word == "hundred" else group + WORDS[word]
    return total + group


def evaluate(text, names):
    if not re.search(r"\d", text):
        first, *taken = map(spelled, text.split(" minus "))
        return first - sum(taken)
    for sign, python in (("×", "*"), ("−", "-"), ("^", "**"), ("% of", "/ 100 *"), (" mod ", " % ")):
        text = text.replace(sign, python)
    text = re.sub(r"(?<=\d) (?=[A-Za-z])", " * ", text)
    return eval(re.sub(r"[\d.]+", r"Fraction('\g<0>')", text), {"Fraction": Fraction}, names)


def made_up_units(question):
    rates = dict(re.findall(r"^1 (\w+) = (.*)$", question, re.MULTILINE))

    class Worth(dict):
        def __missing__(self, name):
            if name == "Fraction":
                raise KeyError(name)
            self[name] = evaluate(rates[name], self) if name in rates else 1
            return self[name]

    return Worth() if rates else UNITS


def magnitude(text, question):
    if "number of words" in text:
        return len(text.split('"')[1].split())
    if "after going" in text:
        value = Fraction(numbers(text)[0])
        for way, size in re.findall(r"(up|down) (\d+)%", text):
            value += value * int(size) / (100 if way == "up" else -100)
        return value
    if text.startswith("x ="):
        value = None
        for line in text.splitlines():
            value = evaluate(line.removeprefix("x = "), {"x": value})
        return value
    if text.startswith("start with"):
        first, *lines = text.splitlines()
        value = evaluate(first.removeprefix("start with "), UNITS)
        for line in lines:
            times, plus = find(r"times (.*), then add (.*)", line)
            value = value * evaluate(times, {}) + evaluate(plus, UNITS)
        return value % evaluate(find(r"take away (.*) as many", question), UNITS)
    return evaluate(text, made_up_units(question))


def magnitudes(question):
    texts = dict(re.findall(r"(Quantity \w):\s(.*?)\n\n", question, re.DOTALL))
    texts = texts or {text: text for text in find(r"^Which.*: (.*) or (.*)\?", question)}
    return {option: magnitude(text, question) for option, text in texts.items()}


def comparison(question):
    values = magnitudes(question)
    assert len(set(values.values())) == 2
    return (max if "larger" in question.splitlines()[-1] else min)(values, key=values.get)


def pick(meaning, pair, score):
    low, high = sorted(pair)
    middle = Fraction(low + high, 2)
    assert (low + high) % 2 == 1
    takes_high = {
        "larger": True,
        "smaller": False,
        "odd": high % 2 == 1,
        "even": high % 2 == 0,
        "nearer": score > middle,
        "farther": score < middle,
    }
    return high if takes_high[find(rf"\b({'|'.join(takes_high)})\b", meaning)] else low


def switching(question):
    if question.startswith("The rule of a game"):
        rules = re.findall(r"pick (the \w+ number)", question)
        for *pair, picked in re.findall(r"From (\d+) and (\d+) you picked (\d+)", question):
            assert pick(rules[0], map(int, pair), 0) == int(picked)
        return pick(rules[-1], numbers(question)[-2:], 0)
    meanings = dict(re.findall(r"([A-Z]+) means ([^.]+)", question))
    score, *update = numbers(question.split("\n\n")[0])
    cue = None
    for line in numbered_lines(question):
        cue = line.split(":")[0] if ":" in line else cue
        picked = pick(meanings[cue], numbers(line), score)
        score = (score * update[0] + picked) % update[1] if update else score + picked
    return score


@pytest.mark.parametrize("kind", ["format_flexibility", "inhibitory_control"])
def test_comparison_keys(kind):
    check_keys("T5", kind, comparison)


def test_switching_keys():
    check_keys("T5", "task_switching", switching)


def test_five_formats_are_crossed_with_four_ratios():
    items = [item for item in form(0).items if item.kind == "format_flexibility"]
    formats = ("digits", "words", "expressions", "mixed_units", "scientific")
    assert {(item.meta["format"], item.meta["ratio"]) for item in items} == set(
        product(formats, (1.11, 1.28, 2.53, 4.5))
    )


def test_magnitudes_stand_in_their_stated_ratio():
    for item in [item for item in sample("T5") if item.kind == "format_flexibility"][:100]:
        smaller, larger = sorted(magnitudes(item.question).values())
        assert float(larger / smaller) == pytest.approx(item.meta["ratio"], abs=0.011)


def test_sixteen_blocks_switch_and_nine_do_not():
    questions = [item.question for item in form(0).items if item.kind == "task_switching"]
    switches = ["now changes" in each or len(re.findall(r"\d\. [A-Z]+:", each)) > 1 for each in questions]
    assert Counter(switches) == {True: 16, False: 9}


def test_every_look_is_met_both_agreeing_and_conflicting():
    items = [item for item in form(0).items if item.kind == "inhibitory_control"]
    cells = Counter((item.meta["look"], item.meta["congruent"]) for item in items)
    assert len(cells) == 14
    assert min(cells.values()) >= 3
