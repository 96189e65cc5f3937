"""`metacog invitations`."""

from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import typer

from cli.form_options import FormFields, with_form_options
from cli.options import (
    Common,
    command_group,
    given,
    only_with,
    with_common,
)
from cli.output import note, print_json, print_table, say, verbatim
from cli.session import open_session
from cli.views.results import metric_named
from core.formatting import compact, count, options_in_words, play_time

app = command_group("Invite people to play in a browser, and collect their results as a human baseline.")

_MOST_METRICS = 4  # as many as fit a terminal. The service gives the chief ones first


@app.command()
@with_form_options(suite_is_argument=True)
@with_common
def create(
    common: Common,
    form_fields: FormFields,
    max_plays: Annotated[int | None, typer.Option(metavar="N", help="How many may be begun (1).")] = None,
    days: Annotated[float | None, typer.Option(metavar="N", help="Until it expires (14).")] = None,
    tag: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Invitations with one tag feed one baseline.")
    ] = None,
    hide_models: Annotated[
        bool, typer.Option("--hide-models", help="Show players their own result only.")
    ] = False,
) -> None:
    """Make an invitation and print its link, this once. For people, the battery's --max-level is 4."""
    fields = form_fields | given(max_plays=max_plays, days=days, tag=tag)
    with open_session(common, lasting_for="An invitation") as session:
        made = session.client.create_invitation(show_models=not hide_models, **fields)
    if common.as_json:
        print_json(made)
    else:
        verbatim(made["url"])
    note(
        f"That is {made['id']}: {count(made['max_plays'], 'play')} of {_form(made)}, until {_expiry(made)}, "
        f"tagged {made['tag']}. The link cannot be shown again."
    )
    if "minutes" in made:
        note(f"A play takes {play_time(made['minutes'])}.")
    if options := options_in_words(made.get("options", {})):
        note(f"Its form has {', '.join(options)}. Run the models with the same, to compare them with people.")
    if urlsplit(made["url"]).hostname in ("127.0.0.1", "localhost", "::1"):
        note("It opens on this machine only. For others, serve with --host and set `public_url`.")


@app.command("list")
@with_common
def list_invitations(
    common: Common, tag: Annotated[str | None, typer.Option(metavar="TEXT", help="Only these.")] = None
) -> None:
    """List the invitations, newest first."""
    with open_session(common) as session:
        found = session.client.invitations(tag=tag)
    if common.as_json:
        print_json(found)
    elif not found:
        note("There are no invitations. `metacog invitations create SUITE` makes one.")
    else:
        print_table(
            ["Id", "~Tag", "~Suite", ">Plays", "Expires", "State"],
            (
                [
                    each["id"],
                    each["tag"],
                    _form(each),
                    f"{each['plays']}/{each['max_plays']}",
                    _expiry(each),
                    each["state"],
                ]
                for each in found
            ),
        )


@app.command()
@with_common
def revoke(common: Common, invitation: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Revoke an invitation. Its players are shut out, and what they have answered is kept."""
    with open_session(common) as session:
        revoked = session.client.revoke_invitation(invitation)
    if common.as_json:
        print_json(revoked)
    else:
        say(f"{revoked['id']} is revoked.")


@app.command()
@with_common
def baseline(
    common: Common,
    tag: Annotated[str, typer.Argument(metavar="TAG", help="As `metacog invitations` lists it.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", dir_okay=False, help="A .csv, .jsonl or .parquet."),
    ] = None,
    table: Annotated[
        Literal["people", "trials"] | None, typer.Option(help="What the file has a row for (people).")
    ] = None,
) -> None:
    """Print the results of everyone who played under a tag, or write them to a file."""
    only_with("--output", output, table=table)
    with open_session(common) as session:
        found = session.client.human_baseline(tag)
        if output:
            session.client.export_human_baseline(tag, output, table=table or "people")
    if common.as_json:
        print_json(found)
    elif not output:
        _print_baseline(found)
    if output:
        note(f"Wrote {output}.")


def _print_baseline(found: dict[str, Any]) -> None:
    say(
        f"Human baseline {found['tag']} on {_form(found)}: {found['finished']:,} finished, "
        f"{found['partial']:,} ended early, {found['unscored']:,} not yet scored."
    )
    if not found["people"] and not found.get("repeats"):
        return
    suite = found["form"]["suite"]
    metrics = [metric_named(name, suite) for name in found["means"]][:_MOST_METRICS]

    def figures(row: dict[str, Any]) -> list[str]:
        return [compact(each.of(row), each.style, signed=each.style == "signed") for each in metrics]

    rows = [
        [each["label"] + " (partial)" * each["partial"], each["trials"], *figures(each["metrics"])]
        for each in found["people"]
    ]
    rows += [
        [f"{each['label']} (repeat)", each["trials"], *figures(each["metrics"])]
        for each in found.get("repeats", [])
    ]
    rows.append(["Mean", "", *figures(found["means"])])
    rows.append(["People in the mean", "", *(found["means"][each.name]["people"] for each in metrics)])
    print_table(["~Person", ">Items", *(f">{each.title}" for each in metrics)], rows)
    say("\nIn brackets: the 95% interval. The means leave out partial plays and repeats.")
    say("A person's first play counts. Another in that browser, under the same name or none, is a repeat.")


def _form(found: dict[str, Any]) -> str:
    return f"{found['form']['suite']} ({count(found['form']['items'], 'item')})"


def _expiry(invitation: dict[str, Any]) -> str:
    return f"{invitation['expires_at'][:16].replace('T', ' ')} UTC"
