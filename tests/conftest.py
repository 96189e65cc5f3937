"""Real servers, started once; a provider double; and one service that most tests share."""

import gc
import signal

import pytest

PROVIDER_KEY = "sk-test-9f8e7d6c5b4a39281706f5e4d3c2b1a0"
# These take longest and mostly wait, so they start first and the quick tests fill the gaps.
_FIRST = ("tests/worker/", "tests/cli/stack/", "tests/containers/", "tests/releases/", "tests/api/")


def pytest_configure():
    gc.set_threshold(50_000, 20, 20)  # the collector would scan the providers' SDKs again and again
    # A background job starts with SIGINT ignored, which the processes that tests interrupt would inherit.
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    # Even an idle service takes CPU, so the files that need the shared one come last.
    last = {item.path for item in items if {"service", "_provider_process"} <= set(item.fixturenames)}
    items.sort(key=lambda item: (item.path in last, not item.nodeid.startswith(_FIRST)))
    gc.freeze()


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    from cli.stack.servers import LocalServers

    with LocalServers(tmp_path_factory.mktemp("servers")) as running:
        yield running


def _migrated_database(servers):
    from core.settings import Settings
    from store.database import connect
    from store.schema import migrate
    from tests.deployment import drop_database, new_database

    opened = connect(Settings(database_url=(url := new_database(servers))))
    migrate(opened)
    yield opened
    opened.dispose()
    drop_database(servers, url)


@pytest.fixture
def engine(servers):
    """An empty, migrated database."""
    yield from _migrated_database(servers)


@pytest.fixture(scope="session")
def _reused_database(servers):
    yield from _migrated_database(servers)


@pytest.fixture
def emptied(_reused_database):
    """Quicker than `engine`: one database, cleared of all but its frozen forms and leases."""
    with _reused_database.begin() as connection:
        for table in ("schedules", "alerts", "jobs", "api_keys", "outbox", "deliveries", "periodic_tasks"):
            connection.exec_driver_sql(f"DELETE FROM {table}")
    return _reused_database


@pytest.fixture(scope="session")
def _provider_process():
    from tests.double.process import DoubleProcess

    with DoubleProcess() as process:
        yield process


@pytest.fixture
def provider(_provider_process):
    """The double behind `service`'s endpoints, with an empty ledger and its plain behaviour."""
    _provider_process.reset()
    return _provider_process


@pytest.fixture(scope="session")
def service(servers, _provider_process, tmp_path_factory):
    """An API and two workers. `lab/…` has no price; `paid/…` costs $1 and $2 a million tokens in and out."""
    from tests.deployment import Deployment

    lab = {"base_url": _provider_process.base_url(), "api_key_env": "LAB_KEY", "max_concurrency": 64}
    price = {"input_usd_per_million": 1, "output_usd_per_million": 2}
    endpoints = {
        "lab": lab | {"timeout_seconds": 5},
        "paid": lab | {"models": {"*": price}},
        "narrow": lab | {"max_concurrency": 3, "allowed_models": ["small-*"]},
    }
    config = {"endpoints": endpoints, "retry_seconds": 0.02, "max_attempts": 4, "max_job_trials": 50_000}
    folder = tmp_path_factory.mktemp("service")
    with Deployment(servers, folder, workers=2, config=config, environ={"LAB_KEY": PROVIDER_KEY}) as running:
        yield running
