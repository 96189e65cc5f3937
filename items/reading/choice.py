import re
from collections.abc import Sequence

from items.reading.reasoning import visible_text


def read_choice(reply: str, options: Sequence[str]) -> str | None:
    found = {x for x in re.findall(r"\b[A-Z]\b", visible_text(reply)) if ord(x) - 65 < len(options)}
    return found.pop() if len(found) == 1 else None
