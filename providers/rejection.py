"""Parses a provider's error response, in any of the providers' formats."""

import re
from dataclasses import dataclass

from providers.dialects.base import Json, as_object, as_objects, as_text

_MAX_READ = 8000
# A Responses error inside a 200 has a name but no status.
STATUS_OF_CODE = {
    "rate_limit_exceeded": 429,
    "rate_limit_error": 429,
    "insufficient_quota": 429,
    "overloaded_error": 529,
    "invalid_request_error": 400,
    "invalid_prompt": 400,
    "invalid_image": 400,
    "data_residency_mismatch": 403,
    "context_length_exceeded": 400,
    "authentication_error": 401,
    "invalid_api_key": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
}


@dataclass(frozen=True, slots=True, repr=False)
class Rejection:
    """It may hold a key that the provider echoed."""

    status: int  # for an error inside a 200, the status that it stands for
    message: str
    codes: tuple[str, ...]  # every code, type, status and reason given, in lower case
    code: str | None  # the most exact of them that says more than the status, as it was written
    said: str  # the message and the parameter that it blames, in lower case
    stated_delay: str | None
    quota_ids: tuple[str, ...]
    moderated: bool
    enveloped: bool  # False for a page from something that stands between us and the provider


def error_in(body: Json) -> Json | None:
    """The error that a 200 holds, if it holds one."""
    error = body.get("error")
    if isinstance(error, dict):
        return error if any(error.values()) else None  # some gateways send an empty one with every reply
    if error:
        return {"message": str(error)}
    is_flat = "code" in body and ("message" in body or "msg" in body) and not body.get("choices")
    return body if is_flat else None


def read_rejection(status: int, body: Json | None, raw: bytes) -> Rejection:
    error = (error_in(body) or body) if body else {}
    details = as_objects(error.get("details")) or [as_object(error.get("details"))]
    metadata = as_object(error.get("metadata"))
    named = [each.get(field) for each in details for field in ("error_code", "reason")]
    named += [error.get("code"), as_object(error.get("innererror")).get("code")]
    named += [metadata.get("error_type"), error.get("type"), error.get("status")]
    written = [str(each) for each in named if isinstance(each, str | int)]
    codes = tuple(each.lower() for each in written)
    if status < 300:
        numeric = (int(code) for code in codes if re.fullmatch(r"[45][0-9][0-9]", code))
        status = next(numeric, None) or next(filter(None, map(STATUS_OF_CODE.get, codes)), 500)

    worded = error.get("message") or error.get("msg") or error.get("detail")
    message = str(worded) if worded else _without_markup(raw)
    if upstream := as_text(metadata.get("raw")):  # OpenRouter passes on its host's error here
        message = f"{message}: {upstream}"
    message = message[:_MAX_READ]
    violations = [each for detail in details for each in as_objects(detail.get("violations"))]
    return Rejection(
        status,
        message,
        codes,
        next((each for each in written if each != str(status)), None),
        f"{message} {as_text(error.get('param')) or ''}".lower(),
        next(filter(None, (as_text(each.get("retryDelay")) for each in details)), None),
        tuple(as_text(each.get("quotaId")) or "" for each in violations),
        "flagged_input" in metadata or "reasons" in metadata,
        bool(worded),
    )


def _without_markup(raw: bytes) -> str:
    page = raw[: 4 * _MAX_READ].decode("utf-8", "replace")
    if title := re.search(r"<title>([^<]+)</title>", page, re.IGNORECASE):
        return title[1]
    return re.sub(r"<[^<>]*>", " ", page)
