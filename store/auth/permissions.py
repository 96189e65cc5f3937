"""Whose jobs and schedules a key may spend on. Pages ask, so as to offer no button that would be refused."""

from sqlalchemy import Connection, select

from core.schemas.keys import Role
from store.auth.keys import is_capped
from store.tables.jobs import jobs


def may_reopen_job(connection: Connection, key_id: str | None, job_id: str) -> bool:
    owner = connection.scalar(select(jobs.c.key_id).where(jobs.c.id == job_id))
    return owner == key_id or not is_capped(connection, key_id)


def may_change_schedule(connection: Connection, role: Role, key_id: str | None, owner: str | None) -> bool:
    return role != "read" and (owner == key_id or (role == "admin" and not is_capped(connection, key_id)))
