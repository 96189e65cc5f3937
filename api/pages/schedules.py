"""The pages that list, create, change, pause and run schedules."""

from collections.abc import Mapping
from typing import Any, Literal
from zoneinfo import available_timezones

from fastapi import APIRouter, Request, Response

from api.admission.hand_off import hand_off
from api.admission.request_queues import SUBMISSIONS
from api.dependencies import CurrentService, Cursor
from api.pages.addresses import url
from api.pages.errors import REFUSALS, explain
from api.pages.job_form import Posted, choices, read_job, split_list, write_job
from api.pages.rendering import page, redirect
from api.pages.visitors import MayRun
from api.routes import history, jobs, schedules
from core.schemas.schedules import Schedule
from services.schedules.requests import ScheduleChange, ScheduleRequest
from services.service import Service

router = APIRouter(prefix="/schedules")

_PAGE = 50


@router.get("")
def list_schedules(request: Request, service: CurrentService, cursor: Cursor = None) -> Response:
    found = schedules.list_schedules(service, _PAGE, cursor)
    return page(request, "schedules/list.html", schedules=found, labels=_labels)


@router.get("/new")
def new_schedule(request: Request, service: CurrentService, _: MayRun, like: str = "") -> Response:
    job = jobs.get_job(service, like) if like else None
    form = write_job(job.request.as_posted()) if job and job.kind == "run" else {}
    return _form_page(request, service, form | {"cron": "0 2 * * *"})


@router.post("")
def create_schedule(request: Request, service: CurrentService, caller: MayRun, form: Posted) -> Response:
    try:
        wanted = ScheduleRequest(**_read(form))
        made = schedules.create_schedule(service, caller, wanted, Response(), form.get("once"))
    except REFUSALS as error:
        return _form_page(request, service, form, error=error)
    return redirect(url("schedules", made.id))


@router.get("/{schedule_id}")
def show_schedule(
    request: Request, service: CurrentService, schedule_id: str, cursor: Cursor = None
) -> Response:
    schedule = schedules.get_schedule(service, schedule_id)
    return page(
        request,
        "schedules/schedule.html",
        schedule=schedule,
        labels=_labels(schedule),
        slots=schedules.list_slots(service, schedule_id, limit=_PAGE, cursor=cursor),
        alerts=history.list_alerts(service, history.AlertQuery(schedule=schedule_id, limit=10)).items,
    )


@router.get("/{schedule_id}/edit")
def edit_schedule(request: Request, service: CurrentService, _: MayRun, schedule_id: str) -> Response:
    schedule = schedules.get_schedule(service, schedule_id)
    own = {name: getattr(schedule, name) or "" for name in ("name", "cron", "timezone", "form", "baseline")}
    expected = {"expected_model_ids": ", ".join(schedule.expected_model_ids)}
    own["requirements"] = "\n".join(schedule.requirements)
    return _form_page(request, service, write_job(schedule.job.as_posted()) | own | expected, schedule_id)


@router.post("/{schedule_id}/edit")
def change_schedule(
    request: Request, service: CurrentService, caller: MayRun, schedule_id: str, form: Posted
) -> Response:
    before = schedules.get_schedule(service, schedule_id)
    try:
        # Only what differs is sent, so that renaming a schedule does not count as changing its job.
        given = _read(form)
        changed = {name: value for name, value in given.items() if value != getattr(before, name)}
        if write_job(given["job"].as_posted()) == write_job(before.job.as_posted()):
            changed.pop("job", None)
        else:  # a budget that is left out would be kept, and an empty field means no cap
            changed["job"] = given["job"].model_copy(update={"budget_usd": given["job"].budget_usd})
        schedules.change_schedule(service, caller, schedule_id, ScheduleChange(**changed))
    except REFUSALS as error:
        return _form_page(request, service, form, schedule_id, error)
    return redirect(url("schedules", schedule_id))


@router.post("/{schedule_id}/{action}")
def steer_schedule(
    request: Request,
    service: CurrentService,
    caller: MayRun,
    schedule_id: str,
    action: Literal["pause", "resume", "run", "delete"],
) -> Response:
    if action in ("run", "resume"):
        hand_off(request, SUBMISSIONS)
    if action == "run":
        return redirect(url("jobs", schedules.run_schedule(service, caller, schedule_id, Response()).id))
    if action == "delete":
        schedules.delete_schedule(service, caller, schedule_id)
        return redirect(url("schedules"))
    (schedules.pause_schedule if action == "pause" else schedules.resume_schedule)(
        service, caller, schedule_id
    )
    return redirect(url("schedules", schedule_id))


def _labels(schedule: Schedule) -> list[str]:
    return [each.label or each.model for each in schedule.job.entrants]


def _read(form: Mapping[str, str]) -> dict[str, Any]:
    return {
        "job": read_job(form),
        "cron": form.get("cron", ""),
        "timezone": form.get("timezone") or "UTC",
        "name": form.get("name") or None,
        "form": form.get("form") or "same",
        "baseline": form.get("baseline") or None,
        "expected_model_ids": split_list(form.get("expected_model_ids", "")),
        "requirements": [line.strip() for line in form.get("requirements", "").splitlines() if line.strip()],
    }


def _form_page(
    request: Request,
    service: Service,
    form: Mapping[str, str],
    schedule_id: str | None = None,
    error: Exception | None = None,
) -> Response:
    status, refused = explain(error) if error else (200, None)
    return page(
        request,
        "schedules/form.html",
        status=status,
        form=form,
        schedule_id=schedule_id,
        refused=refused,
        timezones=sorted(available_timezones()),
        **choices(service),
    )
