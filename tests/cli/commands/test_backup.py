"""`metacog backup` and `restore`, with the real pg_dump, pg_restore and psql."""

import os
import stat
import subprocess
from urllib.parse import urlsplit

import psycopg
import pytest
from sqlalchemy import text

from cli.backup.archive import postgres_major
from cli.stack.servers import LocalServers
from core.discovery import ServiceRecord
from core.settings import Settings
from providers.catalog import Catalog
from services.schedules.editing import create_schedule
from services.schedules.requests import ScheduleRequest
from store.database import connect
from store.schema import all_tables, migrate
from store.work.due import Due, find_due
from tests.cli.running import METACOG
from tests.deployment import new_database
from tests.store.work.test_commits import Worker, post, reply_to


def sql(url, statement):
    with psycopg.connect(url) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def contents(url, but=("leases", "trials")):
    """Leases, and the trials' hold on them, do not outlive a restore."""
    names = [name for name in all_tables().tables if name not in but]
    tables = {name: sql(url, f"SELECT CAST(t AS text) FROM {name} t ORDER BY 1") for name in names}
    return tables | {"trials": sql(url, "SELECT CAST(t AS text) FROM analysis.trials t ORDER BY 1")}


@pytest.fixture(scope="module")
def source(servers):
    """A database in the middle of a job, with one reply stored and a schedule."""
    url = new_database(servers)
    engine = connect(Settings(database_url=url))
    migrate(engine)
    worker = Worker(engine, post(engine, Settings()))
    worker.commit(updates=[reply_to(worker.claim(2)[0], "A \0 é 😀\n\\.\n")])
    worker.writer.close()
    request = ScheduleRequest(cron="* * * * *", job={"models": ["sim/selective"], "items_per_domain": 1})
    create_schedule(engine, Settings(), Catalog({}), request, None)
    engine.dispose()
    return url


@pytest.fixture
def on(offline):
    """Runs the command on an external database."""

    def run(url, *arguments):
        os.environ["METACOG_DATABASE_URL"] = url
        try:
            return offline(*arguments)
        finally:
            del os.environ["METACOG_DATABASE_URL"]

    return run


@pytest.fixture
def backup(on, source, tmp_path):
    assert on(source, "backup", "saved.dump").code == 0
    return tmp_path / "saved.dump"


def test_a_folder_and_an_external_database_together_are_refused(on, source, backup):
    before = contents(source)
    refusal = on(source, "restore", str(backup), "--data-dir", "scratch", "--replace")
    assert (refusal.code, contents(source)) == (1, before)
    assert "Give only one" in refusal.err


def test_a_restore_keeps_every_row_and_shows_no_password(on, servers, source, tmp_path, monkeypatch):
    commands, start = [], subprocess.Popen.__init__

    def noting(process, command, **options):
        commands.append(" ".join(map(str, command)))
        start(process, command, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", noting)
    target = new_database(servers)

    outcomes = on(source, "backup", "a.dump"), on(target, "restore", "a.dump", "--no-pause")

    assert [each.code for each in outcomes] == [0, 0], outcomes
    assert contents(target) == contents(source)
    assert sql(target, "SELECT count(*) FROM calls") == [(1,)]
    assert stat.S_IMODE((tmp_path / "a.dump").stat().st_mode) == 0o600
    assert sum("--dbname" in each for each in commands) == 2
    assert urlsplit(source).password not in f"{commands} {outcomes}"


def test_what_was_running_comes_back_paused(on, backup, engine):
    target = engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
    engine.dispose()

    restored = on(target, "restore", backup)  # migrated but empty, as after a first start

    [(job_id, status, reason)] = sql(target, "SELECT id, status, reason FROM jobs")
    [(schedule_id, state, next_run_at)] = sql(target, "SELECT id, state, next_run_at FROM schedules")
    assert (status, state, next_run_at) == ("paused", "paused", None)
    assert "Restored from a backup" in reason
    assert job_id in restored.out
    assert schedule_id in restored.out
    assert find_due(engine, None) == Due(to_score=[job_id])
    assert post(engine, Settings()) != job_id  # the sequences came too


def test_nothing_is_overwritten_unasked_or_by_half(on, backup, engine, source, tmp_path):
    target = engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
    post(engine, Settings())
    with engine.begin() as connection:
        connection.execute(text("CREATE TABLE of_a_later_version (id int)"))
    before = contents(target)
    (tmp_path / "cut.dump").write_bytes(backup.read_bytes()[:-200])

    in_use = on(target, "restore", backup, "--replace")
    engine.dispose()
    unasked = on(target, "restore", backup)
    cut = on(target, "restore", "cut.dump", "--replace")

    assert (in_use.code, "Stop the API" in in_use.err) == (1, True)
    assert (unasked.code, "--replace" in unasked.err) == (1, True)
    assert (cut.code, "nothing was changed" in cut.err) == (1, True)
    assert contents(target) == before
    assert on(target, "restore", backup, "--replace", "--no-pause").code == 0
    assert contents(target) == contents(source)
    assert sql(target, "SELECT to_regclass('of_a_later_version')") == [(None,)]


def test_the_wrong_file_or_database_is_refused(on, offline, backup, servers, source, tmp_path):
    foreign, newer = new_database(servers), new_database(servers)
    sql(foreign, "CREATE TABLE jobs (title text)")
    on(newer, "restore", backup)
    sql(newer, "UPDATE alembic_version SET version_num = '9999'")
    on(newer, "backup", "newer.dump")
    (tmp_path / "notes.txt").write_text("PGDMP is how a backup begins.")
    saved = backup.read_bytes()
    major = postgres_major(backup, "it")
    (tmp_path / "future.dump").write_bytes(saved.replace(f"\0\0{major}.".encode(), b"\0\099.", 2))

    for outcome, words in (
        (on(source, "backup", backup), "exists"),
        (on(source, "backup", "missing/a.dump"), "Cannot write"),
        (on(foreign, "backup", "b.dump"), "nothing of metacog's"),
        (on(f"{source}_absent", "backup", "b.dump"), "does not exist"),
        (offline("backup", "b.dump"), "holds no database"),
        (on(foreign, "restore", backup, "--replace"), "not metacog's"),
        (on(foreign, "restore", "newer.dump"), "Upgrade to restore"),
        (on(foreign, "restore", "future.dump"), "version 99 or later"),
        (offline("restore", "notes.txt"), "is not a backup"),
        (offline("restore", "absent.dump"), "Cannot read"),
    ):
        assert (outcome.code, words in outcome.err) == (1, True), outcome.err
    assert backup.read_bytes() == saved
    assert {each.name for each in tmp_path.iterdir()} == {
        "saved.dump",
        "newer.dump",
        "future.dump",
        "notes.txt",
    }


def test_the_local_stack_is_restored_into_and_backed_up_stopped_or_running(offline, backup, source, tmp_path):
    data = tmp_path / "data"
    assert offline("restore", backup, "--no-pause").code == 0
    assert offline("backup", "stopped.dump").code == 0

    with ServiceRecord(data), LocalServers(data, redis_url="not needed") as local:
        assert contents(local.database_url) == contents(source)
        assert "Stop it" in offline("restore", backup, "--replace").err
        piped = subprocess.run([METACOG, "backup", "-"], env=os.environ, capture_output=True, check=True)

    again = [METACOG, "restore", "-", "--replace"]
    said = subprocess.run(again, env=os.environ, input=piped.stdout, capture_output=True, check=True)
    assert b"Restored 1 job into the local database" in said.stdout
