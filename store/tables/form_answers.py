"""What the dashboard answered to a form, kept for a short while."""

from sqlalchemy import Column, DateTime, LargeBinary, Table, Text

from store.tables.base import metadata

form_answers = Table(
    "form_answers",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("sealed", LargeBinary),  # null while the form is being served
    Column("expires_at", DateTime(timezone=True), nullable=False, index=True),
)
