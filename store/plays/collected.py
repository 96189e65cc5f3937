"""The plays that one tag's invitations have collected, and which of them count."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, select

from core.spelling import name_key
from store.auth.keys import hash_secret
from store.plays.people import person_key
from store.tables.jobs import entrants, jobs
from store.tables.metrics import metric_rows
from store.tables.plays import invitations, plays

_PLAYS = (
    select(
        *plays.c["job_id", "player"], entrants.c.id.label("entrant_id"), *entrants.c["label", "done", "total"]
    )
    .join_from(invitations, plays)
    .join(jobs, jobs.c.id == plays.c.job_id)
    .join(entrants, entrants.c.job_id == jobs.c.id)
    .order_by(jobs.c.number)
)


@dataclass(frozen=True, slots=True)
class Collected:
    job_id: str
    entrant_id: int
    label: str  # with the job's id if several people gave one name
    partial: bool
    repeat: bool  # another play of this person's is the one that counts
    row: dict[str, Any] | None  # its newest metrics; None until it has been scored


def collected_plays(connection: Connection, tag: str) -> list[Collected]:
    """Oldest first."""
    newest = (
        (metric_rows.c.job_id == jobs.c.id)
        & (metric_rows.c.revision == jobs.c.revision)
        & (metric_rows.c.scope == "models")
    )
    rows = connection.execute(
        _PLAYS.add_columns(metric_rows.c.data).outerjoin(metric_rows, newest).where(invitations.c.tag == tag)
    ).all()
    counted = _counted(rows)
    uses = Counter(name_key(row.label) for row in rows if row.job_id in counted)
    return [
        Collected(
            row.job_id,
            row.entrant_id,
            f"{row.label} ({row.job_id})" if uses[name_key(row.label)] > 1 else row.label,
            partial=row.done < row.total,
            repeat=row.job_id not in counted,
            row=row.data,
        )
        for row in rows
    ]


def plays_in_browser(connection: Connection, tag: str, player: str) -> dict[str, bool]:
    """By job id: whether the play is the one that counts for its person."""
    mine = plays.c.player == hash_secret(player)
    rows = connection.execute(_PLAYS.where(invitations.c.tag == tag, mine)).all()
    counted = _counted(rows)
    return {row.job_id: row.job_id in counted for row in rows}


def _counted(oldest_first: Sequence[Row[*tuple[Any, ...]]]) -> set[str]:
    """Each person's first play with a finished item: in a later one they know the items, and their score.

    A person is a name in a browser. A play with no name is taken to be by the browser's previous player.
    """
    previous: dict[str, str] = {}
    first: dict[tuple[str, str], Row[*tuple[Any, ...]]] = {}
    for row in oldest_first:
        name = previous[row.player] = person_key(row.label) or previous.get(row.player, "")
        held = first.get((row.player, name))
        if held is None or (row.done and not held.done):
            first[row.player, name] = row
    return {row.job_id for row in first.values()}
