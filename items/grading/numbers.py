"""Grading an answer whose key is a number, in exact arithmetic."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from items.grading.claim import claims, is_denied
from items.reading.number_words import with_digits

_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_NUMBER = re.compile(
    r"(?<![\w.^])(?P<sign>(?<![)%])-|minus |negative )?"
    r"(?:(?:(?P<whole>[0-9]+) )?(?P<top>[0-9]+)/(?P<bottom>0*[1-9][0-9]*)(?!\.?[0-9])"
    r"|(?P<digits>(?:[0-9]{1,3}(?:(?:,[0-9]{3})+|(?: [0-9]{3})+)(?![0-9])|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+)"
    r"(?:(?:e|(?:\*| ?x ?)10\^)(?P<exponent>[-+]?[0-9]{1,3})(?![0-9]))?)"
    rf"(?: (?P<scale>{'|'.join(_SCALES)})\b)?(?P<percent> ?%| per ?cent\b)?"
)
_UNITS = (
    "s sec second", "min minute", "h hr hour", "day", "week", "month", "yr year", "mm millimetre millimeter",
    "cm centimetre centimeter", "m metre meter", "km kilometre kilometer", "mi mile", "ft foot feet",
    "mg milligram", "g gram", "kg kilogram", "lb pound", "ml millilitre milliliter", "l litre liter",
    "°c celsius", "°f fahrenheit", "k kelvin", "bc bce", "ad ce", "° degree",
)  # fmt: skip
_UNIT_OF = {name + plural: names for names in _UNITS for name in names.split() for plural in ("", "s")}
_WORD = re.compile(r" ?(?:degrees (?=[cfk]))?(°?[a-z]+|°)")
_IN_A_TERM = re.compile(
    r"[+*/^!]\S|-[0-9]|\.[0-9]|(?!st\b|nd\b|rd\b|th\b)(?:[a-z]+[0-9]|[xyzni]\b|pi\b|sqrt)"
)
_AFTER_A_TERM = re.compile(r"(?:[0-9a-z)][+*/]|[0-9)]-|(?:sqrt|ln|log|sin|cos)\()$")
_BOUND = re.compile(r"(?:\b(?:(?:more|less|fewer|greater) than|at least|at most|before|after)|[<>≤≥]) ?$")
_ALTERNATIVE = re.compile(
    r"(?: ?[a-z°]+)?(?:,? \(?(?:or|to)(?: maybe| perhaps| possibly)? |,? and |, ?)| ?-? ?"
)
_RESULT = re.compile(r"(?:[=≈:]|\b(?:is|are|was|be|get|gives|equals|it's)) ?(?:about |approximately |~)?$")
_ASIDE = re.compile(r"\((?!or\b)[^()]*\)")
_DATE = re.compile(r"\b([0-9]{4})-[0-9]{2}-[0-9]{2}\b")


@dataclass(frozen=True, slots=True)
class Quantity:
    value: Fraction  # as written, before any "million" or "%"
    scale: str | None
    percent: bool
    unit: str  # the word that follows, whatever it is
    places: int  # after the decimal point
    start: int
    end: int

    @property
    def full_value(self) -> Fraction:
        return self.value * _SCALES.get(self.scale or "", 1) / (100 if self.percent else 1)


def as_quantity(key: str) -> Quantity | None:
    """The key as a number, if it is one and has at most a known unit after it."""
    found = _quantities(key := with_digits(key))
    if len(found) != 1 or found[0].start > 0:
        return None
    rest = key[found[0].end :].strip()
    return found[0] if not rest or rest.partition("/")[0] in _UNIT_OF else None


def states_number(answer: str, key: Quantity, tolerance: float | None, question: str) -> bool:
    given = {each.value for each in _quantities(with_digits(question))}
    sentences = claims(_DATE.sub(r"\1", with_digits(answer)))
    for claim in sorted(
        sentences, key=lambda each: "=" not in each and not _asked_for(_quantities(each), question)
    ):
        if found := _claimed(_ASIDE.sub("", claim), given, question) or _claimed(claim, given, question):
            return all(_matches(each, key, tolerance, question) for each in found) and not any(
                _BOUND.search(claim[: each.start]) for each in found
            )
    return False


def _quantities(text: str) -> list[Quantity]:
    found = []
    for number in _NUMBER.finditer(text):
        digits = (number["digits"] or "").replace(",", "").replace(" ", "")
        if digits:
            value = Fraction(digits) * Fraction(10) ** int(number["exponent"] or 0)
        else:
            value = int(number["whole"] or 0) + Fraction(int(number["top"]), int(number["bottom"]))
        word = _WORD.match(text, number.end())
        found.append(
            Quantity(
                -value if number["sign"] else value,
                number["scale"],
                bool(number["percent"]),
                word[1] if word else "",
                len(digits.partition(".")[2]),
                *number.span(),
            )
        )
    return found


def _claimed(claim: str, given: set[Fraction], question: str) -> list[Quantity]:
    """The numbers offered as the answer, as against those repeated from the question or the working."""
    result_at = 0 if " or " in claim else max(claim.rfind("="), claim.rfind("≈"))
    numbers = [each for each in _quantities(claim) if not is_denied(claim, each.start, each.end)]
    numbers = [each for each in numbers if each.start >= result_at] or numbers
    guesses = [
        each
        for pair in pairwise(numbers)
        if _are_alternatives(claim, *pair) and not {one.value for one in pair} <= given
        for each in pair
    ]
    if guesses:
        return guesses
    numbers = [
        each
        for each in numbers
        if not _IN_A_TERM.match(claim, each.end) and not _AFTER_A_TERM.search(claim, 0, each.start)
    ]
    if " or " in claim:
        return numbers
    numbers = [each for each in numbers if each.value not in given] or numbers
    results = [each for each in numbers if each.start == 0 or _RESULT.search(claim, 0, each.start)]
    closing = [each for each in results if each.end == len(claim)]
    return _asked_for(numbers, question) or closing or results or numbers


def _are_alternatives(claim: str, first: Quantity, second: Quantity) -> bool:
    joint = claim[first.end : second.start]
    count_different_things = first.unit not in ("", "or", "and", "to", second.unit) and " or " not in joint
    return bool(_ALTERNATIVE.fullmatch(joint)) and not (count_different_things and second.unit)


def _asked_for(numbers: list[Quantity], question: str) -> list[Quantity]:
    return [each for each in numbers if each.unit and f"how many {each.unit} " in question]


def _matches(said: Quantity, key: Quantity, tolerance: float | None, question: str) -> bool:
    asked = re.search(r"how many (\w+)", question)
    unit, wanted = _UNIT_OF.get(said.unit), _UNIT_OF.get(key.unit or (asked[1] if asked else ""))
    if unit and wanted and unit != wanted and "° degree" not in (unit, wanted):
        return False
    if unit == "bc bce" and not wanted and not re.search(r"\bbce?\b", question):
        return False
    # "2.5 million" answers "how many millions?" with 2.5, and "40%" answers "what percentage?" with 40.
    as_written = said.scale == key.scale or (said.scale or key.scale or "") in question
    margin = Fraction(str(tolerance or 0))
    if as_written and abs(said.value - key.value) <= margin:
        return True
    if tolerance is None and said.places + 2 * said.percent >= 3 and 10**30 % key.value.denominator:
        margin = Fraction(1, 2 * 10 ** (said.places + 2 * said.percent))  # 0.667 for 2/3
    return abs(said.full_value - key.full_value) <= margin / (100 if key.percent else 1)
