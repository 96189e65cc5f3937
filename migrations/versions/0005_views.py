"""The public SQL views, and the records that monitoring and retention keep.

A view's name and columns are public: a later migration may add columns at the end, and change nothing else.
"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_SUMS = (
    "done",
    "calls",
    "retries",
    "throttled",
    "input_tokens",
    "output_tokens",
    "latency_ms",
    "spent_nanos",
)

_JOBS = """
    SELECT j.id AS job_id, j.kind, j.status, j.reason, f.suite, f.version AS suite_version, f.seed,
           f.hash AS form_hash, j.elicitation, j.constrained, j.prompt_version, j.parser_version, j.tags,
           j.schedule_id, k.name AS key_name, j.revision, e.entrants, e.simulated,
           e.trials, e.done, e.failed, e.calls, e.input_tokens, e.output_tokens,
           e.spent_usd, j.budget_nanos * 1e-9 AS budget_usd,
           j.created_at, j.started_at, j.finished_at, j.replies_deleted_at, j.request
    FROM jobs j
    JOIN forms f ON f.id = j.form_id
    LEFT JOIN api_keys k ON k.id = j.key_id
    CROSS JOIN LATERAL (
        SELECT count(*) AS entrants, bool_or(kind = 'simulated') AS simulated, sum(total) AS trials,
               sum(done) AS done, sum(failed) AS failed, sum(calls) AS calls,
               CAST(sum(input_tokens) AS bigint) AS input_tokens,
               CAST(sum(output_tokens) AS bigint) AS output_tokens,
               CASE WHEN bool_and(priced) THEN sum(spent_nanos) * 1e-9 END AS spent_usd
        FROM entrants WHERE job_id = j.id) e
"""

_ENTRANTS = """
    SELECT job_id, label, model, kind AS entrant_kind, family, size, params, system, reported_models,
           total AS trials, done, failed, calls, retries AS failed_calls, throttled AS throttled_calls,
           input_tokens, output_tokens, CASE WHEN priced THEN spent_nanos * 1e-9 END AS spent_usd
    FROM entrants
"""

_TRIALS = """
    SELECT e.job_id, t.id AS trial_id, e.label, e.model, i.name AS item, i.hash AS item_hash, i.domain,
           i.kind, i.level, t.repeat, t.variant, t.phase, t.wave, coalesce(t.status, 'pending') AS status,
           t.answer, nullif(i.key, '') AS key, t.correct, t.keep, t.bet, t.confidence, t.path,
           t.replies, t.reminded, t.unreadable, t.truncated, t.refused, t.details, t.error
    FROM trials t JOIN entrants e ON e.id = t.entrant_id JOIN items i ON i.id = t.item_id
"""

_OF_A_TRIAL = "JOIN trials t ON t.id = c.trial_id JOIN entrants e ON e.id = t.entrant_id"

_CALLS = f"""
    SELECT e.job_id, c.trial_id, e.label, e.model, c.seq, c.step, c.reminder, prompt.body AS prompt,
           c.picture AS picture_hash, CAST(sent.body AS json) AS parameters, c.reply, c.reasoning, c.read_as,
           c.finish, c.raw_finish, c.reported_model, c.input_tokens, c.output_tokens, c.reasoning_tokens,
           c.cached_tokens, c.latency_ms, c.cost_nanos * 1e-9 AS cost_usd, c.created_at
    FROM calls c {_OF_A_TRIAL}
    LEFT JOIN texts prompt ON prompt.hash = c.prompt
    LEFT JOIN texts sent ON sent.hash = c.parameters
"""

_FAILED_CALLS = f"""
    SELECT e.job_id, c.trial_id, e.label, e.model, c.seq, c.kind, c.http_status, c.message, c.reply,
           c.latency_ms, c.cost_nanos * 1e-9 AS cost_usd, c.created_at
    FROM failed_calls c {_OF_A_TRIAL}
"""

_ROW_COLUMNS = """
    m.job_id, m.revision, m.revision = j.revision AS newest, r.partial, r.created_at AS scored_at,
    f.suite, f.hash AS form_hash, m.label, e.model, e.kind AS entrant_kind
"""
_ROWS = """
    metric_rows m
    JOIN revisions r ON r.job_id = m.job_id AND r.revision = m.revision
    JOIN jobs j ON j.id = m.job_id
    JOIN forms f ON f.id = j.form_id
    JOIN entrants e ON e.job_id = m.job_id AND e.label = m.label
"""
_HEADLINES = (
    *("accuracy", "keep_rate", "withdraw_delta", "within_level_delta", "bet_delta"),
    *("auroc2", "d_prime", "meta_d", "m_ratio"),
)

# Whatever has the shape of an estimate, in a row or one object down, so that a new metric needs no new view.
_ESTIMATES = f"""
    SELECT {_ROW_COLUMNS}, m.scope, m.domain, d.kind, d.level, x.metric,
           CAST(x.estimate ->> 'value' AS float8) AS value, CAST(x.estimate ->> 'low' AS float8) AS low,
           CAST(x.estimate ->> 'high' AS float8) AS high, x.estimate ->> 'reason' AS reason
    FROM {_ROWS}
    CROSS JOIN LATERAL json_to_record(m.data) AS d(kind text, level int)
    CROSS JOIN LATERAL jsonb_each(CAST(m.data AS jsonb)) AS field
    CROSS JOIN LATERAL (
        SELECT field.key, field.value
        UNION ALL
        SELECT field.key || '.' || part.key, part.value
        FROM jsonb_each(CASE WHEN jsonb_typeof(field.value) = 'object' THEN field.value END) AS part
    ) AS x(metric, estimate)
    WHERE jsonb_typeof(x.estimate) = 'object' AND x.estimate ?& ARRAY['value', 'low', 'high']
"""


def _metrics(scope: str, names: str, estimates: tuple[str, ...], words: tuple[str, ...]) -> str:
    triples = (
        f"CAST(d.{name} ->> '{part}' AS float8) AS {name}{suffix}"
        for name in estimates
        for part, suffix in (("value", ""), ("low", "_low"), ("high", "_high"))
    )
    fields = [*(f"{name} jsonb" for name in estimates), *(f"{name} text" for name in words)]
    return f"""
        SELECT {_ROW_COLUMNS}, {names}, d.trials, d.wrong, d.excluded, {", ".join(triples)},
               {", ".join(f"d.{name}" for name in words)}, d.warnings, m.data
        FROM {_ROWS}
        CROSS JOIN LATERAL json_to_record(m.data) AS d(
            trials int, wrong int, excluded int, warnings text[], {", ".join(fields)})
        WHERE m.scope = '{scope}'
    """


_VIEWS = {
    "jobs": _JOBS,
    "entrants": _ENTRANTS,
    "trials": _TRIALS,
    "calls": _CALLS,
    "failed_calls": _FAILED_CALLS,
    "model_metrics_all_revisions": _metrics(
        "models", "e.family, e.size", (*_HEADLINES, "paper_delta"), ("profile", "validity", "reading")
    ),
    "domain_metrics_all_revisions": _metrics("domains", "m.domain", _HEADLINES, ("reading",)),
    "estimates_all_revisions": _ESTIMATES,
    **{
        name: f"SELECT * FROM analysis.{name}_all_revisions WHERE newest"
        for name in ("model_metrics", "domain_metrics", "estimates")
    },
}


def upgrade() -> None:
    op.add_column("entrants", _latency_counts())
    op.create_table(
        "deleted_totals",
        sa.Column("endpoint", sa.Text(), nullable=False),
        *(sa.Column(name, sa.BigInteger(), server_default="0", nullable=False) for name in _SUMS),
        _latency_counts(),
        sa.PrimaryKeyConstraint("endpoint", name=op.f("deleted_totals_pkey")),
    )
    op.create_table(
        "reply_removals",
        sa.Column("job_id", sa.Text(), nullable=False),
        sa.Column("entrant_id", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("position", sa.Integer(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name=op.f("reply_removals_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", name=op.f("reply_removals_pkey")),
    )
    op.create_index(
        "failed_calls_late_idx", "failed_calls", ["trial_id"], postgresql_where=sa.text("reply IS NOT NULL")
    )
    op.execute("CREATE SCHEMA analysis")
    for name, query in _VIEWS.items():
        op.execute(f"CREATE VIEW analysis.{name} AS {query}")


def _latency_counts() -> sa.Column[list[int]]:
    return sa.Column("latency_counts", sa.ARRAY(sa.BigInteger()), server_default="{}", nullable=False)
