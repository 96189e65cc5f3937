"""`metacog jobs`."""

import sys
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, get_args

import typer

from cli.follow import fetch_results, report, start_and_report, wait
from cli.options import Budget, Common, Detach, JobId, command_group, with_common
from cli.output import Json, note, print_json, say
from cli.session import Session, open_session
from cli.views.jobs import print_job, print_jobs, print_troubles, progress_text
from cli.views.results import PARTIAL, SIMULATED, STALE, print_results
from cli.views.signals import print_signals
from cli.views.trials import print_transcript, print_trials
from core.errors import MetacogError
from core.trial_subsets import Subset

app = command_group("List, watch, pause, resume and look into jobs. Without a command it lists them.")

Limit = Annotated[int, typer.Option(min=0, metavar="N", help="At most this many; 0 for all.")]
Named = Annotated[str | None, typer.Option(metavar="NAME")]
Status = Literal["queued", "running", "paused", "completed", "failed", "cancelled"]
_ACTIVE = ("queued", "running")


@app.command("list")
@with_common
def list_jobs(
    common: Common,
    status: Annotated[Status | None, typer.Option()] = None,
    tag: Named = None,
    suite: Named = None,
    limit: Limit = 20,
) -> None:
    """List jobs, newest first."""
    with open_session(common) as session:
        found = session.client.jobs(status=status, tag=tag, suite=suite, limit=limit + 1 if limit else None)
        jobs = list(found)
    _print_some(common, jobs, limit, print_jobs, "No job was found. `metacog run MODEL` starts one.")


@app.command()
@with_common
def show(
    common: Common,
    job_id: JobId,
    full: Annotated[bool, typer.Option("--full", help="Every model's reading and domains.")] = False,
) -> None:
    """Show a job's state and its results so far."""
    with open_session(common) as session:
        results = fetch_results(session, job := session.client.job(job_id))
    if common.as_json:
        print_json(results)
        return
    print_job(job)
    if results["cohort"]:
        say()
        print_results(results, full=full)
    print_troubles(job)


@app.command()
@with_common
def watch(common: Common, job_id: JobId) -> None:
    """Follow a job to its end and print the result. Ctrl-C leaves it running."""
    with open_session(common) as session:
        job = session.client.job(job_id)
        _require_attended(session, job)
        try:
            report(session, job if session.own_stack else wait(session, job))
        except KeyboardInterrupt:
            note(f"\n{job_id} goes on. To pause it: {session.command(f'jobs pause {job_id}')}")
            raise


@app.command()
@with_common
def pause(common: Common, job_id: JobId) -> None:
    """Send no more calls for now. Those in flight are still stored."""
    with open_session(common) as session:
        _print_state(common, session.client.pause(job_id))
        note(f"Go on with: {session.command(f'jobs resume {job_id}')}")


@app.command()
@with_common
def resume(common: Common, job_id: JobId, budget: Budget = None, detach: Detach = False) -> None:
    """Go on from the stored replies, and print the result."""
    with open_session(common, workers=True, lasting_for="--detach" * detach) as session:
        start_and_report(session, lambda: session.client.resume(job_id, budget_usd=budget), detach=detach)


@app.command()
@with_common
def retry(common: Common, job_id: JobId, budget: Budget = None, detach: Detach = False) -> None:
    """Run only the trials that failed, and print the result."""
    with open_session(common, workers=True, lasting_for="--detach" * detach) as session:
        start_and_report(session, lambda: session.client.retry(job_id, budget_usd=budget), detach=detach)


@app.command()
@with_common
def judge(
    common: Common,
    job_id: JobId,
    model: Annotated[str, typer.Argument(help="The judge, as endpoint/name.", show_default=False)],
    budget: Budget = None,
    detach: Detach = False,
) -> None:
    """Have a model mark the answers that the rules cannot settle. No entrant is asked again."""
    with open_session(common, workers=True, lasting_for="--detach" * detach) as session:
        start_and_report(
            session, lambda: session.client.judge(job_id, model, budget_usd=budget), detach=detach
        )


@app.command()
@with_common
def cancel(common: Common, job_id: JobId) -> None:
    """End a job for good. What is done is kept and scored."""
    with open_session(common, workers=True) as session:
        job = session.client.cancel(job_id)
        # A stack that is about to stop must score it first.
        _print_state(common, job if session.lasting else wait(session, job))


@app.command()
@with_common
def rescore(common: Common, job_id: JobId) -> None:
    """Read the stored replies again with today's reader. No model is called."""
    with open_session(common, workers=True) as session:
        _require_attended(session, session.client.job(job_id))
        job = wait(session, session.client.rescore(job_id))
        results = fetch_results(session, job)
    (print_json if common.as_json else print_results)(results)
    note(f"\nThis is revision {job['revision']} of {job_id}'s metrics. The earlier ones are kept.")


@app.command()
@with_common
def delete(
    common: Common,
    job_id: JobId,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Remove a job with its replies and metrics, for good."""
    if not yes and not sys.stdin.isatty():
        raise typer.BadParameter("Deleting cannot be undone, and there is no terminal to ask on. Add --yes.")
    with open_session(common) as session:
        job = session.client.job(job_id)
        if not yes:
            typer.confirm(
                f"Delete {job['id']} and its {job['spend']['calls']:,} replies?", abort=True, err=True
            )
        session.client.delete(job)
    if common.as_json:
        print_json({"id": job["id"], "deleted": True})
    else:
        say(f"{job['id']} is deleted.")


@app.command()
@with_common
def signals(
    common: Common,
    job_id: JobId,
    label: Named = None,
    domain: Annotated[str | None, typer.Option(metavar="NAME", help="Else all domains together.")] = None,
    revision: Annotated[int | None, typer.Option(metavar="N", help="Of the metrics; the newest.")] = None,
    full: Annotated[bool, typer.Option("--full", help="Also AURC and calibration.")] = False,
) -> None:
    """Say which confidence signal to use for each model, and what it costs."""
    from metacog.client import job_path

    wanted = {"label": label, "domain": domain, "revision": revision}
    with open_session(common) as session:
        about = session.client.get(job_path(job_id, "metrics", "signals"), limit=1, **wanted)
        rows = session.client.signals(job_id, **wanted | {"revision": about["revision"]})
        unpooled = session.client.job(job_id)["form"]["unpooled_domains"] if domain is None else []
    if not rows:
        raise MetacogError(about["note"])
    if common.as_json:
        print_json(rows)
        return
    for applies, caveat in (
        (about["simulated"], SIMULATED),
        (about["partial"], PARTIAL),
        (about.get("stale"), STALE),
    ):
        if applies:
            say(f"{caveat}\n")
    print_signals(rows, full=full)
    if unpooled:
        say(f"Trials in {', '.join(unpooled)}, if any, are left out. `--domain` shows them.")


@app.command()
@with_common
def trials(
    common: Common,
    job_id: JobId,
    label: Named = None,
    domain: Named = None,
    item: Named = None,
    status: Annotated[str | None, typer.Option(metavar="NAME", help="Such as failed or truncated.")] = None,
    correct: Annotated[bool | None, typer.Option("--right/--wrong")] = None,
    keep: Annotated[bool | None, typer.Option("--kept/--withdrawn")] = None,
    bet: Annotated[bool | None, typer.Option("--bet/--no-bet")] = None,
    unreadable: Annotated[bool, typer.Option("--unreadable", help="With any step that was.")] = False,
    pooled: Annotated[
        bool, typer.Option("--pooled", help="Only those behind a model's own figures, so without T6.")
    ] = False,
    undecided: Annotated[
        bool, typer.Option("--undecided", help="Wrong only because the rules cannot tell.")
    ] = False,
    marked_by: Annotated[str | None, typer.Option(metavar="WHO", help="rules or judge.")] = None,
    kind: Named = None,
    has_kind: Annotated[bool | None, typer.Option("--has-kind/--no-kind")] = None,
    level: Annotated[int | None, typer.Option(min=0, metavar="N")] = None,
    key: Named = None,
    path: Annotated[str | None, typer.Option(metavar="NAME", help="Such as DECLINE.")] = None,
    variant: Annotated[str | None, typer.Option(metavar="NAME", help="A wording, such as standard.")] = None,
    phase: Annotated[str | None, typer.Option(metavar="NAME", help="search or measure.")] = None,
    unanswerable: Annotated[bool | None, typer.Option("--unanswerable/--answerable")] = None,
    scored: Annotated[
        bool | None, typer.Option("--scored/--unscored", help="Search trials and other wordings are not.")
    ] = None,
    signal: Annotated[str | None, typer.Option(metavar="NAME", help="Answers with this signal.")] = None,
    lacks: Annotated[str | None, typer.Option(metavar="NAME", help="Answers without this signal.")] = None,
    only: Annotated[
        Subset | None, typer.Option(metavar="SET", help=f"One of {', '.join(get_args(Subset))}.")
    ] = None,
    limit: Limit = 50,
) -> None:
    """List a job's trials. --wrong --kept gives the errors that a model stood by."""
    filters: dict[str, Any] = {"label": label, "domain": domain, "item": item, "status": status}
    filters |= {"correct": correct, "keep": keep, "bet": bet, "unreadable": unreadable or None}
    filters |= {"undecided": undecided or None, "pooled": pooled or None, "marked_by": marked_by}
    filters |= {"kind": kind, "has_kind": has_kind, "level": level, "key": key, "path": path}
    filters |= {"variant": variant, "phase": phase, "unanswerable": unanswerable, "scored": scored}
    filters |= {"signal": signal, "lacks": lacks, "only": only}
    with open_session(common) as session:
        found = list(session.client.trials(job_id, limit=limit + 1 if limit else None, **filters))
    _print_some(common, found, limit, print_trials, "No trial matches.")


@app.command()
@with_common
def transcript(
    common: Common,
    job_id: JobId,
    trial: Annotated[int, typer.Argument(metavar="TRIAL", help="Its number, from `metacog jobs trials`.")],
) -> None:
    """Show what was sent in one trial, each reply, and how it was read."""
    with open_session(common) as session:
        whole = session.client.transcript(job_id, trial)
    (print_json if common.as_json else print_transcript)(whole)


def _require_attended(session: Session, job: Json) -> None:
    if session.own_stack and job["status"] in _ACTIVE:
        how = session.command(f"jobs resume {job['id']}" if job["kind"] == "run" else "serve")
        raise MetacogError(f"{job['id']} is unfinished, and no service is running it. Go on with: {how}")


def _print_state(common: Common, job: Json) -> None:
    if common.as_json:
        print_json(job)
    else:
        say(f"{job['id']} is {job['status']}: {progress_text(job['progress'])}.")


def _print_some(
    common: Common, rows: Sequence[Json], limit: int, table: Callable[[Sequence[Json]], None], if_none: str
) -> None:
    shown = rows[: limit or None]
    if common.as_json:
        print_json(shown)
    elif shown:
        table(shown)
    else:
        note(if_none)
    if len(rows) > len(shown):
        note(f"These are the first {limit:,}. --limit 0 lists them all.")
