"""A reply as prompt version 1 replays it. That is released: add no marker."""

import re

_NAMES = r"(?:think|thinking|thought|reasoning|seed:think)"
# Each branch opens with a literal, which lets a search skip ordinary text quickly.
_TAG = re.compile(
    rf"<(?i:/?{_NAMES}>|\|channel\|>(?:analysis|final<\|message\|>))|\[(?i:/?THINK\])|◁(?i:/?think▷)"
)
# Chat-template tokens that some servers leave at the end of a reply.
_END_TOKEN = re.compile(r"<[|｜][\w▁]{1,30}[|｜]>|<end_of_turn>|</s>|<eos>")


def sendable(text: str) -> str:
    """Without NULs or lone surrogates, which neither PostgreSQL nor a provider takes."""
    text = text.replace("\x00", "")
    return text if text.isascii() else text.encode(errors="ignore").decode()


def visible_text(text: str) -> str:
    """The reply without reasoning, NULs or lone surrogates, and stripped.

    A block that never closes runs to the end. One that never opened began with the reply,
    because some chat templates write the opening tag themselves.
    """
    text = sendable(text)
    if ">" not in text and "▷" not in text and "K]" not in text and "k]" not in text:
        return text.strip()
    said: list[str] = []
    start, thinking = 0, False
    for tag in _TAG.finditer(text):
        opens = tag[0][1] != "/" and not tag[0].endswith("|>")
        if opens:
            if not thinking:
                said.append(text[start : tag.start()])
        elif not thinking:
            said.clear()
        start, thinking = tag.end(), opens
    if not thinking:
        said.append(text[start:])
    return _END_TOKEN.sub("", "\n".join(said)).strip()
