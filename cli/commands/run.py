"""`metacog run`."""

from typing import Annotated

import typer

from cli import options
from cli.follow import start_and_report
from cli.form_options import FormFields, with_form_options
from cli.job_options import JobOptions
from cli.options import given, with_options
from cli.output import print_json, say
from cli.session import open_session
from cli.starting import estimate, post, with_items_stored
from cli.views.forecast import NOTHING_RAN, print_forecast


@with_form_options()
@with_options(JobOptions)
def run(
    wanted: JobOptions,
    models: Annotated[list[str], typer.Argument(metavar="MODEL", help="Each is ENDPOINT/NAME.")],
    form_fields: FormFields,
    pilot: Annotated[
        bool,
        typer.Option("--pilot", help="Run up to 60 trials a model, then pause and estimate the whole job."),
    ] = False,
    dry_run: Annotated[
        bool,
        typer.Option("--dry-run", help="Estimate calls, cost and time. Call no model, and store no --items."),
    ] = False,
    detach: options.Detach = False,
) -> None:
    """Evaluate models and print the result. Ctrl-C pauses the job.

    Uses the running service, or starts one for the run. For example: metacog run sim/selective
    """
    body = wanted.over(given(pilot=pilot), models, form_fields)
    options.checked_job(body)
    lasting_for = "--detach" if detach and not dry_run else ""
    with open_session(wanted, workers=not dry_run, lasting_for=lasting_for) as session:
        if not dry_run:
            stored = with_items_stored(session, wanted, body)
            start_and_report(session, lambda: post(session, session.client.submit, stored), detach=detach)
        elif wanted.as_json:
            print_json(estimate(session, wanted, body))
        else:
            print_forecast(estimate(session, wanted, body))
            say(NOTHING_RAN)
