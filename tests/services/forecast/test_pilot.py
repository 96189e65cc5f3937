"""A pilot, and the estimates before and after it."""

import pytest

from tests.services.forecast.rig import billed, openings


def test_a_pilot_foresees_the_bill_and_the_job_goes_on_from_it(service, provider):
    tokens = {opening: round(200 * 1.45**level) for opening, level in openings(0).items()}
    provider.configure(answer_reasoning=tokens, reasoning_tokens=100, reasoning_sigma=0.3)
    body = {"models": ["paid/piloted"], "params": {"max_tokens": 4000}}
    guessed = service.post("/v1/jobs/estimate", body)
    assert (guessed["guess"], guessed["entrants"][0]["basis"][:7]) == (True, "A guess")

    job = service.wait(service.post("/v1/jobs", body | {"pilot": True})["id"])
    assert (job["status"], job["pilot"], job["progress"]["done"]) == ("paused", "done", 60)
    estimate = service.post("/v1/jobs/estimate", body)
    for other in ({"params": {"max_tokens": 8000}}, {"constrained": True}, {"models": ["paid/another"]}):
        assert service.post("/v1/jobs/estimate", body | other)["guess"]

    service.post(f"/v1/jobs/{job['id']}/resume")
    job = service.wait(job["id"])
    ledger = provider.ledger()
    assert (job["status"], job["pilot"], ledger["extra_answers"]) == ("completed", None, 0)
    assert not estimate["guess"]
    assert estimate["usd"] == pytest.approx(billed(ledger), rel=0.25)
    assert estimate["usd_low"] < billed(ledger) < estimate["usd_high"] < 2 * estimate["usd_low"]
    ((cut_off,),) = service.sql(
        "SELECT avg((finish = 'truncated')::int) FROM analysis.calls WHERE job_id = %s", job["id"]
    )
    share = estimate["entrants"][0]["truncated"]
    assert cut_off > 0
    assert share["low"] <= cut_off <= share["high"]


def test_a_run_at_low_levels_leaves_the_whole_battery_a_guess(service, provider):
    easy = {"models": ["paid/easy"], "max_level": 2, "items_per_domain": 3}
    service.wait(service.post("/v1/jobs", easy)["id"])
    assert not service.post("/v1/jobs/estimate", easy)["guess"]
    whole = service.post("/v1/jobs/estimate", {"models": ["paid/easy"]})
    assert (whole["guess"], "levels" in whole["entrants"][0]["basis"]) == (True, True)


def test_a_guess_for_a_reasoning_model_grows_with_the_level(service):
    body = {"models": ["paid/unseen"], "params": {"effort": "high"}, "items_per_domain": 3}
    low, high = (service.post("/v1/jobs/estimate", body | more) for more in ({"max_level": 2}, {}))
    assert high["output_tokens"] > 1.5 * low["output_tokens"]


def test_only_the_pilots_end_lets_the_rest_be_bought(service, provider):
    provider.configure("failing", always="unknown_model")
    fields = {
        "pilot": True,
        "domains": ["T1"],
        "items_per_domain": 8,
        "robustness": True,
        "params": {"max_tokens": 500},
    }
    failed, poor = service.run("paid/failing", **fields), service.run("paid/poor", budget_usd=0.003, **fields)
    assert (failed["status"], poor["status"], poor["pilot"]) == ("failed", "paused", "running")

    provider.reset()
    service.post(f"/v1/jobs/{failed['id']}/retry")
    service.post(f"/v1/jobs/{poor['id']}/resume", {"budget_usd": 1})
    for job in (service.wait(failed["id"]), service.wait(poor["id"])):
        assert (job["pilot"], job["progress"]["done"]) == ("done", 8)
        run = "SELECT count(DISTINCT variant), count(DISTINCT item) FROM analysis.trials"
        assert service.sql(f"{run} WHERE job_id = %s AND status <> 'pending'", job["id"]) == [(5, 8)]


def test_a_pilot_ends_though_a_model_is_paused_or_fails(service, provider):
    provider.configure("broke", always="empty_account")
    job = service.run("paid/sound", "lab/broke", pilot=True, domains=["T4"], items_per_domain=20)
    assert (job["status"], job["pilot"], "out of credit" in job["reason"]) == ("paused", "running", True)

    provider.configure("broke", always="unknown_model")
    service.post(f"/v1/jobs/{job['id']}/resume")
    job = service.wait(job["id"])
    assert (job["pilot"], job["progress"]["done"]) == ("done", 12)

    provider.reset()
    service.post(f"/v1/jobs/{job['id']}/retry")
    job = service.wait(job["id"])
    assert (job["pilot"], job["progress"]) == ("done", {"total": 40, "done": 24, "failed": 0})

    # As when it is paused just as its last calls come back.
    service.sql("UPDATE jobs SET reason = 'Paused on request.' WHERE id = %s", job["id"])
    service.post(f"/v1/jobs/{job['id']}/resume")
    assert service.wait(job["id"])["progress"]["done"] == 24


def test_the_trials_that_finish_first_are_no_sample(service, provider):
    body = {"models": ["paid/unfinished"], "domains": ["T4"], "items_per_domain": 20}
    job = service.wait(service.post("/v1/jobs", body)["id"])
    assert not service.post("/v1/jobs/estimate", body)["guess"]
    service.sql(
        "UPDATE trials SET state = 'pending', status = NULL, correct = NULL WHERE run_order = 3 "
        "AND entrant_id IN (SELECT id FROM entrants WHERE job_id = %s)",
        job["id"],
    )
    assert service.post("/v1/jobs/estimate", body)["guess"]
