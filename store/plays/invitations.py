"""Invitations: links, stored hashed, that let someone play and do nothing else."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Row, case, func, insert, select, update

from core.errors import ConflictError, ForbiddenError, NotFoundError
from core.formatting import options_in_words
from core.schemas.common import Page
from core.schemas.invitations import Invitation, InvitationSpec, InvitationState
from core.schemas.job_request import JobSpec
from store.auth.keys import hash_secret
from store.forms import FORM_INFO, StoredForm, form_info
from store.ids import new_id
from store.paging import read_page
from store.plays.duration import play_minutes
from store.tables.forms import forms
from store.tables.keys import api_keys
from store.tables.plays import invitations

# Someone who began just in time may still finish.
GRACE = timedelta(days=1)
# It bounds what a baseline has to read.
MAX_PLAYS_A_TAG = 5000

CLOSED: dict[InvitationState, str] = {
    "full": "All the places of this invitation are taken.",
    "expired": "This invitation has expired.",
    "revoked": "This invitation has been withdrawn.",
}

_REVOKED_AT = func.least(invitations.c.revoked_at, api_keys.c.revoked_at)
_INVITATIONS = (
    select(
        *(column for column in invitations.c if column.name not in ("hash", "revoked_at")),
        *FORM_INFO,
        _REVOKED_AT.label("revoked_at"),
        case(
            (_REVOKED_AT.is_not(None), "revoked"),
            (invitations.c.expires_at <= func.now(), "expired"),
            (invitations.c.plays >= invitations.c.max_plays, "full"),
            else_="open",
        ).label("state"),
    )
    .join_from(invitations, forms)
    .outerjoin(api_keys)
)


def create_invitation(
    connection: Connection,
    request: InvitationSpec,
    form: StoredForm,
    form_request: JobSpec,
    key_id: str | None,
    token_for: Callable[[str], str],
) -> tuple[Invitation, str]:
    """The invitation and its token, which `token_for` makes from its id."""
    invitation_id = new_id("inv")
    token = token_for(invitation_id)
    if request.tag:
        _require_room_in_tag(connection, request.tag, form, request.max_plays)
    connection.execute(
        insert(invitations).values(
            id=invitation_id,
            hash=hash_secret(token),
            tag=request.tag or invitation_id,
            form_id=form.id,
            request=form_request,
            show_models=request.show_models,
            max_plays=request.max_plays,
            key_id=key_id,
            expires_at=func.now() + timedelta(days=request.days),
        )
    )
    return get_invitation(connection, invitation_id), token


def get_invitation(connection: Connection, invitation_id: str) -> Invitation:
    row = connection.execute(_INVITATIONS.where(invitations.c.id == invitation_id)).first()
    if row is None:
        raise NotFoundError(f"There is no invitation {invitation_id!r}. `metacog invitations` lists them.")
    return _invitation(connection, row)


def find_by_token(connection: Connection, token: str) -> Invitation | None:
    row = connection.execute(_INVITATIONS.where(invitations.c.hash == hash_secret(token))).first()
    return _invitation(connection, row) if row else None


def list_invitations(
    connection: Connection, *, tag: str | None = None, limit: int = 100, cursor: str | None = None
) -> Page[Invitation]:
    """Newest first."""
    query = _INVITATIONS if tag is None else _INVITATIONS.where(invitations.c.tag == tag)
    rows, following = read_page(connection, query, invitations.c.number, limit, cursor)
    return Page(items=[_invitation(connection, row) for row in rows], next=following)


def options_of_tag(connection: Connection, tag: str, suite: str) -> dict[str, Any] | None:
    """The suite's options in the tag's first invitation to it. None if it has no such invitation."""
    row = connection.execute(
        _INVITATIONS.where(invitations.c.tag == tag, forms.c.suite == suite)
        .order_by(invitations.c.number)
        .limit(1)
    ).first()
    return None if row is None else dict(row.request.suite_options)


def revoke_invitation(connection: Connection, invitation_id: str) -> Invitation:
    connection.execute(
        update(invitations)
        .where(invitations.c.id == invitation_id, invitations.c.revoked_at.is_(None))
        .values(revoked_at=func.now())
    )
    return get_invitation(connection, invitation_id)


def take_place(connection: Connection, invitation_id: str) -> Row[Any]:
    """Counts one more play, or refuses. The row stays locked, so that two cannot take the last place."""
    mine = invitations.c.id == invitation_id
    row = connection.execute(select(invitations).where(mine).with_for_update(key_share=True)).one()
    if refusal := CLOSED.get(get_invitation(connection, invitation_id).state):
        raise ForbiddenError(f"{refusal} Ask whoever sent it for a new link.")
    connection.execute(update(invitations).where(mine).values(plays=invitations.c.plays + 1))
    return row


def admits_its_players(connection: Connection, invitation: Invitation) -> bool:
    """Whether the plays that were begun under it may still be opened."""
    now = connection.execute(select(func.now())).scalar_one()
    return invitation.state != "revoked" and now < invitation.expires_at + GRACE


def _require_room_in_tag(connection: Connection, tag: str, form: StoredForm, wanted: int) -> None:
    connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(f"invitations {tag}", 0))))
    earlier = connection.execute(_INVITATIONS.where(invitations.c.tag == tag)).all()
    if other := next((row for row in earlier if row.form_hash != form.hash), None):
        its_form = ", ".join([other.suite, *options_in_words(other.request.suite_options)])
        raise ConflictError(
            f"The tag {tag!r} collects plays of other items ({its_form}, {other.size:,} items, under "
            f"{other.id}), and a baseline rests on one form. Choose another tag."
        )
    taken = sum(row.max_plays if row.state == "open" else row.plays for row in earlier)
    if taken + wanted > MAX_PLAYS_A_TAG:
        raise ConflictError(
            f"A tag takes at most {MAX_PLAYS_A_TAG:,} plays, and {tag!r} has {taken:,} played or on offer. "
            "Revoke one of its invitations, or choose another tag."
        )


def _invitation(connection: Connection, row: Row[*tuple[Any, ...]]) -> Invitation:
    form = StoredForm(row.form_id, row.form_hash, row.suite, row.version, row.seed, row.size, row.uploaded)
    return Invitation(
        **row._asdict(),
        form=form_info(row),
        options=row.request.suite_options,
        minutes=play_minutes(connection, form),
    )
