"""Batch jobs on real workers. Each test runs many models side by side, since a turn takes seconds."""

import pytest

from tests.conftest import PROVIDER_KEY
from tests.deployment import Deployment, eventually
from tests.double.process import DoubleProcess
from tests.faults import PRICE

PROVIDERS = ("openai", "anthropic", "google")
SMALL = {"domains": ["T1", "T6"], "items_per_domain": 6, "params": {"max_tokens": 500}}
_REPLIES = """
    SELECT label, item, seq, step, reply FROM analysis.calls
    JOIN analysis.trials USING (job_id, trial_id, label) WHERE job_id = %s"""


@pytest.fixture(scope="module")
def _double():
    with DoubleProcess() as process:
        yield process


@pytest.fixture
def double(_double):
    _double.reset()
    return _double


@pytest.fixture(scope="module")
def service(servers, _double, tmp_path_factory):
    endpoints = {
        name: {"base_url": _double.base_url(name), "api_key_env": "KEY", "models": {"*": PRICE}}
        for name in (*PROVIDERS, "deepseek")
    }
    endpoints["proxy"] = {"base_url": _double.base_url("anthropic"), "dialect": "anthropic"}
    config = {"endpoints": endpoints, "retry_seconds": 0.05, "lease_seconds": 4, "batch_search_seconds": 3}
    folder = tmp_path_factory.mktemp("batches")
    with Deployment(
        servers, folder, config=config | {"max_attempts": 3}, environ={"KEY": PROVIDER_KEY}
    ) as running:
        yield running


def named(cases):
    """A model of each provider for each case, by its bare name."""
    return {
        f"{provider}-{case}": (f"{provider}/{provider}-{case}", case)
        for provider in PROVIDERS
        for case in cases
    }


def outcome(service, job):
    rows = service.metrics(job["id"])
    figures = [
        {name: row[name] for name in ("label", "accuracy", "withdraw_delta", "auroc2")} for row in rows
    ]
    return figures, sorted(service.sql(_REPLIES, job["id"]))


def live_outcome(service, double, models):
    found = outcome(service, service.run(*models, **SMALL))
    answered = double.ledger()["answered"]
    double.reset()
    return found, answered


def test_a_batch_job_gives_the_live_jobs_results_at_half_the_price_whatever_befalls_it(service, double):
    fates = ("ok", "expire", "fail", "queue_full", "lose_reply", "500_after", "drop", "short_results")
    cases = named((*fates, "failed_rows"))
    models = [model for model, _ in cases.values()] + ["openai/gpt-5.5-pro"]
    live, calls = live_outcome(service, double, models)

    double.configure_batches(
        scripts={name: [fate] for name, (_, fate) in cases.items() if fate in fates}, list_lag=1.5
    )
    for provider in PROVIDERS:
        double.configure(f"{provider}-failed_rows", script=["ok", "500", "ok", "429", "529"])
    double.configure("openai-ok", rejects=["temperature"])
    job = service.run(*models, batch=True, budget_usd=5, **SMALL)

    ledger = double.ledger()
    assert (job["status"], job["progress"]["failed"]) == ("completed", 0)
    assert outcome(service, job) == live
    assert (ledger["answered"], ledger["extra_answers"]) == (calls, 0)
    assert ledger["answered"] - ledger["batches"]["answered"] == len(models)  # one live call each
    turns = max(seq for label, _, seq, *_ in live[1] if label == "google/google-ok") + 1
    assert len(ledger["batches"]["models"]["google-ok"]) <= turns
    assert {each["state"] for each in job["batches"]} == {"closed", "refused"}
    full_price = (ledger["input_tokens"] + 2 * ledger["output_tokens"]) / 1e6
    assert full_price / 2 < job["spend"]["usd"] < 0.53 * full_price
    assert service.sql("SELECT (SELECT count(*) FROM batch_requests), sum(reserved_nanos) FROM entrants") == [
        (0, 0)
    ]


def test_a_worker_killed_at_any_stage_buys_no_batch_twice(service, double):
    cases = named(("before_create", "after_create", "running", "results"))
    cases["openai-upload"] = "openai/openai-upload", "upload"
    models = [model for model, _ in cases.values()]
    live, calls = live_outcome(service, double, models)

    double.configure_batches(holds={name: stage for name, (_, stage) in cases.items()})
    job_id = service.submit(*models, batch=True, **SMALL)
    held = {name for name, (_, stage) in cases.items() if stage != "running"}
    eventually(lambda: set(double.ledger()["batches"]["waiting"]) == held)
    eventually(lambda: "Waiting for 13 batches" in (service.job(job_id)["reason"] or ""))
    service.stop_worker(service.workers[0])
    eventually(lambda: not double.ledger()["batches"]["waiting"])
    double.configure_batches()
    service.start_workers()
    job = service.wait(job_id)

    assert outcome(service, job) == live
    assert (double.ledger()["answered"], double.ledger()["extra_answers"]) == (calls, 0)


def test_cancelling_or_pausing_keeps_what_a_batch_brings(service, double):
    cancelled, paused = named(["cancelled"]), named(["paused"])
    double.configure_batches(holds=dict.fromkeys(cancelled | paused, "running"))
    fields = SMALL | {"batch": True, "signals": ["logprob"], "domains": ["T1"], "budget_usd": 1}
    first, second = (
        service.submit(*(model for model, _ in each.values()), **fields) for each in (cancelled, paused)
    )
    for job_id in (first, second):
        eventually(lambda: [each["state"] for each in service.job(job_id)["batches"]] == ["running"] * 3)  # noqa: B023
    assert "may take until" in service.job(first)["reason"]

    service.post(f"/v1/jobs/{first}/cancel")
    service.post(f"/v1/jobs/{second}/pause")
    job = service.wait(first)
    assert job["progress"]["done"] == 3 * (1 + 5 // 2)
    assert [row["right"] + row["wrong"] for row in service.metrics(first)] == [3, 3, 3]
    assert service.http.delete(f"/v1/jobs/{first}").status_code == 204

    assert service.wait(second)["progress"]["done"] == 3
    assert service.http.delete(f"/v1/jobs/{second}").status_code == 409
    double.configure_batches()
    eventually(lambda: [row["right"] + row["wrong"] for row in service.metrics(second)] == [6, 6, 6])
    assert service.job(second)["status"] == "paused"


def test_a_budget_holds_and_a_batch_that_cannot_run_pauses_its_job(service, double):
    double.configure(reasoning_tokens=400)
    double.configure("wordy", planted={"": {"answer": "Answer: the usual one", "path": "ANSWER_DIRECTLY"}})
    double.configure_batches(
        scripts={"hopeless": ["fail"] * 3, "lossy": ["lose_row"], "crowded": ["queue_full"] * 2}
    )
    one_turn = {"batch": True, "signals": ["logprob"], "domains": ["T1"], "params": {"max_tokens": 500}}
    poor = service.submit("openai/poor", items_per_domain=20, budget_usd=0.005, **one_turn)
    hopeless = service.submit("openai/hopeless", items_per_domain=4, budget_usd=1, **one_turn)
    lossy = service.submit("anthropic/lossy", items_per_domain=4, budget_usd=1, **one_turn)
    double.configure("judge", reply="CORRECT")
    free_text = SMALL | {"domains": ["T6"], "signals": ["confidence"], "judge": "deepseek/judge"}
    judged = service.submit("google/wordy", batch=True, **free_text)
    crowded = service.submit("anthropic/crowded", items_per_domain=49, **one_turn)

    job = service.wait(hopeless)
    assert (job["status"], "could not be read" in job["reason"], job["progress"]["failed"]) == (
        "paused",
        True,
        0,
    )
    service.post(f"/v1/jobs/{hopeless}/resume")
    assert service.wait(hopeless)["progress"]["done"] == 4

    assert service.wait(lossy)["progress"]["done"] == 4
    charged = service.sql("SELECT cost_usd FROM analysis.failed_calls WHERE job_id = %s", lossy)
    assert [cost > 500 / 1e6 for (cost,) in charged] == [True]

    assert [each["requests"] for each in service.wait(crowded)["batches"]] == [32, 16, 24, 48]

    job = service.wait(judged)
    assert (job["progress"]["done"], job["role_models"][0]["spend"]["calls"] > 0) == (6, True)
    assert "judge" not in double.ledger()["batches"]["models"]

    job = service.wait(poor)
    assert (job["status"], "budget" in job["reason"], len(job["batches"]) > 1) == ("paused", True, True)
    assert 0.003 < job["spend"]["usd"] <= 0.005


def test_a_cancelled_jobs_batch_that_is_out_of_reach_is_given_up_and_stays_charged(service, double):
    double.configure_batches(holds={"gone": "running"})
    job_id = service.submit("openai/gone", batch=True, budget_usd=1, **SMALL)
    eventually(lambda: [each["state"] for each in service.job(job_id)["batches"]] == ["running"])
    assert service.post("/v1/jobs/estimate", {"models": ["openai/gone"], **SMALL})["guess"]
    service.sql("UPDATE entrants SET model = 'removed/gone' WHERE job_id = %s", job_id)
    service.sql("UPDATE batches SET expires_at = now() WHERE state = 'running'")
    service.post(f"/v1/jobs/{job_id}/cancel")

    job = service.wait(job_id)
    assert "given up. There is no endpoint" in job["batches"][0]["error"]
    assert job["spend"]["usd"] > 11 * 500 / 1e6
    assert service.http.delete(f"/v1/jobs/{job_id}").status_code == 204


@pytest.mark.parametrize("model", ["deepseek/x", "proxy/x", "sim/selective"])
def test_an_endpoint_without_a_batch_api_is_refused(service, model):
    refusal = service.http.post("/v1/jobs", json={"models": ["openai/x", model], "batch": True})
    assert (refusal.status_code, "has no batch API" in refusal.json()["detail"]) == (422, True)


def test_a_schedule_says_when_its_batch_runs_could_overlap(service):
    job = {"models": ["openai/x"], "batch": True, **SMALL}
    for cron, budget, overlaps in (("@daily", 1, True), ("@weekly", 1, False), ("@weekly", 0.01, True)):
        body = {"cron": cron, "job": job | {"budget_usd": budget}, "paused": True}
        schedule = service.post("/v1/schedules", body)
        assert any("could overlap" in each for each in schedule["warnings"]) == overlaps


def test_caching_pays_on_a_long_question_and_is_off_where_nothing_would_read_it(service, double):
    rows = "".join(f"{'Background. ' * 300}Is {n} even?,yes,no,A\n" for n in range(3))
    service.post("/v1/suites", params={"name": "long"}, content=f"question,A,B,answer\n{rows}")
    double.configure(record=True)

    job = service.run("anthropic/claude-opus-5", suite="long")
    cached = service.sql(
        "SELECT step, cached_tokens > 0.9 * input_tokens FROM analysis.calls WHERE job_id = %s", job["id"]
    )
    assert set(cached) == {("choice", False), ("keep", True), ("bet", True)}

    for fields in ({"constrained": True}, {"signals": ["logprob"]}):
        double.reset(keep_behaviour=True)
        service.run("anthropic/claude-opus-5", suite="long", **fields)
        assert double.requests()
        assert "cache_control" not in str(double.requests())
