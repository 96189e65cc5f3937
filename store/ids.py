"""Public identifiers."""

import hashlib
import secrets

_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"


def new_id(prefix: str, once: str | None = None) -> str:
    """Random, or the same for the same `once`."""
    drawn = hashlib.sha256(once.encode()).digest()[:16] if once else secrets.token_bytes(16)
    return f"{prefix}_{''.join(_ALPHABET[byte % len(_ALPHABET)] for byte in drawn)}"
