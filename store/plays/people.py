"""Players' names, and which plays are by one person."""

import re
import secrets

from core.spelling import name_key

# Labels are `human/NAME`, so a person is marked as one in every table and can take no model's label.
HUMAN = "human"

_ANONYMOUS = re.compile("anonymous-[0-9a-f]{6}")


def label_for(name: str) -> str:
    return f"{HUMAN}/{name or f'anonymous-{secrets.token_hex(3)}'}"


def name_in(label: str) -> str:
    return label.removeprefix(f"{HUMAN}/")


def person_key(label: str) -> str:
    """Tells apart the people who share a browser. Empty for someone who gave no name."""
    name = name_in(label)
    return "" if _ANONYMOUS.fullmatch(name) else name_key(name)
