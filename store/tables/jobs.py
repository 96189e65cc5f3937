"""Jobs and their entrants.

A transaction that changes anything under a job locks the job's row first. That one order rules out
deadlocks, and makes pausing, cancelling, spending and completing atomic against each other.
"""

from typing import Literal

from sqlalchemy import (
    ARRAY,
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Double,
    ForeignKey,
    Identity,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
)

from core.conversation import CallRole
from core.records import EntrantKind
from core.schemas.jobs import JobKind, JobStatus
from store.tables.base import counter, created_at, metadata, moment, one_of
from store.tables.requests import JobSpecColumn
from store.text import AnyText

EntrantState = Literal["active", "paused", "stopped"]

# The jobs that the sweep looks at. Spelled as in the index, so that the index is used.
OPEN_JOB = "(status IN ('queued', 'running') OR score_due)"

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("number", BigInteger, Identity(), nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("status", Text, nullable=False, server_default="queued"),
    Column("reason", Text),
    Column("request", JobSpecColumn, nullable=False),
    Column("tags", ARRAY(Text), nullable=False),
    Column("notes", ARRAY(Text), nullable=False),
    Column("filename", Text),  # of an import
    Column("form_id", ForeignKey("forms.id"), nullable=False),
    Column("elicitation", Text, nullable=False),
    # An import's `SignalPlan`. A run's is in its request.
    Column("signals", JSON(none_as_null=True)),
    Column("constrained", Boolean, nullable=False),
    Column("prompt_version", Integer, nullable=False),
    # The oldest reader that any outcome rests on.
    Column("parser_version", Integer, nullable=False),
    Column("budget_nanos", BigInteger),
    Column("key_id", ForeignKey("api_keys.id"), index=True),
    Column("idempotency_key", Text, unique=True),
    Column("schedule_id", Text),
    Column("stack_scope", Text),
    counter("revision"),
    # Rises with each change of state, so that scores of an earlier state are thrown away.
    counter("epoch"),
    Column("score_due", Boolean, nullable=False, server_default=false()),
    Column("reread_due", Boolean, nullable=False, server_default=false()),
    # After the rereading, the answers that are still undecided go to the judge.
    Column("judge_due", Boolean, nullable=False, server_default=false()),
    # The trials beyond the pilot are held back.
    Column("piloting", Boolean, nullable=False, server_default=false()),
    Column("scoring_lease_id", BigInteger),
    created_at(),
    moment("started_at"),
    # When the present stretch of running began; time left is judged from it.
    moment("resumed_at"),
    moment("finished_at"),
    moment("replies_deleted_at"),
    one_of("kind", JobKind),
    one_of("status", JobStatus),
    CheckConstraint("status <> 'completed' OR revision > 0", name="completed_has_metrics"),
    Index("jobs_open_idx", "number", postgresql_where=text(OPEN_JOB)),
    Index("jobs_schedule_idx", "schedule_id", "number", postgresql_where=text("schedule_id IS NOT NULL")),
)

# A row for each model that a job calls. A judge or an observer has one too, with no label and no trials of
# its own, so that its calls are counted, budgeted and retried as an entrant's are.
entrants = Table(
    "entrants",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    Column("job_id", ForeignKey("jobs.id", ondelete="CASCADE"), nullable=False),
    Column("position", Integer, nullable=False),
    Column("role", Text, nullable=False, server_default="entrant"),
    Column("label", Text, index=True),
    Column("model", Text, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("params", JSON, nullable=False),
    Column("system", Text),
    Column("penalty", Double),
    Column("family", Text),
    Column("size", Double),
    Column("priced", Boolean, nullable=False),
    # The job's signals that this model is known not to give, with the reasons.
    Column("unavailable_signals", JSON(none_as_null=True)),
    Column("state", Text, nullable=False, server_default="active"),
    Column("reason", Text),
    # An adaptive entrant is `planning` until its last wave has been added.
    Column("planning", Boolean, nullable=False),
    counter("waves"),
    # Running totals, changed in the transaction that changes what they count.
    counter("total"),
    counter("done"),
    counter("failed"),
    counter("settled_at_resume"),
    counter("calls"),
    counter("retries"),
    counter("throttled"),
    counter("input_tokens", big=True),
    counter("output_tokens", big=True),
    counter("latency_ms", big=True),
    Column("latency_counts", ARRAY(BigInteger), nullable=False, server_default="{}"),  # see store/totals.py
    counter("spent_nanos", big=True),
    counter("reserved_nanos", big=True),
    counter("failure_streak"),
    moment("failing_since"),
    Column("last_error", AnyText),
    moment("last_error_at"),
    Column("adaptations", ARRAY(Text), nullable=False, server_default="{}"),
    Column("reported_models", ARRAY(Text), nullable=False, server_default="{}"),
    Column("parameter_sets", ARRAY(Text), nullable=False, server_default="{}"),
    one_of("kind", EntrantKind),
    one_of("state", EntrantState),
    CheckConstraint("done >= 0 AND failed >= 0 AND done + failed <= total", name="progress"),
    CheckConstraint("reserved_nanos >= 0", name="reserved"),
    one_of("role", CallRole),
    CheckConstraint("(role = 'entrant') = (label IS NOT NULL)", name="only_entrants_have_labels"),
    UniqueConstraint("job_id", "label"),
)
IS_ENTRANT = entrants.c.role == "entrant"
