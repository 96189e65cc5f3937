"""Ends the servers that a killed run left behind, and never a process that merely has the same pid."""

import contextlib
import json
import signal
from collections.abc import Collection
from pathlib import Path

import psutil

from cli.stack.child import kill_tree, wait_until_gone

GRACE_SECONDS = 20


def pid_file(folder: Path) -> Path:
    return folder.with_suffix(".pid")


def record(folder: Path, pid: int) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        pid_file(folder).write_text(_identity(folder, psutil.Process(pid)))


def end_orphans(folder: Path, names: Collection[str], stop_signal: signal.Signals) -> None:
    """Call it only while holding the data folder's lock: without that, a live run's servers look the same."""
    try:
        recorded = pid_file(folder).read_text(errors="replace")
    except FileNotFoundError:
        recorded = ""
    ours = [each for each in psutil.process_iter() if _serves(each, folder, names, recorded)]
    for process in ours:
        with contextlib.suppress(psutil.NoSuchProcess):
            # A backend whose postmaster lives is stopped by it; one without would only cancel its query.
            if process.parent() not in ours:
                process.send_signal(stop_signal)
                process.resume()
    wait_until_gone(ours, GRACE_SECONDS)
    for process in ours:
        kill_tree(process)
    pid_file(folder).unlink(missing_ok=True)


def _identity(folder: Path, process: psutil.Process) -> str:
    # The inode tells a copy of a running data folder from the original.
    return json.dumps({"pid": process.pid, "started": process.create_time(), "folder": folder.stat().st_ino})


def _serves(process: psutil.Process, folder: Path, names: Collection[str], recorded: str) -> bool:
    # Either proof can be missing: a container may hide the working folder, and a backend has no record.
    try:
        return process.name() in names and (
            _identity(folder, process) == recorded or Path(process.cwd()) == folder
        )
    except (psutil.Error, OSError):
        return False
