"""From an HTTP response to a Reply or a CallError. Every word of the provider's is redacted here."""

from dataclasses import replace

from core.conversation import Finish, Token
from providers import adaptations as adapt
from providers import logprobs, wire_json
from providers.calls import CallError, Reply
from providers.classify_error import Classification, SentRequest, classify, finish_in
from providers.dialects.base import Json, ParsedReply
from providers.rate_headers import rate_hints, retry_after
from providers.redaction import Redactor
from providers.rejection import Rejection, error_in, read_rejection
from providers.request_plan import DIALECTS, Plan
from providers.transport import Response

# Something on the way gave up waiting, so the model may have gone on to finish.
_UNKNOWN_FATE = frozenset({408, 499, 502, 504, 520, 524})
_FRAGMENT = (
    "The provider cut the call at its limit of 300 s and sent a fragment, which is not taken as an answer. "
    "Set stream = true for this endpoint."
)
_NOTHING = ParsedReply("", "failed", None, None, None, None)


def read_response(response: Response, plan: Plan, request: SentRequest, redactor: Redactor) -> Reply:
    body = wire_json.decode(response.body) if response.assembled is None else response.assembled
    hints = rate_hints(response.headers)
    accepted = 200 <= response.status < 300
    if accepted and body is None:
        raise _not_json(response)
    parsed = DIALECTS[plan.dialect].read(body) if accepted and body else _NOTHING
    if parsed.usage and parsed.usage.usd is not None and request.provider != "openrouter":
        parsed.usage = replace(parsed.usage, usd=None)  # another server's `cost` may be in any unit
    if accepted and response.headers.get("x-dashscope-partialresponse", "").lower() == "true":
        raise CallError("request", _FRAGMENT, status=response.status, maybe_billed=True, usage=parsed.usage)
    error = (parsed.error or error_in(body)) if accepted and body else None
    raw_finish = redactor.label(parsed.raw_finish)

    finish: Finish
    if error or not accepted:
        rejection = read_rejection(response.status, {"error": error} if error else body, response.body)
        if (outcome := finish_in(rejection, request.provider)) is None:
            raise _rejected(response, rejection, parsed, request, redactor)
        finish, raw_finish = outcome
    elif parsed.ending == "restricted":
        message = f"The provider has restricted the account ({raw_finish}). Clear that, then resume the job."
        raise CallError("quota", message, status=response.status, usage=parsed.usage, hints=hints)
    elif parsed.ending == "failed" or parsed.ending == "unknown":
        how = f"the finish reason {raw_finish!r}" if raw_finish else "no finish reason"
        raise CallError(
            # A reason that is not known would most likely come again, and be paid for again.
            "request" if parsed.ending == "unknown" else "transient",
            f"The provider's reply has {how}, so it is not taken as an answer.",
            status=response.status,
            maybe_billed=True,
            usage=parsed.usage,
            hints=hints,
        )
    else:
        # llama.cpp's Responses API says `completed` even of a reply that the cap cut short.
        at_cap = plan.dialect == "responses" and parsed.usage and parsed.usage.output == plan.sent.cap
        finish = "truncated" if at_cap and parsed.ending == "done" else parsed.ending
    tokens: tuple[Token, ...] = ()
    adaptation = None
    if plan.sent.top_logprobs and body and finish != "refused" and parsed.text.strip():
        tokens, adaptation = _tokens(parsed.text, DIALECTS[plan.dialect].logprobs(body), redactor)
    return Reply(
        redactor.reply(parsed.text),
        finish,
        raw_finish,
        plan.shown,
        parsed.reasoning and redactor.reply(parsed.reasoning),
        parsed.usage,
        redactor.label(parsed.reported_model),
        hints,
        tokens,
        adaptation if finish == "done" else None,
    )


def error_of(response: Response, request: SentRequest, redactor: Redactor) -> CallError:
    """Of a request that asks no model anything."""
    rejection = read_rejection(response.status, wire_json.decode(response.body), response.body)
    return _rejected(response, rejection, _NOTHING, request, redactor)


def _tokens(text: str, entries: list[Json], redactor: Redactor) -> tuple[tuple[Token, ...], str | None]:
    """A reply's tokens, or why it has none."""
    if not entries:
        return (), adapt.LOGPROBS_IGNORED
    if logprobs.are_flattened(entries):
        return (), adapt.LOGPROBS_FLATTENED
    tokens = logprobs.aligned(text, entries)
    spelt = "\n".join([text, *(spelling for token in tokens for spelling, _ in token.top)])
    return (tokens, None) if tokens and redactor.reply(spelt) == spelt else ((), adapt.LOGPROBS_UNUSABLE)


def _not_json(response: Response) -> CallError:
    is_page = response.body.lstrip()[:1] == b"<"
    advice = "a web page. Check the endpoint's base_url" if is_page else "no whole JSON object"
    message = f"HTTP {response.status} came with {advice}."
    return CallError("transient", message, status=response.status, maybe_billed=True)


def _rejected(
    response: Response, rejection: Rejection, parsed: ParsedReply, request: SentRequest, redactor: Redactor
) -> CallError:
    classification = classify(rejection, response.headers, request)
    inside = response.status != rejection.status
    if response.has_output and classification.kind in ("adapt", "request"):  # the request had been accepted
        classification = Classification("transient")
    status = f"Error inside an HTTP {response.status}" if inside else f"HTTP {response.status}"
    reason = redactor.line(rejection.message).removesuffix(".") or "no reason given"
    named = f" ({redactor.line(rejection.code, 60)})" if rejection.code else ""
    server_failed = rejection.status >= 500 and (inside or not rejection.enveloped) and response.status != 503
    was_streaming = response.assembled is not None
    return CallError(
        classification.kind,
        f"{status}{named}: {reason}. {classification.advice}".strip(),
        status=rejection.status,
        retry_after=retry_after(response.headers, rejection.stated_delay, rejection.message),
        adaptation=classification.adaptation,
        maybe_billed=rejection.status in _UNKNOWN_FATE
        or server_failed
        or was_streaming
        or bool(parsed.usage),
        usage=parsed.usage,
        hints=rate_hints(response.headers),
    )
