"""The API, the workers and beat, as child processes."""

import contextlib
import json
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from cli.stack.child import Child, kill_tree
from cli.stack.role import Role
from cli.stack.server import write_secret

ROSTER = "processes.json"
_STEADY_SECONDS = 30  # one that dies sooner waits longer each time
_LONGEST_DELAY = 30


@dataclass
class Member:
    role: Role
    child: Child
    started: float
    delay: float = 0
    restart_at: float | None = None


class Crew:
    def __init__(
        self, data_dir: Path, env: Mapping[str, str], address: tuple[str, int], output: int | None
    ) -> None:
        self.members: list[Member] = []
        self._roster = data_dir / ROSTER
        self._env = env
        self._address = address
        self._output = output

    def start(self, roles: Sequence[Role], gate: int) -> None:
        """They begin their work when the pipe `gate` is closed."""
        for role in roles:
            self.members.append(Member(role, self._spawn(role, gate), time.monotonic()))
        self._record()

    def restart_the_dead(self, announce: Callable[[str], object]) -> None:
        now = time.monotonic()
        for member in self.members:
            if (code := member.child.wait(0)) is None:
                continue
            if member.restart_at is None:
                steady = now - member.started > _STEADY_SECONDS
                member.delay = 0.25 if steady else min(max(2 * member.delay, 0.25), _LONGEST_DELAY)
                member.restart_at = now + member.delay
                announce(f"The {member.role} process {ending(code)}. Starting it again.")
            elif now >= member.restart_at:
                member.child.kill()
                member.child = self._spawn(member.role, subprocess.DEVNULL)
                member.started, member.restart_at = now, None
                self._record()

    def stop(self, seconds: float) -> None:
        """Beat and the workers, then the API, which shows their drain. An interrupt kills them at once."""
        try:
            for roles in (("beat", "worker"), ("api",)):
                children = [member.child for member in self.members if member.role in roles]
                deadline = time.monotonic() + seconds
                for child in children:
                    child.send_signal(signal.SIGTERM)
                    child.send_signal(signal.SIGCONT)
                for child in children:
                    child.wait(max(0, deadline - time.monotonic()))
        finally:
            for member in self.members:
                member.child.kill()
            self._roster.unlink(missing_ok=True)

    def _spawn(self, role: Role, stdin: int) -> Child:
        address = map(str, self._address) if role == "api" else ()
        # -P keeps the working directory off the import path.
        command = [sys.executable, "-P", "-m", "cli.stack.role", role, *address]
        return Child(command, output=self._output, env=self._env, stdin=stdin)

    def _record(self) -> None:
        entries = []
        for member in self.members:
            with contextlib.suppress(psutil.NoSuchProcess):
                started = psutil.Process(member.child.pid).create_time()
                entries.append({"role": member.role, "pid": member.child.pid, "started": started})
        # The inode tells a copy of a running data folder from the original.
        write_secret(self._roster, json.dumps({"folder": self._roster.parent.stat().st_ino, "crew": entries}))


def ending(code: int) -> str:
    return f"was ended by signal {-code}" if code < 0 else f"ended with code {code}"


def end_earlier_crew(data_dir: Path, *, let_workers_drain: bool) -> None:
    """What a killed supervisor left. Call it only while holding the data folder."""
    with contextlib.suppress(FileNotFoundError, ValueError, KeyError):
        roster = json.loads((data_dir / ROSTER).read_text())
        for entry in roster["crew"] if roster["folder"] == data_dir.stat().st_ino else ():
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(entry["pid"])
                if process.create_time() != entry["started"] or "cli.stack.role" not in process.cmdline():
                    continue
                if let_workers_drain and entry["role"] == "worker":
                    process.terminate()
                else:
                    kill_tree(process)
