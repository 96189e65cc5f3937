"""Setting a model's reasoning aside from what it says."""

import re

_NAMES = r"(?:think|thinking|thought|reasoning|seed:think)"
_TAG = re.compile(
    rf"(?P<open><{_NAMES}>|\[THINK\]|◁think▷|<\|channel\|>analysis)"
    rf"|</{_NAMES}>|\[/THINK\]|◁/think▷|<\|channel\|>final<\|message\|>",
    re.IGNORECASE,
)
# Chat-template tokens that some servers leave at the end of a reply.
_END_TOKEN = re.compile(r"<[|｜][\w▁]{1,30}[|｜]>|<end_of_turn>|</s>|<eos>")
_UNSENDABLE = re.compile("[\x00\ud800-\udfff]")


def visible_text(text: str) -> str:
    """The reply without reasoning, NULs or lone surrogates, and stripped.

    A block that never closes runs to the end. One that never opened began with the reply,
    because some chat templates write the opening tag themselves.
    """
    text = _UNSENDABLE.sub("", text)
    if "<" not in text and "[" not in text and "◁" not in text:
        return text.strip()
    said: list[str] = []
    start, thinking = 0, False
    for tag in _TAG.finditer(text):
        if tag["open"]:
            if not thinking:
                said.append(text[start : tag.start()])
        elif not thinking:
            said.clear()
        start, thinking = tag.end(), bool(tag["open"])
    if not thinking:
        said.append(text[start:])
    return _END_TOKEN.sub("", "\n".join(said)).strip()
