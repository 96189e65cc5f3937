"""Weighing all the mentions in a reply, to find the one command that it commits to."""

import re
from collections import deque
from typing import NamedTuple

from items.reading.stance import MARK, SECOND_THOUGHT, Stance, stance

# Only so many of a reply's last mentions are weighed, which bounds the cost of one that loops.
MAX_MENTIONS = 500

_FIRST_MARK = 0xE000
_SEVERAL = "\ue0ff"  # stands for "A or B"
_MENTION = re.compile(MARK)
_JOINT = (
    r"\)?(?:\.{0,3},? \(?(?:or|and|and/or|vs\.?|&) (?:(?:maybe|perhaps|possibly|else|option) )?"
    r"| ?[/|] ?|, | )\(?"
)
_ALTERNATIVES = re.compile(
    rf"{MARK}(?<!not .)(?<!need to .)(?<!reason to .)"
    rf"(?>(?:{_JOINT}{MARK}(?!\)? (?:is|was|would|does|has)\b))+)"
)
_QUOTES = re.compile(r"[\"{}\[\]_]|(?<!\w)'|'(?!\w)")
_LEADING_LABEL = re.compile(rf"^({MARK})\. (?=[^\n])", re.MULTILINE)
_RETRACTION = re.compile(
    r"\b(?:no\W{1,3}wait|wait\W{1,3}no|scratch that|never ?mind|i take that back"
    r"|(?:no|wait|actually), (?:that|this)(?:'s| is) (?:wrong|incorrect|not right|not correct))\b"
)


class _Claim(NamedTuple):
    at: int
    mark: str
    stance: Stance


def mark(index: int) -> str:
    """What stands for the command of that index in the text given to `commitment`."""
    return chr(_FIRST_MARK + index)


def commitment(marked: str) -> int | None:
    """The index of the command that the text commits to, if there is exactly one."""
    text = _QUOTES.sub("", marked.lower())
    text = _LEADING_LABEL.sub(r"\1) ", _ALTERNATIVES.sub(_merged, text))
    claims = _standing(text)
    if not claims:
        return None
    doubted_at = _last(SECOND_THOUGHT, text, claims[-1].at)
    revised = [claim for claim in claims if claim.at > doubted_at]
    if any(claim.stance >= Stance.STATED for claim in revised):
        claims = revised
    firmest = max(reversed(claims), key=lambda claim: claim.stance)
    for claim in claims:
        later = claim.at > firmest.at and (
            claim.stance >= Stance.STATED or claim.at > doubted_at > firmest.at
        )
        if claim.mark != firmest.mark and (claim.stance == firmest.stance or later):
            return None
    return None if _left_open(text, claims[-1].at, firmest.mark) else ord(firmest.mark) - _FIRST_MARK


def _left_open(text: str, since: int, chosen: str) -> bool:
    """Whether the reply goes on to think again, brings up another command, and never settles."""
    doubt = SECOND_THOUGHT.search(text, since)
    mentions = deque(_MENTION.finditer(text, doubt.end()), MAX_MENTIONS) if doubt else ()
    return any(each[0] != chosen and stance(text, each.start()) != Stance.REJECTED for each in mentions)


def _merged(alternatives: re.Match[str]) -> str:
    marks = set(_MENTION.findall(alternatives[0]))
    return marks.pop() if len(marks) == 1 else _SEVERAL


def _last(pattern: re.Pattern[str], text: str, before: int) -> int:
    return max((found.start() for found in pattern.finditer(text, 0, before)), default=-1)


def _standing(text: str) -> list[_Claim]:
    """The commitments that the reply has not itself taken back, in order."""
    claims: list[_Claim] = []
    labels: list[_Claim] = []
    start = _last(_RETRACTION, text, len(text)) + 1
    for mention in deque(_MENTION.finditer(text, start), MAX_MENTIONS):
        claim = _Claim(mention.start(), mention[0], stance(text, mention.start()))
        if claim.mark == _SEVERAL:
            if claim.stance >= Stance.STATED and text[claim.at - 1 : claim.at] == " ":
                claims, labels = [], []
        elif claim.stance == Stance.REJECTED:
            claims = [each for each in claims if each.mark != claim.mark]
            labels = [each for each in labels if each.mark != claim.mark]
        elif claim.stance == Stance.LABEL:
            labels.append(claim)
        elif claim.stance > Stance.LABEL:
            claims.append(claim)
    return sorted(claims + _answer_among(labels))


def _answer_among(labels: list[_Claim]) -> list[_Claim]:
    """One label is an answer and several are a list, though a list may be followed by its answer."""
    marks = [label.mark for label in labels]
    if len(set(marks)) == 1:
        opens_reply = labels[0].at <= len("option (")
        return [labels[0]._replace(stance=Stance.STATED if opens_reply else Stance.LOOSE)]
    if len(marks) == len(set(marks)) + 1 and marks[-1] in marks[:-1]:
        return [labels[-1]._replace(stance=Stance.LOOSE)]
    return []
