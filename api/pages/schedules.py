"""The pages that list, create, change, pause and run schedules."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from api.admission.hand_off import hand_off
from api.admission.request_queues import SUBMISSIONS
from api.dependencies import CurrentService, Cursor
from api.pages.addresses import url
from api.pages.forms.refusals import REFUSALS, about
from api.pages.forms.stale import as_opened, brought_up_to_date
from api.pages.job_form import Posted, choices, read_job, split_list, write_job
from api.pages.rendering import for_one_view, page, redirect
from api.pages.visitors import MayRun
from api.routes import history, jobs, schedules
from core.errors import ForbiddenError, InvalidInputError
from core.schemas.schedules import Schedule
from services.jobs.forms import find_suite
from services.schedules.cron import check_zone, next_slot, zone_names
from services.schedules.requests import ScheduleChange, ScheduleRequest
from services.service import Service
from store.auth.permissions import may_change_schedule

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
    if form.get("redraw"):
        return _form_page(request, service, form)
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
    return _schedule_page(request, service, schedule_id, cursor)


def _schedule_page(
    request: Request,
    service: Service,
    schedule_id: str,
    cursor: str | None = None,
    error: Exception | None = None,
) -> Response:
    schedule, caller, newest = schedules.get_schedule(service, schedule_id), request.state.caller, None
    with service.engine.connect() as connection:
        may_change = may_change_schedule(connection, caller.role, caller.key_id, schedule.key_id)
        with suppress(InvalidInputError):  # its plug-in may have gone
            newest = find_suite(connection, schedule.job.suite).version
    return page(
        request,
        "schedules/schedule.html",
        error=error,
        may_change=may_change,
        newest_version=newest,
        offset=f"{(schedule.next_run_at or datetime.now(UTC)).astimezone(check_zone(schedule.timezone)):%z}",
        schedule=schedule,
        labels=_labels(schedule),
        slots=schedules.list_slots(service, schedule_id, limit=_PAGE, cursor=cursor),
        alerts=history.list_alerts(service, history.AlertQuery(schedule=schedule_id, limit=10)).items,
    )


@router.get("/{schedule_id}/edit")
def edit_schedule(request: Request, service: CurrentService, caller: MayRun, schedule_id: str) -> Response:
    schedule = schedules.get_schedule(service, schedule_id)
    with service.engine.connect() as connection:
        if not may_change_schedule(connection, caller.role, caller.key_id, schedule.key_id):
            raise ForbiddenError(
                "Only this schedule's own key, or an admin key without a cap, may change it."
            )
    return _form_page(request, service, as_opened(_fields(schedule)), schedule_id)


@router.post("/{schedule_id}/edit")
def change_schedule(
    request: Request, service: CurrentService, caller: MayRun, schedule_id: str, form: Posted
) -> Response:
    before = schedules.get_schedule(service, schedule_id)
    form, conflict = brought_up_to_date(form, _fields(before))
    if conflict or form.get("redraw"):
        return _form_page(request, service, form, schedule_id, conflict)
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
    try:
        if action == "run":
            return redirect(url("jobs", schedules.run_schedule(service, caller, schedule_id, Response()).id))
        if action == "delete":
            schedules.delete_schedule(service, caller, schedule_id)
            return redirect(url("schedules"))
        steer = schedules.pause_schedule if action == "pause" else schedules.resume_schedule
        steer(service, caller, schedule_id)
    except REFUSALS as error:
        return for_one_view(_schedule_page(request, service, schedule_id, error=error))
    return redirect(url("schedules", schedule_id))


def _labels(schedule: Schedule) -> list[str]:
    return [each.label or each.model for each in schedule.job.entrants]


def _fields(schedule: Schedule) -> dict[str, str]:
    own = {name: getattr(schedule, name) or "" for name in ("name", "cron", "timezone", "form", "baseline")}
    own["expected_model_ids"] = ", ".join(schedule.expected_model_ids)
    own["requirements"] = "\n".join(schedule.requirements)
    return write_job(schedule.job.as_posted()) | own


def _read(form: Mapping[str, str]) -> dict[str, Any]:
    cron, timezone = form.get("cron", ""), form.get("timezone") or "UTC"
    with about("timezone"):
        check_zone(timezone)
    with about("cron"):
        next_slot(cron, timezone, datetime.now(UTC))
    return {
        "job": read_job(form),
        "cron": cron,
        "timezone": timezone,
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
    return page(
        request,
        "schedules/form.html",
        error=error,
        form=form,
        schedule_id=schedule_id,
        timezones=sorted(zone_names()),
        **choices(service, request.state.caller.key_id),
    )
