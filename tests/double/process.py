"""The provider double in a process of its own, for code that is not on an event loop.

with DoubleProcess() as double:
    double.configure(latency=0.05)
    double.limit(max_concurrency=8)
    ...
    assert double.ledger()["over_limit"] == 0
"""

import json
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, Self

from tests.double.incoming import BASE_PATHS

_ROOT = Path(__file__).parents[2]


class DoubleProcess:
    """Its methods are those of `server.Double`, sent to `POST /control/METHOD`."""

    def __init__(self, port: int = 0) -> None:
        self.port = port

    def __enter__(self) -> Self:
        command = [sys.executable, "-m", "tests.double", "--port", str(self.port), "--until-stdin-closes"]
        self.process = subprocess.Popen(command, cwd=_ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        if not (line := self.process.stdout.readline()):
            self.process.communicate()
            raise RuntimeError(f"The double did not start: exit code {self.process.returncode}.")
        self.port = int(line)
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()

    def base_url(self, provider: str = "openai") -> str:
        return f"http://127.0.0.1:{self.port}{BASE_PATHS[provider]}"

    def configure(self, model: str = "*", **fields: Any) -> None:
        self._control("configure", model=model, **fields)

    def configure_batches(self, **fields: Any) -> None:
        self._control("configure_batches", **fields)

    def limit(self, **fields: Any) -> None:
        self._control("limit", **fields)

    def ledger(self, arrivals: bool = False) -> dict[str, Any]:
        return self._control("ledger", arrivals=arrivals)

    def requests(self) -> list[dict[str, Any]]:
        return self._control("requests")

    def reset(self, keep_behaviour: bool = False) -> None:
        self._control("reset", keep_behaviour=keep_behaviour)

    def _control(self, name: str, **arguments: Any) -> Any:
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request("POST", f"/control/{name}", json.dumps(arguments))
            response = connection.getresponse()
            body = response.read()
        if response.status != 200:
            raise ValueError(body.decode())
        return json.loads(body)
