"""Turns errors into HTML pages."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from api.pages.forms.refusals import REFUSALS
from api.pages.rendering import for_one_view, page
from api.problems import database_trouble, describe_invalid, status_of
from store.database import TRANSIENT_ERRORS

_TITLES = {
    403: "Not allowed",
    404: "Not found",
    409: "Not possible just now",
    413: "Too large",
    429: "Too many requests",
    500: "Something went wrong",
    503: "Not available just now",
}
_DETAILS = {404: "There is no page at this address.", 405: "This address takes a form, and has no page."}


class SignedOutError(Exception):
    pass


def explain(error: Exception) -> tuple[int, str]:
    """A refusal's status and message."""
    if isinstance(error, ValidationError | RequestValidationError):
        return 422, describe_invalid(error.errors())
    return status_of(error), str(error)


def error_page(request: Request, status: int, detail: str) -> Response:
    title = _TITLES.get(status, "That was refused")
    shown: dict[str, Any] = {"title": title, "detail": detail, "lost": status == 404}
    return for_one_view(page(request, "error.html", status=status, **shown))


def add_error_pages(app: FastAPI, headers: Mapping[str, str]) -> None:
    async def refused(request: Request, error: Exception) -> Response:
        return error_page(request, *explain(error))

    async def signed_out(request: Request, _: Exception) -> Response:
        response = page(request, "sign_in.html", status=401, token=None, spent=False)
        response.headers["HX-Refresh"] = "true"
        return response

    async def http(request: Request, error: HTTPException) -> Response:
        detail = _DETAILS.get(error.status_code, error.detail)
        response = error_page(request, error.status_code, detail)
        response.headers.update(error.headers or {})
        return response

    async def unreachable(request: Request, error: Exception) -> Response:
        return error_page(request, 503, database_trouble(error, request.app.state.service.settings))

    async def unforeseen(request: Request, error: Exception) -> Response:
        response = error_page(request, 500, f"An internal error ({type(error).__name__}); see the API's log.")
        response.headers.update(headers)  # this handler runs outside all middleware
        return response

    for refusal in (*REFUSALS, RequestValidationError):
        app.exception_handler(refusal)(refused)
    app.exception_handler(SignedOutError)(signed_out)
    app.exception_handler(HTTPException)(http)
    app.exception_handler(Exception)(unforeseen)
    for kind in TRANSIENT_ERRORS:
        app.exception_handler(kind)(unreachable)
