"""Nothing outlives the program that owns the servers, whoever runs it."""

import json
import os
import pwd
import shutil
import signal
import stat
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from cli.stack.account import open_to_all
from cli.stack.child import is_alive, wait_until_gone
from cli.stack.programs import Programs

ROOT = Path(__file__).resolve().parents[3]
PACKAGES = Path(sysconfig.get_path("purelib"))

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs the parent-death signal")


@pytest.fixture(params=["this user", "unprivileged"])
def user(request):
    """A 0700 home folder, the Python to run, the cache, and how to become the user."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        # Shared with the other tests, so that the servers are downloaded once at most.
        programs = Programs()
        path = os.pathsep.join(
            [str(programs.postgres_folder()), str(programs.redis_server().parent), os.defpath]
        )
        env = {"PATH": path, "HOME": name, "PYTHONPATH": f"{ROOT}{os.pathsep}{PACKAGES}"}
        if request.param == "this user":
            yield home, sys.executable, {"env": env}
            return
        if os.geteuid() != 0:
            pytest.skip("this user is already unprivileged")
        pythons = [sys.executable, shutil.which(f"python3.{sys.version_info.minor}", path=os.defpath)]
        python = next((each for each in pythons if each and open_to_all(Path(each))), None)
        if not (python and open_to_all(ROOT) and open_to_all(PACKAGES)):
            pytest.skip("no other user can reach this Python or this checkout")
        nobody = pwd.getpwnam("nobody")
        os.chown(home, nobody.pw_uid, nobody.pw_gid)
        yield home, python, {"env": env, "user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


@contextmanager
def owner(user):
    home, python, options = user
    command = [python, Path(__file__).with_name("owner.py"), home / ".local/share/metacog", home / ".cache"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, start_new_session=True, **options
    ) as process:
        try:
            report = json.loads(process.stdout.readline())
            family = psutil.Process(process.pid).children(recursive=True)
            assert set(report["pids"]) < {each.pid for each in family}
            yield process, report["starts"], family
        finally:
            process.kill()


def test_kill_9_then_ctrl_c_leave_nothing_running_and_lose_nothing(user):
    with owner(user) as (process, starts, family):
        assert starts == 1
        process.kill()
        wait_until_gone(family, 30)
        assert not any(map(is_alive, family))

    with owner(user) as (process, starts, family):
        assert starts == 2
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        assert process.stdout.readline() == "drained\n"
        assert process.wait(60) == 0
        assert not any(map(is_alive, family))
    assert stat.S_IMODE(user[0].stat().st_mode) == 0o700
