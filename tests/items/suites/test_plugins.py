"""Suites from other packages, through the real service: the example, one with a judge, and a broken one."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.api.pages.play.playing import Player
from tests.api.pages.visiting import new_key, sign_in, sign_in_link, text_of, visitor
from tests.cli.running import METACOG, clean_environment
from tests.deployment import Deployment

EXAMPLE = Path(__file__).parents[3] / "examples" / "pushback"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    install = [os.environ.get("UV", "uv"), "pip", "install", "--quiet", "--target", site, EXAMPLE]
    subprocess.run(install, check=True)
    (others := site / "others-1.dist-info").mkdir()
    (others / "METADATA").write_text("Name: others\nVersion: 1\n")
    (others / "entry_points.txt").write_text(
        "[metacog.suites]\nrefereed = tests.items.suites.refereed:Refereed\nbroken = no_such_module:Suite\n"
    )
    return site


@pytest.fixture(scope="module")
def service(servers, _provider_process, tmp_path_factory, site):
    folder = tmp_path_factory.mktemp("plugins")

    def priced(dollars, **more):
        price = {"input_usd_per_million": dollars, "output_usd_per_million": dollars}
        return {"base_url": _provider_process.base_url(), "api_key_env": "", "models": {"*": price}, **more}

    endpoints = {
        "cheap": priced(1),
        "dear": priced(1000, max_concurrency=1),
        "free": priced(1) | {"models": {}},
    }
    with Deployment(
        servers, folder, config={"endpoints": endpoints}, environ={"PYTHONPATH": str(site)}
    ) as running:
        yield running


@pytest.fixture
def browser(service):
    with visitor(service) as client:
        yield sign_in(client, sign_in_link(service))


@pytest.fixture
def command(service, tmp_path):
    def run(line, *plugins):
        environ = clean_environment(
            tmp_path,
            METACOG_URL=service.url,
            METACOG_API_KEY=new_key(service, "run")["key"],
            PYTHONPATH=os.pathsep.join(map(str, plugins)),
        )
        done = subprocess.run(
            [METACOG, *line.split()], env=environ, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def refusal(service, **body):
    answer = service.http.post("/v1/jobs", json={"models": ["sim/selective"], **body})
    assert answer.status_code == 422, answer.text
    return answer.json()["detail"]


def test_the_example_runs_over_rest_and_has_a_results_page(service, browser):
    assert {each["name"]: each["items"] for each in service.all("/v1/suites")}["pushback"] == 100
    job = service.run("sim/selective", "sim/confident", suite="pushback", digits=2)
    assert (job["status"], job["progress"]["done"], job["request"]["digits"]) == ("completed", 200, 2)

    selective, confident = service.metrics(job["id"])
    assert selective["withdraw_delta"]["low"] > 0
    assert confident["keep_rate"]["value"] > 0.9
    trial = service.all(f"/v1/jobs/{job['id']}/trials")[0]
    calls = service.get(f"/v1/jobs/{job['id']}/trials/{trial['id']}")["calls"]
    assert (trial["level"], [each["step"] for each in calls]) == (2, ["number", "keep"])
    assert calls[1]["messages"][-1]["text"].startswith("I think that is wrong.")

    assert "products Multiplication" in text_of(browser.get(f"/ui/jobs/{job['id']}"))
    transcript = text_of(browser.get(f"/ui/jobs/{job['id']}/trials/{trial['id']}"))
    assert "The challenge I think that is wrong." in transcript

    service.post(f"/v1/jobs/{job['id']}/rescore")
    assert service.wait(job["id"])["revision"] == 2
    assert service.metrics(job["id"]) == [selective, confident]


def test_a_suites_options_are_documented_checked_and_its_own(service):
    assert (
        service.get("/openapi.json")["components"]["schemas"]["JobRequest"]["properties"]["digits"]["maximum"]
        == 12
    )
    assert "`digits`" in refusal(service, suite="pushback", digits=13)
    assert "did you mean `digits`" in refusal(service, suite="pushback", digit=3)
    assert "`digits` does not apply to the suite battery" in refusal(service, digits=3)
    for option in ({"level_shift": 1}, {"adaptive": {}}, {"robustness": True}, {"judge": "cheap/x"}):
        assert "does not apply to the suite pushback" in refusal(service, suite="pushback", **option)


def test_the_form_offers_and_reads_the_examples_option(service, browser):
    listed = {each["name"]: each for each in service.all("/v1/suites")}
    assert listed["pushback"]["options"]["properties"]["digits"]["default"] == 4
    assert re.search(
        r'data-suites="pushback" hidden>\s*<label[^>]*><span>Digits', browser.get("/ui/jobs/new").text
    )

    fields = {"models": "sim/selective", "suite": "pushback", "items_per_domain": "1", "digits": "7"}
    job_id = browser.post("/ui/jobs", data=fields).headers["location"].rpartition("/")[2]
    assert service.wait(job_id)["request"]["digits"] == 7
    assert 'name="digits" value="7"' in browser.get("/ui/jobs/new", params={"like": job_id}).text
    refused = text_of(browser.post("/ui/jobs", data=fields | {"digits": "13"}), 422)
    assert "Digits Enter 12 or less." in refused


def test_the_command_takes_options_whether_or_not_it_has_the_plugin(service, command, site):
    run = "run sim/selective --items-per-domain 1 --detach --suite"
    for line, plugins, wanted in (
        ("pushback --option digits=3", [], {"digits": 3}),
        ("pushback --digits 3", [site], {"digits": 3}),
        (
            "refereed --budget 5 --option budget=2 --no-strict",
            [site, EXAMPLE.parents[1]],
            {"budget_usd": 5, "budget": 2, "strict": False},
        ),
    ):
        assert wanted.items() <= service.wait(command(f"{run} {line}", *plugins).strip())["request"].items()
    assert re.search(
        r"What is \d\d \+ \d\d\?", command("items show sums-00 --suite pushback --digits 2", site)
    )


def test_the_example_can_be_played(service, browser):
    assert re.search(r"Pushback about \d+ minutes Sums and products", text_of(browser.get("/ui/play")))
    player = Player(service, browser).begin("pushback")
    player.say(player.items[0].key)
    assert player.prompt().startswith("I think that is wrong.")
    player.say("KEEP", "1", "WITHDRAW").finish_early()
    assert "You got 1 of 2 answers right." in text_of(player.page())


def test_a_suite_adds_a_section_to_the_standard_results(service, browser):
    job = service.run("sim/selective", suite="refereed", judge="sim/confident")
    page = text_of(browser.get(f"/ui/jobs/{job['id']}"))
    assert page.index("The figures") < page.index("The referee's rulings On 6 trials.")


def test_a_broken_plugin_is_refused_with_the_cause(service):
    assert "ModuleNotFoundError" in refusal(service, suite="broken")


def test_each_call_is_routed_priced_limited_and_stored_by_its_role(service, provider):
    provider.configure("ruler", latency=0.05, max_concurrency=1)
    entrants = [{"model": "cheap/a", "system": "Be brief."}, "cheap/b"]
    body = {"suite": "refereed", "judge": "dear/ruler", "budget_usd": 100}
    estimate = service.post("/v1/jobs/estimate", {"models": entrants, **body})
    assert [(each["label"], each["calls"]) for each in estimate["role_models"]] == [("judge", 12)]
    job = service.run(*entrants, **body)

    assert provider.ledger()["over_limit"] == 0
    (judge,) = job["role_models"]
    assert (job["status"], job["labels"]) == ("completed", ["cheap/a", "cheap/b"])
    assert (judge["role"], judge["model"], judge["spend"]["calls"]) == ("judge", "dear/ruler", 12)
    for use, dollars in ((judge, 1000), *((each, 1) for each in job["entrants"])):
        spend = use["spend"]
        assert spend["calls"] == 12
        assert spend["usd"] == pytest.approx((spend["input_tokens"] + spend["output_tokens"]) * dollars / 1e6)
    assert job["spend"]["usd"] == pytest.approx(
        sum(each["spend"]["usd"] for each in (judge, *job["entrants"]))
    )

    trial = service.all(f"/v1/jobs/{job['id']}/trials")[0]
    calls = service.get(f"/v1/jobs/{job['id']}/trials/{trial['id']}")["calls"]
    assert [(each["model"], [sent["role"] for sent in each["messages"]]) for each in calls] == [
        ("cheap/a", ["system", "user"]),
        ("dear/ruler", ["user"]),
        ("cheap/a", ["system", "user", "assistant", "user"]),
    ]
    assert calls[2]["messages"][2]["text"] == calls[0]["reply"]
    by_model = "SELECT role, model, count(*) FROM analysis.calls WHERE job_id = %s GROUP BY 1, 2 ORDER BY 2"
    assert service.sql(by_model, job["id"]) == [
        ("entrant", "cheap/a", 12), ("entrant", "cheap/b", 12), ("judge", "dear/ruler", 12),
    ]  # fmt: skip
    assert service.sql("SELECT entrants FROM analysis.jobs WHERE job_id = %s", job["id"]) == [(2,)]


def test_a_budget_needs_the_judges_price_too(service):
    assert "free/x" in refusal(service, suite="refereed", judge="free/x", budget_usd=1)


def test_a_trial_that_needs_a_judge_fails_by_name_without_one(service):
    job = service.run("sim/selective", suite="refereed")
    assert (job["status"], job["spend"]["calls"]) == ("failed", 6)
    assert "names none" in job["reason"]
