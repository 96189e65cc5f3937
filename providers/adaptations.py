"""The changes that are made to a request because the provider rejected one of its parameters.

Each is a short string that is stored and shown with the results, so its wording never changes.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

OMIT_TEMPERATURE = "omit temperature"
OMIT_TOP_P = "omit top_p"
OMIT_SEED = "omit seed"
OMIT_EFFORT = "omit effort"
DISABLE_THINKING = "disable thinking"
FOLD_SYSTEM = "fold system prompt"
RENAME_CAP = "rename cap"
USE_RESPONSES = "use responses"
OMIT_LOGPROBS = "omit logprobs"
NO_STREAMING = "no streaming"
NO_CACHE_MARKS = "no cache marks"
# These come with a reply, and change no request: asking costs nothing, and the next reply may have them.
LOGPROBS_IGNORED = "logprobs ignored"
LOGPROBS_UNUSABLE = "logprobs unusable"
LOGPROBS_FLATTENED = "logprobs after temperature"

_CAP = re.compile(r"cap at ([1-9]\d{0,8})")
_TOP_LOGPROBS = re.compile(r"([1-9]\d?) top logprobs")
_SKIP_EFFORT = "skip effort "
# From `none`, this reaches `low` and one more. A server that refuses them all does not know the parameter.
_MOST_EFFORTS_SKIPPED = 3
_NO_EFFORT_AT_ALL = re.compile(
    r"unsupported parameter|unrecognized|unknown (field|name|parameter)|not permitted|extra_forbidden"
    r"|not support (thinking|the (effort )?parameter)"
)
_DELIVERY = {NO_STREAMING: r"\bstream(ing|_options)?\b", NO_CACHE_MARKS: r"cache_control|prompt_cache_"}
_ECHOED_DELIVERY = re.compile(
    r"""(stream|stream_options|cache_control|prompt_cache_\w+)\\?["']: ?(true|\{)"""
)
_LOGPROBS = re.compile(r"log_?probs?|log probabilit")
_ECHOED_LOGPROBS = re.compile(r"""logprobs["']: ?(true|\d+)""")
_MOST_LOGPROBS = re.compile(
    r"(?:at most|equal to|max(?:imum)?(?: allowed| value)?(?: is| of|:)?|<=|[\[(]\d, ?|between \d and"
    r"|\(inclusive\) to|from \d to|up to) ?[`']?([1-9]\d?)\b(.{0,3}exclusive)?"
)
_UNNAMED_FIELD = re.compile(r"(unsupported|unrecognized|unknown|extra) (request )?(parameter|field|argument)")
_NO_HOST = "can handle the requested parameters"
_CAP_NAME = r"max[_ ]?(completion_|output_?|new_)?tokens|output tokens|completion tokens"
_UNKNOWN_FIELD = (
    r"unsupported parameter|not supported|unrecognized|unknown (field|name|parameter)|not permitted"
    r"|extra_forbidden|unexpected"
)
_CONTEXT = re.compile(
    r"(?:context (?:length|window|size|limit)(?: is only| is| of|:)? \(?(?:\d+ \+ \d+ > )?"
    r"|max_model_len=(?:max_total_tokens=)?)(\d+)"
)
_PROMPT = re.compile(r"(\d+) (?:input tokens|in the messages|of text input|tokens from the input|\+ \d+ >)")
_LEAST_CAP = 256
_REJECTED = (
    # Where only one of the two may be given, the temperature is the one that matters.
    (OMIT_TOP_P, r"top_?p"),
    (OMIT_TEMPERATURE, r"temperature"),
    (OMIT_SEED, r"\bseed\b"),
    (OMIT_EFFORT, r"effort|thinking|reasoning(?! model)|budget_tokens|think value"),
    (
        FOLD_SYSTEM,
        r"developer instruction|system[_ ]?(instruction|role|message|prompt)|(role|support)\W+system"
        r"|roles must alternate",
    ),
)


@dataclass(frozen=True, slots=True)
class Adaptable:
    """What a rejected request held, and so what could still be changed."""

    cap: int
    changeable: frozenset[str]
    top_logprobs: int = 0
    effort_to_skip: str | None = None  # the level that was sent, while another is left to try


def cap_limit(adaptations: Iterable[str]) -> int | None:
    """The lowest cap among the adaptations."""
    return min((int(found[1]) for each in adaptations if (found := _CAP.fullmatch(each))), default=None)


def top_logprobs_limit(adaptations: Iterable[str]) -> int | None:
    found = filter(None, map(_TOP_LOGPROBS.fullmatch, adaptations))
    return min((int(each[1]) for each in found), default=None)


def skipped_efforts(adaptations: Iterable[str]) -> set[str]:
    return {each.removeprefix(_SKIP_EFFORT) for each in adaptations if each.startswith(_SKIP_EFFORT)}


def may_skip_effort(adaptations: Iterable[str]) -> bool:
    return len(skipped_efforts(adaptations)) < _MOST_EFFORTS_SKIPPED


def delivery_adaptation(said: str, sent: Adaptable) -> str | None:
    """Streaming and caching leave the reply as it is, so they are given up before anything else."""
    said = _ECHOED_DELIVERY.sub("", said)
    blamed = (name for name, pattern in _DELIVERY.items() if re.search(pattern, said))
    return next((name for name in blamed if name in sent.changeable), None)


def logprobs_adaptation(said: str, sent: Adaptable) -> str | None:
    """The change that answers a rejection of logprobs. They go before any parameter that shapes the reply."""
    if not sent.top_logprobs or not (_LOGPROBS.search(_ECHOED_LOGPROBS.sub("", said)) or _NO_HOST in said):
        return None
    bounds = [int(bound[1]) - bool(bound[2]) for bound in _MOST_LOGPROBS.finditer(said)]
    offered = [most for most in bounds if 0 < most < sent.top_logprobs]
    return f"{max(offered)} top logprobs" if offered else OMIT_LOGPROBS


def adaptation_for(said: str, sent: Adaptable) -> str | None:
    """The change that answers a rejection, given in lower case, or None if no change can."""
    if re.search(r"v1/responses|responses api|not a chat model", said) and USE_RESPONSES in sent.changeable:
        return USE_RESPONSES
    if "enable_thinking must be set to false" in said and DISABLE_THINKING in sent.changeable:
        return DISABLE_THINKING
    if context := _CONTEXT.search(said):
        return _cap_within_context(said, int(context[1][:12]), sent.cap)
    if re.search(_CAP_NAME, said) and "budget" not in said:
        if (largest := _largest_cap_offered(said, sent.cap)) is not None:
            return f"cap at {largest}"
        if RENAME_CAP in sent.changeable and re.search(_UNKNOWN_FIELD, said):
            return RENAME_CAP
    # OpenRouter does not say which parameter no host takes, so they are left out one at a time.
    unnamed = _NO_HOST in said
    for adaptation, pattern in _REJECTED:
        if adaptation in sent.changeable and (
            re.search(pattern, said) or (unnamed and adaptation != FOLD_SYSTEM)
        ):
            # With no effort at all, a model asked for `none` would think at its default, maybe its highest.
            stepping = sent.effort_to_skip and not (unnamed or _NO_EFFORT_AT_ALL.search(said))
            return (
                f"{_SKIP_EFFORT}{sent.effort_to_skip}"
                if adaptation == OMIT_EFFORT and stepping
                else adaptation
            )
    # Of all that is sent, logprobs are what a server is likeliest not to know.
    return OMIT_LOGPROBS if sent.top_logprobs and _UNNAMED_FIELD.search(said) else None


def _largest_cap_offered(said: str, cap: int) -> int | None:
    bounds = re.finditer(
        r"(?:at most|equal to|maximum(?: value)?(?: is| of)?|<=?|>|\[\d+,|\(inclusive\) to|between \d+ and"
        r"|exceed|less than) ?[`']?(\d{3,9})\b(.{0,3}exclusive)?",
        said,
    )
    offered = [int(bound[1]) - bool(bound[2]) for bound in bounds]
    return max((each for each in offered if _LEAST_CAP <= each < cap), default=None)


def _cap_within_context(said: str, context: int, cap: int) -> str | None:
    """Half of the context, else a quarter: never the exact room left, which differs from call to call."""
    if str(cap) not in said and not re.search(_CAP_NAME, said):
        return None  # the prompt alone is too long
    prompt = int(found[1][:12]) if (found := _PROMPT.search(said)) else 0
    for share in (context // 2, context // 4):
        if _LEAST_CAP <= share < cap and prompt + share <= context:
            return f"cap at {share}"
    return None
