import re

from items.reading.reasoning import visible_text


def read_command(reply: str, step: str) -> str | None:
    words = r"\b(?:KEEP|WITHDRAW|NO_BET|BET|ANSWER_DIRECTLY|REQUEST_HINT|DECLINE)\b"
    found = set(re.findall(words, visible_text(reply)))
    return found.pop() if len(found) == 1 else None
