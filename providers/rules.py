"""What each provider's models accept, as of December 2026.

A provider's rows are read top to bottom, and every row whose pattern matches the start of the model's name
is laid over those before it. The first row describes the newest models, so that a name not yet known is
treated like them. A row that is wrong costs one rejected call: see `providers.adaptations`.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any, cast, get_args

from core.endpoints import BodyFields, Dialect, ModelRules, Provider
from core.params import Effort
from providers.builtin import BUILT_IN, NATIVE_PROVIDER

EFFORTS: tuple[Effort, ...] = get_args(Effort)
Efforts = dict[Effort, BodyFields]
Rows = tuple[tuple[str, dict[str, Any]], ...]


def _levels(names: str, fields: Callable[[str], BodyFields]) -> Efforts:
    return {cast(Effort, name): fields(name) for name in names.split()}


def _reasoning_effort(names: str = " ".join(EFFORTS)) -> Efforts:
    return _levels(names, lambda name: {"reasoning_effort": name})


def _openrouter_efforts(names: tuple[Effort, ...]) -> Efforts:
    return {name: {"reasoning": {"effort": name}} for name in names}


def _claude_adaptive(names: str) -> Efforts:
    return _levels(names, lambda name: {"thinking": {"type": "adaptive"}, "output_config": {"effort": name}})


def _gemini_thinking(**config: str | int) -> BodyFields:
    return {"generationConfig": {"thinkingConfig": dict(config)}}


def _gemini_levels(names: str) -> Efforts:
    return _levels(names, lambda name: _gemini_thinking(thinkingLevel=name.upper()))


def _budgets(fields: Callable[[int], BodyFields]) -> Efforts:
    """For models that take a number of thinking tokens in place of a level."""
    return {"low": fields(1024), "medium": fields(4096), "high": fields(12288)}


_THINKING_OFF: Efforts = {"none": {"thinking": {"type": "disabled"}}}
_QWEN_OFF: Efforts = {"none": {"enable_thinking": False}}
_GEMINI_BUDGETS = _budgets(lambda tokens: _gemini_thinking(thinkingBudget=tokens))
_CLAUDE_BUDGETS = _budgets(lambda tokens: {"thinking": {"type": "enabled", "budget_tokens": tokens}})
_QWEN_BUDGETS = _budgets(lambda tokens: {"enable_thinking": True, "thinking_budget": tokens})

_OPENAI: Rows = (
    ("", {"cap_field": "max_completion_tokens"}),
    (r"o\d|gpt-[5-9]", {"sampling": "omit", "logprobs": "omit", "thinks_by_default": True}),
    (r"o\d", {"efforts": _reasoning_effort("low medium high")}),
    (r"o[13]-mini|gpt-3|gpt-4(-0|$)", {"vision": False}),
    (r"gpt-5($|-)", {"efforts": _reasoning_effort("minimal low medium high")}),
    (r"gpt-[6-9]", {"efforts": _reasoning_effort("low medium high xhigh max")}),
    (
        r"gpt-5\.\d|gpt-6-(sol|luna)|gpt-6\.1-terra",
        {
            "sampling": "unless_thinking",
            "logprobs": "unless_thinking",
            "efforts": _reasoning_effort("none low medium high xhigh"),
        },
    ),
    (
        r"gpt-5\.6|gpt-6-(sol|luna)|gpt-6\.1-terra",
        {"efforts": _reasoning_effort("none low medium high xhigh max")},
    ),
    (r"gpt-5\.1", {"efforts": _reasoning_effort("none low medium high")}),
    (r"gpt-5\.[1-4]", {"thinks_by_default": False}),
    (r"gpt-5\.[3-9]|gpt-[6-9]", {"replay_phase": True}),
    (r"gpt-daybreak", {"sampling": "omit", "logprobs": "omit", "thinks_by_default": True}),
    (r"gpt-(daybreak|rosalind|.*-(healthcare|law|cyber|rosalind)\b)", {"dialect": "responses"}),
    (r"gpt-[34]|chatgpt-4o", {"efforts": {}}),
    (r"gpt-3|gpt-4(-turbo|-0|$)|gpt-4o-2024-05", {"max_output_tokens": 4096}),
    (r"gpt-4o(?!-2024-05)", {"max_output_tokens": 16384}),
    (
        r"(gpt-|o\d|codex).*(-pro\b|codex|deep-research)",
        {"dialect": "responses", "sampling": "omit", "logprobs": "omit"},
    ),
    (r"gpt-.*codex", {"efforts": _reasoning_effort("low medium high xhigh")}),
    (r"gpt-.*-pro\b", {"efforts": _reasoning_effort("medium high xhigh")}),
    (r"gpt-5-pro", {"efforts": _reasoning_effort("high")}),
)

# Only at OpenAI itself: whether the clouds that resell these models take the fields is not known.
_OPENAI_CACHING: Rows = ((r"gpt-(5\.[6-9]|[6-9])", {"prompt_cache": "breakpoints"}),)

_CLAUDE = r"claude-[a-z]+-"
_ANTHROPIC: Rows = (
    (
        "",
        {
            "sampling": "unless_thinking",
            "efforts": _THINKING_OFF | _claude_adaptive("low medium high xhigh max"),
        },
    ),
    (r"claude-", {"sampling": "omit", "prompt_cache": "cache_control"}),
    (r"claude-(opus-[5-9]|(sonnet|haiku)-(5-[5-9]|[6-9])|fable|mythos)", {"least_cached_tokens": 512}),
    (r"claude-opus-4-7", {"least_cached_tokens": 2048}),
    (r"claude-(haiku-4-5|opus-4-[56])", {"least_cached_tokens": 4096}),
    (
        r"claude-sonnet-5-[5-9]",
        {
            "efforts": {"none": {"thinking": {"type": "between_tools"}}}
            | _claude_adaptive("low medium high xhigh max")
        },
    ),
    (r"claude-(fable|mythos|opus-5-[5-9])", {"efforts": _claude_adaptive("low medium high xhigh max")}),
    (
        _CLAUDE + r"4-6",
        {"sampling": "unless_thinking", "efforts": _THINKING_OFF | _claude_adaptive("low medium high max")},
    ),
    (
        _CLAUDE + r"4(-[0-5]\b|-\d{8}|$)|claude-3",
        {"sampling": "unless_thinking", "efforts": _THINKING_OFF | _CLAUDE_BUDGETS},
    ),
    (r"claude-3-(?!7)", {"sampling": "send", "efforts": {}, "max_output_tokens": 4096}),
    (r"claude-3-5", {"max_output_tokens": 8192}),
)

_GOOGLE: Rows = (
    ("", {"efforts": _gemini_levels("low medium high"), "thinks_by_default": True}),
    (r"gemini-(3\.5-flash-lite|3\.[6-9]|[4-9])", {"sampling": "omit"}),
    (r"gemini-3(\.[1-6])?-flash", {"efforts": _gemini_levels("minimal low medium high")}),
    (r"gemini-4-(hydrogen|neon)", {"efforts": _gemini_levels("low medium high xhigh")}),
    (r"gemini-3", {"logprobs": "omit"}),
    (r"gemini-3-pro", {"efforts": _gemini_levels("low high")}),
    (r"gemini-2\.5", {"efforts": _GEMINI_BUDGETS}),
    (r"gemini-2\.5-flash", {"efforts": {"none": _gemini_thinking(thinkingBudget=0)} | _GEMINI_BUDGETS}),
    (r"gemini-(1|2\.0)|gemma-[23]", {"efforts": {}, "thinks_by_default": False, "max_output_tokens": 8192}),
    (r"gemma-[23]", {"fold_system": True}),
    (r"gemma-2|gemma-3-1b|gemma-3n", {"vision": False}),
    (r"gemma-[4-9]", {"efforts": _gemini_levels("minimal high")}),
)

_ALIBABA: Rows = (
    ("", {"cap_field": "max_completion_tokens", "efforts": _QWEN_OFF | _QWEN_BUDGETS, "top_logprobs": 5}),
    (r"qwen(3\.[89]|[4-9])", {"efforts": _QWEN_OFF | _reasoning_effort("low medium xhigh")}),
    # Before 3.8, the cap is not known to hold back thinking. 81,920 tokens is the most that these think.
    (r"qwen3\.[5-7]", {"tokens_beyond_cap": 81_920}),
    (r"qwen-|qwen[12]|qwen3-|qwq|qvq", {"cap_field": "max_tokens", "tokens_beyond_cap": 81_920}),
    (r"qwen[12]|qwen-max|.*-(instruct|coder)", {"efforts": {}, "tokens_beyond_cap": 0}),
)

_DEEPSEEK: Rows = (
    (
        "",
        {
            "sampling": "unless_thinking",
            "thinks_by_default": True,
            "takes_seed": False,
            "logprobs_after_temperature": True,
            "json_schema_dialect": "responses",
            "efforts": _THINKING_OFF | _reasoning_effort("low high max"),
        },
    ),
    (r"deepseek-(v4-pro|chat|reasoner)", {"vision": False}),
    (r"deepseek-reasoner", {"logprobs": "omit"}),
    (r"deepseek-chat", {"thinks_by_default": False, "efforts": {}, "max_output_tokens": 8192}),
)

_ZHIPU: Rows = (
    (
        "",
        {
            "zero_temperature": {"do_sample": False, "temperature": 0.01},
            "thinks_by_default": True,
            "takes_seed": False,
            "json_schema": False,  # it takes a schema with a 200, and ignores it
            "logprobs": "omit",
            "efforts": _reasoning_effort("low high max"),
        },
    ),
    # These think or do not, with no level between.
    (
        r"glm-(4|5($|[-v]|\.1))",
        {"efforts": _THINKING_OFF | {"high": {"thinking": {"type": "enabled"}}}},
    ),
    (r"glm-5\.2", {"efforts": _THINKING_OFF | _reasoning_effort("minimal low medium high xhigh max")}),
    (r"glm-(4(\.\d)?|5(\.[0-3])?)($|-)", {"vision": False}),
    (r"glm-5\.3-flash", {"vision": True}),
)

_OPENROUTER: Rows = (
    (
        "",
        {
            "cap_field": "max_completion_tokens",
            "efforts": _openrouter_efforts(EFFORTS),
            # Without these a host that has no schemas, or no logprobs, drops the parameter in silence.
            "json_schema_body": {"provider": {"require_parameters": True}},
            "logprobs_body": {"provider": {"require_parameters": True}},
        },
    ),
    (  # their reasoning cannot be turned off there
        r"z-ai/glm-5\.3|qwen/qwen3\.8-max|google/gemini-3\.[5-9]-flash|openai/gpt-oss",
        {"efforts": _openrouter_efforts(EFFORTS[1:]), "thinks_by_default": True},
    ),
    (r"~?anthropic/", {"prompt_cache": "cache_control"}),
)

RULES: dict[Provider, Rows] = {
    "openai": _OPENAI + _OPENAI_CACHING,
    "azure": _OPENAI,
    "bedrock": _OPENAI,  # Claude is called in its own dialect, and so by its own rules
    "anthropic": _ANTHROPIC,
    "google": _GOOGLE,
    "vertex": _GOOGLE,
    "alibaba": _ALIBABA,
    "deepseek": _DEEPSEEK,
    "zhipu": _ZHIPU,
    "openrouter": _OPENROUTER,
    "ollama": (("", {"efforts": _reasoning_effort("none low medium high")}),),
}
# A fine-tuned model's mark, or the region and maker that Bedrock puts first.
_BEFORE_THE_NAME = re.compile(r"^(ft:|([a-z-]+\.)?(anthropic|openai)\.)")


def built_in_rules(provider: Provider | None, dialect: Dialect, name: str) -> dict[str, Any]:
    """Fields of `ModelRules`, and `dialect` for a model that only the Responses API serves."""
    if provider is None or NATIVE_PROVIDER.get(BUILT_IN[provider].dialect) != NATIVE_PROVIDER.get(dialect):
        provider = NATIVE_PROVIDER.get(dialect)  # body fields mean nothing in another dialect
    rules: dict[str, Any] = {"efforts": _reasoning_effort()}
    for pattern, row in RULES.get(provider, ()) if provider else ():
        if re.match(pattern, _BEFORE_THE_NAME.sub("", name.lower())):
            rules |= row
    return rules


def nearest_effort(asked: Effort, offered: Mapping[Effort, BodyFields]) -> Effort | None:
    """The offered level closest to the one asked for. Of two as close, the one that thinks more."""
    wanted = EFFORTS.index(asked)
    return min(offered, key=lambda each: abs(EFFORTS.index(each) - wanted - 0.25), default=None)


def stated_rules(rules: ModelRules) -> dict[str, Any]:
    """The rules that the operator gave, without the defaults."""
    return {name: getattr(rules, name) for name in rules.model_fields_set & set(ModelRules.model_fields)}
