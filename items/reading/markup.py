"""Taking JSON, Markdown, LaTeX and look-alike characters off a reply. Every pattern here is linear."""

import json
import re
import unicodedata

_ANSWER_FIELDS = re.compile(
    r"(?:final[_ ]?)?(?:answer|choice|option|letter|decision|command|action|path|response|result|confidence)"
)
_FENCE = re.compile(r"```(?:[a-z]{1,12}(?=\n))?")
_FRACTION_SIGN = re.compile("[¼-¾⅐-⅞]")
_POWER = re.compile("[⁻⁰¹²³⁴-⁹]+")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe0f\ufeff\ue000-\uf8ff]")
_LOOK_ALIKES = str.maketrans("‘’“”−–‐‑⁄。「」【】\r\t", '\'\'""----/.""[]\n ')
# Normalising sorts each run of combining marks, which is quadratic, so it is done in pieces.
_PIECE = 256
_STYLE = re.compile(r"\\(?:text(?:bf|it|rm|tt)?|math(?:bf|rm|it|tt|sf)|operatorname|ce|mbox) ?\{([^{}]*)\}")
_BOXED = re.compile(r"\\(?:boxed|fbox) ?\{((?:[^{}]|\{(?:[^{}]|\{[^{}]{0,200}\}){0,200}+\}){0,400}+)\}")
_ANSWER_TAG = re.compile(
    r"<(answer|final_answer)>([^<]*)</\1>|<\|begin_of_box\|>([^<]*)<\|end_of_box\|>", re.I
)
_DECORATION = re.compile(
    r"\\[()\[\]]|\\(?:left|right|displaystyle|bf)\b|\\[,!]|\\?\$|`|</?(?:b|i|u|em|strong|p|code)>"
    r"|\*\*+|(?<![\w)])\*(?! )|(?<! )\*(?![\w(])|^ *+(?:[#>]+|[-*•](?= )) *",
    re.MULTILINE,
)
_ESCAPED = re.compile(r"\\([_%*#. -])")
_STRUCK_OUT = re.compile(r"~~[^~\n]*~~")
_SPACES = re.compile(" {2,}")
_LINE_BREAKS = re.compile(r" ?\n[ \n]*")


def unwrap_json(text: str) -> str:
    """The answer fields of a reply that is one JSON object, as "answer: ..." lines; else the reply."""
    body = _FENCE.sub("", text).strip()
    if not (body.startswith("{") and body.endswith("}")):
        return text
    try:
        fields = json.loads(body, object_pairs_hook=tuple, parse_float=str, parse_int=str)
    except (ValueError, RecursionError):
        return text
    lines = []
    for name, value in fields:
        if _ANSWER_FIELDS.fullmatch(name.lower()):
            values = value if isinstance(value, list) else [value]
            said = " or ".join(str(each) for each in values if isinstance(each, str | bool))
            lines.append(f"answer: {said}")
    # An escape in JSON can bring back what `visible_text` took out.
    return "\n".join(lines).replace("\x00", "").encode(errors="ignore").decode() if lines else text


def plain(text: str) -> str:
    """The text without markup or blank lines. A boxed or tagged answer becomes "final answer: ...;;"."""
    if not text.isascii():
        text = _POWER.sub(r"^\g<0>", _FRACTION_SIGN.sub(r" \g<0>", _INVISIBLE.sub("", text)))
        pieces = (text[start : start + _PIECE] for start in range(0, len(text), _PIECE))
        text = "".join(unicodedata.normalize("NFKC", piece) for piece in pieces)
    text = _STRUCK_OUT.sub("", _FENCE.sub("", text.translate(_LOOK_ALIKES)))
    if "\\" in text:
        text = _STYLE.sub(r"\1", _STYLE.sub(r"\1", text))
        text = _ESCAPED.sub(r"\1", _BOXED.sub(r" final answer: \1;; ", text))
    text = _ANSWER_TAG.sub(lambda tag: f" final answer: {(tag[2] or tag[3] or '').strip()};; ", text)
    return _LINE_BREAKS.sub("\n", _SPACES.sub(" ", _DECORATION.sub("", text))).strip()
