"""Retention removes raw replies and nothing else, and only where nothing can still need them."""

import pytest
from sqlalchemy import text

from core.errors import ConflictError
from core.records import Scores
from core.settings import Settings
from services.jobs.retention import remove_old_replies
from store.jobs import lifecycle
from store.metrics import revisions
from store.trials import retention
from store.work import leases
from tests.store.work.test_commits import post

SMALL = {"domains": ["T2"], "items_per_domain": 5}
MONTH = Settings(retention_days=30)
AGE = "UPDATE jobs SET finished_at = finished_at - interval '31 days' WHERE id = %s"
LATE_REPLY = """
    INSERT INTO failed_calls (trial_id, seq, kind, message, reply, latency_ms)
    SELECT min(trial_id), 0, 'late', 'Late.', 'B', 1 FROM analysis.trials WHERE job_id = %s
"""


def raw_texts(service, job_id):
    [(count,)] = service.sql(
        """SELECT (SELECT sum(num_nonnulls(reply, reasoning, replayed, tokens)) FROM calls
                   WHERE trial_id IN (SELECT trial_id FROM analysis.trials WHERE job_id = %s))
                + (SELECT count(reply) FROM analysis.failed_calls WHERE job_id = %s)""",
        job_id,
        job_id,
    )
    return count


def results(service, job_id):
    return (
        service.metrics(job_id),
        service.all(f"/v1/jobs/{job_id}/trials"),
        service.job(job_id)["spend"],
        service.http.get(f"/v1/jobs/{job_id}/export").text,
    )


def test_old_replies_go_and_everything_says_so(service):
    asked = SMALL | {"signals": ["probes", "logprob"]}
    old, recent = (service.run("sim/selective", "sim/confident", **asked)["id"] for _ in range(2))
    service.sql(AGE, old)
    service.sql(LATE_REPLY, old)
    service.sql(
        "UPDATE calls SET reasoning = 'Hm.', replayed = 'A' "
        "WHERE trial_id IN (SELECT trial_id FROM analysis.trials WHERE job_id = %s)",
        old,
    )
    before, recent_texts = results(service, old), raw_texts(service, recent)

    remove_old_replies(service.engine, Settings())
    assert raw_texts(service, old) > 90
    remove_old_replies(service.engine, MONTH)

    assert (raw_texts(service, old), raw_texts(service, recent)) == (0, recent_texts)
    assert results(service, old) == before
    assert [service.job(each)["replies_deleted"] for each in (old, recent)] == [True, False]
    transcript = service.get(f"/v1/jobs/{old}/trials/{before[1][0]['id']}")
    assert "The replies are gone" in transcript["note"]
    last = transcript["calls"][-1]
    assert (last["reply"], last["reasoning"], last["read_as"] is None) == (None, None, False)
    assert {each["text"] for each in last["messages"] if each["role"] == "assistant"} == {None}
    for action in ("rescore", "retry"):
        refusal = service.http.post(f"/v1/jobs/{old}/{action}")
        assert (refusal.status_code, "are gone" in refusal.json()["detail"]) == (409, True)

    service.sql(LATE_REPLY, old)
    remove_old_replies(service.engine, MONTH)
    assert raw_texts(service, old) == 0


def test_a_batch_is_bounded_and_a_removal_that_began_is_finished(service):
    job_id = service.run("sim/selective", "sim/confident", **SMALL)["id"]
    service.sql(AGE, job_id)
    left = "SELECT count(DISTINCT trial_id) FROM analysis.calls WHERE job_id = %s AND reply IS NOT NULL"
    with service.engine.begin() as connection:
        assert retention.mark_expired(connection, 30) == [job_id]

    counts = []
    for _ in range(4):
        with service.engine.begin() as connection:
            retention.remove_batch(connection, limit=2)
        counts += service.sql(left, job_id)[0]
    remove_old_replies(service.engine, Settings())

    assert counts == [8, 6, 5, 3]
    assert service.sql(left, job_id) == service.sql("SELECT count(*) FROM reply_removals") == [(0,)]


def score(connection, job_id, *, failing=False):
    ticket = revisions.begin_scoring(connection, job_id, leases.open_lease(connection, "test", 20))
    if failing:
        revisions.fail_scoring(connection, job_id, ticket.lease_id, "a fault")
    else:
        assert revisions.write_revision(connection, ticket, Scores([], [], [], [], {}))


@pytest.fixture
def finish(engine):
    """Makes a job that was completed just now."""

    def make(*, failing=False):
        job_id = post(engine, Settings())
        with engine.begin() as connection:
            connection.execute(text("UPDATE entrants SET done = total WHERE job_id = :id"), {"id": job_id})
            score(connection, job_id, failing=failing)
        return job_id

    return make


def marked(engine, days=1e-12):
    with engine.begin() as connection:
        return set(retention.mark_expired(connection, days))


def test_only_jobs_that_are_finished_and_scored_are_touched(engine, finish):
    completed, rescoring, retried, imported = (finish() for _ in range(4))
    finish(failing=True)
    _queued, paused, cancelled, unscored, cancelled_rescoring = (post(engine, Settings()) for _ in range(5))
    with engine.begin() as connection:
        lifecycle.rescore(connection, rescoring, None)
        lifecycle.retry(connection, retried, None, None)
        connection.execute(text("UPDATE jobs SET kind = 'import' WHERE id = :id"), {"id": imported})
        lifecycle.pause(connection, paused)
        for each in (cancelled, unscored, cancelled_rescoring):
            lifecycle.cancel(connection, each)
        for each in (paused, cancelled, cancelled_rescoring):
            score(connection, each)
        lifecycle.rescore(connection, cancelled_rescoring, None)

    assert marked(engine, days=1) == marked(engine, days=1e300) == set()
    assert marked(engine) == {completed, cancelled}
    assert marked(engine) == set()


def test_of_a_rescore_and_retention_the_first_to_lock_the_job_wins(engine, finish):
    first = finish()
    with engine.begin() as rescoring:
        lifecycle.rescore(rescoring, first, None)
        assert marked(engine) == set()
    assert marked(engine) == set()

    second = finish()
    assert marked(engine) == {second}
    with engine.begin() as connection, pytest.raises(ConflictError, match="are gone"):
        lifecycle.rescore(connection, second, None)
