from metacog.item import Item


def is_correct(item: Item, answer: str) -> bool:
    return answer.casefold() in [each.casefold() for each in (item.key, *item.aliases)]
