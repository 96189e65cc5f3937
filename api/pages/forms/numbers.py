"""Numbers and sums of money, as people type them."""

import re

from api.pages.forms.refusals import FieldError

_DOLLARS = re.compile(r"(?:us ?\$|\$|usd)? ?(.*?) ?(?:us ?\$|\$|usd|(?:us )?dollars?)?", re.IGNORECASE)
_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_SPACED = re.compile(r"[1-9]\d{0,2}([ '’]\d{3})+([.,]\d+)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_GROUPED_BY_POINTS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?")
_ONE_COMMA = re.compile(r"-?\d*,\d+")


def plain_number(field: str, typed: str, *, whole: bool = False) -> str:
    """As a program writes it. What is no number stays as it is, for the field's own check to refuse."""
    text = " ".join(typed.split()).replace("−", "-")
    if _PLAIN.fullmatch(text) and not (whole and _GROUPED_BY_POINTS.fullmatch(text)):
        return text
    if _SPACED.fullmatch(text):
        return re.sub("[ '’]", "", text).replace(",", ".")
    if _GROUPED.fullmatch(text):
        if _ONE_COMMA.fullmatch(text) and not whole:
            large, small = text.replace(",", ""), f"{float(text.replace(',', '.')):g}"
            raise FieldError(field, f"{text} may mean {large} or {small}. Write it without the comma.")
        return text.replace(",", "")
    if _GROUPED_BY_POINTS.fullmatch(text) or _ONE_COMMA.fullmatch(text):
        return text.replace(".", "").replace(",", ".")
    return typed


def plain_dollars(field: str, typed: str) -> str:
    text = " ".join(typed.split())
    found = _DOLLARS.fullmatch(text)
    amount = plain_number(field, found[1] if found else text)
    if not _PLAIN.fullmatch(amount):
        raise FieldError(field, "Enter an amount in US dollars, such as 10 or 2.50.")
    return amount
