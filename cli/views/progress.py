"""A job's progress on standard error: a live bar on a terminal, and now and then a line in a log."""

import sys
import time
from contextlib import suppress
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from cli.output import Json, note, one_line
from cli.views.jobs import failing_calls, progress_text, spend_text
from core.formatting import duration
from core.schemas.jobs import ACTIVE_STATUSES

_LOG_SECONDS = 15


class JobProgress:
    def __init__(self) -> None:
        console = Console(file=sys.stderr)
        live = sys.stderr.isatty() and not console.is_dumb_terminal
        self._live = (
            Live(console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
            if live
            else None
        )
        self._logged = time.monotonic()
        self._told: set[str] = set()

    def __enter__(self) -> Self:
        if self._live:
            self._live.start()
        return self

    def __exit__(self, *error: object) -> None:
        if self._live:
            with suppress(OSError):  # the terminal was closed
                self._live.stop()

    def show(self, job: Json) -> None:
        if job["status"] in ACTIVE_STATUSES and job["kind"] == "run":
            for warning in job["warnings"]:
                self.tell_once(warning)
        line, reason = one_line(_line(job)), job["reason"] or next(iter(failing_calls(job)), None)
        if self._live:
            self._live.update(_bar(job["progress"], line, reason))
        elif time.monotonic() - self._logged >= _LOG_SECONDS * (4 if job.get("batches") else 1):
            self._logged = time.monotonic()
            note(f"{line}. {reason}" if reason else line)

    def tell_once(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            if self._live:
                self._live.console.print(Text(one_line(message)))
            else:
                note(one_line(message))


def _line(job: Json) -> str:
    parts = [progress_text(job["progress"])]
    if job["kind"] == "run":
        parts.append(spend_text(job))
    if job["scoring"]:
        parts.append("scoring" if job["status"] in ACTIVE_STATUSES else "storing the last replies")
    elif job["seconds_left"] is not None:
        parts.append(f"{duration(job['seconds_left'])} left")
    if throttled := sum(each["throttled"] for each in job["entrants"]):
        parts.append(f"{throttled:,} throttled")
    return ", ".join(parts)


def _bar(progress: Json, line: str, reason: str | None) -> Table:
    grid = Table.grid(padding=(0, 1))
    settled = progress["done"] + progress["failed"]
    grid.add_row(ProgressBar(max(1, progress["total"]), settled, width=24), Text(line))
    if reason:
        grid.add_row(Text(), Text(one_line(reason)))
    return grid
