"""Taking Markdown, LaTeX wrappers and look-alike characters off a text."""

import re
import unicodedata

_FENCE = re.compile(r"```(?:[a-z]{1,12}(?=\n))?")
_FRACTION_SIGN = re.compile("[¼-¾⅐-⅞]")
_POWER = re.compile("[⁻⁰¹²³⁴-⁹]+")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe0f\ufeff\ue000-\uf8ff]")
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_LOOK_ALIKES = str.maketrans("‘’“”−–‐‑⁄。।۔、،٫٬٪「」«»【】\r\t", '\'\'""----/...,,.,%""""[]\n ')
# Normalising sorts each run of combining marks, which is quadratic, so it is done in pieces.
_PIECE = 256
_STYLE = re.compile(
    r"\\(?:text(?:bf|it|rm|tt|normal)?|math(?:bf|rm|it|tt|sf)|operatorname|ce|mbox) ?\{([^{}]*)\}"
)
_BOX_OR_BRACE = re.compile(r"(\\(?:boxed|fbox) ?\{|[{}])")
_ANSWER_TAG = re.compile(
    r"<(answer|final_answer)>((?>(?:[^<]|<(?![/a-z]))*))</\1>|<\|begin_of_box\|>([^<]*)<\|end_of_box\|>", re.I
)
_CONFIDENCE_TAG = re.compile(r"<(confidence|probability|certainty)>([^<]*)</\1>", re.IGNORECASE)
_NEXT_BOX = re.compile(
    r";;(?>(?:\\q?quad|[ \n])*)(?:,|(,? ?or)|,? ?and)(?>(?:\\q?quad|[ \n])*)final answer: "
)
_DECORATION = re.compile(
    r"\\(?<!\\\\)(?:[()\[\],!]|(?:left|right|displaystyle|bf)\b|\$)|\$|`|</?(?:b|i|u|em|strong|p|code)>"
    r"|\*(?:\*+|(?<![\w)]\*)(?! )|(?<! \*)(?![\w(]))"
)
_STARRED_POWER = re.compile(r"\*\*(?<=[0-9a-z)]\*\*)(?=[0-9(])")
_UNDERLINED = re.compile(r"(?<![\w\\}])(_{1,3})([^\W_](?:[^\n]{0,80}?[^\s_])??)\1(?!\w)")
# A dash before LaTeX is a minus sign, not a bullet.
_LINE_MARK = re.compile(r"^ *+(?:[#>]+|[*•](?= )|-(?= [^\\])) *", re.MULTILINE)
_ESCAPED = re.compile(r"\\(?<!\\\\)([_%*#. -])")
_STRUCK_OUT = re.compile(r"~~[^~\n]*~~")
_SPACES = re.compile("  +")
_LINE_BREAKS = re.compile(r"\n[ \n]*")


def plain(text: str) -> str:
    """A reply without markup or blank lines. A boxed or tagged answer becomes "final answer: ...;;"."""
    return _LINE_BREAKS.sub("\n", _LINE_MARK.sub("", plain_phrase(text))).strip()


def plain_phrase(text: str) -> str:
    """The same for a key or an answer, where a leading "-" or ">" is no bullet or quotation."""
    if not text.isascii():
        text = _POWER.sub(r"^\g<0>", _FRACTION_SIGN.sub(r" \g<0>", _INVISIBLE.sub("", text)))
        pieces = (text[start : start + _PIECE] for start in range(0, len(text), _PIECE))
        text = "".join(unicodedata.normalize("NFKC", piece) for piece in pieces)
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    text = _STRUCK_OUT.sub("", _FENCE.sub("", text.translate(_LOOK_ALIKES)))
    if "\\" in text:
        text = _ESCAPED.sub(r"\1", _unboxed(_STYLE.sub(r"\1", _STYLE.sub(r"\1", text))))
    if "<" in text:
        text = _ANSWER_TAG.sub(lambda tag: f" final answer: {(tag[2] or tag[3] or '').strip()};; ", text)
        text = _CONFIDENCE_TAG.sub(lambda tag: f"\nconfidence: {tag[2].strip()}\n", text)
    if "_" in text:
        text = _UNDERLINED.sub(r"\2", text)
    text = _DECORATION.sub("", _STARRED_POWER.sub("^", text))
    text = _NEXT_BOX.sub(lambda joint: " or " if joint[1] else " and ", text)
    return _LINE_BREAKS.sub("\n", _SPACES.sub(" ", text).replace(" \n", "\n")).strip()


def _unboxed(text: str) -> str:
    if "box" not in text:
        return text
    pieces = _BOX_OR_BRACE.split(text)
    opened: list[int] = []
    for at in range(1, len(pieces), 2):
        if pieces[at] != "}":
            opened.append(at)
        elif opened and pieces[start := opened.pop()] != "{":
            pieces[start], pieces[at] = " final answer: ", ";; "
            pieces[start + 1] = pieces[start + 1].replace("\n", " ")
    return "".join(pieces)
