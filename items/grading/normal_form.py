"""One spelling for the ways in which the same short answer is written."""

import re
import unicodedata
from datetime import date

from items.reading.markup import plain

_FRACTION = re.compile(r"\\[dt]?frac(?:\{([^{}]*)\}\{([^{}]*)\}|(\d)(\d))")
_ROOT = re.compile(r"\\sqrt\{([^{}]*)\}|(?:\\sqrt ?|√)(\w+)")
_SCRIPT = re.compile(r"_\{([^{}]*)\}|(?<=[A-Za-z)])_(?=\d)")
_SYMBOLS = {
    "\\times": "*", "\\cdot": "*", "×": "*", "·": "*", "\\approx": "≈", "^\\circ": "°", "\\;": " ",
    "√": "sqrt", "π": "pi", "&": " and ", "\\": "", "ø": "o", "ł": "l", "ı": "i", "đ": "d", "æ": "ae",
    "œ": "oe", '"': "",
}  # fmt: skip
_AROUND_OPERATOR = re.compile(r" ?([+*/^]) ?|(?<![a-z]{2}) (-) (?![a-z]{2})")
_COMPASS = re.compile(r"\b(north|south)[ -](east|west)")
_ACCENTED = re.compile("[À-ɏḀ-ỿ]\u0307?|i\u0307")
_QUOTE = re.compile(r"(?<!\w)'|'(?!\w)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"([0-9]{1,2})(?:st|nd|rd|th)?"
_DATE = re.compile(rf"\b(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY}),? (?:ad )?([0-9]{{3,4}})\b")


def normal_form(text: str) -> str:
    """In lower case, without markup or accents, and with dates as YYYY-MM-DD."""
    text = _SCRIPT.sub(lambda script: script[1] or "", plain(text).replace("{,}", ","))
    for _ in range(2):  # a root within a fraction, or the other way round
        text = _ROOT.sub(lambda root: f"sqrt({root[1] or root[2] or ''})", text)
        text = _FRACTION.sub(lambda parts: "/".join(_grouped(part) for part in parts.groups() if part), text)
    text = text.replace("{", "").replace("}", "").casefold()
    for symbol, spelling in _SYMBOLS.items():
        text = text.replace(symbol, spelling)
    text = _without_accents(text)
    text = _AROUND_OPERATOR.sub(lambda operator: operator[1] or operator[2], re.sub(" +", " ", text))
    return _DATE.sub(_iso_date, _COMPASS.sub(r"\1\2", _QUOTE.sub("", text))).strip()


def _without_accents(text: str) -> str:
    # Only on Latin letters: in other scripts, and in "≠", the mark makes another character.
    return _ACCENTED.sub(lambda letter: unicodedata.normalize("NFD", letter[0])[0], text)


def _grouped(term: str) -> str:
    return f"({term})" if re.search(r".[+-]", term) else term


def _iso_date(found: re.Match[str]) -> str:
    month = _MONTHS.index((found[2] or found[3])[:3]) + 1
    try:
        return date(int(found[5]), month, int(found[1] or found[4])).isoformat()
    except ValueError:
        return found[0]
