"""Reading materialised metrics."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Engine, exists, func, or_, select

from core.errors import ConflictError, NotFoundError
from core.schemas.jobs import ACTIVE_STATUSES
from core.schemas.results import MetricPage, Provenance, Scope
from store.jobs.lifecycle import no_such_job
from store.paging import cut_page, read_cursor
from store.tables.forms import forms
from store.tables.jobs import entrants, jobs
from store.tables.metrics import metric_rows, revisions

SCORING_FAILED = "Scoring failed"
_IS_STALE = or_(
    revisions.c.revision < jobs.c.revision,
    jobs.c.status.in_(ACTIVE_STATUSES),
    jobs.c.score_due,
    func.coalesce(jobs.c.reason, "").startswith(SCORING_FAILED),
)


def get_provenance(connection: Connection, job_id: str, revision: int | None = None) -> Provenance:
    """Of the newest revision unless one is named."""
    wanted = (revisions.c.job_id == jobs.c.id) & (
        revisions.c.revision == func.coalesce(revision, jobs.c.revision)
    )
    row = connection.execute(
        select(
            jobs.c.id.label("job"),
            jobs.c.revision.label("newest"),
            *jobs.c["status", "prompt_version", "constrained"],
            *revisions.c["revision", "partial", "parser_version", "software_version", "judge"],
            _IS_STALE.label("stale"),
            revisions.c.created_at.label("scored_at"),
            *forms.c["suite", "seed"],
            forms.c.version.label("suite_version"),
            forms.c.hash.label("form_hash"),
            exists().where(entrants.c.job_id == jobs.c.id, entrants.c.kind == "simulated").label("simulated"),
        )
        .join_from(jobs, forms)
        .outerjoin(revisions, wanted)
        .where(jobs.c.id == job_id)
    ).first()
    if row is None:
        raise no_such_job(job_id)
    if not row.newest:
        raise ConflictError(
            f"{job_id} is {row.status} and has no metrics yet. Poll it until `revision` is 1."
        )
    if row.revision is None:
        raise NotFoundError(f"{job_id} has no revision {revision}. Its newest is {row.newest}.")
    return Provenance(**row._asdict())


def list_metrics(
    connection: Connection,
    job_id: str,
    scope: Scope,
    *,
    revision: int | None = None,
    label: str | None = None,
    domain: str | None = None,
    signal: str | None = None,
    limit: int | None = None,
    cursor: str | None = None,
) -> MetricPage[dict[str, Any]]:
    """Every row unless `limit` is given."""
    provenance = get_provenance(connection, job_id, revision)
    query = (
        select(metric_rows.c.position, metric_rows.c.data)
        .filter_by(job_id=job_id, revision=provenance.revision, scope=scope)
        .filter_by(
            **{name: value for name, value in (("label", label), ("domain", domain)) if value is not None}
        )
        .where(metric_rows.c.position > (min(read_cursor(cursor)[0], 2**31 - 1) if cursor else -1))
        .order_by(metric_rows.c.position)
    )
    if signal is not None:
        query = query.where(metric_rows.c.data["signal"].as_string() == signal)
    rows = connection.execute(query.limit(limit and limit + 1)).all()
    rows, following = cut_page(rows, limit or len(rows), lambda row: [row.position])
    return MetricPage[dict[str, Any]](items=[row.data for row in rows], next=following, **dict(provenance))


@dataclass(frozen=True, slots=True)
class MetricTable:
    """Every row of a table, with where it comes from. It is fetched a page at a time whenever it is read."""

    engine: Engine
    provenance: Provenance
    scope: Scope

    def __iter__(self) -> Iterator[dict[str, Any]]:
        about = self.provenance.model_dump(include={"job", "revision", "partial", "form_hash"})
        about["stale"] = self.provenance.stale  # last, so that the released columns keep their places
        cursor = None
        while True:
            with self.engine.connect() as connection:
                page = list_metrics(
                    connection,
                    about["job"],
                    self.scope,
                    revision=about["revision"],
                    limit=1000,
                    cursor=cursor,
                )
            yield from (row | about for row in page.items)
            if (cursor := page.next) is None:
                return


def get_cohort(connection: Connection, job_id: str, revision: int | None = None) -> dict[str, Any]:
    provenance = get_provenance(connection, job_id, revision)
    cohort: dict[str, Any] = connection.execute(
        select(revisions.c.cohort).filter_by(job_id=job_id, revision=provenance.revision)
    ).scalar_one()
    return cohort | provenance.model_dump(mode="json")
