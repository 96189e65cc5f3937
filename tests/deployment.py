"""The service as a deployment runs it: API and workers as processes of their own, on real servers."""

import itertools
import json
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psycopg
import redis

from cli.stack.child import Child
from core.settings import Settings
from store.database import connect
from store.schema import migrate

ADMIN_KEY = "test-admin-key"
SETTLED = ("completed", "failed", "paused", "cancelled")

_numbers = itertools.count()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, seconds=90, every=None):
    """The condition's first true value. The limit only keeps a broken test from hanging.

    Unless `every` is given it is tried ever less often, since each try takes a core from what is awaited.
    """
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, "the condition never came true"
        time.sleep(every or min(0.4, 0.05 + waited / 8))
    return value


def new_database(servers):
    """The address of an empty database."""
    name = f"test_{os.getpid()}_{next(_numbers)}"
    with psycopg.connect(servers.database_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{servers.database_url.rpartition('/')[0]}/{name}"


def drop_database(servers, url):
    """Or autovacuum would go on visiting it. The test may have stopped the server."""
    with (
        suppress(psycopg.OperationalError),
        psycopg.connect(servers.database_url, autocommit=True) as connection,
    ):
        connection.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")


def as_toml(values, table=""):
    plain = [
        f"{json.dumps(name)} = {json.dumps(value)}"
        for name, value in values.items()
        if not isinstance(value, dict)
    ]
    nested = [
        f"[{table}{json.dumps(name)}]\n{as_toml(value, f'{table}{json.dumps(name)}.')}"
        for name, value in values.items()
        if isinstance(value, dict)
    ]
    return "\n".join(plain + nested)


class Deployment:
    """`config` is the configuration file's content. Each deployment has a database of its own."""

    def __init__(self, servers, folder: Path, *, workers=1, config=None, environ=None):
        self.servers = servers
        self.folder = folder
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.database_url = new_database(servers)
        self.redis_url = f"{servers.redis_url.rpartition('/')[0]}/{self._free_redis_database()}"
        self.config = config or {}
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "metacog.toml").write_text(as_toml(self.config))
        inherited = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
        self.environ = inherited | {
            "METACOG_CONFIG": str(folder / "metacog.toml"),
            "METACOG_DATA_DIR": str(folder / "data"),
            "METACOG_DATABASE_URL": self.database_url,
            "METACOG_REDIS_URL": self.redis_url,
            "METACOG_API_KEY": ADMIN_KEY,
            "METACOG_URL": self.url,
            "OPENBLAS_NUM_THREADS": "1",
            **(environ or {}),
        }
        self.settings = Settings(
            database_url=self.database_url, redis_url=self.redis_url, api_key=ADMIN_KEY, **self.config
        )
        self.engine = connect(self.settings)
        self.http = httpx.Client(
            base_url=self.url, headers={"Authorization": f"Bearer {ADMIN_KEY}"}, timeout=60
        )
        self.api = None
        self.workers = []
        self._children = []
        self._first_workers = workers

    def __enter__(self):
        try:
            migrate(self.engine)
            self.start_api(wait=False)
            self.start_workers(self._first_workers)
            eventually(self.api_answers)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for child in self._children:
            child.kill()
        self.http.close()
        self.engine.dispose()
        drop_database(self.servers, self.database_url)
        with self.redis() as client:
            client.flushdb()
        _redis_in_use.discard((id(self.servers), self._redis_database))

    def start(self, *arguments, environ=None):
        """Runs `metacog ARGUMENTS` in the background. Its output goes to `log()`."""
        with (self.folder / "log").open("ab") as log:
            command = [Path(sys.executable).with_name("metacog"), *arguments]
            child = Child(command, output=log.fileno(), env=self.environ | (environ or {}), cwd=self.folder)
        self._children.append(child)
        return child

    def start_api(self, wait=True):
        self.api = self.start("api", "--port", str(self.port))
        if wait:
            eventually(self.api_answers)

    def start_workers(self, count=1, environ=None):
        ready = self.log().count("The worker is ready")
        started = [self.start("worker", environ=environ) for _ in range(count)]

        def all_ready():
            assert all(child.running for child in started), self.log()
            return self.log().count("The worker is ready") >= ready + count

        eventually(all_ready)
        self.workers += started
        return started

    def stop_worker(self, worker, how=signal.SIGKILL):
        worker.send_signal(how)
        self.workers.remove(worker)
        return worker.wait(90)

    def log(self):
        path = self.folder / "log"
        return path.read_text(errors="replace") if path.exists() else ""

    def get(self, path, **params):
        return _json(self.http.get(path, params=params or None))

    def post(self, path, body=None, **arguments):
        return _json(self.http.post(path, json=body, **arguments))

    def all(self, path, **params):
        """The rows of every page."""
        rows, cursor = [], {}
        while True:
            page = self.get(path, **params, **cursor, limit=1000)
            rows += page["items"]
            if page["next"] is None:
                return rows
            cursor = {"cursor": page["next"]}

    def submit(self, *models, **fields):
        return self.post("/v1/jobs", {"models": list(models), **fields})["id"]

    def job(self, job_id):
        return self.get(f"/v1/jobs/{job_id}")

    def wait(self, job_id, seconds=120):
        """The job, once it has stopped running and has been scored."""

        def settled():
            job = self.job(job_id)
            return job["status"] in SETTLED and not job["scoring"] and job

        return eventually(settled, seconds)

    def run(self, *models, **fields):
        return self.wait(self.submit(*models, **fields))

    def metrics(self, job_id, scope="models", **params):
        return self.all(f"/v1/jobs/{job_id}/metrics/{scope}", **params)

    def sql(self, statement, *values):
        with self.engine.begin() as connection:  # pooled, since tests poll with it
            cursor = connection.connection.driver_connection.execute(statement, values or None, prepare=False)
            return cursor.fetchall() if cursor.description else None

    def redis(self):
        return redis.Redis.from_url(self.redis_url)

    def api_answers(self):
        assert self.api.running, self.log()
        try:
            return self.http.get("/healthz").is_success
        except httpx.TransportError:
            return False

    def _free_redis_database(self):
        self._redis_database = next(
            each for each in range(16) if (id(self.servers), each) not in _redis_in_use
        )
        _redis_in_use.add((id(self.servers), self._redis_database))
        return self._redis_database


_redis_in_use = set()


def _json(response):
    assert response.is_success, f"{response.status_code} {response.text}"
    return response.json()
