"""Templates, and responses made from them."""

from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from api.pages import wording
from api.pages.addresses import static_url, url
from api.pages.forms.markup import with_tokens
from api.pages.forms.refusals import status_for, with_refusal
from api.pages.results.job_heading import job_tags, job_title
from api.pages.suites.base import pages_of
from core.formatting import options_in_words, play_time
from core.stakes import penalty_text
from items.suites.registry import suite_of

ONE_VIEW = "X-One-View"

templates = Environment(
    loader=PackageLoader("api.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals.update(
    url=url,
    static_url=static_url,
    job_title=job_title,
    job_tags=job_tags,
    suite_of=suite_of,
    pages_of=pages_of,
    penalty_text=penalty_text,
    play_time=play_time,
    options_in_words=options_in_words,
)
templates.filters.update(wording.FILTERS)


def render(template: str, /, **context: Any) -> str:
    return wording.showable(templates.get_template(template).render(context))


def page(
    request: Request, template: str, /, *, status: int = 200, error: Exception | None = None, **context: Any
) -> HTMLResponse:
    """Templates get `caller`, which is None for someone who has not signed in.

    `error` is why the posted form was refused. It sets the status, and is shown beside the field at fault.
    """
    caller = getattr(request.state, "caller", None)
    html = with_tokens(render(template, caller=caller, request=request, **context))
    if error:
        html, status = wording.showable(with_refusal(html, request.url.path, error)), status_for(error)
    return HTMLResponse(html, status)


def for_one_view(response: Response) -> Response:
    """For a page that answers a form and soon goes out of date. Reloading it shows the present state."""
    response.headers[ONE_VIEW] = "true"
    return response


def redirect(address: str) -> RedirectResponse:
    return RedirectResponse(address, 303)
