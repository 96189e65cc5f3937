import pytest
from sqlalchemy import text

from metacog.settings import Settings
from store.database import connect
from store.schema import migrate
from tests.deployment import new_database


@pytest.fixture(scope="session")
def _reused_database(servers):
    engine = connect(Settings(database_url=new_database(servers)))
    migrate(engine)
    yield engine
    engine.dispose()


@pytest.fixture
def emptied(_reused_database):
    """Quicker than `engine`: one database, cleared of all but its frozen forms and leases."""
    with _reused_database.begin() as connection:
        for table in ("schedules", "alerts", "jobs", "api_keys", "outbox", "deliveries", "periodic_tasks"):
            connection.execute(text(f"DELETE FROM {table}"))
    return _reused_database
