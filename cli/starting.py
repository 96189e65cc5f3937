"""Posting or estimating a job that flags describe, with the file of items that they may name."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from cli.job_options import JobOptions
from cli.output import Json, as_notes, say
from cli.session import Session
from cli.views.files import print_items_reading, upload_summary
from cli.views.forecast import print_first_request
from core.errors import MetacogError
from core.formatting import count
from items.suites.registry import IMPORTED, installed


def with_items_stored(session: Session, wanted: JobOptions, body: Json) -> Json:
    if not wanted.items:
        return body
    name = _suite_name(wanted.items, body)
    suite = session.client.upload_suite(name, wanted.items, **wanted.file_options())
    with as_notes():
        print_items_reading(suite["reading"])
        size = count(suite["items"], "item")
        say(f"\nRead {size} as the suite {suite['name']}, version {suite['version']}.")
    return {**body, "suite": suite["name"], "suite_version": suite["version"]}


def estimate(session: Session, wanted: JobOptions, body: Json) -> Json:
    """Stores nothing. Unless JSON is wanted, it first shows how the items or the own wording come out."""
    if not wanted.items:
        forecast = post(session, session.client.estimate, body)
        if not wanted.as_json and (wanted.template or wanted.instruction is not None):
            print_first_request(forecast)
        return forecast
    name, options = _suite_name(wanted.items, body), wanted.file_options()
    suite = session.client.upload_suite(name, wanted.items, dry_run=True, job=body, **options)
    if not wanted.as_json:
        print_items_reading(suite["reading"])
        say(f"\n{upload_summary(suite, dry_run=True)}\n")
    return {**suite["estimate"], "reading": suite["reading"]}


def post(session: Session, route: Callable[..., Json], body: Json) -> Json:
    try:
        return route(**body)
    except MetacogError as error:
        set_here = [
            name for name in re.findall(r"\b[A-Z][A-Z0-9]*_[A-Z0-9_]+", str(error)) if os.getenv(name)
        ]
        if session.own_stack or not set_here or getattr(error, "status", None) != 422:
            raise
        raise MetacogError(
            f"{error} {set_here[0]} is set in this shell, but the service was started without it. "
            "Start the service again from here."
        ) from None


def _suite_name(path: Path, body: Json) -> str:
    if body.get("suite"):
        return str(body["suite"])
    stem = Path(path.absolute().name.removesuffix(".gz")).stem
    name = re.sub(r"[^A-Za-z0-9_.-]+", "-", stem).strip("_.-")[:90] or "items"
    return f"{name}-items" if name.lower() in (*installed().versions, IMPORTED) else name
