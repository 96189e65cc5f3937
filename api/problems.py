"""Every error as RFC 9457 problem details."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from difflib import get_close_matches
from http import HTTPStatus
from typing import Any

import structlog
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from core import errors
from core.advice import UnclearFileError
from core.schemas.common import Problem
from core.settings import Settings
from items.suites.job_request import JobRequest
from store.database import TRANSIENT_ERRORS, first_line
from store.disk import DISK_FULL, is_disk_full, is_local_disk_full

log = structlog.get_logger()

MEDIA_TYPE = "application/problem+json"
_MAX_CAUSES = 10

_STATUSES = (
    (errors.TooLargeError, 413),
    (errors.InvalidInputError, 422),
    (errors.NotFoundError, 404),
    (errors.ConflictError, 409),
    (errors.ForbiddenError, 403),
    (errors.BusyError, 503),
)
_JOB_SCHEMA = JobRequest.model_json_schema()
_JOB_FIELDS = sorted(
    {name for each in (_JOB_SCHEMA, *_JOB_SCHEMA["$defs"].values()) for name in each.get("properties", ())}
)

DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "description": "The request is refused. `detail` names the cause and the fix.",
        "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}},
    },
    503: {
        "description": "The database cannot be reached, its disk is full, or too many requests are waiting.",
        "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}},
    },
}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None, **more: Any) -> Response:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    return Response(json.dumps(body | more), status, headers, MEDIA_TYPE)


def status_of(error: Exception) -> int:
    return next((status for kind, status in _STATUSES if isinstance(error, kind)), 500)


def database_trouble(error: Exception, settings: Settings) -> str:
    if is_disk_full(error) or is_local_disk_full(settings):
        return DISK_FULL
    return "The database cannot be reached. Try again shortly."


def database_down(error: Exception, settings: Settings) -> Response:
    log.warning("A request could not reach the database", cause=first_line(error))
    return problem(503, database_trouble(error, settings), {"Retry-After": "2"})


def describe_invalid(causes: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's findings as sentences. The input is never echoed: it may be large, or a secret."""
    return " ".join(map(_sentence, meant_causes(causes)))


def meant_causes(causes: Sequence[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    # An entry of `models` is a name or an object, and only the branch that was meant says anything useful.
    branch = "EntrantRequest"
    meant = {cause["loc"][: cause["loc"].index(branch)] for cause in causes if branch in cause["loc"][:-1]}
    kept = [
        cause
        for cause in causes
        if (
            branch in cause["loc"][:-1]
            if any(cause["loc"][: len(each)] == each for each in meant)
            else cause["loc"][-1:] != (branch,)
        )
    ]
    return kept[:_MAX_CAUSES]


def place_of(cause: Mapping[str, Any]) -> list[str]:
    return [str(part)[:80] for part in cause["loc"] if not _is_type_name(part)]


def _sentence(cause: Mapping[str, Any]) -> str:
    parts = place_of(cause)
    where = ".".join(parts[1:] if parts[:1] in (["body"], ["query"], ["path"], ["header"]) else parts)
    if cause["type"] == "json_invalid" and where:
        return f"The body is not valid JSON: {cause['ctx']['error']}, at character {where}."
    if cause["type"] == "extra_forbidden":
        close = [name for name in get_close_matches(parts[-1], _JOB_FIELDS, n=1) if name != parts[-1]]
        return f"There is no field `{where}`" + (f"; did you mean `{close[0]}`?" if close else "; remove it.")
    if not where and cause["type"] in ("missing", "model_attributes_type"):
        return "The body must be a JSON object, sent with Content-Type: application/json."
    message = str(cause["msg"]).removeprefix("Value error, ")
    return f"`{where}`: {message}." if where else f"{message[:1].upper()}{message[1:]}."


def _is_type_name(part: object) -> bool:
    return part == "EntrantRequest" or str(part).startswith(("function-", "constrained-"))


def add_problem_handlers(app: FastAPI) -> None:
    async def refused(_: Request, error: Exception) -> Response:
        more = asdict(error.advice) if isinstance(error, UnclearFileError) else {}
        return problem(status_of(error), str(error), **more)

    async def invalid(_: Request, error: RequestValidationError) -> Response:
        return problem(422, describe_invalid(error.errors()))

    async def http(request: Request, error: HTTPException) -> Response:
        detail = "There is no such route. /docs lists them." if error.status_code == 404 else error.detail
        return problem(error.status_code, detail, error.headers)

    async def unreachable(request: Request, error: Exception) -> Response:
        return database_down(error, request.app.state.service.settings)

    async def unforeseen(_: Request, error: Exception) -> Response:
        return problem(500, f"An internal error ({type(error).__name__}); see the API's log.")

    app.exception_handler(errors.MetacogError)(refused)
    app.exception_handler(RequestValidationError)(invalid)
    app.exception_handler(HTTPException)(http)
    app.exception_handler(Exception)(unforeseen)
    for kind in TRANSIENT_ERRORS:
        app.exception_handler(kind)(unreachable)
