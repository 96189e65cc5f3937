"""The plays that one tag's invitations have collected."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select

from store.tables.jobs import entrants, jobs
from store.tables.metrics import metric_rows
from store.tables.plays import invitations, plays


@dataclass(frozen=True, slots=True)
class Collected:
    job_id: str
    entrant_id: int
    label: str  # with the job's id if several people gave one name
    partial: bool
    row: dict[str, Any] | None  # its newest metrics; None until it has been scored


def collected_plays(connection: Connection, tag: str) -> list[Collected]:
    """Oldest first."""
    newest = (
        (metric_rows.c.job_id == jobs.c.id)
        & (metric_rows.c.revision == jobs.c.revision)
        & (metric_rows.c.scope == "models")
    )
    rows = connection.execute(
        select(
            jobs.c.id, entrants.c.id, entrants.c.label, entrants.c.done < entrants.c.total, metric_rows.c.data
        )
        .join_from(invitations, plays)
        .join(jobs, jobs.c.id == plays.c.job_id)
        .join(entrants, entrants.c.job_id == jobs.c.id)
        .outerjoin(metric_rows, newest)
        .where(invitations.c.tag == tag)
        .order_by(jobs.c.number)
    ).all()
    uses = Counter(row.label for row in rows)
    return [
        Collected(job_id, entrant_id, f"{label} ({job_id})" if uses[label] > 1 else label, partial, data)
        for job_id, entrant_id, label, partial, data in rows
    ]
