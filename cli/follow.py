"""Waits for a job while showing its progress, then prints its result."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import typer

from cli.options import ExitCode, given
from cli.output import Json, note, print_json, say
from cli.session import Session
from cli.signals import uninterrupted
from cli.views.forecast import print_forecast
from cli.views.jobs import print_troubles, progress_text, spend_text
from cli.views.results import print_results
from core.errors import MetacogError

_EXIT_CODES = {"completed": ExitCode.DONE, "paused": ExitCode.PAUSED}


def start_and_report(session: Session, start: Callable[[], Json], *, detach: bool = False) -> None:
    if not detach:
        report(session, start_and_wait(session, start))
    elif session.common.as_json:
        print_json(start())
    else:
        job_id = start()["id"]
        say(job_id)
        note(f"Follow it with: {session.command(f'jobs watch {job_id}')}")


def start_and_wait(session: Session, start: Callable[[], Json]) -> Json:
    """`start` posts or resumes a job. Ctrl-C pauses it, even one that comes while it is being posted."""
    job = None
    try:
        with uninterrupted():
            job = start()
            note(f"Job {job['id']}" + (". Ctrl-C pauses it." if job["kind"] == "run" else ""))
        return wait(session, job)
    except KeyboardInterrupt:
        if job is None or job["kind"] != "run":
            raise
        return _pause(session, job)


def wait(session: Session, job: Json) -> Json:
    from cli.views.progress import JobProgress

    try:
        with JobProgress() as progress:
            return session.client.wait(
                job,
                on_progress=progress.show,
                on_outage=lambda _: progress.tell_once("The service does not answer. Waiting for it."),
            )
    except MetacogError as error:
        if not getattr(error, "passing", False):
            raise
        again = session.command(f"jobs {'watch' if session.lasting else 'resume'} {job['id']}")
        raise MetacogError(f"{error} No stored reply is lost. Go on with: {again}") from None


def fetch_results(session: Session, job: Json) -> dict[str, Any]:
    if not job["revision"]:
        return {"job": job, "models": [], "domains": [], "signals": [], "cohort": None}
    client, revision = session.client, job["revision"]
    return {
        "job": job,
        "models": client.metrics(job, revision=revision),
        "domains": client.metrics(job, "domains", revision=revision),
        "signals": client.signals(job, revision=revision) if "signals" in job else [],
        "cohort": client.cohort(job, revision=revision),
    }


def report(session: Session, job: Json) -> None:
    """Prints the outcome. Unless the job or its pilot is complete, it exits with the code for that."""
    forecast = session.client.estimate(**whole_job(job)) if job.get("pilot") == "done" else None
    if session.common.as_json:
        print_json(fetch_results(session, job) | ({"estimate": forecast} if forecast else {}))
    else:
        if forecast:
            say("The whole job, with the pilot's trials:\n")
            print_forecast(forecast)
        if job["status"] == "completed":
            print_results(fetch_results(session, job))
        print_troubles(job)
    for line in _closing_lines(session, job):
        note(line)
    if forecast and not is_measured(job):
        raise typer.Exit(ExitCode.FAILED)
    if not forecast and (code := _EXIT_CODES.get(job["status"], ExitCode.FAILED)):
        raise typer.Exit(code)


def whole_job(job: Json) -> dict[str, Any]:
    """The request of a job as it now stands."""
    return {**job["request"], **given(suite_version=job["form"]["version"], budget_usd=job["budget_usd"])}


def is_measured(job: Json) -> bool:
    """Whether its pilot has ended with most of each model's trials answered."""
    progress = [each["progress"] for each in job["entrants"]]
    return job.get("pilot") == "done" and all(each["done"] > each["failed"] for each in progress)


def _closing_lines(session: Session, job: Json) -> list[str]:
    job_id, status = job["id"], job["status"]
    spent = f", {spend_text(job)}" if job["kind"] == "run" else ""
    state = "failed" if status == "failed" else f"is {status}"
    lines = [f"\n{job_id} {state}: {progress_text(job['progress'])}{spent}. {job['reason'] or ''}".rstrip()]
    if job.get("pilot") == "done" and job["progress"]["failed"]:
        lines.append(f"Run the pilot's failed trials again with: {session.command(f'jobs retry {job_id}')}")
    if status == "paused":
        budget = " --budget USD" if "budget" in (job["reason"] or "").lower() else ""
        lines.append(f"Go on with: {session.command(f'jobs resume {job_id}{budget}')}")
    elif (
        status != "cancelled"
        and job["kind"] == "run"
        and (job["progress"]["failed"] or job.get("failed_signals"))
    ):
        lines.append(f"Run only what failed with: {session.command(f'jobs retry {job_id}')}")
    elif job["revision"] and not session.common.as_json:
        lines.append(f"More: {session.command(f'jobs show {job_id} --full')}")
    return lines


def _pause(session: Session, job: Json) -> Json:
    note("\nPausing. Waiting for the calls in flight; a second Ctrl-C may lose their replies.")
    try:
        with uninterrupted():
            job = session.client.pause(job)
    except KeyboardInterrupt:
        return session.client.job(job["id"])
    except MetacogError as error:
        if getattr(error, "status", None) != 409:  # it ended in the meantime
            again = session.command(f"jobs pause {job['id']}")
            raise MetacogError(f"{job['id']} could not be paused. {error} Try: {again}") from None
    with suppress(KeyboardInterrupt, TimeoutError):
        return session.client.wait(job, timeout=session.settings.drain_seconds)
    session.hurry()
    return session.client.job(job)
