"""Reading entrants' statuses, which say whether and how fast a worker may go on."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, text

from store.database import as_json
from store.work.messages import EntrantStatus

_STATUSES = text("""
    SELECT e.id, e.state = 'active' AND j.status IN ('queued', 'running'), j.budget_nanos IS NOT NULL,
           e.calls, e.failure_streak, coalesce(date_part('epoch', now() - e.failing_since), 0), j.epoch,
           CASE WHEN e.state = 'stopped' THEN e.reason END, j.piloting, e.adaptations
    FROM entrants e JOIN jobs j ON j.id = e.job_id WHERE e.id = ANY(:ids)
""")

_CHANGED = text("""
    SELECT x.id FROM json_to_recordset(CAST(:rows AS json)) AS x(id bigint, epoch int)
    LEFT JOIN entrants e ON e.id = x.id LEFT JOIN jobs j ON j.id = e.job_id
    WHERE j.epoch IS DISTINCT FROM x.epoch OR e.state <> 'active'
""")


def load_statuses(connection: Connection, entrant_ids: Iterable[int]) -> dict[int, EntrantStatus]:
    """An entrant that no longer exists may not work."""
    statuses = dict.fromkeys(entrant_ids, EntrantStatus())
    if statuses:
        for entrant_id, *values, adaptations in connection.execute(_STATUSES, {"ids": list(statuses)}):
            statuses[entrant_id] = EntrantStatus(*values, adaptations=frozenset(adaptations))  # type: ignore[misc]
    return statuses


def changed_entrants(connection: Connection, epochs: Mapping[int, int]) -> list[int]:
    """Those that are paused, stopped or gone, or whose job has changed its state since the given epoch."""
    rows = [{"id": entrant_id, "epoch": epoch} for entrant_id, epoch in epochs.items()]
    return list(connection.scalars(_CHANGED, {"rows": as_json(rows)}))
