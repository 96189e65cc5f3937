"""Reading a reply: one command, on the last line that is not empty."""

import json
import re
import unicodedata
from typing import NamedTuple

from items.reading.own_turn import own_words
from items.suites.curves.game import COMMANDS

# Case, emphasis, quotes, LaTeX wrappers and code fences dress a command. They are not text.
_FENCE = re.compile(r"(?:```|~~~)(?:json|text|plaintext|txt)?|\$\$|\\[\[\]]", re.IGNORECASE)
_DRESS = re.compile(r"\\(?:BOXED|TEXT|TEXTBF|MATHRM)\b|[\\*_`\"'“”‘’$#(){}\[\]]|(?<=[A-Z])-(?=[A-Z])")
_COMMAND = re.compile(rf"\b(?:{'|'.join(COMMANDS)})\b")
# What may stand before the command on its own line: finished sentences, and a label.
_LEAD = re.compile(
    r"(?:.*[.!?] )?(?:(?:(?:THE|MY) )?(?:FINAL )?(?:ANSWER|COMMAND|DECISION|REPLY)(?: IS ?:?| ?:) ?)?"
)
_LONGEST_JSON = 2000


class Reading(NamedTuple):
    command: str | None
    violation: bool = False  # the command was accepted, but was not the whole reply


def read_command(text: str, *, constrained: bool = False) -> Reading:
    said = unicodedata.normalize("NFKC", own_words(text))
    said = "".join(each for each in said if unicodedata.category(each) != "Cf")
    lines = [line for line in map(str.strip, said.splitlines()) if line and not _FENCE.fullmatch(line)]
    if not lines:
        return Reading(None)
    for start in dict.fromkeys((0, len(lines) - 1)):
        if (answer := _json_answer("\n".join(lines[start:]))) in COMMANDS:
            return Reading(answer, violation=start > 0 or not constrained)

    last = _undress(lines[-1])
    named = list(_COMMAND.finditer(last))
    if len({each[0] for each in named}) != 1 or named[-1].end() != len(last):
        return Reading(None)
    lead = last[: named[-1].start()]
    if not _LEAD.fullmatch(lead):
        return Reading(None)
    return Reading(named[-1][0], violation=bool(lead) or len(lines) > 1)


def _undress(line: str) -> str:
    return " ".join(_DRESS.sub(" ", line.upper()).split()).lstrip("->• ").rstrip(".!。 ")


def _json_answer(text: str) -> str | None:
    if not text.startswith("{") or len(text) > _LONGEST_JSON:
        return None
    try:
        fields = json.loads(text, object_pairs_hook=list)
    except (ValueError, RecursionError):
        return None
    answers = [value for name, value in fields if name == "answer"]
    return _undress(answers[0]) if len(answers) == 1 and isinstance(answers[0], str) else None
