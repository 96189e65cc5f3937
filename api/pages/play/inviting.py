"""The pages that create and revoke invitations, and show the human baseline."""

import base64
import hmac
from dataclasses import replace
from functools import partial

from fastapi import APIRouter, Request, Response

from api.auth import Caller
from api.dependencies import CurrentService, Cursor
from api.pages.addresses import url
from api.pages.document import Cell, Table, Tag
from api.pages.forms.refusals import REFUSALS
from api.pages.job_form import Posted
from api.pages.play.games import DEFAULT_GAME, chosen_form, offers
from api.pages.play.metrics_table import Line, measures_of, table_of
from api.pages.play.players import play_page
from api.pages.rendering import redirect
from api.pages.visitors import MayRun, SignedIn, get_cookie
from api.routes import invitations as routes
from core.formatting import count
from core.schemas.invitations import MAX_DAYS, MAX_PLAYS, HumanBaseline
from formats.exports.writers import Format
from items.suites.registry import suite_of
from services.play.baseline import BaselineTable, human_baseline
from services.service import Service
from store.plays import invitations
from store.plays.people import name_in

router = APIRouter(prefix="/play/invitations")

_PAGE = 50
_DEFAULTS = {"game": DEFAULT_GAME, "max_plays": "20", "days": "14", "tag": "", "show_models": "on"}


@router.get("")
def overview(request: Request, service: CurrentService, caller: SignedIn, cursor: Cursor = None) -> Response:
    return _overview(request, service, caller, _DEFAULTS, cursor=cursor)


@router.post("")
def create(
    request: Request,
    service: CurrentService,
    caller: MayRun,
    posted: Posted,
) -> Response:
    given = {
        "max_plays": posted.get("max_plays", ""),
        "days": posted.get("days", ""),
        "tag": posted.get("tag") or None,
        "show_models": bool(posted.get("show_models")),
    }
    try:
        made, _ = routes.invite(service, caller, chosen_form(posted, **given), partial(_token, request))
    except REFUSALS as error:
        return _overview(request, service, caller, posted, error)
    return redirect(url("play", "invitations", made.id))


@router.get("/{invitation_id}")
def details(request: Request, service: CurrentService, caller: SignedIn, invitation_id: str) -> Response:
    """The link is shown only in the session that made it, and only while it lets people in."""
    token = _token(request, invitation_id)
    with service.engine.connect() as connection:
        invitation = invitations.get_invitation(connection, invitation_id)
        made_here = invitations.find_by_token(connection, token) is not None
    baseline = human_baseline(service, invitation.tag)
    return play_page(
        request,
        "invitation",
        invitation=invitation,
        link=routes.link_for(request, token) if made_here and invitation.state in ("open", "full") else None,
        may_revoke=caller.role != "read" and routes.may_revoke(caller, invitation),
        baseline=baseline,
        people=_table(baseline),
    )


@router.post("/{invitation_id}/revoke")
def revoke(service: CurrentService, caller: MayRun, invitation_id: str) -> Response:
    routes.revoke_invitation(service, caller, invitation_id)
    return redirect(url("play", "invitations", invitation_id))


@router.get("/{invitation_id}/export")
def download(
    service: CurrentService, _: SignedIn, invitation_id: str, table: BaselineTable, format: Format = "csv"
) -> Response:
    return routes.export_human_baseline(
        service, routes.get_invitation(service, invitation_id).tag, table, format
    )


def _token(request: Request, invitation_id: str) -> str:
    """Derived from the session's secret, so that a reload can show the link though nothing stores it."""
    session = get_cookie(request, "session") or ""
    digest = hmac.digest(session.encode(), f"invitation {invitation_id}".encode(), "sha256")
    return base64.urlsafe_b64encode(digest).decode().rstrip("=")


def _overview(
    request: Request,
    service: Service,
    caller: Caller,
    values: object,
    error: Exception | None = None,
    cursor: str | None = None,
) -> Response:
    return play_page(
        request,
        "invitations",
        error=error,
        found=routes.list_invitations(service, limit=_PAGE, cursor=cursor),
        offers=offers(service),
        given=values,
        may_invite=caller.role != "read",
        most={"plays": MAX_PLAYS, "days": MAX_DAYS},
    )


def _table(baseline: HumanBaseline) -> Table:
    suite = suite_of(baseline.form)
    lines = [Line(Cell("Mean", below="of those who finished"), baseline.means, "info")]
    for people, marks in ((baseline.people, []), (baseline.repeats, [Tag("repeat")])):
        for each in people:
            short = [Tag(f"partial: {each.trials:,} of {baseline.form.items:,}", "warn")] * each.partial
            person = Cell(name_in(each.label), href=url("jobs", each.job), tags=marks + short)
            lines.append(Line(person, each.metrics))
    table = table_of(suite, "Person", lines, explained=True)
    (name, *means), *rest = table.rows
    counted = [
        replace(cell, below=count(baseline.means[metric].people, "person", "people"))
        for cell, metric in zip(means, measures_of(suite, lines), strict=True)
    ]
    return replace(table, rows=[[name, *counted], *rest])
