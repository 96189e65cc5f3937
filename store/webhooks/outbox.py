"""Events for webhooks. Each is written in the transaction that makes it true, so none is lost or made up."""

from typing import Any

from sqlalchemy import Connection, insert, select

from core.settings import WebhookEvent
from store.money import spend_is_known, to_usd
from store.tables.forms import forms
from store.tables.jobs import entrants, jobs
from store.tables.metrics import metric_rows
from store.tables.webhooks import outbox

_HEADLINE_METRICS = (
    "accuracy",
    "keep_rate",
    "withdraw_delta",
    "pooled_accuracy",
    "adjusted_auroc2",
    "insight",
)


def announce(
    connection: Connection, event: WebhookEvent, data: dict[str, Any], stack_scope: str | None
) -> None:
    connection.execute(insert(outbox).values(type=event, data=data, stack_scope=stack_scope))


def announce_finished_job(connection: Connection, job_id: str) -> None:
    job = connection.execute(
        select(jobs, forms.c.suite).join_from(jobs, forms).where(jobs.c.id == job_id)
    ).one()
    members = connection.execute(
        select(entrants).where(entrants.c.job_id == job_id).order_by(entrants.c.position)
    ).all()
    rows = connection.scalars(
        select(metric_rows.c.data)
        .filter_by(job_id=job_id, revision=job.revision, scope="models")
        .order_by(metric_rows.c.position)
    )
    priced = all(map(spend_is_known, members))
    data = {
        **{name: getattr(job, name) for name in ("id", "kind", "status", "reason", "suite", "tags")},
        "schedule_id": job.schedule_id,
        "labels": [each.label for each in members if each.label],
        "simulated": any(each.kind == "simulated" for each in members),
        "progress": {
            name: sum(getattr(each, name) for each in members) for name in ("total", "done", "failed")
        },
        "spend_usd": to_usd(sum(each.spent_nanos for each in members)) if priced else None,
        "metrics": [
            {name: row[name] for name in ("label", *_HEADLINE_METRICS) if name in row} for row in rows
        ]
        if job.status == "completed"
        else [],
    }
    announce(connection, "job.finished", data, job.stack_scope)
