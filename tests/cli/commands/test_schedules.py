"""`metacog schedules`, `history`, `alerts` and `webhooks`."""

import json
import re

import pytest

GOOD, BAD = "sim/custom:accuracy=0.95", "sim/custom:accuracy=0.51"


def test_a_schedule_from_creation_to_deletion(metacog):
    options = (
        "--timezone Asia/Tokyo --name by-name --budget 2 --domain T4 --seed 3 --expect-model-id x-* --json"
    )
    made = metacog("schedules", "create", "sim/selective", "--cron", "0 2 * * *", *options.split()).json()
    job = {"models": ["sim/selective"], "domains": ["T4"], "suite": "battery", "suite_version": 1}
    assert (made["job"], made["expected_model_ids"]) == (job | {"budget_usd": 2, "seed": 3}, ["x-*"])
    assert "02:00 JST" in next(line for line in metacog("schedules").out.splitlines() if made["id"] in line)
    options = "--form fresh --clear budget --clear expected-model-ids --cron @weekly --json"
    changed = metacog("schedules", "change", "by-name", *options.split()).json()
    assert (changed["job"], changed["expected_model_ids"], changed["timezone"]) == (job, [], "Asia/Tokyo")
    assert metacog("schedules", "pause", "by-name", "--json").json()["state"] == "paused"
    assert "a fresh one each run" in metacog("schedules", "resume", made["id"]).out
    assert metacog("schedules", "delete", "by-name").code == 2
    assert metacog("schedules", "delete", "by-name", "--yes").code == 0
    gone = metacog("schedules", "show", "by-name")
    assert (gone.code, "There is no schedule" in gone.err) == (1, True)


def test_a_run_prints_its_change_and_history_shows_it(metacog, service, tmp_path):
    def body(model):
        return {"models": [{"model": model, "label": "watched"}], "domains": ["T4"], "items_per_domain": 60}

    baseline = service.wait(service.post("/v1/jobs", body(GOOD))["id"])["id"]
    made = metacog(
        "schedules", "create", "--like", baseline, "--baseline", baseline, "--cron", "@daily", "--json"
    ).json()
    (tmp_path / "job.json").write_text(json.dumps(body(BAD)), encoding="utf-16")
    assert metacog("schedules", "change", made["id"], "--job-file", "job.json").code == 0
    outcomes = [
        metacog("schedules", "run", made["id"]),
        metacog("schedules", "show", made["id"]),
        metacog("alerts", "--schedule", made["id"]),
        history := metacog("history", "watched"),
    ]
    for outcome in outcomes:
        assert (outcome.code, "watched: accuracy fell" in outcome.out) == (0, True), outcome
    assert all(each in history.out for each in ("SIMULATED", baseline, "Changes of conditions"))
    (latest,) = metacog("history", "watched", "--limit", 1, "--json").json()
    assert latest["schedule_id"] == made["id"]


def test_mistakes_are_explained(metacog):
    for words, code, said in (
        ("schedules create --cron @daily", 2, "Name the models"),
        ("schedules create sim/selective --cron nightly", 1, "five fields"),
        ("schedules create sim/selective --cron @daily --budget -1", 2, "--budget"),
        ("schedules change x --clear cron", 2, "is not one of"),
        ("history nobody", 0, "No scored job"),
        ("webhooks", 0, "There are no webhooks"),
        ("webhooks deliveries --state failed", 0, "No delivery"),
        ("webhooks test team", 1, "There is no webhook"),
        ("webhooks retry msg_1", 1, "There is no delivery"),
    ):
        outcome = metacog(*words.split())
        assert (outcome.code, said in outcome.err) == (code, True), outcome


def test_create_takes_every_option_of_run(metacog):
    run, create = (
        set(re.findall(r"--[a-z-]+", metacog(*words, "--help").out))
        for words in (["run"], ["schedules", "create"])
    )
    assert run - create == {"--detach"}  # it starts no job

    options = "--effort low --max-tokens 99 --repeats 2 --constrained --system Hello --paused --json"
    made = metacog("schedules", "create", "sim/selective", "--cron", "@daily", *options.split()).json()
    changed = metacog(
        "schedules", "change", made["id"], "--clear", "constrained", "--effort", "high", "--json"
    ).json()
    assert made["job"].pop("constrained")
    assert made["job"]["models"] == [{"model": "sim/selective", "system": "Hello"}]
    assert changed["job"] == made["job"] | {"params": {"effort": "high", "max_tokens": 99}, "repeats": 2}


def test_a_dry_run_gives_the_cost_of_a_month_and_a_pilot_measures_it(metacog, provider):
    create = ("schedules", "create", "paid/monthly", "--domain", "T4", "--cron", "0 2 * * 1-5")
    before = len(metacog("schedules", "--json").json())
    dry = metacog(*create, "--dry-run", "--json").json()
    assert (dry["guess"], provider.ledger()["requests"]) == (True, 0)
    assert dry["month"]["runs"] == pytest.approx(365.25 / 12 * 5 / 7, rel=0.01)
    assert dry["month"]["usd"] == pytest.approx(dry["month"]["runs"] * dry["usd"])

    measured = metacog(*create, "--pilot").out
    assert all(each in measured for each in ("Measured on", "A month, of 21.", "No schedule was created"))
    assert len(metacog("schedules", "--json").json()) == before


def test_a_pilot_prints_the_estimate_and_how_to_go_on(metacog, provider):
    pilot = metacog("run", "paid/cli-pilot", "--domain", "T4", "--pilot")
    assert (pilot.code, "Replies cut off" in pilot.out, "metacog jobs resume job_" in pilot.err) == (
        0,
        True,
        True,
    )
