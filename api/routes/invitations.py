"""Invitations to play, and the human baseline that they collect."""

import secrets
from collections.abc import Callable
from typing import Annotated

import structlog
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from api.auth import Caller, Runner
from api.dependencies import CurrentService, Cursor, Limit
from api.pages.addresses import public_url, url
from core.errors import ForbiddenError
from core.schemas.common import Page
from core.schemas.invitations import HumanBaseline, Invitation, NewInvitation
from formats.exports.writers import MEDIA_TYPES, Format
from items.suites.invitation_request import InvitationRequest
from services.play.baseline import BaselineTable, export_baseline, human_baseline
from services.play.forms import played_form
from services.service import Service
from store.plays import invitations

log = structlog.get_logger()

router = APIRouter(tags=["People"])

Tag = Annotated[str, Query(max_length=200, description="The invitations' tag.", examples=["spring-study"])]


def invite(
    service: Service, caller: Caller, wanted: InvitationRequest, token_for: Callable[[str], str]
) -> tuple[Invitation, str]:
    """The invitation and its token."""
    form, form_request = played_form(service.engine, wanted, wanted.tag)
    with service.engine.begin() as connection:
        made, token = invitations.create_invitation(
            connection, wanted, form, form_request, caller.key_id, token_for
        )
    log.info("An invitation was made", invitation=made.id, key=caller.key_id)
    return made, token


def link_for(request: Request, token: str) -> str:
    return public_url(request, url("invitation", token=token))


def may_revoke(caller: Caller, invitation: Invitation) -> bool:
    return caller.role == "admin" or invitation.key_id == caller.key_id


@router.post("/invitations", status_code=201)
def create_invitation(
    request: Request, service: CurrentService, caller: Runner, wanted: InvitationRequest
) -> NewInvitation:
    """A link that lets people play one form in a browser, and do nothing else. It is in this answer only."""
    made, token = invite(service, caller, wanted, lambda _: secrets.token_urlsafe(32))
    return NewInvitation(**dict(made), url=link_for(request, token))


@router.get("/invitations")
def list_invitations(
    service: CurrentService, tag: str | None = None, limit: Limit = 100, cursor: Cursor = None
) -> Page[Invitation]:
    """Newest first, expired and revoked ones too."""
    with service.engine.connect() as connection:
        return invitations.list_invitations(connection, tag=tag, limit=limit, cursor=cursor)


@router.get("/invitations/{invitation_id}")
def get_invitation(service: CurrentService, invitation_id: str) -> Invitation:
    """Its state, and how many plays have been begun."""
    with service.engine.connect() as connection:
        return invitations.get_invitation(connection, invitation_id)


@router.delete("/invitations/{invitation_id}")
def revoke_invitation(service: CurrentService, caller: Runner, invitation_id: str) -> Invitation:
    """Shuts its players out at once. What they have answered is kept."""
    with service.engine.begin() as connection:
        if not may_revoke(caller, invitations.get_invitation(connection, invitation_id)):
            raise ForbiddenError(f"{invitation_id} was made by another key. Use that one, or an admin key.")
        revoked = invitations.revoke_invitation(connection, invitation_id)
    log.info("An invitation was revoked", invitation=invitation_id, key=caller.key_id)
    return revoked


@router.get("/human-baseline")
def get_human_baseline(service: CurrentService, tag: Tag) -> HumanBaseline:
    """A row for each person's first play under this tag, and the means over those who finished."""
    return human_baseline(service, tag)


@router.get(
    "/human-baseline/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
)
def export_human_baseline(
    service: CurrentService, tag: Tag, table: BaselineTable = "people", format: Format = "csv"
) -> Response:
    """Every metric of each person, or all their trials, which `POST /v1/imports` reads as one job."""
    return StreamingResponse(
        export_baseline(service, tag, table, format),
        media_type=MEDIA_TYPES[format],
        headers={"Content-Disposition": f'attachment; filename="human-baseline-{table}.{format}"'},
    )
