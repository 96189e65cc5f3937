"""One cheap call to a model, to learn what works before a job is run."""

import io
import re
import time
from dataclasses import replace
from typing import Any, Literal, get_args

from PIL import Image
from pydantic import BaseModel, Field

from core.conversation import AnswerKey, Ask, Conditions, Finish, Message, Picture, SignalName
from core.errors import InvalidInputError
from core.params import Params
from providers import wire_json
from providers.adaptations import OMIT_LOGPROBS
from providers.calls import Call, CallError, FailureKind, RateHints, Reply, Usage
from providers.catalog import Catalog, ResolvedModel
from providers.gateway import Gateway
from providers.prices import Price, cost_of
from providers.request_plan import DEFAULT_CAP, why_logprobs_are_not_asked
from providers.signal_support import UNTRIED, support_for

# A job's own cap, so that a model which rejects it is found out here. Only the tokens used are billed.
PARAMS = Params(temperature=0, max_tokens=DEFAULT_CAP)
PICTURE_PARAMS = Params(temperature=0, max_tokens=DEFAULT_CAP // 2, effort="low")

_HOW = "Reply with one letter only: A or B."
_SUM = f"What is 2 + 2?\n\nA) 5\nB) 4\n\n{_HOW}"
_COLOUR = f"What colour is the picture?\n\nA) blue\nB) red\n\n{_HOW}"
_COMMANDS = ("A", "B")
_FIXES: dict[FailureKind, str] = {
    "transient": "This may pass: check again. A job would retry it.",
    "throttled": "Wait, then check again. A job would slow down and retry.",
    "request": "The provider rejected this request. If it names a parameter, set the model's rules.",
}


class SignalCheck(BaseModel):
    signal: SignalName
    works: bool
    note: str | None = Field(description="Why it does not work, or what to know if it does.")


class CheckResult(BaseModel):
    model: str
    ok: bool = Field(description="Whether the model gave a whole reply, in the form asked for.")
    failure: FailureKind | Literal["configuration", "reply"] | None = None
    problem: str | None = Field(default=None, description="The cause, and the fix where one is known.")
    works: list[str] = Field(default_factory=list, description="Of `text`, `picture` and `constrained`.")
    signals: list[SignalCheck] = Field(default_factory=list, description="Empty unless `ok`.")
    warnings: list[str] = Field(default_factory=list)
    simulated: bool = False
    calls: int = Field(default=0, description="More than one only where a parameter was rejected.")
    adaptations: list[str] = Field(default_factory=list)
    sent: dict[str, Any] | None = None
    reported_model: str | None = None
    text: str | None = None
    finish: Finish | None = None
    seconds: float | None = None
    usage: Usage | None = None
    price: Price | None = None
    cost_usd: float | None = None
    hints: RateHints = Field(default_factory=RateHints)


async def check_model(
    catalog: Catalog, model: str, *, picture: bool = False, constrained: bool = False
) -> CheckResult:
    """A failure of the model or of its configuration is reported in the result, not raised."""
    try:
        resolved = catalog.resolve(model)
    except InvalidInputError as error:
        return CheckResult(model=model, ok=False, failure="configuration", problem=str(error))
    result = CheckResult(model=model, ok=False, simulated=resolved.simulated, price=resolved.price)
    call = _call(model, resolved, picture, constrained)
    gateway = Gateway(catalog)
    try:
        reply = await _send(gateway, call, result)
    except CallError as error:
        result.failure, result.hints = error.kind, error.hints
        result.problem = f"{error} {_FIXES.get(error.kind, '')}".strip()
    else:
        _describe(result, call, reply, picture)
        if result.ok:
            result.signals = _signals(resolved, call.params, result.adaptations, reply)
    finally:
        await gateway.close()
    result.warnings += filter(None, [resolved.notice])
    return result


def _call(model: str, resolved: ResolvedModel, picture: bool, constrained: bool) -> Call:
    message = Message("user", _COLOUR, _red_square()) if picture else Message("user", _SUM)
    answer_key = AnswerKey("check", "T1", "check", 1, "B", 0, Conditions(constrained=constrained), ())
    params = PICTURE_PARAMS if picture else PARAMS
    logprobs = why_logprobs_are_not_asked(resolved, params, frozenset()) is None
    return Call(
        model,
        Ask("choice", (message,), _COMMANDS, logprobs=logprobs),
        params,
        constrained=constrained,
        answer_key=answer_key if resolved.simulated else None,
    )


async def _send(gateway: Gateway, call: Call, result: CheckResult) -> Reply:
    while True:
        result.calls += 1
        started = time.monotonic()
        try:
            return await gateway.call(call)
        except CallError as error:
            adaptation = error.adaptation
            if error.kind == "request" and call.ask.logprobs:  # a job that needs none might still work
                adaptation = OMIT_LOGPROBS
            if adaptation is None or adaptation in call.adaptations:
                raise
            result.adaptations.append(adaptation)
            call = replace(call, adaptations=call.adaptations | {adaptation})
        finally:
            result.seconds = round(time.monotonic() - started, 3)


def _describe(result: CheckResult, call: Call, reply: Reply, picture: bool) -> None:
    result.sent, result.reported_model, result.hints = reply.sent, reply.reported_model, reply.hints
    result.text, result.finish, result.usage = reply.text, reply.finish, reply.usage
    result.cost_usd = cost_of(reply.usage, result.price)
    visible = re.split(r"</think>|<channel\|>", reply.text)[-1].strip()
    if reply.finish != "done":
        result.problem = f"The reply was {reply.finish} ({reply.raw_finish}). A job would count it as such."
    elif not visible:
        result.problem = "The reply had no text. A job would count it as unreadable."
    elif call.constrained and (wire_json.decode(visible.encode()) or {}).get("answer") not in _COMMANDS:
        result.problem = "The server took the JSON schema but did not keep to it. Run without `constrained`."
    if result.problem:
        result.failure = "reply"
        return
    result.ok = True
    result.works = ["text", *["picture"] * picture, *["constrained"] * call.constrained]
    if not result.simulated:
        result.warnings = _warnings(result, reply, picture and "B" not in visible)


def _signals(model: ResolvedModel, params: Params, adaptations: list[str], reply: Reply) -> list[SignalCheck]:
    learned = frozenset(filter(None, [*adaptations, reply.adaptation]))
    checks = []
    for signal in get_args(SignalName):
        support = support_for(signal, model, params, learned)
        note = support.reason or (None if support.caveat == UNTRIED else support.caveat)
        checks.append(SignalCheck(signal=signal, works=support.reason is None, note=note))
    return checks


def _warnings(result: CheckResult, reply: Reply, misread_picture: bool) -> list[str]:
    cautions = {
        "It did not call a plain red picture red, so the server may be dropping pictures.": misread_picture,
        "No temperature was sent, so the same request may get different answers.": (
            "temperature" not in reply.sent.get("generationConfig", reply.sent)
        ),
        "The provider reported no usage, so its tokens and cost cannot be counted.": reply.usage is None,
        "No price is known, so a job with a budget will be refused. "
        "Set input_usd_per_million and output_usd_per_million for this model.": result.price is None,
    }
    return [caution for caution, holds in cautions.items() if holds]


def _red_square() -> Picture:
    png = io.BytesIO()
    Image.new("RGB", (64, 64), "red").save(png, "PNG")
    return Picture(png.getvalue())
