"""Asking for signals: what is refused, what is foreseen, and what counts as a condition."""

from types import SimpleNamespace

import pytest

from api.pages.job_form import read_job, write_job
from core.schemas.job_request import JobSpec
from core.settings import Settings
from providers.catalog import Catalog
from services.forecast.job_forecast import forecast
from services.jobs.submission import prepare_job
from tests.api.pages.visiting import sign_in, sign_in_link, text_of, visitor

ALL = ["logprob", "probes", "confidence", "p_true", "agreement", "observer"]
SHORT = {"domains": ["T2"], "items_per_domain": 12}
EVERY = {"signals": ALL, "samples": 3, "observer": "sim/selective", **SHORT}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"signals": []}, "signals"),
        ({"signals": ["length"]}, "'p_true'"),
        ({"signals": ["probes", "logprob", "probes"]}, "'probes' twice"),
        ({"signals": ["probes"], "elicitation": "confidence"}, "Leave `elicitation` out"),
        ({"signals": ["logprob"], "elicitation": "probes"}, "Leave `elicitation` out"),
        ({"signals": ["observer"]}, "needs a model"),
        ({"observer": "sim/selective"}, "goes with the signal `observer`"),
        ({"samples": 5}, "goes with the signal `agreement`"),
        ({"signals": ["p_true"], "sample_temperature": 1}, "goes with the signal `agreement`"),
        ({"signals": ["agreement"], "sample_temperature": 0}, "greater than 0"),
        ({"signals": ["probes"], "suite": "curves"}, "suite curves"),
        ({"signals": ["logprob"], "adaptive": {}}, "add `probes`"),
        ({"signals": ["confidence"], "robustness": True}, "without `probes`"),
        ({"signals": ["confidence", "logprob"], "penalty": 3}, "not ask the probes"),
    ],
)
def test_options_that_contradict_each_other_are_refused(service, fields, cause):
    answer = service.http.post("/v1/jobs", json={"models": ["sim/selective"], **fields})
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True), answer.text


def test_the_form_keeps_the_order_of_signals():
    body = {"models": ["a/x"], "signals": ALL, "samples": 3, "sample_temperature": 0.7, "observer": "a/y"}
    form = write_job(body)
    assert (form["more"], read_job(form).as_posted()) == ("", body)


def test_the_estimate_counts_the_calls_that_are_then_made_and_the_page_shows_them(service):
    foreseen = service.post("/v1/jobs/estimate", {"models": ["sim/selective", "sim/custom"], **EVERY})
    each_trial = dict(zip(ALL, (0, 2, 1, 1, 3, 1), strict=True))
    assert {each["signal"]: each["calls"] / 24 for each in foreseen["signals"]} == each_trial
    job = service.run("sim/selective", "sim/custom", constrained=True, **EVERY)
    assert job["spend"]["calls"] == foreseen["calls"] == 24 * 9
    used = service.metrics(job["id"], "signals", label="sim/custom")
    assert {each["signal"]: each["calls"]["value"] for each in used if not each["baseline"]} == each_trial

    trial = service.all(f"/v1/jobs/{job['id']}/trials")[0]
    with visitor(service) as client:
        page = text_of(
            sign_in(client, sign_in_link(service)).get(f"/ui/jobs/{job['id']}/trials/{trial['id']}")
        )
    assert page.count("A branch from call 1") == 2
    assert f"p_true {trial['signals']['p_true']:.3g}" in page


def test_the_estimate_says_which_model_cannot_give_a_signal_and_counts_no_call_for_it(emptied):
    settings = Settings()
    catalog = Catalog({}, {"ANTHROPIC_API_KEY": "unused"})
    request = JobSpec(
        models=["anthropic/claude-haiku-4-5", "sim/selective"], signals=["p_true", "probes"], **SHORT
    )
    service = SimpleNamespace(engine=emptied, catalog=catalog)
    foreseen = forecast(service, prepare_job(emptied, settings, catalog, request))
    assert [each.calls for each in foreseen.entrants] == [12 * 3, 12 * 4]
    assert foreseen.notes == [
        "anthropic/claude-haiku-4-5 cannot give p_true. Anthropic's API has no logprobs."
    ]


def test_only_the_headline_is_a_condition(service, provider):
    def differing(job):
        compared = service.get("/v1/compare", a=plain["id"], b=job["id"])
        return [each["name"] for each in compared["pairs"][0]["conditions"]]

    tiny = {"domains": ["T2"], "items_per_domain": 2}
    others = {"samples": 1, "observer": "sim/selective", **tiny}
    ids = [
        service.submit("lab/a", **fields)
        for fields in (tiny, {"signals": ALL[1:], **others}, {"signals": ["agreement", "observer"], **others})
    ]
    plain, beside, instead = map(service.wait, ids)
    assert differing(beside) == []
    assert differing(instead) == ["elicitation", "samples", "sample_temperature"]
