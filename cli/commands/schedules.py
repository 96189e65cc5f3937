"""`metacog schedules`."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from cli import options
from cli.follow import start_and_report
from cli.form_options import FormFields, with_form_options
from cli.job_options import JobOptions
from cli.options import Common, command_group, given, with_common, with_options
from cli.output import Json, note, print_json, say
from cli.schedule_estimate import estimate_a_month
from cli.session import Session, open_session
from cli.starting import with_items_stored
from cli.views.schedules import print_check, print_schedule, print_schedules, print_slots
from core.errors import InvalidInputError

app = command_group(
    "Re-run a job on a cron line, and test each run for change. Without a command it lists them."
)

Named = Annotated[str, typer.Argument(metavar="SCHEDULE", help="Its id or its name.")]
_CRON_HELP = 'In quotes: "0 2 * * *" is 02:00 each night.'
# Each flag's field of the job.
_CLEARABLE = {"budget": "budget_usd", "confidence": "elicitation", "precision": "adaptive"} | {
    name: name
    for name in ("judge", "batch", "constrained", "robustness", "repeats", "template", "instruction")
}


@dataclass(frozen=True)
class Definition(JobOptions):
    """The options that `create` and `change` share."""

    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="Such as Europe/Berlin (UTC).")] = None
    name: Annotated[str | None, typer.Option("--name", metavar="NAME")] = None
    form: Annotated[
        Literal["same", "fresh"] | None, typer.Option(help="The same items each run (default), or new ones.")
    ] = None
    baseline: Annotated[
        str | None, typer.Option(metavar="JOB", help="Test against this job, not against history.")
    ] = None
    expect_model_id: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="No alert if the provider reports it; * is any text."),
    ] = None
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="REQUIREMENT", help="As for `gate`; alert if a run does not pass. Repeat it."),
    ] = None
    like: Annotated[str | None, typer.Option(metavar="JOB", help="Start from this job's request.")] = None
    job_file: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", exists=True, dir_okay=False, help="Start from a body for POST /v1/jobs."
        ),
    ] = None
    budget: Annotated[float | None, typer.Option(metavar="USD", help="A hard cap on each run.")] = None

    def fields(self) -> dict[str, Any]:
        return given(
            timezone=self.timezone,
            name=self.name,
            form=self.form,
            baseline=self.baseline,
            expected_model_ids=self.expect_model_id or None,
            requirements=self.require or None,
        )

    def job(
        self, session: Session, models: list[str] | None, form_fields: FormFields, standing: Json
    ) -> dict[str, Any]:
        """The options, over --like or --job-file, or else over the job as it stands."""
        if self.like and self.job_file:
            raise typer.BadParameter("Give --like or --job-file, not both.")
        body = _read_job(self.job_file) if self.job_file else dict(standing)
        if self.like:
            model = session.client.job(self.like)
            if model["kind"] != "run":
                raise InvalidInputError(f"{model['id']} called no model, so it cannot be run again.")
            body = model["request"] | {"suite": model["suite"], "suite_version": model["form"]["version"]}
            body.pop("pilot", None)
        if self.form == "fresh":
            body.pop("seed", None)
        if self.items:
            body = {name: value for name, value in body.items() if name not in ("suite", "suite_version")}
        body = self.over(body, models, form_fields)
        if not self.job_file:
            options.checked_job(body)
        return body


@app.command()
@with_form_options()
@with_options(Definition)
def create(
    wanted: Definition,
    cron: Annotated[str, typer.Option(metavar="LINE", help=_CRON_HELP)],
    form_fields: FormFields,
    models: Annotated[
        list[str] | None, typer.Argument(metavar="[MODEL...]", help="Each is ENDPOINT/NAME.")
    ] = None,
    paused: Annotated[bool, typer.Option("--paused", help="Fire nothing until it is resumed.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Estimate a run and a month. Call no model, and store nothing.")
    ] = False,
    pilot: Annotated[
        bool, typer.Option("--pilot", help="As --dry-run, but first run up to 60 trials a model to measure.")
    ] = False,
) -> None:
    """Create a schedule. For example: metacog schedules create sim/selective --cron "0 2 * * *" """
    if not (models or wanted.like or wanted.job_file):
        raise typer.BadParameter("Name the models, or give --like JOB or --job-file FILE.")
    if pilot and dry_run:
        raise typer.BadParameter("--pilot calls the models, and --dry-run calls none. Give one of them.")
    with open_session(wanted, workers=pilot) as session:
        job = wanted.job(session, models, form_fields, {})
        if dry_run or pilot:
            estimate_a_month(session, wanted, job, cron, wanted.timezone or "UTC", pilot=pilot)
            return
        stored = with_items_stored(session, wanted, job)
        _show(session, session.client.create_schedule(cron, stored, paused=paused, **wanted.fields()))


@app.command("list")
@with_common
def list_schedules(common: Common) -> None:
    """List the schedules, newest first."""
    with open_session(common) as session:
        found = session.client.schedules()
    if common.as_json:
        print_json(found)
    elif found:
        print_schedules(found)
    else:
        note('There are no schedules. `metacog schedules create MODEL --cron "0 2 * * *"` makes one.')


@app.command()
@with_common
def show(
    common: Common,
    schedule: Named,
    slots: Annotated[int, typer.Option(min=1, metavar="N", help="How many of the latest slots.")] = 10,
) -> None:
    """Show a schedule, what became of its latest slots, and the last test for change."""
    with open_session(common) as session:
        found = _find(session, schedule)
        latest = list(session.client.slots(found["id"], limit=slots))
        checked = next((each for each in latest if each["check"] and each["job_id"]), None)
        alerts = list(session.client.alerts(job=checked["job_id"])) if checked else []
    if common.as_json:
        print_json({**found, "slots": latest})
        return
    print_schedule(found)
    if latest:
        say()
        print_slots(latest, found["timezone"])
    if checked:
        print_check(checked, alerts)


@app.command()
@with_form_options()
@with_options(Definition)
def change(
    wanted: Definition,
    schedule: Named,
    form_fields: FormFields,
    cron: Annotated[str | None, typer.Option(metavar="LINE", help=_CRON_HELP)] = None,
    model: Annotated[
        list[str] | None, typer.Option("--model", metavar="MODEL", help="Replaces the models; repeat it.")
    ] = None,
    clear: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT",
            help=f"Remove one of: name, baseline, expected-model-ids, requirements, {', '.join(_CLEARABLE)}.",
        ),
    ] = None,
) -> None:
    """Change a schedule. What is not named stays as it is."""
    emptied: dict[str, Any] = {"name": None, "baseline": None, "expected-model-ids": [], "requirements": []}
    if unknown := set(clear or ()) - {*emptied, *_CLEARABLE}:
        raise typer.BadParameter(
            f"{min(unknown)} is not one of {', '.join([*emptied, *_CLEARABLE])}.", param_hint="--clear"
        )
    fields = {name.replace("-", "_"): emptied[name] for name in clear or () if name in emptied}
    fields |= wanted.fields() | given(cron=cron)
    with open_session(wanted) as session:
        found = _find(session, schedule)
        job = dict(with_items_stored(session, wanted, wanted.job(session, model, form_fields, found["job"])))
        for name in _CLEARABLE.keys() & set(clear or ()):
            job.pop(_CLEARABLE[name], None)
        if "budget" in (clear or ()):  # left out, it would be kept
            job["budget_usd"] = None
        if job != found["job"]:
            fields["job"] = job
        _show(session, session.client.change_schedule(found["id"], **fields))


@app.command()
@with_common
def pause(common: Common, schedule: Named) -> None:
    """Fire no more slots. A run that is going goes on."""
    with open_session(common) as session:
        _show(session, session.client.pause_schedule(_find(session, schedule)["id"]))


@app.command()
@with_common
def resume(common: Common, schedule: Named) -> None:
    """Go on from the next slot. What fell due in the pause is not caught up."""
    with open_session(common) as session:
        _show(session, session.client.resume_schedule(_find(session, schedule)["id"]))


@app.command()
@with_common
def run(common: Common, schedule: Named, detach: options.Detach = False) -> None:
    """Run it now, and print the result with its test for change. Ctrl-C pauses the job."""
    with open_session(common, workers=True, lasting_for="--detach" if detach else "") as session:
        schedule_id, started = _find(session, schedule)["id"], []

        def start() -> Json:
            started.append(session.client.run_schedule(schedule_id))
            return started[0]

        start_and_report(session, start, detach=detach)
        if detach:
            return
        try:
            slot = session.client.wait_for_check(started[0], timeout=60)
        except TimeoutError:
            note(f"Its test for change is still to come: {session.command(f'schedules show {schedule_id}')}")
        else:
            if not common.as_json:
                print_check(slot, session.client.alerts(job=slot["job_id"]))


@app.command()
@with_common
def delete(
    common: Common,
    schedule: Named,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Remove a schedule and its slots. Its jobs and alerts stay."""
    if not yes and not sys.stdin.isatty():
        raise typer.BadParameter("There is no terminal on which to confirm this. Add --yes.")
    with open_session(common) as session:
        schedule_id = _find(session, schedule)["id"]
        if not yes:
            typer.confirm(f"Delete {schedule_id}?", abort=True, err=True)
        session.client.delete_schedule(schedule_id)
    if common.as_json:
        print_json({"id": schedule_id, "deleted": True})
    else:
        say(f"{schedule_id} is deleted. Its jobs and alerts stay.")


def _show(session: Session, schedule: Json) -> None:
    (print_json if session.common.as_json else print_schedule)(schedule)


def _find(session: Session, id_or_name: str) -> Json:
    everything = session.client.schedules()
    found = [each for each in everything if each["id"] == id_or_name]
    found = found or [each for each in everything if each["name"] == id_or_name]
    if len(found) > 1:
        ids = ", ".join(each["id"] for each in found)
        raise InvalidInputError(f"Several schedules are named {id_or_name!r}. Give one of: {ids}.")
    return found[0] if found else session.client.schedule(id_or_name)


def _read_job(path: Path) -> dict[str, Any]:
    try:
        body = json.loads(path.read_bytes())
    except ValueError as error:
        raise InvalidInputError(f"{path} is not valid JSON: {error}.") from None
    if not isinstance(body, dict):
        raise InvalidInputError(f'{path} must hold one object, such as {{"models": ["sim/selective"]}}.')
    return body
