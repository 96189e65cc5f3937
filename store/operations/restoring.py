"""What a restore checks in its target, and the statements that it runs around the backup's own."""

import time
from dataclasses import dataclass
from datetime import datetime

from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, text

from core.errors import ConflictError
from store.schema import alembic_config

RESTORED = (
    "Restored from a backup, and paused so that nothing is spent unasked. "
    "Resuming it makes again any call that came after the backup."
)

# These run on the backup's schema, before it is migrated: name only what every release has.
SIGN_OUT = "DELETE FROM sessions;"
PAUSE_SPENDING = f"""
    UPDATE jobs j SET status = 'paused', reason = '{RESTORED}', score_due = true, epoch = epoch + 1
    WHERE kind = 'run' AND status IN ('queued', 'running')
      AND EXISTS (SELECT FROM entrants WHERE job_id = j.id AND (done + failed < total OR planning));
    UPDATE schedules SET state = 'paused', next_run_at = NULL, epoch = epoch + 1, updated_at = now()
    WHERE state = 'active';
"""

_OUR_MARKS = {"alembic_version", "entrants", "metric_rows"}
# A service that has merely been started has rows in these.
_HOUSEKEEPING = {"alembic_version", "form_answers", "leases", "periodic_tasks", "sessions"}
_CLOSING_SECONDS = 2

_TABLES = text("""
    SELECT c.relname AS name, format('%I.%I', n.nspname, c.relname) AS quoted,
           n.nspname = current_schema() AS in_our_schema
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p') AND n.nspname <> 'information_schema' AND n.nspname !~ '^pg_'
      AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e')
    ORDER BY 2
""")

_OTHER_SESSIONS = text("""
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND pid <> pg_backend_pid()
      AND backend_type = 'client backend'
""")


@dataclass(frozen=True, slots=True)
class Contents:
    jobs: int
    paused_jobs: list[str]
    paused_schedules: list[str]


def is_known(revision: str) -> bool:
    """Whether this version can migrate that schema."""
    return any(
        each.revision == revision for each in ScriptDirectory.from_config(alembic_config()).walk_revisions()
    )


def is_ours(connection: Connection) -> bool:
    return {table.name for table in connection.execute(_TABLES) if table.in_our_schema} >= _OUR_MARKS


def require_unused(engine: Engine, name: str) -> None:
    """A worker remembers items by their ids, which a restore gives to others."""
    deadline = time.monotonic() + _CLOSING_SECONDS
    while True:
        with engine.connect() as connection:
            others = connection.scalar(_OTHER_SESSIONS)
        if not others:
            return
        if time.monotonic() > deadline:
            raise ConflictError(
                f"Something else is connected to {name}. Stop the API, the workers and beat, then restore."
            )
        time.sleep(0.1)


def clearing_statements(connection: Connection, name: str, *, replace: bool) -> str:
    """They empty the target. Raises if that would lose data unasked."""
    tables = connection.execute(_TABLES).all()
    dropped = [table.quoted for table in tables if table.in_our_schema]
    if dropped and not is_ours(connection):
        raise ConflictError(
            f"There are tables in {name} that are not metacog's, such as {dropped[0]}. "
            "Restore into an empty database."
        )
    for table in () if replace else tables:
        has_rows = f"SELECT EXISTS (SELECT FROM {table.quoted})".replace(":", r"\:")
        if not (table.in_our_schema and table.name in _HOUSEKEEPING) and connection.scalar(text(has_rows)):
            raise ConflictError(
                f"There is data in {name}. Restore into an empty one, or give --replace to discard that data."
            )
    # Tables of a later version go too, so that an upgrade can be rolled back.
    return (
        f"DROP TABLE {', '.join(dropped)} CASCADE; DROP SCHEMA IF EXISTS analysis CASCADE;" if dropped else ""
    )


def read_contents(connection: Connection, began: datetime) -> Contents:
    """Only what the restore paused is listed: a schedule that someone had paused is meant to stay so."""
    stopped = text("SELECT id FROM schedules WHERE state = 'paused' AND updated_at >= :began ORDER BY number")
    held = text("SELECT id FROM jobs WHERE status = 'paused' AND reason = :reason ORDER BY number")
    return Contents(
        connection.scalar(text("SELECT count(*) FROM jobs")),
        list(connection.scalars(held, {"reason": RESTORED})),
        list(connection.scalars(stopped, {"began": began})),
    )
