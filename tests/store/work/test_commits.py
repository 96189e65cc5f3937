"""Leases, fencing and group commit, against a real database."""

import pytest
from sqlalchemy import text

from core.conversation import Conditions
from core.errors import ConflictError
from core.records import Scores
from core.settings import Settings
from items.suites.job_request import JobRequest
from providers.calls import Reply
from providers.catalog import Catalog
from services.jobs.submission import create_job, prepare_job
from store.jobs import lifecycle
from store.jobs.job_queries import get_job
from store.metrics import revisions
from store.trials.trial_queries import get_transcript
from store.work import leases
from store.work.commits import CommitWriter
from store.work.due import find_due
from store.work.messages import Answered, Claim, Commit, Reservation, TrialUpdate
from tests.protocols import advance, read_turn


class Worker:
    def __init__(self, engine, job_id):
        self.writer = CommitWriter(Settings(database_url=engine.url.render_as_string(hide_password=False)))
        self.number = 0
        with engine.begin() as connection:
            self.lease = leases.open_lease(connection, "test", 20)
            self.entrant = connection.scalar(
                text("SELECT id FROM entrants WHERE job_id = :job"), {"job": job_id}
            )
        self.jobs = {self.entrant: job_id}

    def commit(self, again=False, **parts):
        self.number += not again
        return self.writer.commit(self.lease, self.number, Commit(self.jobs, **parts))

    def claim(self, count):
        return self.commit(claims=[Claim(self.entrant, count)]).claimed[0].trials


def reply_to(trial, said, **more):
    ask = advance(trial.item, Conditions(), trial.turns)
    turn = read_turn(trial.item, Conditions(), ask, said, "done")
    return TrialUpdate(trial, Answered(ask, Reply(said, "done", "stop", {}, reasoning=said), turn, 5), **more)


def post(engine, settings, **fields):
    request = JobRequest(models=["sim/selective"], domains=["T4"], items_per_domain=4, **fields)
    prepared = prepare_job(engine, settings, Catalog({}), request)
    with engine.begin() as connection:
        return create_job(connection, settings, prepared)


@pytest.fixture
def job_id(engine):
    return post(engine, Settings(), budget_usd=1)


@pytest.fixture
def workers(engine, job_id):
    both = Worker(engine, job_id), Worker(engine, job_id)
    yield both
    for each in both:
        each.writer.close()


def read(engine, query, *arguments):
    with engine.begin() as connection:
        return query(connection, *arguments)


def test_a_trial_is_leased_to_one_worker(workers):
    first, second = workers
    taken = [trial.id for trial in first.claim(3) + second.claim(3) + first.claim(3)]
    assert len(taken) == len(set(taken)) == 4


def test_a_worker_whose_lease_has_passed_on_cannot_overwrite_and_its_reply_is_kept(engine, job_id, workers):
    frozen, successor = workers
    (stale,) = frozen.claim(1)
    read(engine, leases.revoke_lease, frozen.lease)
    (fresh,) = successor.claim(1)

    assert successor.commit(updates=[reply_to(fresh, "A")]).accepted == {fresh.lease_key}
    assert frozen.commit(updates=[reply_to(stale, "B")]).accepted == set()

    transcript = read(engine, get_transcript, job_id, stale.id)
    assert [call.reply for call in transcript.calls] == ["A"]
    assert [(call.kind, call.reply) for call in transcript.failed_calls] == [("late", "B")]
    assert frozen.claim(1) == []


def test_a_stale_update_is_refused_even_beside_the_same_trials_new_update(engine, job_id, workers):
    worker, renewed = workers
    (stale,) = worker.claim(1)
    read(engine, leases.revoke_lease, worker.lease)
    (fresh,) = renewed.claim(1)

    assert renewed.commit(updates=[reply_to(stale, "B"), reply_to(fresh, "A")]).accepted == {fresh.lease_key}
    assert [call.reply for call in read(engine, get_transcript, job_id, fresh.id).calls] == ["A"]


def test_a_first_budget_waits_for_calls_that_reserved_nothing(engine):
    job_id = post(engine, Settings())
    worker = Worker(engine, job_id)
    worker.claim(1)
    worker.writer.close()
    with pytest.raises(ConflictError, match="first budget"):
        read(engine, lifecycle.resume, job_id, 10**9, None)


def test_a_finished_job_cannot_be_cancelled_while_it_is_rescored(engine, job_id):
    with engine.begin() as connection:
        connection.execute(text("UPDATE jobs SET status = 'completed', revision = 1, finished_at = now()"))
    read(engine, lifecycle.rescore, job_id, None)
    with pytest.raises(ConflictError, match="only being rescored"):
        read(engine, lifecycle.cancel, job_id)


def test_a_successor_goes_on_from_the_stored_reply_with_every_character(engine, job_id, workers):
    crashed, successor = workers
    (trial,) = crashed.claim(1)
    crashed.commit(updates=[reply_to(trial, "A\0\ud800")])
    read(engine, leases.revoke_lease, crashed.lease)

    (taken_over,) = successor.claim(1)

    assert [turn.text for turn in taken_over.turns] == ["A\0\ud800"]
    assert read(engine, get_transcript, job_id, trial.id).calls[0].reasoning == "A\0\ud800"


def test_a_commit_whose_answer_was_lost_is_not_applied_twice(engine, job_id, workers):
    worker, _ = workers
    (trial,) = worker.claim(1)
    batch = {"updates": [reply_to(trial, "A", cost_nanos=10**6)], "claims": [Claim(worker.entrant, 1)]}

    assert worker.commit(**batch) == worker.commit(again=True, **batch)

    spend = read(engine, get_job, job_id).spend
    assert (spend.calls, spend.usd) == (1, 0.001)


def test_reservations_never_pass_the_budget_and_stay_charged_after_a_crash(engine, job_id, workers):
    crashed, successor = workers
    forty_cents = 4 * 10**8
    assert (
        len(
            crashed.commit(
                reservations=[Reservation(each, forty_cents) for each in crashed.claim(3)]
            ).reserved
        )
        == 2
    )
    assert read(engine, get_job, job_id).status == "running"

    read(engine, leases.revoke_lease, crashed.lease)
    refused = successor.commit(reservations=[Reservation(successor.claim(1)[0], forty_cents)])

    job = read(engine, get_job, job_id)
    assert (refused.reserved, job.status, job.spend.usd) == (set(), "paused", 0.8)


def test_scores_of_an_earlier_state_are_thrown_away(engine, job_id, workers):
    first, second = workers
    read(engine, lifecycle.pause, job_id)
    ticket = read(engine, revisions.begin_scoring, job_id, first.lease)
    assert read(engine, revisions.begin_scoring, job_id, second.lease) is None
    assert read(engine, revisions.begin_scoring, job_id, first.lease) == ticket

    read(engine, lifecycle.resume, job_id, None, None)

    assert read(engine, revisions.write_revision, ticket, Scores([])) is False
    job = read(engine, get_job, job_id)
    assert (job.status, job.revision) == ("queued", 0)


def test_a_private_stack_sees_only_its_own_jobs(engine, job_id):
    post(engine, Settings(stack_scope="mine"))
    assert [len(find_due(engine, scope).to_work) for scope in (None, "mine", "another")] == [2, 1, 0]


def test_active_jobs_are_limited_and_a_queued_one_says_that_no_worker_is_alive(engine, job_id):
    assert "No worker is alive" in read(engine, get_job, job_id).reason
    with pytest.raises(ConflictError, match="limit is 1"):
        post(engine, Settings(max_active_jobs=1))
