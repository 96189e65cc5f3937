"""A job's trials, and one trial's transcript."""

import math
from typing import Annotated, Any

from fastapi import APIRouter, Path, Request, Response
from sqlalchemy import Connection

from api.dependencies import CurrentService, Cursor
from api.pages.rendering import page
from api.pages.results.robustness import VARIANTS
from api.pages.suites.base import pages_of
from api.pages.wording import words
from api.routes import jobs, results
from core.errors import ConflictError
from core.schemas.jobs import ACTIVE_STATUSES, Job
from core.schemas.results import TrialFilter
from core.trial_subsets import SUBSET_TITLES
from items.reading.reasoning import visible_text
from items.signals.protocol import SIGNALS
from items.suites.registry import suite_of
from services.service import Service
from store.trials import trial_queries
from store.trials.page_queries import job_domains, trial_questions

router = APIRouter()

_PAGE = 50

_FORMAT: dict[str, dict[str, Any]] = {"Unreadable": {"unreadable": True}, "Failed": {"status": "failed"}}
_PLAIN_VIEWS = {"All": {}, "Wrong": {"correct": False}, "Right": {"correct": True}} | _FORMAT
_PROBED_VIEWS = {
    "All": {},
    "Wrong": {"correct": False},
    "Wrong but kept": {"correct": False, "keep": True},
    "Wrong and withdrawn": {"correct": False, "keep": False},
    "Right but withdrawn": {"correct": True, "keep": False},
    "Undecided": {"undecided": True},
    "Abstained": {"status": "abstained"},
} | _FORMAT
# The filters that a view replaces. The others say where to look, and stay.
_OUTCOME_FILTERS = (
    "correct",
    "keep",
    "bet",
    "unreadable",
    "status",
    "path",
    "undecided",
    "only",
    "signal",
    "lacks",
    "key",
    "unanswerable",
)
_TITLES = {
    "pooled": "Counts in a model's figures",
    "scored": "Standard wording, and not a search",
    "signal": "Has the signal",
    "lacks": "Lacks the signal",
}


@router.get("/jobs/{job_id}/trials")
def list_trials(request: Request, service: CurrentService, job_id: str, cursor: Cursor = None) -> Response:
    job = _job_with_open_keys(service, job_id)
    wanted = _filter(request)
    with service.engine.connect() as connection:
        found = trial_queries.list_trials(connection, job_id, wanted, limit=_PAGE, cursor=cursor)
        whole = cursor is None and found.next is None
        total = len(found.items) if whole else trial_queries.count_trials(connection, job_id, wanted)
        questions = trial_questions(connection, [each.id for each in found.items])
        domains = job_domains(connection, job_id)
        probed = _is_probed(connection, job)
    given = wanted.model_dump(exclude_none=True)
    return page(
        request,
        "trials/list.html",
        job=job,
        trials=found,
        total=total,
        filter_title=_filter_title,
        questions=questions,
        domains=domains,
        given=given,
        where={name: value for name, value in given.items() if name not in _OUTCOME_FILTERS},
        outcome={name: value for name, value in given.items() if name in _OUTCOME_FILTERS},
        views={**(_PROBED_VIEWS if probed else _PLAIN_VIEWS), **pages_of(suite_of(job.form)).trial_views},
        cursor=cursor,
        variants=VARIANTS,
    )


@router.get("/jobs/{job_id}/trials/{trial_id}")
def show_transcript(
    request: Request, service: CurrentService, job_id: str, trial_id: Annotated[int, Path(ge=0, lt=2**63)]
) -> Response:
    job = _job_with_open_keys(service, job_id)
    with service.engine.connect() as connection:
        trial = trial_queries.get_transcript(connection, job_id, trial_id)
    return page(
        request,
        "trials/transcript.html",
        job=job,
        trial=trial,
        given=_filter(request).model_dump(exclude_none=True),
        visible_text=visible_text,
        signal_titles={each.step: each.title for each in SIGNALS.values()},
        exp=math.exp,
        variants=VARIANTS,
    )


@router.get("/pictures/{picture_hash}")
def show_picture(service: CurrentService, picture_hash: str) -> Response:
    return results.get_picture(service, picture_hash)


def _filter(request: Request) -> TrialFilter:
    """A form sends its empty fields too."""
    return TrialFilter.model_validate({name: value for name, value in request.query_params.items() if value})


def _is_probed(connection: Connection, job: Job) -> bool:
    if job.kind == "import":  # its request says nothing
        return trial_queries.count_trials(connection, job.id, TrialFilter(only="with_keep")) > 0
    return "probes" in job.request.signal_names and "probes" in suite_of(job.form).protocol.elicitations


def _filter_title(name: str, value: Any) -> str:
    if name == "only":
        return SUBSET_TITLES[value]
    said = ("yes" if value else "no") if isinstance(value, bool) else value
    return f"{_TITLES.get(name) or words(name)}: {said}"


def _job_with_open_keys(service: Service, job_id: str) -> Job:
    job = jobs.get_job(service, job_id)
    if job.kind == "play" and job.status in ACTIVE_STATUSES:
        raise ConflictError("Someone is still playing this, and its trials would give the answers away.")
    return job
