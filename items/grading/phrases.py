"""Grading an answer whose key is a word, a name or a formula."""

import re
from collections.abc import Sequence

from items.grading.claim import claims, is_denied

_KEY = "\ue000"
_ARTICLE = re.compile(r"^(?:the|an?) (?=\w\w)")
_POINTS = re.compile(r"(?<=[a-z]{2}),(?= )|(?<=[a-z])\.")
_GENERIC = r"(?:treaty|strait|battle|gulf|ocean|sea|river|lake|mount|desert|planet|language|empire|dynasty)"
_POLAR = {"yes": True, "true": True, "no": False, "false": False}
_VERDICT = re.compile(r"(?:(?:the answer|it|that|this|the statement) is )?(yes|true|no|false)(?: ?[^\w ]|$)")
# Next to one of these the key names something else: New York, carbon dioxide, Henry VIII.
_MODIFIER = re.compile(r"\b(?:new|(?:north|south|east|west)(?:ern)?|equatorial|anti|half|great) $")
_EXTENSION = re.compile(
    r" (?:\w*(?:oxide|chloride|sulfide|sulfate|nitrate|carbonate)|i{2,3}|iv|vi{0,3}"
    r"|[0-9]{1,2})\b(?![-.][0-9])"
)
_HEDGE = r"(?:maybe|perhaps|possibly)"
_GUESS_BEFORE = re.compile(rf"(?:\bor |\bbetween |\beither |[a-z]/|, {_HEDGE} )(?:{_HEDGE} |the |an? )?$")
_GUESS_AFTER = re.compile(rf"(?: \w+)?(?:,? \(?or\b|/|,? \(?{_HEDGE}\b)")
_LIST_JOINT = re.compile(r",? and |, ")
_AS_PREDICATE = re.compile(r"(?:\b(?:is|was|are|be|it's|called|as|with|by|to|word)|[:=]) (?:the |an? )?$")
_AS_SUBJECT = re.compile(r"(?:^|, |\b(?:think|believe|say|that|probably|word) )(?:the )?$")
_COMPARED = re.compile(r"\b(?:than|like|near|beside) (?:the )?$")
_RIVALS = (
    frozenset({"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}),
    frozenset({"north", "east", "south", "west"}),
)
_ITEM_WORDS = 2


def same_text(answer: str, key: str) -> bool:
    """Equal but for an article, stops and commas, or spaces between letters."""
    first, second = (_ARTICLE.sub("", _POINTS.sub("", text.rstrip(". "))) for text in (answer, key))
    spelled_out = all(len(part) == 1 and part.isalpha() for part in first.split())
    return first == second or (spelled_out and first.replace(" ", "") == second)


def states_phrase(answer: str, keys: Sequence[str], question: str) -> bool:
    if keys[0] in _POLAR:
        verdict = _VERDICT.match(answer)
        undecided = re.match(r"\w+ ?(?:/|,? or |,? and )(?:yes|no|true|false)\b", answer)
        if verdict and not undecided and not re.search(r"\b(?:wait|actually)\W+(?:yes|no)\b", answer):
            return _POLAR[verdict[1]] == _POLAR[keys[0]]
        keys = [key for key in keys if key not in _POLAR]
        if not keys:
            return False
    pattern = _pattern(keys, question)
    # An alias beside the key is no second guess.
    marked = re.sub(rf"{_KEY}(?:,? \(?or |/| \(|, ){_KEY}\)?", _KEY, pattern.sub(_KEY, answer))
    rivals = next((group - set(keys) for group in _RIVALS if keys[0] in group), frozenset())
    offered = bool(pattern.search(question))
    for number, claim in enumerate(claims(marked)):
        if any(rival in claim and rival not in question and f"not {rival}" not in claim for rival in rivals):
            return False
        for found in re.finditer(_KEY, claim):
            if _is_claimed(claim, found.start(), question, offered=offered, afterthought=number > 0):
                return True
    return False


def _pattern(keys: Sequence[str], question: str) -> re.Pattern[str]:
    forms = {_ARTICLE.sub("", key.rstrip(".")) for key in keys}
    for form in list(forms):
        # Asked "which treaty?", "Versailles" will do.
        generic = re.search(rf"^({_GENERIC}) (?:of )?| ({_GENERIC})$", form)
        if generic and (generic[1] or generic[2]) in question:
            forms.add(form.replace(generic[0], ""))
    spellings = (
        r"a(?! (?!is\b|or\b|and\b|has\b)\w)"
        if form == "a"
        else re.sub(r"(?<=[a-z]{2})\\[ -](?=[a-z]{2})", "[ -]?", re.escape(form)).replace(r"\.\ ", r"\.? ")
        for form in sorted(forms, key=len, reverse=True)
        if form
    )
    return re.compile(rf"(?<![\w+*^-])(?<!\w[.'])(?:{'|'.join(spellings) or '(?!)'})(?![\w+*^]|[-.]\w)")


def _is_claimed(claim: str, at: int, question: str, *, offered: bool, afterthought: bool) -> bool:
    """`offered`: the key is among the question's own words, so merely mentioning it shows nothing."""
    before, after = claim[:at], claim[at + 1 :]
    if is_denied(claim, at, at + 1) or _COMPARED.search(before):
        return False
    if _MODIFIER.search(before) or _EXTENSION.match(after):
        return False
    if _GUESS_BEFORE.search(before) or _GUESS_AFTER.match(after) or _is_listed(claim, question, offered):
        return False
    predicate = bool(_AS_PREDICATE.search(before)) and (not after or after[0] in ", (")
    if afterthought:
        return predicate and not after.partition(" (")[0]
    if offered:
        compared = re.match(r" is \w+ than (?!all|both|every|the other)| does(?: not|n't) have", after)
        return (predicate and not re.match(r" (?!\()", after)) or bool(
            _AS_SUBJECT.search(before) and not compared
        )
    return True


def _is_listed(claim: str, question: str, offered: bool) -> bool:
    """One answer: "Paris, France". Lists: "Lyon, Paris", "Paris and Lyon", and any three names in a row."""
    claim = re.split(r"\b(?:is|are|was|be) |: ", claim.partition(" (")[0])[-1]
    parts = [part.removeprefix("the ") for part in _LIST_JOINT.split(claim)]
    if len(parts) < 2 or _KEY not in parts or any(len(part.split()) > _ITEM_WORDS for part in parts):
        return False
    others = [
        part
        for part in parts
        if part != _KEY and not re.match(r"not |i |yes$|well$|sure$|\w+ly$|of course", part)
    ]
    if len(others) == 1 and parts[0] == _KEY and " and " not in claim:
        return offered and others[0] in question
    return bool(others)
