"""Who is suspected when workers die, against a real database."""

from collections import Counter

import pytest

from core.settings import Settings
from store.jobs.job_queries import get_job
from store.work import leases
from store.work.messages import Claim
from store.work.suspects import next_suspects
from tests.store.work.test_commits import Worker, post, read, reply_to

TRIALS = 64


@pytest.fixture
def job_id(engine):
    return post(engine, Settings(), repeats=TRIALS // 4)


def hold(engine, job_id):
    """A new worker, with the next group of suspects or else all that is free."""
    worker = Worker(engine, job_id)
    suspects = read(engine, next_suspects, None).get(worker.entrant, ())
    claim = Claim(worker.entrant, len(suspects) or TRIALS, suspects=suspects)
    return worker, worker.commit(claims=[claim]).claimed[0].trials


def end(engine, worker, *, died=True):
    worker.writer.close()
    with engine.begin() as connection:
        leases.revoke_lease(connection, worker.lease, died=died)


def test_slow_suspects_run_in_shrinking_groups_until_the_culprit_is_alone(engine, job_id):
    sizes, lost, culprit = [], Counter(), None
    while not read(engine, get_job, job_id).progress.failed:
        worker, held = hold(engine, job_id)
        culprit = culprit or held[37].id
        if died := culprit in [each.id for each in held]:
            sizes.append(len(held))
            lost.update(each.id for each in held)
        else:
            worker.commit(updates=[reply_to(each, "A", release_for=0) for each in held])
        end(engine, worker, died=died)

    assert sizes == [64, 64, 8, 1, 1]
    assert Counter(lost.values()) == {2: 56, 3: 7, 5: 1}


def test_workers_killed_again_and_again_for_other_reasons_fail_nothing(engine, job_id):
    for _ in range(12):
        end(engine, hold(engine, job_id)[0])
    assert read(engine, get_job, job_id).progress.failed == 0


@pytest.mark.parametrize("died", [True, False])
def test_a_reply_between_two_deaths_or_an_orderly_stop_makes_no_suspect(engine, job_id, died):
    for _ in range(2):
        worker, held = hold(engine, job_id)
        if died:
            worker.commit(updates=[reply_to(each, "A") for each in held])
        end(engine, worker, died=died)
    assert read(engine, next_suspects, None) == {}
