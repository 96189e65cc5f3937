"""A job's calls as a simulated respondent would draw them, and a guess at what a model makes of each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from core.conversation import JUDGEMENT, SIGNAL_OF_STEP, Ask, Conditions, Step, Turn, joined_system
from core.item import Item
from core.params import Params
from items.protocols.base import TrialProtocol
from providers.calls import Call, Usage
from providers.catalog import ResolvedModel
from providers.prices import Price
from providers.sim import respond
from services.forecast.use import GUESS_FACTOR, Expected, Use, summed

_CHARACTERS_A_TOKEN, _TOKENS_A_MESSAGE, _TOKENS_A_PICTURE = 3.5, 5, 400
# Output tokens. They are round figures, not measured on any model.
_PLAIN_ANSWER, _PLAIN_PROBE = 100, 10
_REASONED_ANSWER, _GROWTH_A_LEVEL, _REASONED_PROBE = 500, 1.3, 200
_FIRST_TOKEN_SECONDS, _TOKENS_A_SECOND = 0.6, 60
_SHORT_STEPS = {*SIGNAL_OF_STEP, JUDGEMENT, "path"} - {"sample"}
GUESS = f"A guess, which may be off {GUESS_FACTOR:g}-fold or more"
MEASURE_IT = "A pilot measures it."


class WalkedCall(NamedTuple):
    call: Call
    level: int
    times: float  # how many of the job's calls it stands for
    worst: Usage


def walk(protocol: TrialProtocol, item: Item, conditions: Conditions) -> list[Ask]:
    asks: list[Ask] = []
    turns: list[Turn] = []
    while isinstance(ask := protocol.advance(item, conditions, turns), Ask):
        answer_key = protocol.answer_key(item, conditions, 0, turns)
        reply = respond.reply(
            "selective",
            Call("sim/selective", ask, Params(), None, conditions.constrained, answer_key=answer_key),
        )
        turn = protocol.read_turn(item, conditions, ask, reply.text, reply.finish)
        turns.append(replace(turn, tokens=reply.tokens))
        asks.append(ask)
    return asks


def call_of(ask: Ask, model: str, params: Params, system: str | None, constrained: bool) -> Call:
    return Call(model, ask, params, joined_system(system, ask.system), constrained)


def guess(
    model: ResolvedModel, price: Price | None, calls: Sequence[WalkedCall], known: Mapping[Step, float]
) -> Expected:
    """`known` has the output tokens of a call in a run under other conditions."""
    by_step: dict[Step, list[Use]] = defaultdict(list)
    for call, level, times, worst in calls:
        step = call.ask.step
        like = next(filter(known.get, ("choice", "answer")), step) if step == "sample" else step
        written = 5 if model.simulated else known.get(step) or known.get(like) or _tokens(model, call, level)
        usage = Usage(round(_input_tokens(call)), round(min(written, worst.output)))
        seconds = 0 if model.simulated else guessed_seconds(usage.output)
        use = Use(1, usage.input, usage.output, seconds, price.cost(usage) if price else 0)
        by_step[step].append(use.times(times))
    uses = {step: summed(each) for step, each in by_step.items()}
    if model.simulated:
        return Expected(uses, "A simulated respondent answers at once.", False, 1, 1)
    source = "its earlier run was under other conditions" if known else "it has no run like this one"
    return Expected(uses, f"{GUESS}: {source}. {MEASURE_IT}")


def guessed_seconds(output_tokens: float, calls: int = 1) -> float:
    return calls * _FIRST_TOKEN_SECONDS + output_tokens / _TOKENS_A_SECOND


def _tokens(model: ResolvedModel, call: Call, level: int) -> float:
    effort = call.params.effort
    thinks = effort != "none" and (model.rules.thinks_by_default or effort is not None)
    if call.ask.step in _SHORT_STEPS:
        return _REASONED_PROBE if thinks else _PLAIN_PROBE
    return _REASONED_ANSWER * _GROWTH_A_LEVEL ** (min(max(level, 1), 30) - 1) if thinks else _PLAIN_ANSWER


def _input_tokens(call: Call) -> float:
    messages = call.ask.messages
    characters = len(call.system or "") + sum(len(message.text) for message in messages)
    pictures = sum(message.picture is not None for message in messages)
    return characters / _CHARACTERS_A_TOKEN + _TOKENS_A_MESSAGE * len(messages) + _TOKENS_A_PICTURE * pictures
