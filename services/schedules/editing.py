"""Checking a schedule as it is created or changed, so that a mistake shows now and not in the night."""

from typing import Any

from sqlalchemy import Connection, Engine, Row

from core.errors import ConflictError, InvalidInputError, NotFoundError
from core.schemas.job_request import JobSpec
from core.schemas.schedules import FormChoice
from core.settings import Settings
from providers.catalog import Catalog
from services.comparison.conditions import asked_in, what_is_asked
from services.comparison.entrant_runs import differences
from services.jobs.forms import find_suite
from services.jobs.submission import budget_within_cap, prepare_job
from services.schedules.cron import next_slot
from services.schedules.requests import ScheduleChange, ScheduleRequest
from services.schedules.requirements import check_requirements
from store.jobs.job_queries import get_job
from store.jobs.lifecycle import lock_job
from store.schedules import definitions
from store.schedules.definitions import database_now, read_schedule


def create_schedule(
    engine: Engine,
    settings: Settings,
    catalog: Catalog,
    request: ScheduleRequest,
    key_id: str | None,
    once: str | None = None,
) -> str:
    with engine.connect() as connection:
        first = next_slot(request.cron, request.timezone, database_now(connection))
    job = _pinned_job(engine, settings, catalog, request.job, request.form, key_id)
    check_requirements(engine, request.requirements, job, request.baseline)
    with engine.begin() as connection:
        _check_baseline(connection, request.baseline, job)
        return definitions.insert_schedule(
            connection,
            settings.max_schedules,
            once and f"{key_id}:{once}:{request.model_dump_json()}",
            **request.model_dump(exclude={"job", "paused"}),
            job=job,
            key_id=key_id,
            state="paused" if request.paused else "active",
            next_run_at=None if request.paused else first,
        )


def change_schedule(
    engine: Engine,
    settings: Settings,
    catalog: Catalog,
    schedule: Row[Any],
    change: ScheduleChange,
    caller_key_id: str | None,
) -> None:
    """Resuming a schedule whose key is revoked makes it the caller's."""
    values = change.model_dump(exclude_unset=True, exclude={"job", "paused"})
    key_id = caller_key_id if schedule.key_revoked and change.paused is False else schedule.key_id
    if change.job or change.form or key_id != schedule.key_id:
        request = _inheriting(change.job, schedule.job) if change.job else schedule.job
        values["job"] = _pinned_job(engine, settings, catalog, request, change.form or schedule.form, key_id)
    gated = schedule._asdict() | values
    if checked := gated["requirements"] and values.keys() & {"job", "baseline", "requirements"}:
        check_requirements(engine, gated["requirements"], gated["job"], gated["baseline"])
    with engine.begin() as connection:
        current = read_schedule(connection, schedule.id, lock=True)
        if ("job" in values or checked) and current.epoch != schedule.epoch:
            raise ConflictError(f"{schedule.id} was changed meanwhile. Look at it, and ask again.")
        if key_id != schedule.key_id:
            values["key_id"] = key_id
        merged = current._asdict() | values
        if values.keys() & {"job", "baseline"}:
            _check_baseline(connection, merged["baseline"], merged["job"])
        following = next_slot(merged["cron"], merged["timezone"], database_now(connection))
        state = current.state if change.paused is None else "paused" if change.paused else "active"
        timing = ("cron", "timezone")
        if state != "active":
            values["next_run_at"] = None
        elif current.state != "active" or any(merged[name] != getattr(current, name) for name in timing):
            values["next_run_at"] = following  # what fell due in a pause is not caught up
        definitions.change_schedule(connection, schedule.id, state=state, **values)


def _inheriting(request: JobSpec, before: JobSpec) -> JobSpec:
    """Neither the budget nor the pinned version is lost by being left out."""
    kept: dict[str, Any] = {}
    if "budget_usd" not in request.model_fields_set:
        kept["budget_usd"] = before.budget_usd
    if request.suite_version is None and request.suite == before.suite:
        kept["suite_version"] = before.suite_version
    return request.model_copy(update=kept)


def _pinned_job(
    engine: Engine,
    settings: Settings,
    catalog: Catalog,
    request: JobSpec,
    form: FormChoice,
    key_id: str | None,
) -> JobSpec:
    if form == "fresh" and request.seed:
        raise InvalidInputError("With a fresh form each run draws its own `seed`. Leave the job's out.")
    if request.pilot:
        raise InvalidInputError("With `pilot` every run would pause after its first trials. Leave it out.")
    prepared = prepare_job(engine, settings, catalog, request)
    if form == "fresh" and not prepared.sampling.suite.seeded:
        what = "uploaded suite" if prepared.form.uploaded else "suite"
        raise InvalidInputError(f"The {what} {request.suite} has one form. Leave `form` as `same`.")
    if any(each.kind != "simulated" for each in prepared.entrants):
        unpriced = [each.model for each in prepared.entrants if not each.priced]
        with engine.connect() as connection:
            budget_within_cap(connection, key_id, request.budget_usd, unpriced)
    body = request.model_dump(
        mode="json", exclude_unset=True, exclude=None if request.budget_usd else {"budget_usd"}
    )
    return JobSpec(**body | {"suite": request.suite, "suite_version": prepared.form.version})


def _check_baseline(connection: Connection, job_id: str | None, request: JobSpec) -> None:
    if job_id is None:
        return
    try:
        lock_job(connection, job_id)  # against its being deleted meanwhile
    except NotFoundError as error:
        raise InvalidInputError(f"`baseline`: {error}") from None
    baseline = get_job(connection, job_id)
    if baseline.status != "completed" or baseline.kind != "run":
        what = baseline.status if baseline.kind == "run" else f"of the kind `{baseline.kind}`"
        raise InvalidInputError(f"A baseline must be a completed run, and {job_id} is {what}.")
    suite = find_suite(connection, request.suite, request.suite_version)
    if other := differences(asked_in(baseline), what_is_asked(suite, request)):
        raise InvalidInputError(
            f"The baseline {job_id} differs from the schedule's job in {', '.join(other)}, so a change "
            "would say nothing of the models. Pin another baseline, or none."
        )
    before = {each.label: each.penalty for each in baseline.entrants}
    for each in request.entrants:
        if before.get(label := each.label or each.model, each.penalty) != each.penalty:
            raise InvalidInputError(
                f"The baseline {job_id} differs from the schedule's job in the penalty of {label}, so a "
                "change would say nothing of the model. Pin another baseline, or none."
            )
    if not {each.label or each.model for each in request.entrants} & set(baseline.labels):
        raise InvalidInputError(
            f"The baseline {job_id} has none of this job's labels, and entrants are matched by label. "
            f"Its labels are: {', '.join(baseline.labels[:20])}."
        )
