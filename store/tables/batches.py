"""Batches at the providers, and the requests that wait in them.

A trial whose request waits is held as a leased one is, and keeps its reservation: its `lease_id` is 0 while
the request is queued, and then minus its batch's id. So a result that is read twice is committed once.
"""

from sqlalchemy import (
    ARRAY,
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    false,
    text,
)

from core.schemas.batches import BatchState
from store.tables.base import counter, created_at, metadata, moment, one_of
from store.text import AnyText

OPEN_BATCH = "state IN ('sealed', 'submitting', 'running', 'collecting')"

batches = Table(
    "batches",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    Column("entrant_id", ForeignKey("entrants.id", ondelete="CASCADE"), nullable=False, index=True),
    # Sent with the batch, so that it can be found again if the answer to its submission is lost.
    Column("token", Text, nullable=False, unique=True),
    Column("dialect", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("state", Text, nullable=False, server_default="sealed"),
    Column("remote_id", Text),
    Column("remote_state", AnyText),
    counter("answered"),
    Column("cancelled", Boolean, nullable=False, server_default=false()),
    # Refused for want of room in the account's queue.
    Column("too_large", Boolean, nullable=False, server_default=false()),
    counter("failures"),  # of the present step, in a row
    Column("error", AnyText),
    Column("lease_id", BigInteger),  # of the worker that is taking its next step
    created_at(),
    moment("next_step_at"),  # of a refused one: when another may be tried
    moment("submitted_at"),
    moment("expires_at"),
    moment("missing_since"),  # when it was first looked for at the provider, and not found
    one_of("state", BatchState),
    Index("batches_open_idx", "next_step_at", postgresql_where=text(OPEN_BATCH)),
)

batch_requests = Table(
    "batch_requests",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    Column("trial_id", ForeignKey("trials.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("entrant_id", BigInteger, nullable=False),
    Column("batch_id", ForeignKey("batches.id", ondelete="CASCADE"), index=True),  # null while it is queued
    Column("dialect", Text, nullable=False),
    Column("body", LargeBinary, nullable=False),
    # As they were when it was made: an upgrade or new rules can come before its result.
    Column("sent", JSON, nullable=False),
    Column("adaptations", ARRAY(Text), nullable=False),
    Column("ask_hash", Text, nullable=False),
    created_at(),
    Index("batch_requests_queued_idx", "entrant_id", "id", postgresql_where=text("batch_id IS NULL")),
)
