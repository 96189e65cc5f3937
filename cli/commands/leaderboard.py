"""`metacog leaderboard`."""

from typing import Annotated, Literal

import typer

from cli.options import Common, with_common
from cli.output import print_json, print_list, say, verbatim
from cli.session import open_session
from cli.views.results import SIMULATED, grouped_warnings, legend, print_leaderboard


@with_common
def leaderboard(
    common: Common,
    jobs: Annotated[list[str], typer.Argument(metavar="JOB", help="Jobs that ran the same form.")],
    format: Annotated[Literal["table", "json", "csv", "markdown", "latex"], typer.Option()] = "table",
) -> None:
    """Join jobs into one table, with rank intervals and a paragraph of method."""
    if common.as_json and format not in ("table", "json"):
        raise typer.BadParameter(f"Give --json or --format {format}, not both.")
    with open_session(common) as session:
        if format not in ("table", "json"):
            verbatim(session.client.leaderboard_text(*jobs, format=format).rstrip("\r\n"))
            return
        board = session.client.leaderboard(*jobs)
    if common.as_json or format == "json":
        print_json(board)
        return
    say(f"Leaderboard on {board['suite']} v{board['suite_version']}")
    if board["simulated"]:
        say(SIMULATED)
    print_leaderboard(board["rows"], board["ranked_by"])
    say(f"\n{legend(board['ranked_by'])}\n\n{board['method']}")
    print_list("Warnings", [*board["warnings"], *grouped_warnings(board["rows"])])
