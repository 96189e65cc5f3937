"""The installed command, as a process."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from cli.stack.child import is_alive, kill_tree
from tests.deployment import eventually

METACOG = Path(sys.executable).with_name("metacog")
SHADOWS = ("api", "worker", "scoring", "store", "items", "providers", "formats", "migrations", "celeryconfig")


def clean_environment(home: Path, **variables):
    """Nothing of the developer's own configuration, keys or data."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("METACOG_") and not name.endswith("_API_KEY")
    }
    own = {"METACOG_DATA_DIR": str(home / "data"), "XDG_CONFIG_HOME": str(home / "config")}
    kept.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process would compile every library anew
    return kept | own | {"OPENBLAS_NUM_THREADS": "1", **variables}


def plant_shadows(folder: Path):
    """A user's own modules, named as ours are."""
    for name in SHADOWS:
        (folder / f"{name}.py").write_text(f"raise SystemExit('the working directory gave {name}.py')\n")


class Running:
    """`metacog ARGUMENTS` in `folder`. Leaving the block kills whatever is left of it."""

    def __init__(self, folder: Path, environ, *arguments):
        self._out, self._err = (folder / f"{arguments[0]}-{id(self)}.{end}" for end in ("out", "err"))
        with self._out.open("wb") as out, self._err.open("wb") as err:
            self.process = subprocess.Popen(
                [METACOG, *map(str, arguments)],
                cwd=folder,
                env=environ,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
            )
        self._seen = {psutil.Process(self.process.pid)}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.left_behind():
            kill_tree(process)
        self.process.wait()

    @property
    def out(self):
        return self._out.read_text()

    @property
    def err(self):
        return self._err.read_text()

    def wait_for(self, condition):
        def holds():
            ended = self.process.poll() is not None
            value = condition()
            assert value or not ended, self.err
            return value

        value = eventually(holds)
        self.family()
        return value

    def family(self):
        with suppress(psutil.NoSuchProcess):
            found = psutil.Process(self.process.pid).children(recursive=True)
            self._seen.update(found)
            return found
        return []

    def named(self, word):
        """Its own children that have this word on their command line."""
        found = []
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                if process.ppid() == self.process.pid and word in " ".join(process.cmdline()).split():
                    found.append(process)
        return found

    def finish(self, signal=None):
        self.family()
        if signal:
            self.process.send_signal(signal)
        return self.process.wait(120)

    def left_behind(self):
        return [process for process in self._seen if is_alive(process)]
