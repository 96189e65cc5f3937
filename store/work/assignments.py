"""Loading what a worker must know of an entrant before it leases any trial."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import Engine, select, text

from core.conversation import CallRole
from core.params import Params
from store.jobs.setup import load_setup
from store.tables.jobs import entrants
from store.work.messages import Assignment, Callee

_CALLEES = select(
    *entrants.c["job_id", "role", "id", "model", "params", "system", "unavailable_signals", "penalty"]
).where(
    text("""
        job_id IN (SELECT j.id FROM entrants e JOIN jobs j ON j.id = e.job_id
                   WHERE e.id = ANY(:ids) AND j.kind = 'run'
                     AND (:any_status OR j.status IN ('queued', 'running'))
                     AND (CAST(:scope AS text) IS NULL OR j.stack_scope = :scope))
        AND (id = ANY(:ids) OR role <> 'entrant')
    """)
)


def load_assignments(
    engine: Engine, entrant_ids: Iterable[int], stack_scope: str | None, *, any_status: bool = False
) -> list[Assignment]:
    """Leaves out the entrants for which this worker has nothing to do."""
    if not (wanted := list(entrant_ids)):
        return []
    own: dict[str, list[Callee]] = defaultdict(list)
    others: dict[str, dict[CallRole, Callee]] = defaultdict(dict)
    penalties: dict[int, float | None] = {}
    with engine.connect().execution_options(isolation_level="REPEATABLE READ") as connection:
        for row in connection.execute(
            _CALLEES, {"ids": wanted, "scope": stack_scope, "any_status": any_status}
        ):
            callee = Callee(row.id, row.model, Params(**row.params), row.system, row.unavailable_signals)
            if row.role == "entrant":
                own[row.job_id].append(callee)
                penalties[row.id] = row.penalty
            else:
                others[row.job_id][row.role] = callee
        setups = {job_id: load_setup(connection, job_id) for job_id in own}
    return [
        Assignment(
            callee.id, job_id, setup.under(penalties[callee.id]), {"entrant": callee, **others[job_id]}
        )
        for job_id, setup in setups.items()
        for callee in own[job_id]
    ]
