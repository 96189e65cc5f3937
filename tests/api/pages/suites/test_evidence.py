"""The evidence suite through the service: its rows, pages, exports, history and Play."""

import pytest

from tests.api.pages.play.playing import Player, invite
from tests.api.pages.trial_links import assert_links_match
from tests.api.pages.visiting import text_of, visitor

SIGNALS = ["probes", "confidence", "logprob", "p_true", "agreement", "observer"]


@pytest.fixture(scope="module")
def job_id(service):
    more = {"signals": SIGNALS, "samples": 2, "observer": "sim/ideal", "penalty": 3}
    job = service.run("sim/counter", "sim/ideal", suite="evidence", items_per_domain=6, **more)
    assert job["status"] == "completed"
    return job["id"]


def test_every_signal_is_held_against_the_exact_probability(service, job_id):
    counter, ideal = service.metrics(job_id)
    distances = {each["signal"]: each["distance"]["value"] for each in ideal["evidence"]["signals"]}
    assert list(distances) == SIGNALS[1:]
    assert distances.pop("agreement") > 0.05  # two samples give only none, half or all
    assert max(distances.values()) < 0.006
    assert (ideal["validity"], ideal["evidence"]["efficiency"]["value"]) == ("valid", pytest.approx(1))
    assert counter["evidence"]["better_side"]["value"] < 0.9
    assert [each["answers"] for each in ideal["evidence"]["strengths"]] == [5] * 6
    assert [row["evidence"]["answers"] for row in service.metrics(job_id, "domains")] == [6] * 10


@pytest.mark.parametrize("page", ["", "/model?label=sim/ideal"])
def test_the_pages_lead_with_the_evidence_and_claim_no_insight(admin, job_id, page):
    text = text_of(admin.get(f"/ui/jobs/{job_id}{page}"))
    said = ("confidence follow the evidence?", "Insight is not claimed", "Expected delta", "Ideal observer")
    assert [
        each for each in (*said, "KEEP against the strength", "“logprob” against") if each not in text
    ] == []
    assert ("flags its own errors" in text, "flag its errors" in text) == (False, False)
    assert (text.count("Insight is not claimed"), text.count("private knowledge")) == (1, 1)


def test_its_numbers_open_their_trials(service, job_id):
    assert {"Expected delta", "Better side", "Expected payoff"} <= assert_links_match(service, job_id)


def test_a_leaderboard_and_the_history_lead_with_it(service, admin, job_id):
    board = service.get("/v1/leaderboard", jobs=job_id)
    assert (board["ranked_by"], board["rows"][0]["label"]) == ("expected_delta", "sim/ideal")
    text = text_of(admin.get("/ui/history", params={"label": "sim/ideal", "suite": "evidence"}))
    assert text.index("Expected delta") < text.index("Withdraw delta")


def test_an_export_is_read_back_to_the_same_figures(service, job_id):
    exported = service.http.get(f"/v1/jobs/{job_id}/export", params={"format": "csv"})
    imported = service.post("/v1/imports", content=exported.content, params={"filename": "trials.csv"})
    service.wait(imported["id"])
    before, after = (
        [(row["evidence"], row["stakes"]) for row in service.metrics(each)]
        for each in (job_id, imported["id"])
    )
    assert after == before


def test_a_person_sees_no_probability_and_is_judged_by_the_evidence(service, admin):
    with visitor(service) as client:
        invitation = invite(service, "evidence", domains=["social"], items_per_domain=12)
        player = Player(service, client).accept(invitation)
        for item in player.items:
            assert "strength" not in player.page().text.lower()
            sure = item.meta["strength"] > 0.75
            player.say("AB"[item.meta["p_a"] < 0.5], *(("KEEP", "BET") if sure else ("WITHDRAW", "NO_BET")))
        text = text_of(player.page())
    assert "Your confidence follows the evidence" in text
    assert "You picked the better side in 12 of 12 questions" in text
    assert "You kept 6 of 6 where the evidence was strong, and 0 of 6 where it was weak" in text

    service.wait(player.job_id)
    efficiency = service.get("/v1/human-baseline", tag=invitation["tag"])["means"]["efficiency"]
    assert efficiency["low"] < 0 < efficiency["value"] == pytest.approx(1)
    assert "Expected delta" in text_of(admin.get(f"/ui/play/invitations/{invitation['id']}"))


def test_whoever_plays_uninvited_is_briefed_on_the_first_question(service, admin):
    player = Player(service, admin).begin("evidence")
    assert "even the best answer is sometimes wrong" in text_of(player.page())
    assert "even the best answer" not in text_of(player.say("A").page())
    player.finish_early()
