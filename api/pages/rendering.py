"""Templates, and responses made from them."""

import re
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from api.pages import wording
from api.pages.addresses import static_url, url

# What UTF-8 cannot carry, what a browser would drop, and the marks that reorder the text around them.
_UNSHOWABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

templates = Environment(
    loader=PackageLoader("api.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals.update(url=url, static_url=static_url)
templates.filters.update(wording.FILTERS)


def showable(text: str) -> str:
    """With each character that cannot be shown spelled out, as in `\\x00`."""
    return _UNSHOWABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def render(template: str, /, **context: Any) -> str:
    return showable(templates.get_template(template).render(context))


def page(request: Request, template: str, /, *, status: int = 200, **context: Any) -> HTMLResponse:
    """Templates get `caller`, which is None for someone who has not signed in."""
    caller = getattr(request.state, "caller", None)
    return HTMLResponse(render(template, caller=caller, request=request, **context), status)


def redirect(address: str) -> RedirectResponse:
    return RedirectResponse(address, 303)
