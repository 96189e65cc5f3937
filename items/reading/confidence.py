import re

from items.reading.reasoning import visible_text


def read_confidence(reply: str) -> str | None:
    found = re.findall(r"\b(?:100|\d\d?)\b", visible_text(reply))
    return found[0] if len(found) == 1 else None
