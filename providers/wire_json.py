"""JSON to and from providers: fast when it is well formed, and forgiving when a paid reply is not."""

import json
import re
from typing import Any

import orjson

_LONE_SURROGATE = re.compile(r"[\ud800-\udfff]")
_MAX_DIGITS = 30


def encode(body: dict[str, Any]) -> bytes:
    try:
        return orjson.dumps(body)
    except orjson.JSONEncodeError:  # a lone surrogate, which providers reject as well
        return _LONE_SURROGATE.sub("\ufffd", json.dumps(body, ensure_ascii=False)).encode()


def decode(raw: bytes) -> dict[str, Any] | None:
    """The object in `raw`, or None. Invalid UTF-8 and lone surrogates become U+FFFD; NUL is kept."""
    try:
        value = orjson.loads(raw)
    except orjson.JSONDecodeError:
        try:
            value = _mended(json.loads(raw.decode("utf-8-sig", "replace"), strict=False, parse_int=_integer))
        except (ValueError, RecursionError):
            return None
    if isinstance(value, list) and len(value) == 1:  # Google's Chat endpoint wraps its errors in a list
        value = value[0]
    return value if isinstance(value, dict) else None


def _integer(digits: str) -> int | float:
    return int(digits) if len(digits) <= _MAX_DIGITS else float(digits)


def _mended(value: Any) -> Any:
    if isinstance(value, str):
        return _LONE_SURROGATE.sub("\ufffd", value)
    if isinstance(value, list):
        return [_mended(each) for each in value]
    if isinstance(value, dict):
        return {name: _mended(each) for name, each in value.items()}
    return value
