"""Trials, their calls, and the leases under which workers hold them."""

from typing import Literal

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
    false,
    text,
)

from store.tables.base import counter, created_at, metadata, moment, one_of
from store.text import AnyText

TrialState = Literal["pending", "done", "failed"]

# One row a worker process: renewing it renews the lease on every trial that points to it.
leases = Table(
    "leases",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    Column("worker", Text, nullable=False),
    Column("expires_at", DateTime(timezone=True), nullable=False),
    Column("revoked", Boolean, nullable=False, server_default=false()),
    # The number of its last commit. It tells a worker that lost its connection whether that went through.
    counter("batch", big=True),
    created_at(),
)

trials = Table(
    "trials",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    Column("entrant_id", ForeignKey("entrants.id", ondelete="CASCADE"), nullable=False),
    Column("item_id", ForeignKey("items.id"), nullable=False),
    Column("position", Integer, nullable=False),
    # Trials are listed and scored by position, and run by this. Those without one are run by position.
    Column("run_order", Integer),
    counter("repeat"),
    counter("wave"),
    Column("variant", Text, nullable=False, server_default="standard"),
    Column("phase", Text, nullable=False, server_default="fixed"),
    Column("state", Text, nullable=False, server_default="pending"),
    Column("lease_id", BigInteger),  # 0 or less while a batch holds it: see batches.py
    moment("not_before"),
    # Failed attempts at the present call.
    counter("attempts"),
    # Workers that died holding it at the present call, and the size of the group that it then runs in.
    counter("lost_leases"),
    Column("suspect_group", Integer),
    Column("died_alone", Boolean, nullable=False, server_default=false()),
    counter("reserved_nanos", big=True),
    counter("replies"),
    Column("status", Text),
    Column("answer", AnyText),
    Column("correct", Boolean),
    Column("keep", Boolean),
    Column("bet", Boolean),
    Column("confidence", Double),
    Column("rating", Double),
    Column("path", Text),
    Column("reminded", Integer),
    Column("unreadable", Integer),
    Column("truncated", Integer),
    Column("refused", Integer),
    Column("marked_by", Text),
    Column("mark_reason", AnyText),
    Column("undecided", Boolean),
    Column("unanswerable", Boolean),
    # Reopened for a judge. Its entrant is never asked again, whatever a newer parser makes of its replies.
    Column("only_judge", Boolean, nullable=False, server_default=false()),
    Column("details", JSON(none_as_null=True)),
    Column("signals", JSON(none_as_null=True)),
    Column("missing_signals", JSON(none_as_null=True)),
    # The signals whose call failed for good, with the errors. It outlasts the outcome, until `retry`.
    Column("failed_signals", JSON(none_as_null=True)),
    Column("error", AnyText),
    one_of("state", TrialState),
    CheckConstraint("(state = 'pending') = (status IS NULL)", name="settled_has_status"),
    CheckConstraint("lease_id IS NULL OR state = 'pending'", name="only_pending_is_leased"),
    CheckConstraint("reserved_nanos = 0 OR lease_id IS NOT NULL", name="only_leased_reserves"),
    CheckConstraint(
        "correct IS NULL OR status = 'answered' OR (status = 'abstained' AND correct)",
        name="only_answers_are_marked",
    ),
    UniqueConstraint("entrant_id", "position"),
    Index(
        "trials_free_idx",
        "entrant_id",
        "run_order",
        "position",
        postgresql_where=text("state = 'pending' AND lease_id IS NULL"),
    ),
    Index(
        "trials_suspect_idx",
        "lost_leases",
        "id",
        postgresql_where=text("suspect_group IS NOT NULL AND state = 'pending' AND lease_id IS NULL"),
    ),
    Index("trials_leased_idx", "entrant_id", "lease_id", postgresql_where=text("lease_id IS NOT NULL")),
    Index("trials_failed_idx", "entrant_id", postgresql_where=text("state = 'failed'")),
    Index("trials_failed_signals_idx", "entrant_id", postgresql_where=text("failed_signals IS NOT NULL")),
)

# Prompts and parameter sets, stored once however many calls send them.
texts = Table(
    "texts",
    metadata,
    Column("hash", Uuid(as_uuid=False), primary_key=True),
    Column("body", AnyText, nullable=False),
)

pictures = Table(
    "pictures",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("png", LargeBinary, nullable=False),
)

calls = Table(
    "calls",
    metadata,
    Column("trial_id", ForeignKey("trials.id", ondelete="CASCADE"), primary_key=True),
    created_at(),
    Column("cost_nanos", BigInteger),
    # What was sent: `messages` of them, the last being `prompt`, with `parameters`. Both are in `texts`.
    Column("prompt", Uuid(as_uuid=False), nullable=False),
    Column("parameters", Uuid(as_uuid=False), nullable=False),
    Column("latency_ms", Integer, nullable=False),
    Column("input_tokens", Integer),
    Column("output_tokens", Integer),
    Column("reasoning_tokens", Integer),
    Column("cached_tokens", Integer),
    Column("seq", SmallInteger, primary_key=True),
    Column("messages", SmallInteger, nullable=False),
    Column("reminder", Boolean, nullable=False),
    Column("role", Text, nullable=False, server_default="entrant"),
    # Set only once another model has taken over that role.
    Column("model", Text),
    Column("step", Text, nullable=False),
    Column("picture", Text),
    # The `seq` of the previous reply, or -1 for none. Null where that is the last one in this role.
    Column("follows", SmallInteger),
    # The previous reply as this call replayed it, where that differs from the reply itself.
    Column("replayed", AnyText),
    # Null once retention has removed it.
    Column("reply", AnyText),
    Column("reasoning", AnyText),
    Column("tokens", Text),  # see store/trials/tokens.py
    Column("finish", Text, nullable=False),
    Column("raw_finish", AnyText),
    Column("reported_model", AnyText),
    Column("read_as", AnyText),
    # Readings that a rescore replaced: [{"revision", "read_as"}].
    Column("earlier_readings", JSON(none_as_null=True)),
)

# Calls that gave no reply, and replies that came after their worker's lease had passed on.
failed_calls = Table(
    "failed_calls",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    Column("trial_id", ForeignKey("trials.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("seq", SmallInteger, nullable=False),
    Column("role", Text, nullable=False, server_default="entrant"),
    Column("model", Text),  # as in `calls`
    Column("kind", Text, nullable=False),
    Column("http_status", Integer),
    Column("message", AnyText, nullable=False),
    Column("reply", AnyText),
    Column("latency_ms", Integer, nullable=False),
    Column("cost_nanos", BigInteger),
    created_at(),
)
