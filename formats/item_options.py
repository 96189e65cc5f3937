"""An item's options: from columns, or from one cell that lists them."""

import ast
import re
import warnings
from dataclasses import dataclass
from string import ascii_uppercase as LETTERS  # noqa: N812
from typing import Any

from formats.tables.json_tables import DECODER
from formats.tables.rows import Columns, Row
from formats.tables.table import is_blank, quote

_OPTION_COLUMN = re.compile(r"(|option|choice|answer|opt|op|alternative|ending|sol)_?([a-z]|\d{1,2})")
_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ELEMENT = rf"(?:{_STRING}|[+-]?\d[\d.e+-]*+|None|True|False)"
# Python's lists, and NumPy's, which have no commas: `literal_eval` would join those into one string.
_PRINTED_LIST = rf"[\[(]\s*+(?:{_ELEMENT}\s*+,?\s*+)*+[\])]"
_PRINTED_FIELD = rf"({_STRING}):\s*(?:array\()?({_PRINTED_LIST}|{_ELEMENT})(?:,\s*dtype=[^)]*\))?\s*,?\s*"
_LIST_FIX = 'Write a list such as ["Paris", "Rome"], or use columns A, B and so on.'


@dataclass(frozen=True)
class Options:
    texts: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()  # the file's own names for them, if it has any


def claim_option_columns(columns: Columns) -> list[str]:
    """The fields, A onwards, under which the option columns can then be read."""
    keys = columns.table.keys
    families: dict[tuple[str, bool], dict[int, list[int]]] = {}
    for position in columns.unread:
        found = _OPTION_COLUMN.fullmatch(keys[position])
        if found and (found[1] or not found[2].isdigit()):
            order = int(found[2]) if found[2].isdigit() else ord(found[2]) - ord("a") + 1
            families.setdefault((found[1], found[2].isdigit()), {}).setdefault(order, []).append(position)
    # A lone column such as `n` is not an option.
    found_sets = [family for family in families.values() if len(family) > 1 and min(family) <= 2]
    if not found_sets:
        return []
    if len(found_sets) > 1:
        raise columns.table.error("There are two sets of option columns. Keep one.")
    family = found_sets[0]
    order = first = min(1, *family)
    while order in family:
        order += 1
    if order + 1 in family or order - first < 2:
        raise columns.table.error(
            f"The option columns skip option {order - first + 1}. Name them A, B, C in turn."
        )
    if order - first > len(LETTERS):
        raise columns.table.error("There are more than 26 option columns, which is the limit. Remove some.")
    fields = list(LETTERS[: order - first])
    for index, field in enumerate(fields):
        columns.claim(field, family[first + index])
    return fields


def read_options(row: Row, fields: list[str], listed: Any) -> Options:
    texts = [row.text(field) for field in fields]
    while texts and texts[-1] is None:
        texts.pop()
    labels: list[Any] = []
    if not is_blank(listed):
        in_columns = texts
        values, labels = _unpack(row, parse_collection(row, "choices", listed))
        texts = [row.tidy("choices", value) for value in values]
        if in_columns and in_columns != texts:
            raise row.error("choices", "It differs from the option columns. Keep one or the other.")
        fields = ["choices"] * len(texts)
    if None in texts:
        gap = texts.index(None)
        raise row.error(fields[gap], f"Option {gap + 1} is empty. Fill it in, or close the gap.")
    if len(texts) == 1 or len(texts) > len(LETTERS):
        raise row.error(fields[0], f"An item has 2 to 26 options, or none, and this has {len(texts)}.")
    names = tuple(row.tidy("choices", label) or "" for label in labels)
    return Options(tuple(filter(None, texts)), names)


def parse_collection(row: Row, field: str, cell: Any) -> Any:
    """A list or an object, also when a flat file holds it as JSON or as Python prints it."""
    if isinstance(cell, list | dict):
        return cell
    text = row.tidy(field, cell) or ""
    try:
        parsed = DECODER.decode(text)
    except (ValueError, RecursionError, ArithmeticError):
        try:
            parsed = _parse_printed(text)
        except (ValueError, SyntaxError):
            parsed = None
    if not isinstance(parsed, list | dict):
        raise row.error(field, f"{quote(text)} is not a list. {_LIST_FIX}")
    return parsed


def _parse_printed(text: str) -> Any:
    if re.fullmatch(_PRINTED_LIST, text):
        return [_literal(each) for each in re.findall(_ELEMENT, text)]
    if re.fullmatch(rf"\{{\s*(?:{_PRINTED_FIELD})++\}}", text):
        pairs = re.findall(_PRINTED_FIELD, text)
        return {
            _literal(key): _parse_printed(each) if each[0] in "[(" else _literal(each) for key, each in pairs
        }
    return None


def _literal(token: str) -> str | None:
    if token[0] not in "'\"":
        return None if token == "None" else token
    if "\\" not in token:
        return token[1:-1]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # an unknown escape stays as it is
        return str(ast.literal_eval(token))


def _unpack(row: Row, listed: Any) -> tuple[list[Any], list[Any]]:
    """The options and their labels."""
    if isinstance(listed, list):
        if listed and all(isinstance(each, dict) and "text" in each for each in listed):
            labels = [each["label"] for each in listed if "label" in each]
            return [each["text"] for each in listed], labels if len(labels) == len(listed) else []
        return listed, []
    if isinstance(texts := listed.get("text"), list):
        labels = listed.get("label") or []
        if not isinstance(labels, list) or len(labels) not in (0, len(texts)):
            raise row.error("choices", "`label` and `text` differ in length. Give each option one label.")
        return texts, labels
    # Parquet gives every row the keys of the widest.
    given = {label: text for label, text in listed.items() if text is not None}
    if not all(len(label) <= 2 for label in given):
        raise row.error("choices", f"Its keys are not labels such as A and B. {_LIST_FIX}")
    return list(given.values()), list(given)
