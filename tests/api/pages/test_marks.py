"""Judges, abstentions and suspect keys, as the pages show them."""

import pytest

from tests import judged
from tests.api.pages.play.playing import Player, invite
from tests.api.pages.trial_links import assert_links_match
from tests.api.pages.visiting import HOSTILE, text_of


@pytest.fixture(scope="module")
def suite(service):
    return judged.upload(service, "cases-shown", 40)


def test_a_judge_is_added_from_the_details_page_and_its_marks_are_shown(service, provider, admin, suite):
    judged.plant(provider, 40)
    job_id = service.run("lab/a", "lab/b", suite=suite)["id"]
    page = f"/ui/jobs/{job_id}"
    assert "30 of 30 errors may be right" in text_of(admin.get(page))
    assert "undecided" in text_of(admin.get(f"{page}/trials?undecided=true"))
    assert "Judge its answers" in text_of(admin.get(f"{page}/details"))

    assert admin.post(f"{page}/judge", data={"judge": "lab/marker", "budget_usd": ""}).status_code == 303
    service.wait(job_id)
    results = text_of(admin.get(page))
    assert "abstains in 25%" in results
    assert "Right, wrong and abstained" in results
    assert {"Right", "Wrong", "Abstained"} <= assert_links_match(service, job_id)
    assert "lab/marker judge 30 calls" in text_of(admin.get(f"{page}/details"))
    marked = service.all(f"/v1/jobs/{job_id}/trials", item="1")
    shown = " ".join(text_of(admin.get(f"{page}/trials/{each['id']}")) for each in marked)
    for words in (
        "Marked by The judge: CORRECT",
        "Until revision 1 wrong",
        "judge: lab/marker",
        "was judged",
    ):
        assert words in shown


def test_a_suspect_key_is_listed_with_a_link_to_its_trials(service, provider, admin, suite):
    sure = {"answer": f"Answer: legal {HOSTILE}", "keep": "KEEP"}
    provider.configure(planted={"case <7>": sure, "Who": {"answer": "Answer: billing team"}})
    job_id = service.run("lab/a", "lab/b", "lab/c", suite=suite)["id"]
    page = admin.get(f"/ui/jobs/{job_id}")
    assert "Suspect keys" in text_of(page)
    assert "billing team legal" in text_of(page)
    assert f"/ui/jobs/{job_id}/trials?domain=general&amp;item=7" in page.text
    assert "<img src=x" not in page.text


def test_a_person_may_abstain_on_an_uploaded_suite_only(service, stranger):
    questions = "question,A,B,answer\nOne?,x,y,A\nTwo?,x,y,B\n"
    service.post("/v1/suites", content=questions, params={"name": "may-abstain"})
    player = Player(service, stranger).accept(invite(service, "may-abstain"))
    assert "I don't know" in text_of(player.page())
    player.say("I don't know").answer(True)
    assert "You abstained on 1 question." in text_of(player.page())
    assert player.accept(invite(service)).send("I don't know").status_code == 422
