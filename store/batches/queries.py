"""What jobs are waiting for at the providers."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC

from sqlalchemy import Connection, select, text

from core.formatting import count
from core.schemas.batches import Batch
from store.tables.batches import OPEN_BATCH, batches
from store.tables.jobs import entrants

_MAX_LISTED = 200

_BATCHES = (
    select(
        *entrants.c["job_id", "label"],
        *batches.c["state", "answered", "submitted_at", "expires_at", "error"],
        batches.c.size.label("requests"),
        batches.c.remote_id.label("provider_id"),
        batches.c.remote_state.label("provider_state"),
    )
    .join_from(batches, entrants)
    .order_by(batches.c.id.desc())
)
_HOLDS_UP = text(f"(batches.{OPEN_BATCH} OR batches.state = 'refused' AND batches.next_step_at > now())")


def batches_of(connection: Connection, job_id: str) -> list[Batch]:
    """The newest first."""
    rows = connection.execute(_BATCHES.where(entrants.c.job_id == job_id).limit(_MAX_LISTED))
    return [Batch(**row._asdict()) for row in rows]


def waiting_for(connection: Connection, job_ids: Sequence[str]) -> dict[str, str]:
    """A sentence for each of these jobs that has a batch out."""
    by_job: dict[str, list[Batch]] = defaultdict(list)
    if job_ids:
        for row in connection.execute(_BATCHES.where(entrants.c.job_id.in_(job_ids), _HOLDS_UP)):
            by_job[row.job_id].append(Batch(**row._asdict()))
    return {job_id: _described(its) for job_id, its in by_job.items()}


def _described(pending: Sequence[Batch]) -> str:
    out, said = [each for each in pending if each.state != "refused"], []
    if out:
        calls, answered = sum(each.requests for each in out), sum(each.answered for each in out)
        how_many = count(len(out), "batch", "batches")
        said.append(f"Waiting for {how_many} of {count(calls, 'call')}, {answered:,} answered so far.")
    if latest := max((each.expires_at for each in out if each.expires_at), default=None):
        said.append(f"This turn may take until {latest.astimezone(UTC):%Y-%m-%d %H:%M} UTC.")
    if troubled := next((each for each in pending if each.error), None):
        what = "A batch was refused, and will be sent again. " if troubled.state == "refused" else ""
        said.append(f"{troubled.label}: {what}{troubled.error}")
    return " ".join(said)
