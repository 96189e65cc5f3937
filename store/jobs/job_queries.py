"""Reading jobs. Only running totals are read, so the cost does not grow with a job's size."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Row, func, select, text

from core.schemas.common import Page
from core.schemas.jobs import (
    ACTIVE_STATUSES,
    Entrant,
    Failure,
    Job,
    JobStatus,
    JobSummary,
    Progress,
    RoleModel,
    Spend,
)
from store import disk
from store.batches.queries import batches_of, waiting_for
from store.forms import FORM_INFO, form_info
from store.jobs.lifecycle import no_such_job
from store.jobs.pilot import pilot_state
from store.jobs.signal_gaps import failed_signals, signal_warnings
from store.jobs.signal_plans import signal_plan
from store.money import spend_is_known, to_usd
from store.paging import cut_page, read_cursor
from store.tables.forms import forms
from store.tables.jobs import entrants, jobs
from store.tables.trials import texts, trials
from store.work.leases import live_workers

NO_WORKER = "No worker is alive. Start one with `metacog worker`, or run `metacog serve`."
_MAX_FAILURES = 20

_JOBS = select(
    jobs,
    *FORM_INFO,
    func.date_part("epoch", func.now() - jobs.c.resumed_at).label("running_for"),
).join_from(jobs, forms)
_ONE_JOB = _JOBS.where(text("jobs.id = :job_id"))
_IS_FAILING = (entrants.c.failure_streak > 0) | (entrants.c.last_error_at > func.now() - timedelta(minutes=5))
_ENTRANTS = (
    select(entrants, _IS_FAILING.label("failing"))
    .where(text("job_id = ANY(:job_ids)"))
    .order_by(entrants.c.position)
)
_PARAMETER_SETS = select(texts).where(text("hash = ANY(CAST(:hashes AS uuid[]))"))


def get_job(connection: Connection, job_id: str) -> Job:
    job = connection.execute(_ONE_JOB, {"job_id": job_id}).first()
    if job is None:
        raise no_such_job(job_id)
    members = connection.execute(_ENTRANTS, {"job_ids": [job_id]}).all()
    hashes = list({key for member in members for key in member.parameter_sets})
    sent = {
        row.hash.replace("-", ""): json.loads(row.body)
        for row in connection.execute(_PARAMETER_SETS, {"hashes": hashes})
    }
    listed = [_entrant(job, member, sent) for member in members if member.label]
    times = [_seconds_left(job, member) for member in members if _is_working(job, member)]
    signals = job.request.signals or ()
    unrated = failed_signals(connection, job_id) if signals else []
    return Job(
        **_summary(job, members, _holdups(connection, [job])),
        request=job.request,
        form=form_info(job),
        options=job.request.suite_options,
        signals=list(signal_plan(job).names or (job.elicitation,)),
        prompt_version=job.prompt_version,
        parser_version=job.parser_version,
        constrained=job.constrained,
        entrants=listed,
        role_models=[
            RoleModel(role=each.role, **_use(job, each, sent)) for each in members if not each.label
        ],
        failures=failures(connection, job_id) if any(member.failed for member in members) else [],
        failed_signals=unrated,
        batches=batches_of(connection, job_id) if job.request.batch else [],
        pilot=pilot_state(job, members),
        warnings=[
            *job.notes,
            *(f"{each.label} is {each.state}: {each.reason}" for each in listed if each.reason),
            *(each.reason for each in members if each.reason and not each.label),
            *signal_warnings(signals, members, unrated),
        ],
        seconds_left=max(each for each in times if each is not None) if times and None not in times else None,
        replies_deleted=job.replies_deleted_at is not None,
    )


def list_jobs(
    connection: Connection,
    *,
    limit: int = 100,
    cursor: str | None = None,
    status: JobStatus | None = None,
    tag: str | None = None,
    suite: str | None = None,
    schedule_id: str | None = None,
) -> Page[JobSummary]:
    """Newest first."""
    query = _JOBS.order_by(jobs.c.number.desc()).limit(limit + 1)
    if cursor:
        query = query.where(jobs.c.number < read_cursor(cursor)[0])
    for column, value in ((jobs.c.status, status), (forms.c.suite, suite), (jobs.c.schedule_id, schedule_id)):
        if value is not None:
            query = query.where(column == value)
    if tag is not None:
        query = query.where(text(":tag = ANY(jobs.tags)").bindparams(tag=tag))
    rows, following = cut_page(connection.execute(query).all(), limit, lambda row: [row.number])
    members: dict[str, list[Row[Any]]] = defaultdict(list)
    for member in connection.execute(_ENTRANTS, {"job_ids": [row.id for row in rows]}):
        members[member.job_id].append(member)
    holdups = _holdups(connection, rows)
    return Page(items=[JobSummary(**_summary(row, members[row.id], holdups)) for row in rows], next=following)


def failures(connection: Connection, job_id: str) -> list[Failure]:
    rows = connection.execute(
        select(entrants.c.label, trials.c.error, func.count())
        .join_from(entrants, trials)
        .where(entrants.c.job_id == job_id, text("trials.state = 'failed'"))
        .group_by(entrants.c.label, trials.c.error)
        .order_by(func.count().desc(), entrants.c.label, trials.c.error)
        .limit(_MAX_FAILURES)
    )
    return [
        Failure(label=label, reason=error or "It was imported as failed.", trials=n)
        for label, error, n in rows
    ]


def _holdups(connection: Connection, rows: Sequence[Row[Any]]) -> dict[str, str]:
    """What each job is waiting for, if it is not simply at work."""
    waiting = waiting_for(connection, [row.id for row in rows if row.request.batch])
    if active := [row.id for row in rows if row.status in ACTIVE_STATUSES]:
        if disk.is_flagged(connection):
            return waiting | dict.fromkeys(active, disk.DISK_FULL)
        if not live_workers(connection):
            return waiting | dict.fromkeys(active, NO_WORKER)
    return waiting


def _summary(job: Row[Any], members: Sequence[Row[Any]], holdups: Mapping[str, str]) -> dict[str, Any]:
    active = job.status in ACTIVE_STATUSES
    settled = all(each.done + each.failed == each.total and not each.planning for each in members)
    return {
        "id": job.id,
        "kind": job.kind,
        "status": job.status,
        "reason": " ".join(filter(None, (job.reason, holdups.get(job.id)))) or None,
        "progress": _progress(members),
        "suite": job.suite,
        "filename": job.filename,
        "labels": [each.label for each in members if each.label],
        "tags": job.tags,
        "simulated": any(each.kind == "simulated" for each in members),
        "spend": _spend(members),
        "budget_usd": None if job.budget_nanos is None else to_usd(job.budget_nanos),
        "revision": job.revision,
        "scoring": job.score_due or (active and settled),
        "schedule_id": job.schedule_id,
        "created_at": job.created_at,
        "started_at": job.started_at,
        "finished_at": job.finished_at,
    }


def _use(job: Row[Any], member: Row[Any], sent: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """The fields of `ModelUse`."""
    copied = ("model", "params", "adaptations", "reported_models", "retries", "throttled")
    derived: dict[str, Any] = {
        "sent": [sent[key] for key in member.parameter_sets],
        "spend": _spend([member]),
    }
    derived["last_error"] = member.last_error if member.failing and job.status in ACTIVE_STATUSES else None
    return {name: getattr(member, name) for name in copied} | derived


def _entrant(job: Row[Any], member: Row[Any], sent: dict[str, dict[str, Any]]) -> Entrant:
    return Entrant(
        **member._asdict() | _use(job, member, sent),
        progress=_progress([member]),
        seconds_left=_seconds_left(job, member),
    )


def _progress(members: Sequence[Row[Any]]) -> Progress:
    return Progress(**{name: sum(getattr(each, name) for each in members) for name in Progress.model_fields})


def _spend(members: Sequence[Row[Any]]) -> Spend:
    """Dollars are given only when every entrant's spend is known: a part would pass for the whole."""
    return Spend(
        usd=to_usd(sum(each.spent_nanos for each in members)) if all(map(spend_is_known, members)) else None,
        calls=sum(each.calls for each in members),
        input_tokens=sum(each.input_tokens for each in members),
        output_tokens=sum(each.output_tokens for each in members),
    )


def _is_working(job: Row[Any], member: Row[Any]) -> bool:
    unfinished = member.done + member.failed < member.total or member.planning
    return bool(job.status == "running" and member.state == "active" and unfinished)


def _seconds_left(job: Row[Any], member: Row[Any]) -> float | None:
    """At the entrant's pace since the job last started. The end of waves or of batches is not known."""
    settled = member.done + member.failed
    lately = settled - member.settled_at_resume
    paced = not (member.planning or job.request.batch or job.piloting)
    if not (_is_working(job, member) and paced) or lately <= 0 or job.running_for is None:
        return None
    return round(float((member.total - settled) * job.running_for / lately), 1)
