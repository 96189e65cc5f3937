"""Batches at the providers, pilots, and an entrant's latest failure."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"

_STATES = "'sealed', 'submitting', 'running', 'collecting'"


def upgrade() -> None:
    moment, now = sa.DateTime(timezone=True), sa.text("now()")
    op.add_column("jobs", sa.Column("piloting", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.add_column("entrants", sa.Column("last_error", sa.Text()))
    op.add_column("entrants", sa.Column("last_error_at", moment))
    op.create_table(
        "batches",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column(
            "entrant_id", sa.BigInteger(), sa.ForeignKey("entrants.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("token", sa.Text(), nullable=False, unique=True),
        sa.Column("dialect", sa.Text(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), server_default="sealed", nullable=False),
        sa.Column("remote_id", sa.Text()),
        sa.Column("remote_state", sa.Text()),
        sa.Column("answered", sa.Integer(), server_default="0", nullable=False),
        sa.Column("cancelled", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("too_large", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("failures", sa.Integer(), server_default="0", nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("lease_id", sa.BigInteger()),
        sa.Column("created_at", moment, server_default=now, nullable=False),
        *(
            sa.Column(name, moment)
            for name in ("next_step_at", "submitted_at", "expires_at", "missing_since")
        ),
        sa.CheckConstraint(f"state IN ({_STATES}, 'closed', 'refused')", name=op.f("batches_state_check")),
    )
    op.create_index("batches_entrant_id_idx", "batches", ["entrant_id"])
    op.create_index("batches_open_idx", "batches", ["next_step_at"], postgresql_where=f"state IN ({_STATES})")
    op.create_table(
        "batch_requests",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column(
            "trial_id", sa.BigInteger(), sa.ForeignKey("trials.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("entrant_id", sa.BigInteger(), nullable=False),
        sa.Column("batch_id", sa.BigInteger(), sa.ForeignKey("batches.id", ondelete="CASCADE")),
        sa.Column("dialect", sa.Text(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.Column("sent", sa.JSON(), nullable=False),
        sa.Column("adaptations", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("ask_hash", sa.Text(), nullable=False),
        sa.Column("created_at", moment, server_default=now, nullable=False),
    )
    for column in ("trial_id", "batch_id"):
        op.create_index(f"batch_requests_{column}_idx", "batch_requests", [column])
    op.create_index(
        "batch_requests_queued_idx",
        "batch_requests",
        ["entrant_id", "id"],
        postgresql_where="batch_id IS NULL",
    )
