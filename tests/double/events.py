"""Things that can happen to a call in place of a plain reply, each in its provider's own words."""

import math
from collections.abc import Callable
from email.utils import formatdate
from time import time

from tests.double.envelopes import Outgoing, error, google_details, throttle
from tests.double.incoming import Incoming

# Given the call and the delay to state, if any.
Event = Callable[[Incoming, float | None], Outgoing]

FAULTS = ("429", "500", "529", "cut", "hang", "error_in_200")
_QUOTA = "You exceeded your current quota, please check your plan and billing details."
_PAGE = b"<html><head><title>502 Bad Gateway</title></head><body><h1>Bad Gateway</h1></body></html>"


def bad_key(call: Incoming, delay: float | None = None) -> Outgoing:
    if call.provider == "google":
        reason = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}
        return error(call, 400, "API key not valid. Please pass a valid API key.", details=[reason])
    masked = f"{call.key[:8]}{'*' * 12}{call.key[-4:]}"
    return error(call, 401, f"Incorrect API key provided: {masked}.", "invalid_api_key")


def _unknown_model(call: Incoming, delay: float | None) -> Outgoing:
    status, message, code = {
        "anthropic": (404, f"model: {call.model}", None),
        "google": (404, f"models/{call.model} is not found for API version v1beta.", None),
        "azure": (404, "The API deployment for this resource does not exist.", "DeploymentNotFound"),
        "deepseek": (400, "Model Not Exist", "invalid_request_error"),
        "zhipu": (400, "Unknown Model, please check the model code.", "1211"),
        "openrouter": (400, f"{call.model} is not a valid model ID", None),
    }.get(call.provider, (404, f"The model `{call.model}` does not exist.", "model_not_found"))
    return error(call, status, message, code)


def _empty_account(call: Incoming, delay: float | None) -> Outgoing:
    if call.provider == "google":
        return error(call, 429, _QUOTA, details=google_details("PerDay", 36))
    if call.provider in ("openai", "azure"):
        return error(call, 429, _QUOTA, "insufficient_quota", type="insufficient_quota")
    status, message, code = {
        "anthropic": (400, "Your credit balance is too low to access the Anthropic API.", None),
        "alibaba": (400, "Access denied, please make sure your account is in good standing.", "Arrearage"),
        "zhipu": (429, "Insufficient balance or no resource package. Please recharge.", "1113"),
    }.get(call.provider, (402, "Insufficient Balance", None))
    return error(call, status, message, code)


def _spend_limit(call: Incoming, delay: float | None) -> Outgoing:
    if call.provider == "anthropic":
        return error(call, 429, "Limit reached.", details={"error_code": "enforced_spend_limit_reached"})
    if call.provider == "google":
        return error(call, 429, f"{_QUOTA} Quota exceeded, limit: 0", details=google_details("PerMinute", 7))
    return error(
        call, 429, "Limit reached.", "1308" if call.provider == "zhipu" else "project_spend_limit_exceeded"
    )


def _credit_in_flight(call: Incoming, delay: float | None) -> Outgoing:
    sent = error(call, 402, "This request would exceed your available credits given your in-flight requests.")
    sent.headers["retry-after"] = str(math.ceil(delay or 1))
    return sent


def _throttled_until_date(call: Incoming, delay: float | None) -> Outgoing:
    sent = throttle(call, None)
    sent.headers["retry-after"] = formatdate(time() + (delay or 1), usegmt=True)
    return sent


def _request_too_large(call: Incoming, delay: float | None) -> Outgoing:
    sizes = f"Limit 10000, Requested {max(10_001, (call.cap or 0) + call.input_tokens)}"
    message = f"Request too large for {call.model} on tokens per min (TPM): {sizes}."
    return error(call, 429, message, "rate_limit_exceeded")


def _error_in_200(call: Incoming, delay: float | None) -> Outgoing:
    if call.dialect == "responses":
        failure = {"code": "server_error", "message": "The model failed to generate a response."}
        return Outgoing(200, {"object": "response", "status": "failed", "error": failure, "output": []})
    if call.dialect == "chat":
        return Outgoing(200, {"error": {"code": 502, "message": "Provider returned error"}})
    return Outgoing(200, error(call, 500, "Internal error.").body)


def _block(call: Incoming, delay: float | None) -> Outgoing:
    """A blocked prompt."""
    if call.provider == "google":
        usage = {"promptTokenCount": call.input_tokens, "totalTokenCount": call.input_tokens}
        return Outgoing(
            200, {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}, "usageMetadata": usage}
        )
    if call.provider == "anthropic":
        return error(call, 400, "Output blocked by content filtering policy")
    if call.provider == "openrouter":
        flagged = {"reasons": ["violence"], "flagged_input": call.turns[-1][1][:100]}
        return error(call, 403, "Your input was flagged.", metadata=flagged)
    codes = {"azure": "content_filter", "alibaba": "data_inspection_failed", "zhipu": "1301"}
    return error(call, 400, "The prompt was flagged.", codes.get(call.provider, "invalid_prompt"))


def _refusal(call: Incoming, delay: float | None) -> Outgoing:
    """OpenAI's refusal in place of the text."""
    refusal = "I cannot help with that."
    if call.dialect == "responses":
        item = {"type": "message", "role": "assistant", "content": [{"type": "refusal", "refusal": refusal}]}
        return Outgoing(200, {"object": "response", "status": "completed", "output": [item]})
    message = {"role": "assistant", "content": None, "refusal": refusal}
    return Outgoing(200, {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})


def _status(status: int, message: str, code: str | None = None) -> Event:
    return lambda call, delay: error(call, status, message, code)


EVENTS: dict[str, Event] = {
    "ok": lambda call, delay: Outgoing(),
    "blank_lines": lambda call, delay: Outgoing(delivery="blank_lines"),
    "blank_lines_then_close": lambda call, delay: Outgoing(body=b"", delivery="blank_lines_then_close"),
    "cut": lambda call, delay: Outgoing(body=b'{"id": "chatcmpl-double", "choices": [{}]}', delivery="cut"),
    "stream_ends_early": lambda call, delay: Outgoing(stream_fault="end"),
    "stream_cut": lambda call, delay: Outgoing(stream_fault="cut"),
    "error_in_stream": lambda call, delay: Outgoing(stream_fault="error"),
    "stream_goes_silent": lambda call, delay: Outgoing(stream_fault="silence"),
    "drop": lambda call, delay: Outgoing(body=b"", delivery="drop"),
    "hang": lambda call, delay: Outgoing(body=b"", delivery="hang"),
    "html_502": lambda call, delay: Outgoing(502, _PAGE, {"content-type": "text/html"}),
    "error_in_200": _error_in_200,
    "429": throttle,
    "429_with_date": _throttled_until_date,
    "402": _status(402, "Payment required."),
    "500": _status(500, "The server had an error while processing your request."),
    "503": _status(503, "The server is busy."),
    "529": _status(529, "Overloaded"),
    "bad_request": _status(400, "The request is malformed."),
    "too_long": _status(
        400, "Your input exceeds the context window of this model.", "context_length_exceeded"
    ),
    "bad_key": bad_key,
    "unknown_model": _unknown_model,
    "empty_account": _empty_account,
    "spend_limit": _spend_limit,
    "credit_in_flight": _credit_in_flight,
    "request_too_large": _request_too_large,
    "block": _block,
    "refusal": _refusal,
}
