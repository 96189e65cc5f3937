"""Lists and objects that a flat file holds as text: as JSON, or as Python and NumPy print them."""

import ast
import re
import warnings
from typing import Any

from formats.tables.json_values import DECODER

_STRING = r"""'(?>(?:[^'\\]|\\.)*)'|"(?>(?:[^"\\]|\\.)*)\""""
_ELEMENT = rf"(?:{_STRING}|[+-]?\d[\d.e+-]*+|None|True|False)"
# Python's lists, and NumPy's, which have no commas: `literal_eval` would join those into one string.
_PRINTED_LIST = rf"[\[(]\s*+(?>(?:{_ELEMENT}\s*+,?\s*+)*)[\])]"
_PRINTED_FIELD = rf"({_STRING}):\s*(?:array\()?({_PRINTED_LIST}|{_ELEMENT})(?:,\s*dtype=[^)]*\))?\s*,?\s*"
_PRINTED_OBJECT = rf"\{{\s*(?>(?:{_PRINTED_FIELD})+)\}}"


def as_collection(cell: Any) -> list[Any] | dict[str, Any] | None:
    if not isinstance(cell, str):
        return cell if isinstance(cell, list | dict) else None
    if not (text := cell.strip()).startswith(("[", "(", "{")):
        return None
    try:
        parsed = DECODER.decode(text)
    except (ValueError, RecursionError, ArithmeticError):
        try:
            parsed = _parse_printed(text)
        except (ValueError, SyntaxError):
            parsed = None
    return parsed if isinstance(parsed, list | dict) else None


def _parse_printed(text: str) -> Any:
    if re.fullmatch(_PRINTED_LIST, text):
        return [_literal(each) for each in re.findall(_ELEMENT, text)]
    if re.fullmatch(_PRINTED_OBJECT, text):
        pairs = re.findall(_PRINTED_FIELD, text)
        return {
            _literal(key): _parse_printed(each) if each[0] in "[(" else _literal(each) for key, each in pairs
        }
    if re.fullmatch(rf"\[\s*+(?>(?:{_PRINTED_OBJECT}\s*+,?\s*+)+)\]", text):
        return [_parse_printed(each[0]) for each in re.finditer(_PRINTED_OBJECT, text)]
    return None


def _literal(token: str) -> str | None:
    if token[0] not in "'\"":
        return None if token == "None" else token
    if "\\" not in token:
        return token[1:-1]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # an unknown escape stays as it is
        return str(ast.literal_eval(token))
