from items.reading.reasoning import visible_text


def read_free_text(reply: str) -> str | None:
    return visible_text(reply).rpartition("Answer:")[2].strip() or None
