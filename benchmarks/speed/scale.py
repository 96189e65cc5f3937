"""A job ten times as large, a database with a million earlier trials, and the bytes that a trial takes."""

import psycopg

from benchmarks.speed.rig import IN_FLIGHT, MODELS, Rig, Timing, p95_ms, rig

COPIES = 96
_STRIDE = 10**7

# Table -> its rows that belong to the job, and the columns that a copy changes.
_OF_ENTRANTS = "entrant_id IN (SELECT id FROM entrants WHERE job_id = %(job)s)"
_COPIED = {
    "jobs": ("id = %(job)s", {"id": "id || '_' || copy", "number": f"number - copy * {_STRIDE}"}),
    "entrants": ("job_id = %(job)s", {"id": f"id + copy * {_STRIDE}", "job_id": "job_id || '_' || copy"}),
    "trials": (
        _OF_ENTRANTS,
        {"id": f"id + copy * {_STRIDE}", "entrant_id": f"entrant_id + copy * {_STRIDE}"},
    ),
    "calls": (
        f"trial_id IN (SELECT id FROM trials WHERE {_OF_ENTRANTS})",
        {"trial_id": f"trial_id + copy * {_STRIDE}"},
    ),
    "revisions": ("job_id = %(job)s", {"job_id": "job_id || '_' || copy"}),
    "metric_rows": ("job_id = %(job)s", {"job_id": "job_id || '_' || copy"}),
}


def store_copies(bench: Rig, job_id: str) -> int:
    """As if the job had run on 96 earlier nights. Returns the number of trials now stored."""
    with psycopg.connect(bench.service.database_url, autocommit=True) as connection:
        connection.execute("SET session_replication_role = replica")  # the copies' references are known good
        for table, (rows, changed) in _COPIED.items():
            columns = [
                column.name for column in connection.execute(f"SELECT * FROM {table} LIMIT 0").description
            ]
            values = ", ".join(changed.get(name, f'"{name}"') for name in columns)
            connection.execute(
                f"INSERT INTO {table} SELECT {values} FROM generate_series(1, {COPIES}) copy, "
                f"(SELECT * FROM {table} WHERE {rows}) original ORDER BY copy",
                {"job": job_id},
            )
        connection.execute("VACUUM ANALYZE")
        connection.execute("CHECKPOINT")
        return connection.execute("SELECT count(*) FROM trials").fetchone()[0]


def stored_bytes(bench: Rig) -> dict[str, int]:
    return dict(bench.service.sql("SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables"))


def describe(name: str, timing: Timing, base: Timing) -> None:
    def each(run: Timing) -> float:
        return run.seconds / run.job["progress"]["total"]

    figures = {
        "ms a trial": (1000 * each(timing), 1000 * each(base)),
        "worker's peak MB": (timing.worker_peak_bytes / 1e6, base.worker_peak_bytes / 1e6),
        "status p95 ms": (p95_ms(timing.status_reads), p95_ms(base.status_reads)),
        "metrics p95 ms": (p95_ms(timing.metric_reads), p95_ms(base.metric_reads)),
    }
    print(
        f"{name}:",
        "; ".join(f"{what} {value:.3g} ({value / was:.2f}x)" for what, (value, was) in figures.items()),
        flush=True,
    )


def main() -> None:
    with rig(max_concurrency=IN_FLIGHT) as bench:
        first = bench.time_job(*MODELS).job["id"]
        before = stored_bytes(bench)
        base = bench.time_job(*MODELS, read_metrics_of=first)
        grown = {name: (size - before[name]) / 10_480 for name, size in stored_bytes(bench).items()}
        print(
            f"A second night stores {sum(grown.values()):,.0f} bytes a trial:",
            {name: round(size) for name, size in grown.items() if size >= 1},
        )
        describe("10,480 trials", base, base)
        describe("104,800 trials", bench.time_job(*MODELS, repeats=10, read_metrics_of=first), base)
        stored = store_copies(bench, first)
        describe(
            f"10,480 trials with {stored:,} stored", bench.time_job(*MODELS, read_metrics_of=first), base
        )
