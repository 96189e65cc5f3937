"""Identifies a player by a cookie, which gives access to that browser's plays only."""

import secrets
from datetime import timedelta
from typing import Annotated, Any

from fastapi import Depends, Request, Response

from api.dependencies import CurrentService
from api.pages.errors import SignedOutError
from api.pages.forms.refusals import FieldError
from api.pages.rendering import page
from api.pages.visitors import Visitor, get_cookie, set_cookie
from core.errors import ForbiddenError, InvalidInputError
from core.spelling import is_printable, name_key, tidied
from store.plays import games, invitations
from store.plays.games import Play

MAX_NAME_LENGTH = 60
_LIFETIME = timedelta(days=365)


def player_of(request: Request) -> str:
    """Empty without the cookie. No play is ever begun without it."""
    return get_cookie(request, "player") or ""


def require_player(request: Request) -> str:
    if not (player := player_of(request)):
        raise InvalidInputError("Playing needs a cookie, which keeps your place. Allow it, and try again.")
    return player


def play_page(request: Request, name: str, /, *, status: int = 200, **context: Any) -> Response:
    return page(request, f"play/{name}.html", status=status, **context)


def start_page(request: Request, name: str, /, **context: Any) -> Response:
    """The cookie is set before anything is begun, so that both halves of a double click carry it."""
    response = play_page(request, name, max_name_length=MAX_NAME_LENGTH, **context)
    set_cookie(request, response, "player", player_of(request) or secrets.token_urlsafe(32), _LIFETIME)
    return response


def checked_name(given: str) -> str:
    """Empty if there is nothing in it to see."""
    name = tidied(given)
    if len(name) > MAX_NAME_LENGTH or not is_printable(name):
        raise FieldError(
            "name",
            f"A name has at most {MAX_NAME_LENGTH} characters, and no hidden control marks. Type it afresh.",
        )
    return name if name_key(name) else ""


def _own_play(request: Request, service: CurrentService, visitor: Visitor, job_id: str) -> Play:
    """The cookie is not enough: what let the player in, a key or an invitation, must still hold."""
    with service.engine.connect() as connection:
        play = games.get_play(connection, job_id, player_of(request))
        if play.invitation_id is None:
            if visitor is None:
                raise SignedOutError
            visitor.require("run")
        else:
            invitation = invitations.get_invitation(connection, play.invitation_id)
            if not invitations.admits_its_players(connection, invitation):
                raise ForbiddenError(f"{invitations.CLOSED[invitation.state]} Your answers so far are kept.")
    return play


OwnPlay = Annotated[Play, Depends(_own_play)]
