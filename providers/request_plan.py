"""Builds a request's body from its parameters, the model's rules and the adaptations learned so far."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from core.conversation import Message
from core.endpoints import BodyFields, Dialect, ModelRules
from core.params import Effort, Params
from providers import adaptations as adapt
from providers import prompt_cache
from providers.catalog import ResolvedModel
from providers.dialects import anthropic, chat, gemini, responses
from providers.dialects.base import Json, RequestOptions, WireDialect, merged
from providers.rules import nearest_effort

# A cap is always sent, as a call without one has no greatest cost.
DEFAULT_CAP = 16_384
# Anthropic and Gemini reject an empty turn.
EMPTY_TURN = "(no reply)"
# Stands for the commands in `Reply.sent`: they are part of the conversation, and differ between items.
COMMANDS = "<commands>"
AFTER_TEMPERATURE = (
    "Its logprobs come after the temperature, so at 0 every answer looks certain. Run it at temperature 1."
)

DIALECTS: dict[Dialect, WireDialect] = {
    "openai": chat,
    "responses": responses,
    "anthropic": anthropic,
    "gemini": gemini,
}
_OTHER_CAP_FIELD = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_OMISSIONS = {"temperature": adapt.OMIT_TEMPERATURE, "top_p": adapt.OMIT_TOP_P, "seed": adapt.OMIT_SEED}


@dataclass(frozen=True, slots=True)
class Plan:
    """All of a request but its conversation."""

    dialect: Dialect
    rules: ModelRules
    settings: Json
    shown: Json  # `settings` as they are recorded, without streaming and caching, which change no reply
    fold_system: bool
    sent: adapt.Adaptable

    @property
    def streams(self) -> bool:
        return adapt.NO_STREAMING in self.sent.changeable

    def body(self, system: str | None, messages: Sequence[Message], cache_at: Sequence[int] = ()) -> Json:
        turns = [each if each.text.strip() else replace(each, text=EMPTY_TURN) for each in messages]
        if system is not None and not system.strip():
            system = None
        if system and self.fold_system:
            turns[0], system = replace(turns[0], text=f"{system}\n\n{turns[0].text}"), None
        body = self.settings | DIALECTS[self.dialect].conversation(system, turns, self.rules)
        if cache_at and adapt.NO_CACHE_MARKS in self.sent.changeable:
            prompt_cache.mark(body, self.dialect, self.rules, system, turns, cache_at)
        return body


@lru_cache(maxsize=4096)
def plan_for(
    model: ResolvedModel,
    params: Params,
    adaptations: frozenset[str],
    commands: tuple[str, ...],
    has_system: bool,
    logprobs: bool = False,
    batched: bool = False,
) -> Plan:
    """`commands` are those that the reply is constrained to: none for a free reply."""
    rules = model.rules
    dialect = model.dialect
    if dialect == "openai" and (
        adapt.USE_RESPONSES in adaptations or (commands and rules.json_schema_dialect)
    ):
        dialect = "responses"
    effort, thinking = _effort(rules, params, adaptations)
    sampling = _sampling(rules, params, adaptations, thinking)
    cap = min(
        filter(
            None, (params.max_tokens or DEFAULT_CAP, rules.max_output_tokens, adapt.cap_limit(adaptations))
        )
    )
    cap_field = _OTHER_CAP_FIELD[rules.cap_field] if adapt.RENAME_CAP in adaptations else rules.cap_field
    fold_system = rules.fold_system or adapt.FOLD_SYSTEM in adaptations
    top = 0
    if logprobs and not why_logprobs_are_not_asked(model, params, adaptations):
        top = min(rules.top_logprobs, adapt.top_logprobs_limit(adaptations) or rules.top_logprobs)

    def settings(allowed: Sequence[str]) -> Json:
        options = RequestOptions(
            model.name, cap, cap_field, sampling, effort, _schema(allowed) if allowed else None, top
        )
        zero = rules.zero_temperature if sampling.get("temperature") == 0 else None
        with_schema = rules.json_schema_body if allowed else {}
        with_logprobs = rules.logprobs_body if top else {}
        fields = DIALECTS[dialect].settings(options)
        return merged(fields, zero or {}, with_schema, with_logprobs, rules.extra_body)

    changeable = {_OMISSIONS[name] for name in sampling}
    if effort:
        changeable.add(adapt.OMIT_EFFORT)
    if has_system and not fold_system:
        changeable.add(adapt.FOLD_SYSTEM)
    if dialect == "openai":
        changeable |= {adapt.RENAME_CAP, adapt.USE_RESPONSES, adapt.DISABLE_THINKING}
    delivery: Json = {}
    if model.endpoint.stream and not batched and adapt.NO_STREAMING not in adaptations:
        changeable.add(adapt.NO_STREAMING)
        delivery |= DIALECTS[dialect].STREAM
    if rules.prompt_cache != "unmarked" and adapt.NO_CACHE_MARKS not in adaptations:
        changeable.add(adapt.NO_CACHE_MARKS)
        delivery |= prompt_cache.only_where_marked(rules)
    levels = _levels_left(rules, adaptations)
    to_skip = len(levels) > 1 and adapt.may_skip_effort(adaptations)
    level = nearest_effort(params.effort, levels) if params.effort and to_skip else None
    shown = {"model": model.name} | settings([COMMANDS] if commands else [])
    sent = adapt.Adaptable(cap, frozenset(changeable - adaptations), top, level)
    return Plan(dialect, rules, merged(delivery, settings(commands)), shown, fold_system, sent)


def why_logprobs_are_not_asked(
    model: ResolvedModel, params: Params, adaptations: frozenset[str]
) -> str | None:
    rules = model.rules
    _, thinking = _effort(rules, params, adaptations)
    if model.dialect == "anthropic":
        return "Anthropic's API has no logprobs."
    if rules.logprobs == "omit" or adapt.OMIT_LOGPROBS in adaptations:
        return "This model gives no logprobs."
    if rules.logprobs == "unless_thinking" and thinking:
        return "This model gives no logprobs while it reasons. Run it with effort none."
    if (
        rules.logprobs_after_temperature
        and _sampling(rules, params, adaptations, thinking).get("temperature") == 0
    ):
        return AFTER_TEMPERATURE
    return None


def _effort(rules: ModelRules, params: Params, adaptations: frozenset[str]) -> tuple[BodyFields, bool]:
    """The body fields for the effort, and whether the model will then think."""
    if adapt.DISABLE_THINKING in adaptations:
        return {"enable_thinking": False}, False
    offered = _levels_left(rules, adaptations)
    if (
        params.effort
        and adapt.OMIT_EFFORT not in adaptations
        and (level := nearest_effort(params.effort, offered))
    ):
        return offered[level], level != "none"
    return {}, rules.thinks_by_default


def _levels_left(rules: ModelRules, adaptations: frozenset[str]) -> dict[Effort, BodyFields]:
    skipped = adapt.skipped_efforts(adaptations)
    return {level: fields for level, fields in (rules.efforts or {}).items() if level not in skipped}


def _sampling(rules: ModelRules, params: Params, adaptations: frozenset[str], thinking: bool) -> Json:
    values: dict[str, Any] = {"seed": params.seed if rules.takes_seed else None}
    if rules.sampling == "send" or (rules.sampling == "unless_thinking" and not thinking):
        values = {"temperature": params.temperature, "top_p": params.top_p} | values
    return {
        name: value
        for name, value in values.items()
        if value is not None and _OMISSIONS[name] not in adaptations
    }


def _schema(commands: Sequence[str]) -> Json:
    return {
        "type": "object",
        "properties": {"answer": {"type": "string", "enum": list(commands)}},
        "required": ["answer"],
        "additionalProperties": False,
    }
