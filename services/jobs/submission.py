"""Checking a job request and writing the job. Routes and schedules both come through here."""

from collections.abc import Sequence
from dataclasses import dataclass

import structlog
from sqlalchemy import Connection, Engine

from core.conversation import CallRole, Conditions
from core.errors import ForbiddenError, InvalidInputError
from core.item import Form, Item
from core.params import Params
from core.schemas.job_request import EntrantRequest, JobSpec
from core.schemas.jobs import Job
from core.settings import Settings
from items.protocols.base import TrialProtocol
from items.suites.base import Suite
from items.suites.short_form import narrow
from providers.catalog import Catalog, ResolvedModel
from services.jobs.forms import checked_sampling, frozen_form, is_shortened
from services.jobs.sampling import Sampling
from services.jobs.signals import signal_support
from services.service import Service
from store.auth import keys
from store.forms import StoredForm, form_contents, unstored
from store.jobs import new_jobs, pilot
from store.jobs.job_queries import get_job
from store.jobs.new_jobs import NewEntrant, NewJob
from store.money import to_nanos, to_usd

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class PreparedJob:
    """A request that has passed every check that needs no lock."""

    sampling: Sampling
    form: StoredForm
    entrants: list[NewEntrant]  # and then the judge and the observer, if any
    draft: Form | None = None
    notices: Sequence[str] = ()  # of models that are closing, or that another stands in for

    @property
    def request(self) -> JobSpec:
        return self.sampling.request

    @property
    def conditions(self) -> Conditions:
        return self.request.conditions(self.sampling.suite.protocol.prompt_version)


def submit_job(
    service: Service, request: JobSpec, key_id: str | None, idempotency_key: str | None = None
) -> Job:
    # A caller's keys are its own: another caller's job is never returned for them.
    scoped_key = idempotency_key and f"{key_id or 'admin'}:{idempotency_key}"

    def repeated(connection: Connection) -> str | None:
        return (
            new_jobs.find_repeated_post(connection, scoped_key, request.as_stored()) if scoped_key else None
        )

    # First too, so that a repeat is answered even if the request would no longer pass its checks.
    with service.engine.connect() as connection:
        if job_id := repeated(connection):
            return get_job(connection, job_id)
    prepared = prepare_job(service.engine, service.settings, service.catalog, request)
    with service.engine.begin() as connection:
        job_id = repeated(connection) or create_job(
            connection, service.settings, prepared, key_id=key_id, idempotency_key=scoped_key
        )
        job = get_job(connection, job_id)
    service.wake_workers()
    log.info("A job was posted", job=job_id, trials=job.progress.total, key=key_id)
    return job


def prepare_job(
    engine: Engine, settings: Settings, catalog: Catalog, request: JobSpec, draft: Form | None = None
) -> PreparedJob:
    """`draft` is an upload that is not stored. A job on it can only be estimated."""
    sampling = checked_sampling(engine, request, draft)
    suite = sampling.suite
    entrants = [
        new_entrant(
            catalog,
            suite,
            each,
            each.params.over(request.params),
            planning=not sampling.fixed_form,
            signals=request.signal_names,
        )
        for each in request.entrants
    ]
    entrants += [
        new_entrant(catalog, suite, EntrantRequest(model=name), Params(), role)
        for role, name in request.role_models.items()
    ]
    if request.batch:
        _require_batches([catalog.resolve(each.model) for each in request.entrants])
    if request.budget_usd is not None:
        require_prices([each.model for each in entrants if not each.priced])
    if size := suite.size(suite.options_in(request)):  # before the form is built, which can take minutes
        trials = size if is_shortened(request) else sampling.most_trials(size)
        _require_size(len(request.models) * trials, settings)
    draft = draft and narrow(draft, request.domains, request.items_per_domain)
    form = unstored(draft) if draft else frozen_form(engine, sampling)
    _require_size(len(request.models) * sampling.most_trials(form.size), settings)
    if request.judge:
        with engine.connect() as connection:
            require_use_for_judge(
                suite.protocol, draft.items if draft else form_contents(connection, form.id)
            )
    notices = {each.model: catalog.resolve(each.model).notice for each in entrants}
    return PreparedJob(
        sampling, form, entrants, draft, [f"{name}: {said}" for name, said in notices.items() if said]
    )


def new_entrant(
    catalog: Catalog,
    suite: Suite,
    wanted: EntrantRequest,
    params: Params,
    role: CallRole = "entrant",
    *,
    planning: bool = False,
    signals: Sequence[str] = (),
) -> NewEntrant:
    model, params = catalog.resolve(wanted.model), params.over(suite.default_params)
    support = signal_support(signals, model, params)
    return NewEntrant(
        label=wanted.label or wanted.model if role == "entrant" else None,
        model=wanted.model,
        kind="simulated" if model.simulated else "model",
        params=params.model_dump(exclude_none=True),
        system=wanted.system,
        family=wanted.family or model.family,
        size=wanted.size or model.size,
        priced=model.price is not None,
        planning=planning,
        role=role,
        unavailable_signals={name: each.reason for name, each in support.items() if each.reason} or None,
        penalty=wanted.penalty,
    )


def require_use_for_judge(protocol: TrialProtocol, items: Sequence[Item]) -> None:
    if not any(protocol.may_call("judge", item) for item in items):
        raise InvalidInputError(
            "`judge` does not apply to this job: a judge marks free-text answers against a key, "
            "and the job has no such item."
        )


def create_job(
    connection: Connection,
    settings: Settings,
    job: PreparedJob,
    *,
    key_id: str | None = None,
    idempotency_key: str | None = None,
    schedule_id: str | None = None,
) -> str:
    """The job and its trials, in the caller's transaction. Tell Celery after the commit."""
    request = job.request
    unpriced = [each.model for each in job.entrants if not each.priced]
    free = all(each.kind == "simulated" for each in job.entrants)

    def admit(job_id: str | None = None) -> int | None:
        """The budget. In the order in which resuming locks the key and the count."""
        budget = budget_within_cap(
            connection, None if free else key_id, request.budget_usd, unpriced, job_id=job_id
        )
        new_jobs.require_room_for_job(connection, settings.max_active_jobs, but_for=job_id)
        return budget

    # Writing the trials can take seconds, so the locks are let go meanwhile and the checks are made twice.
    with connection.begin_nested() as locks:
        admit()
        locks.rollback()
    job_id, entrant_ids = new_jobs.insert_job(
        connection,
        NewJob(
            kind="run",
            request=request.as_stored(),
            form_id=job.form.id,
            conditions=job.conditions,
            parser_version=job.sampling.suite.protocol.parser_version,
            entrants=job.entrants,
            tags=request.tags,
            notes=job.notices,
            key_id=key_id,
            idempotency_key=idempotency_key,
            schedule_id=schedule_id,
            stack_scope=settings.stack_scope,
        ),
    )
    if first := job.sampling.first_trials():
        new_jobs.add_form_trials(
            connection,
            entrant_ids,
            job.form.id,
            job.form.size,
            repeats=first.repeats,
            variants=first.variants,
        )
    if request.pilot:
        pilot.hold_the_rest(connection, job_id)
    new_jobs.set_budget(connection, job_id, admit(job_id))
    return job_id


def budget_within_cap(
    connection: Connection,
    key_id: str | None,
    budget_usd: float | None,
    unpriced: Sequence[str],
    *,
    job_id: str | None = None,
) -> int | None:
    """A capped key's job always has a budget: the one asked for, or all that the key has left."""
    budget = None if budget_usd is None else to_nanos(budget_usd)
    room = keys.room_under_cap(connection, key_id, but_for=job_id)
    if room is not None and (room == 0 or (budget or 0) > room):
        raise ForbiddenError(
            f"The key has ${to_usd(room):.4f} left of its cap, counting the whole budgets of its unfinished "
            "jobs. Ask for a smaller `budget_usd`, cancel a job, or use another key."
        )
    if (budget := budget or room) is not None:
        require_prices(unpriced)
    return budget


def require_prices(unpriced: Sequence[str]) -> None:
    if unpriced:
        endpoint, _, name = unpriced[0].partition("/")
        raise InvalidInputError(
            f"A budget or a key's cap needs every model's price, and that of {unpriced[0]} is not known. Set "
            f'input_usd_per_million and output_usd_per_million under [endpoints.{endpoint}.models."{name}"].'
        )


def _require_batches(models: Sequence[ResolvedModel]) -> None:
    for model in models:
        if not model.has_batches:
            fix = (
                ""
                if model.simulated
                else f" If it has one, set batch = true under [endpoints.{model.endpoint_name}]."
            )
            raise InvalidInputError(
                f"The endpoint {model.endpoint_name} has no batch API; openai, anthropic and google have. "
                f"Leave out `batch`, or run {model.name} in another job.{fix}"
            )


def _require_size(trials: int, settings: Settings) -> None:
    if trials > settings.max_job_trials:
        raise InvalidInputError(
            f"This job would have {trials:,} trials, and the limit is {settings.max_job_trials:,}. "
            "Split it into smaller jobs, or raise `max_job_trials`."
        )
