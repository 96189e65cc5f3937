"""Beginning a play: from the dashboard, or by an invitation's link."""

from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from api.auth import Caller
from api.dependencies import CurrentService
from api.pages.addresses import url
from api.pages.forms.refusals import REFUSALS
from api.pages.job_form import Posted
from api.pages.play.games import DEFAULT_GAME, GAMES, chosen_form, offers
from api.pages.play.players import checked_name, play_page, player_of, require_player, start_page
from api.pages.rendering import for_one_view, redirect
from api.pages.visitors import MayRun, SignedIn
from core.errors import ForbiddenError, InvalidInputError, NotFoundError
from core.schemas.invitations import Invitation
from services.play.forms import played_form
from services.service import Service
from store.plays import games, invitations
from store.plays.collected import plays_in_browser

router = APIRouter()

Field = Annotated[str, Form()]


@router.get("/play")
def choose(request: Request, service: CurrentService, caller: SignedIn) -> Response:
    return _choice(request, service, caller, {})


@router.post("/play")
def begin(request: Request, service: CurrentService, caller: MayRun, posted: Posted) -> Response:
    try:
        wanted, player = chosen_form(posted), require_player(request)
        shown = checked_name(posted.get("name", ""))
        form, form_request = played_form(service.engine, wanted)
    except REFUSALS as error:
        return _choice(request, service, caller, posted, error)
    with service.engine.begin() as connection:
        job_id = games.begin_own_play(connection, player, shown, form.id, form_request, caller.key_id)
    return redirect(url("play", job_id))


@router.get("/invitation")
def welcome(request: Request, service: CurrentService, token: str = "") -> Response:
    """Only the button takes a place, so a chat program's preview of the link does not."""
    return _welcome(request, service, token)


@router.post("/invitation")
def accept(request: Request, service: CurrentService, token: Field = "", name: Field = "") -> Response:
    invitation = _invitation(service, token)
    try:
        player, shown = require_player(request), checked_name(name)
        with service.engine.begin() as connection:
            job_id = games.begin_invited_play(connection, player, shown, invitation)
    except (InvalidInputError, ForbiddenError) as error:
        return _welcome(request, service, token, name, error)
    return redirect(url("play", job_id))


def _choice(
    request: Request,
    service: Service,
    caller: Caller,
    posted: Mapping[str, str],
    error: Exception | None = None,
) -> Response:
    with service.engine.connect() as connection:
        own = games.list_plays(connection, player_of(request), None)
    return start_page(
        request,
        "choose",
        error=error,
        offers=offers(service),
        plays=own,
        may_play=caller.role != "read",
        chosen=posted["game"] if posted.get("game") in GAMES else DEFAULT_GAME,
        given=posted,
    )


def _welcome(
    request: Request, service: Service, token: str, name: str = "", error: Exception | None = None
) -> Response:
    """An invitation that takes no more plays says why, above those that this browser may still open."""
    invitation, player = _invitation(service, token), player_of(request)
    with service.engine.connect() as connection:
        admitted = invitations.admits_its_players(connection, invitation)
        own = games.list_plays(connection, player, invitation.id) if admitted else []
        played_here = bool(plays_in_browser(connection, invitation.tag, player))
    if invitation.state != "open":
        closed = play_page(
            request,
            "closed",
            status=200 if own and not error else 403,
            invitation=invitation,
            reason=invitations.CLOSED[invitation.state],
            plays=own,
            open_until=invitation.expires_at + invitations.GRACE,
        )
        return for_one_view(closed)
    return start_page(
        request,
        "welcome",
        error=error,
        invitation=invitation,
        token=token,
        plays=own,
        played_here=played_here,
        name=name,
    )


def _invitation(service: Service, token: str) -> Invitation:
    with service.engine.connect() as connection:
        invitation = invitations.find_by_token(connection, token)
    if invitation is None:
        raise NotFoundError("This link is no invitation. Check that you copied all of it.")
    return invitation
