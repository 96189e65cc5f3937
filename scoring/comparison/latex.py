"""Any text as LaTeX that prints it, and that pdflatex compiles with no package."""

import re
import unicodedata

from core.spelling import is_printable

# pdflatex stops at a character that it has no glyph for, so it gets the code point. XeTeX and LuaTeX get the
# character.
UNICODE_MACRO = r"\providecommand{\metacogchar}[2]{\ifdefined\Umathcode#2\else[U+#1]\fi}"

_SPECIAL = {
    **{char: "\\" + char for char in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After a row's `\\` these would be read as its argument.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "`": "{`}",  # after ! or ? it would make a ligature
    '"': "''",  # some of babel's languages make it a command
    "′": "$'$",
    "−": "$-$",
}
_BUILT_IN = frozenset("ßæÆœŒøØłŁ–—‘’“”")
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def one_line(text: str) -> str:
    """With a space for each character that does not print. A name keeps its joiners."""
    if not is_printable(text):
        text = "".join(char if char.isprintable() else " " for char in text)
    return text.strip()


def latex_text(text: str) -> str:
    line = one_line(unicodedata.normalize("NFC", text))
    return re.sub("-(?=-)", "-{}", "".join(map(_character, line)))


def _character(char: str) -> str:
    if char in _SPECIAL or char.isascii() or char in _BUILT_IN:
        return _SPECIAL.get(char, char)
    letter, accent = (parts := unicodedata.normalize("NFD", char))[0], parts[1:]
    if letter.isascii() and letter.isalpha() and accent in _ACCENTS:
        return f"\\{_ACCENTS[accent]}{{{letter}}}"
    return rf"\metacogchar{{{ord(char):04X}}}{{{char}}}"
