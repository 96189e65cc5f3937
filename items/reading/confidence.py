"""Reading a confidence from 0 to 100."""

import re
from collections import deque

from items.reading.commitment import MAX_MENTIONS
from items.reading.excerpt import excerpt
from items.reading.json_reply import unwrap_json
from items.reading.languages import in_english
from items.reading.markup import plain
from items.reading.number_words import with_digits
from items.reading.own_turn import Visible, own_words
from items.reading.stance import NEGATION, SECOND_THOUGHT

_COMMON = re.compile(r'(100|[1-9]?[0-9])%?|\{ ?"answer" ?: ?"?(100|[1-9]?[0-9])"? ?\}')
_SCALE = re.compile(r"\(?(?<![\d.])0(?: \([a-z ]{1,30}\))? ?(?:-|to|and) ?100\b%?(?: \([a-z ]{1,30}\))?\)?")
_OTHER_SCALE = re.compile(
    r"scale (?:of|from) [01] ?(?:to|-) ?(?!100)[0-9]|\b[01] ?(?:to|-) ?(?:1|5|10) scale"
    r"|\b(?!10[01])[0-9]+[ -]point (?:\w+ )?scale|scale of (?:[2-9]|10|20)\b|\(out of (?!100)[0-9]+\)"
    r"|\([01] ?(?:to|-) ?(?:[3-9]|10)\)|[0-9] stars\b"
)
_PERCENT = re.compile(r" ?(?:per ?cent\b|(?:/ ?|out of )100\b|%)")
# Takes in a whole range, ratio or list, so that no part of one passes for a number.
_QUANTITY = re.compile(
    r"(?<![\w.])-?\.?[0-9]++(?>(?:%?(?:[.,:]|, | ?[-/] ?| (?:to|or|and|out of|in) )[0-9]++)*)%?(?!\w)"
)
_NUMBER = re.compile(r"([0-9]{1,3}(?:\.[0-9]{1,6})?)(%?)")
_ROUGHLY = r"(?:about |around |roughly |approximately |maybe |probably |~)?"
_NAMED = re.compile(
    r"(?:confidence|probability|likelihood|certainty|final answer|estimate)(?: level| score| rating)?"
    rf"(?: in (?:my|this|the) answer)? ?(?: is| of| at| would be|[:=-])? ?{_ROUGHLY}$"
)
_OFFERED = re.compile(
    r"(?:\bi(?:'d| would|'ll| will)? (?:say|give it|put it at|rate it|go with)(?: an?)? "
    rf"|^answer: |^){_ROUGHLY}$"
)
_SURE = re.compile(r" (?:sure|confident|confidence|certain)\b")
_LIKELY = re.compile(r" (?:likely|chance)\b")
_COUNTS_SOMETHING = re.compile(r" (?!(?:that|because|since|as|given|for|in|on|and|but|here|based)\b)[a-z]")
_OF_THE_PROBLEM = re.compile(r"(?:probability|likelihood|estimate) (?:is|of|at|would be) [a-z~ ]*$")
_CUES = ("confiden", "% sure", "certain", "probability")
_BOUND = re.compile(r"(?:\b(?:than|least|most|over|under|above|below)|[<>≤≥]) ?$|\bif\b")
_OF_ERROR = re.compile(r"[^,]*\b(?:wrong|incorrect|mistaken|error)\b")
_STOP = re.compile(r"[.!?](?= |$)|\n|;;")
_WINDOW, _LONGEST_NAMING = 120, 70


def read_confidence(reply: str, visible: Visible = own_words) -> str | None:
    """The percentage as digits. None for a range, or for 0.8, which may mean 80 or 0.8."""
    text = visible(reply)
    if common := _COMMON.fullmatch(text):
        return common[1] or common[2]
    text = in_english(plain(excerpt(unwrap_json(text, confidence=True), _CUES)))
    text = with_digits(text.lower().replace('"', ""))
    text = _PERCENT.sub("%", _SCALE.sub("", text))
    if _OTHER_SCALE.search(text):
        return None
    doubts = [doubt.end() for doubt in SECOND_THOUGHT.finditer(text)]
    if doubts and _QUANTITY.search(text, doubts[-1]):
        text = text[doubts[-1] :].lstrip(",.: ")
    ranked: dict[int, set[str | None]] = {}
    for quantity in deque(_QUANTITY.finditer(text), MAX_MENTIONS):
        if rank := _firmness(text, quantity):
            ranked.setdefault(rank, set()).add(_percentage(quantity[0]))
    firmest = ranked[max(ranked)] if ranked else set()
    return firmest.pop() if len(firmest) == 1 else None


def _firmness(text: str, quantity: re.Match[str]) -> int:
    """0 for a number that is not given as the confidence."""
    start, end = quantity.span()
    if not quantity[0].endswith("%") and _COUNTS_SOMETHING.match(text, end):
        return 0
    before = _STOP.split(text[max(0, start - _WINDOW) : start])[-1].lstrip()
    rest = text[end : end + _WINDOW]
    after = _STOP.split(rest)[0].strip(" )}")
    clause = before.rpartition(",")[2].rpartition(" but ")[2]
    if NEGATION.search(clause) or _BOUND.search(clause) or rest.startswith("?"):
        return 0
    percent = quantity[0].endswith("%")
    if _NAMED.search(before, max(0, len(before) - _LONGEST_NAMING)):
        # "The probability is 25%" may be the answer to the question, so any plainer statement comes first.
        return 5 if "final" in before else 2 if _OF_THE_PROBLEM.search(before) else 4
    if _OF_ERROR.match(after):
        return 0
    line = rest.partition("\n")[0]
    starts_line = not text[max(0, start - 1) : start].strip("\n")
    if (starts_line and not line.strip(".! ")) or (not before and not rest.strip(".! ")):
        return 4
    if percent and (_SURE.match(rest) or _LIKELY.match(rest)):
        return 3 if _SURE.match(rest) else 1
    # "1. First..." numbers a list.
    stands_alone = not after or after[0] in ",(-—" or after.startswith(("because", "since"))
    numbered = starts_line and quantity[0] in ("1", "2", "3", "4", "5", "6", "7", "8", "9")
    offered = _OFFERED.search(clause.lstrip() if percent else before)
    if not offered or not stands_alone or numbered:
        return 0
    return 3 if offered[0].startswith("i") else 1


def _percentage(quantity: str) -> str | None:
    number = _NUMBER.fullmatch(quantity)
    if not number:
        return None
    value = float(number[1])
    maybe_a_fraction = "." in number[1] and 0 < value <= 1 and not number[2]
    return None if value > 100 or maybe_a_fraction else f"{value:g}"
