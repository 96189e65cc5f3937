"""A job stopped at any point holds a fair sample."""

from collections import Counter

import pytest

from core.settings import Settings
from items.suites.battery.form import build_form
from store.jobs.run_order import balanced_order
from tests.store.work.test_commits import Worker, post


def worst_gap(values):
    """The most by which any prefix misses any value's share of it."""
    totals, seen, worst = Counter(values), Counter(), 0
    for length, value in enumerate(values, 1):
        seen[value] += 1
        worst = max(worst, *(abs(seen[each] - length * n / len(values)) for each, n in totals.items()))
    return worst


def test_every_prefix_of_the_battery_is_near_proportional_in_domains_and_their_levels():
    strata = [(item.domain, item.level, item.kind, item.key) for item in build_form(0).items]
    order = balanced_order(strata, "seed")

    assert sorted(order) == list(range(len(strata)))
    assert order == balanced_order(strata, "seed") != balanced_order(strata, "another")
    assert worst_gap([strata[each][0] for each in order]) < 2
    assert worst_gap([strata[each][:2] for each in order]) < 2


def test_a_sorted_file_with_no_strata_is_shuffled():
    first = balanced_order([("all", 0)] * 1000, "seed")[:100]
    assert 35 <= sum(each < 500 for each in first) <= 65


def test_trials_are_leased_with_an_items_wordings_together_and_one_repeat_after_another(engine):
    job_id = post(engine, Settings(), repeats=2, robustness=True)
    worker = Worker(engine, job_id)
    leased = worker.claim(3) + worker.claim(1000)
    worker.writer.close()

    wordings = len({each.variant for each in leased})
    assert [each.repeat for each in leased] == [0] * 4 * wordings + [1] * 4 * wordings
    assert len({each.item.id for each in leased[:wordings]}) == 1 < wordings


@pytest.mark.parametrize("stored_with_order", [True, False])
def test_a_job_stopped_early_has_every_domain_or_else_a_warning(service, provider, stored_with_order):
    provider.configure(always="empty_account")
    job_id = service.run("narrow/small-a")["id"]
    if not stored_with_order:
        own = "entrant_id IN (SELECT id FROM entrants WHERE job_id = %s)"
        service.sql(f"UPDATE trials SET run_order = NULL WHERE {own}", job_id)

    provider.configure(script=["ok"] * 90)
    service.post(f"/v1/jobs/{job_id}/resume")
    assert service.wait(job_id)["status"] == "paused"

    reached = {row["domain"] for row in service.metrics(job_id, "domains") if row["trials"]}
    warned = any("domain by domain" in each for each in service.metrics(job_id)[0]["warnings"])
    assert (len(reached), warned) == ((6, False) if stored_with_order else (1, True))
