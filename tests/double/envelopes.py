"""What goes back on the wire, and each provider's envelope for an error."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

from tests.double.incoming import Incoming

_ANTHROPIC_TYPES = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    500: "api_error",
    503: "api_error",
    529: "overloaded_error",
}
_GOOGLE_STATUSES = {
    400: "INVALID_ARGUMENT",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
}


@dataclass(slots=True)
class Outgoing:
    status: int = 200
    body: dict[str, Any] | bytes | None = None  # None for the model's own reply
    headers: dict[str, str] = field(default_factory=dict)
    delivery: Literal["whole", "cut", "drop", "hang", "blank_lines", "blank_lines_then_close"] = "whole"
    # What ends a stream half way. A call that asked for none is cut.
    stream_fault: Literal["end", "cut", "error", "silence"] | None = None


def error(call: Incoming, status: int, message: str, code: str | None = None, **extra: Any) -> Outgoing:
    fields: dict[str, Any]
    if call.dialect == "anthropic":
        fields = {"type": _ANTHROPIC_TYPES.get(status, "invalid_request_error"), "message": message}
        return Outgoing(status, {"type": "error", "error": fields | extra, "request_id": "req_double"})
    if call.provider == "google":
        fields = {"code": status, "message": message, "status": _GOOGLE_STATUSES.get(status, "UNAVAILABLE")}
    elif call.provider == "openrouter":
        fields = {"code": status, "message": message}
    elif call.provider == "zhipu":
        fields = {"code": code if code and code.isdigit() else str(status), "message": message}
    else:
        kind = "server_error" if status >= 500 else "invalid_request_error"
        numeric = call.provider in ("vllm", "llamacpp")
        fields = {"message": message, "type": kind, "param": None, "code": status if numeric else code}
    return Outgoing(status, {"error": fields | extra})


def google_details(quota: str, delay: float | None) -> list[dict[str, Any]]:
    quota_id = f"GenerateRequests{quota}PerProjectPerModel"
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota_id}]}
    ]
    if delay is not None:
        details.append({"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{delay:.9g}s"})
    return details


def throttle(call: Incoming, delay: float | None) -> Outgoing:
    """A rate limit that will clear, with its delay in the provider's own format."""
    if call.provider == "google":
        return error(
            call, 429, "You exceeded your current quota.", details=google_details("PerMinute", delay)
        )
    if call.provider == "alibaba":
        sent = error(
            call, 429, "You exceeded your current quota.", "insufficient_quota", type="insufficient_quota"
        )
    else:
        sent = error(
            call, 429, "Rate limit reached.", "1302" if call.provider == "zhipu" else "rate_limit_exceeded"
        )
    if delay is not None:
        sent.headers["retry-after"] = str(math.ceil(delay))
        if call.provider in ("openai", "azure"):
            sent.headers["retry-after-ms"] = str(math.ceil(delay * 1000))
    return sent
