"""Sign-in links, and the dashboard sessions that they open."""

from typing import Literal

from sqlalchemy import CheckConstraint, Column, DateTime, ForeignKey, Table, Text

from store.tables.base import created_at, metadata, one_of

PassKind = Literal["link", "session"]

sessions = Table(
    "sessions",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("key_id", Text, ForeignKey("api_keys.id", ondelete="CASCADE")),
    # The admin key has no row. This digest of it and the token stops matching when that key is changed.
    Column("admin_seal", Text),
    created_at(),
    Column("expires_at", DateTime(timezone=True), nullable=False, index=True),
    one_of("kind", PassKind),
    CheckConstraint("(key_id IS NULL) <> (admin_seal IS NULL)", name="owner"),
)
