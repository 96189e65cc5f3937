"""`metacog dashboard`, and the same link for other commands to offer."""

import os
import sys
from contextlib import suppress
from typing import Annotated

import typer

from cli.options import Common, with_common
from cli.output import note, print_json, verbatim
from cli.session import Session, open_session


@with_common
def dashboard(
    common: Common,
    job_id: Annotated[str | None, typer.Argument(metavar="[JOB]", help="Open this job's page.")] = None,
) -> None:
    """Print a link that signs one browser in to the dashboard, with your key's role.

    It works once, within 15 minutes.
    """
    with open_session(common, lasting_for="The dashboard") as session:
        link = session.client.sign_in_link(job_id)
    if common.as_json:
        print_json(link)
    else:
        verbatim(link["url"])
        note(f"It works once, within 15 minutes, with the role {link['role']}.")


def offer_dashboard(session: Session, job_id: str) -> None:
    """A stack that the command started for itself stays only while someone is there to stop it."""
    if not session.lasting and not (session.own_stack and _attended()):
        note(f"To see it in a browser, open the link that this prints: {session.command('serve')}")
        return
    note(f"\nSee it in your browser:\n{session.client.sign_in_link(job_id)['url']}")
    if not session.lasting:
        note(f"Press Enter to stop the service. Later, `{session.command('serve')}` brings it all back.")
        with suppress(KeyboardInterrupt):
            sys.stdin.readline()


def _attended() -> bool:
    """At a terminal, and in its foreground."""
    with suppress(OSError, ValueError):
        return sys.stdout.isatty() and os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    return False
