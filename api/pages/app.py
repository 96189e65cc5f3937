"""The dashboard: a separate application under /ui, with HTML errors and sign-in by cookie."""

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

from api.admission.heavy_routes import hand_off_if_heavy
from api.pages import (
    compare,
    history,
    job_actions,
    jobs,
    new_job,
    policy,
    schedules,
    sign_in,
    signals,
    trials,
    upload,
)
from api.pages.addresses import ROOT, STATIC, url
from api.pages.errors import add_error_pages
from api.pages.forms.sending import AnsweredError, KeepAnswers, answer_once
from api.pages.play import routes as play
from api.pages.rendering import redirect
from api.pages.security import HEADERS, SecurityMiddleware
from api.pages.visitors import SignedInAs
from services.service import Service

FILE_PATHS = tuple(url("upload", kind, *step) for kind in ("items", "results") for step in ((), ("preview",)))

# Each of these routers says for itself who may call it.
_OPEN_ROUTERS: list[APIRouter] = [sign_in.router, play.router]
# These need a session. `new_job` is before `jobs`, so that /jobs/new is not taken for an id.
_ROUTERS = [
    new_job.router,
    upload.router,
    jobs.router,
    job_actions.router,
    trials.router,
    signals.router,
    policy.router,
    compare.router,
    history.router,
    schedules.router,
]


async def _answered(_: Request, error: AnsweredError) -> Response:
    return error.response


def add_dashboard(api: FastAPI, service: Service) -> None:
    app = FastAPI(openapi_url=None)
    app.state.service = service
    shared = [Depends(hand_off_if_heavy), Depends(answer_once)]
    for router in _OPEN_ROUTERS:
        app.include_router(router, dependencies=shared)
    for router in _ROUTERS:
        # No file is read from someone who may not upload.
        signed_in = SignedInAs("run" if router is upload.router else "read")
        app.include_router(router, dependencies=[Depends(signed_in), *shared])
    app.mount("/static", StaticFiles(directory=STATIC))
    add_error_pages(app, HEADERS)
    app.exception_handler(AnsweredError)(_answered)
    app.add_middleware(KeepAnswers)
    app.add_middleware(SecurityMiddleware, public_url=service.settings.public_url)

    async def home() -> Response:
        return redirect(url("jobs"))

    for path in ("/", ROOT, f"{ROOT}/"):
        api.get(path, include_in_schema=False)(home)
    api.mount(ROOT, app)
