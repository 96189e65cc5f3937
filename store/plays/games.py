"""Beginning a play, finding it again, and ending it. A play is a job with one entrant, who is a person."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, func, insert, select

from core.conversation import Conditions
from core.errors import NotFoundError
from core.schemas.invitations import Invitation
from core.schemas.job_request import JobSpec
from items.rng import Rng
from items.suites.registry import suite_of
from store.auth.keys import hash_secret
from store.forms import form_by_id
from store.jobs import new_jobs
from store.jobs.lifecycle import change_job, lock_job
from store.jobs.new_jobs import ListedTrial, NewEntrant, NewJob
from store.plays.invitations import admits_its_players, take_place
from store.plays.people import HUMAN, label_for, name_in, person_key
from store.plays.secrecy import UNFINISHED
from store.tables.forms import form_items, forms
from store.tables.jobs import entrants, jobs
from store.tables.plays import plays
from store.webhooks.outbox import announce_finished_job

# Within this time, a second nameless Start on a play with no reply yet is the same press.
_SAME_PRESS = timedelta(seconds=30)

_PLAYS = (
    select(
        *plays.c["job_id", "invitation_id"],
        *jobs.c["form_id", "request", "prompt_version", "created_at"],
        *entrants.c["label", "done", "total"],
        entrants.c.id.label("entrant_id"),
        *forms.c["suite", "version", "uploaded"],
        UNFINISHED.label("unfinished"),
    )
    .join_from(plays, jobs)
    .join(entrants)
    .join(forms)
)


@dataclass(frozen=True, slots=True)
class Play:
    job_id: str
    invitation_id: str | None
    form_id: int
    request: JobSpec
    prompt_version: int
    created_at: datetime
    label: str
    done: int
    total: int
    entrant_id: int
    suite: str
    version: int
    uploaded: bool
    unfinished: bool

    @property
    def name(self) -> str:
        return name_in(self.label)


def get_play(connection: Connection, job_id: str, player: str) -> Play:
    """`player` is the secret of the browser that began it."""
    row = connection.execute(
        _PLAYS.where(plays.c.job_id == job_id, plays.c.player == hash_secret(player))
    ).first()
    if row is None:
        raise NotFoundError("This browser has no such play. A play opens only in the browser that began it.")
    return Play(**row._asdict())


def list_plays(connection: Connection, player: str, invitation_id: str | None, limit: int = 50) -> list[Play]:
    """A browser's plays under one invitation, or under none. The unfinished come first, then the newest."""
    rows = connection.execute(
        _PLAYS.where(
            plays.c.player == hash_secret(player), plays.c.invitation_id.is_not_distinct_from(invitation_id)
        )
        .order_by(UNFINISHED.desc(), jobs.c.number.desc())
        .limit(limit)
    )
    return [Play(**row._asdict()) for row in rows]


def begin_own_play(
    connection: Connection, player: str, name: str, form_id: int, request: JobSpec, key_id: str | None
) -> str:
    """The job's id. If this person is in the middle of this form, that play is the one returned."""
    uninvited = plays.c.invitation_id.is_(None) & (jobs.c.form_id == form_id)
    if going_on := _going_on(connection, player, name, uninvited):
        return going_on
    return _insert(connection, player, _job(connection, name, form_id, request, key_id, ()), None)


def begin_invited_play(connection: Connection, player: str, name: str, invitation: Invitation) -> str:
    """The job's id. A person who is in the middle of a play takes no second place."""
    going_on = _going_on(connection, player, name, plays.c.invitation_id == invitation.id)
    if going_on and admits_its_players(connection, invitation):
        return going_on
    place = take_place(connection, invitation.id)
    job = _job(connection, name, place.form_id, place.request, place.key_id, (place.tag,))
    return _insert(connection, player, job, invitation.id)


def end_early(connection: Connection, job_id: str, player: str, stack_scope: str | None) -> None:
    """What is settled is scored as partial. Wake the workers after the commit."""
    lock_job(connection, job_id)
    play = get_play(connection, job_id, player)
    if play.unfinished:
        change_job(
            connection,
            job_id,
            status="cancelled",
            reason=f"The player finished early, after {play.done:,} of {play.total:,} items.",
            score_due=True,
            finished_at=func.now(),
            stack_scope=stack_scope,
        )
        announce_finished_job(connection, job_id)


def _going_on(connection: Connection, player: str, name: str, among: ColumnElement[bool]) -> str | None:
    """The job of the unfinished play that this name began in this browser. With no name, it may be anyone's.

    Holds the browser's plays steady until the transaction ends, so that a double click begins one.
    """
    connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(hash_secret(player), 2))))
    query = _PLAYS.where(plays.c.player == hash_secret(player), UNFINISHED, among)
    if not (key := person_key(label_for(name))):
        query = query.where(entrants.c.calls == 0, jobs.c.created_at > func.now() - _SAME_PRESS)
    return next((row.job_id for row in connection.execute(query) if person_key(row.label) == key), None)


def _job(
    connection: Connection,
    name: str,
    form_id: int,
    request: JobSpec,
    key_id: str | None,
    tags: tuple[str, ...],
) -> NewJob:
    suite = suite_of(form_by_id(connection, form_id))
    suite.require_installed()
    protocol = suite.protocol
    return NewJob(
        kind="play",
        request=request,
        form_id=form_id,
        conditions=Conditions(prompt_version=protocol.prompt_version),
        parser_version=protocol.parser_version,
        entrants=[NewEntrant(label_for(name), HUMAN, "human", priced=True)],
        tags=tags,
        key_id=key_id,
    )


def _insert(connection: Connection, player: str, job: NewJob, invitation_id: str | None) -> str:
    job_id, (entrant_id,) = new_jobs.insert_job(connection, job)
    item_ids = connection.scalars(
        select(form_items.c.item_id)
        .where(form_items.c.form_id == job.form_id)
        .order_by(form_items.c.position)
    )
    # Unlike a model, a person remembers. In an order of their own, a place tells nothing of level or key,
    # practice and fatigue fall on no item more than another, and an early end leaves a random sample.
    mixed = Rng("play", job_id).shuffled(item_ids)
    new_jobs.add_listed_trials(connection, entrant_id, [ListedTrial(each) for each in mixed])
    change_job(connection, job_id, status="paused", reason="Waiting for the player.", started_at=func.now())
    connection.execute(
        insert(plays).values(job_id=job_id, player=hash_secret(player), invitation_id=invitation_id)
    )
    return job_id
