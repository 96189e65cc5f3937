"""A child process that outlives neither `stop()` nor this process."""

import atexit
import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path

import psutil

from cli.stack.account import Account

LAUNCHER = Path(__file__).with_name("launch.py")


class Child:
    """Has a session of its own, so a terminal's Ctrl-C reaches only the parent, which stops things in order.

    `stop_signal` asks it to end. On Linux the kernel also sends that signal if the parent is killed.
    """

    def __init__(
        self,
        command: Sequence[str | Path],
        *,
        output: int | None,
        env: Mapping[str, str],
        cwd: Path = Path("/"),
        stop_signal: signal.Signals = signal.SIGTERM,
        account: Account | None = None,
        stdin: int = subprocess.DEVNULL,
        pass_fds: Sequence[int] = (),
        umask: int = -1,
    ) -> None:
        user = f"{account.uid}:{account.gid}" if account else "-"
        launch = [sys.executable, "-I", "-S", str(LAUNCHER), str(os.getpid()), str(int(stop_signal)), user]
        started: Future[subprocess.Popen[bytes]] = Future()
        self._stop_signal = stop_signal
        self._ended = threading.Event()

        def keep() -> None:
            # The parent-death signal fires when the forking *thread* ends, so this one outlasts the child.
            try:
                process = subprocess.Popen(
                    [*launch, *map(str, command)],
                    stdin=stdin,
                    stdout=output,
                    stderr=output,
                    env=env,
                    cwd=cwd,
                    pass_fds=pass_fds,
                    umask=umask,
                    start_new_session=True,
                )
            except Exception as error:
                started.set_exception(error)
                return
            started.set_result(process)
            process.wait()
            self._ended.set()

        threading.Thread(target=keep, name=f"keep-{Path(command[0]).name}", daemon=True).start()
        self._process = started.result()
        self.pid = self._process.pid
        atexit.register(self.stop)

    @property
    def running(self) -> bool:
        return not self._ended.is_set()

    def wait(self, seconds: float | None = None) -> int | None:
        """The exit code, or None if it is still running after `seconds`."""
        return self._process.returncode if self._ended.wait(seconds) else None

    def send_signal(self, number: signal.Signals) -> None:
        self._process.send_signal(number)

    def stop(self, seconds: float = 30) -> None:
        """Ask it to end, and kill it if that takes too long or the wait is interrupted."""
        try:
            self.send_signal(self._stop_signal)
            self.send_signal(signal.SIGCONT)
            self.wait(seconds)
        finally:
            self.kill()

    def kill(self) -> None:
        if self.running:
            with contextlib.suppress(psutil.NoSuchProcess):
                kill_tree(psutil.Process(self.pid))
            self.wait()
        atexit.unregister(self.stop)


def kill_tree(process: psutil.Process) -> None:
    """By descent, not by group: each PostgreSQL backend leads a group of its own."""
    family = [process]
    with contextlib.suppress(psutil.NoSuchProcess):
        process.suspend()  # or it could fork after the count
        family += process.children(recursive=True)
    for member in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            member.kill()
    wait_until_gone(family, 10)


def wait_until_gone(processes: Sequence[psutil.Process], seconds: float) -> None:
    """Unlike `psutil.wait_procs`, reaps nothing, and does not wait for a zombie that nobody will reap."""
    deadline = time.monotonic() + seconds
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.01)


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
