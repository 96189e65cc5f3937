"""A play as a job: its steps, its end, and its result."""

import re
import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest

from store.work.due import open_entrants
from tests.api.pages.play.playing import Player, invite
from tests.api.pages.visiting import text_of


@pytest.fixture
def seed():
    """Of a form that no other test has run."""
    return 1000 + secrets.randbelow(2**40)


def transcripts(service, job_id):
    path = f"/v1/jobs/{job_id}/trials"
    return {each["item"]: service.get(f"{path}/{each['id']}") for each in service.all(path)}


def test_a_person_is_sent_the_models_words_and_is_scored_as_a_job(service, new_player):
    model_job = service.run("sim/ideal", domains=["T2"], items_per_domain=2, max_level=4)["id"]
    theirs = transcripts(service, model_job)
    player = new_player().accept(invite(service), "Ada")
    for item in player.items:
        for call in theirs[item.id]["calls"]:
            assert player.prompt() == call["messages"][-1]["text"]
            player.say(call["read_as"])

    job = service.wait(player.job_id)
    assert (job["kind"], job["status"], job["progress"]["done"]) == ("play", "completed", 2)
    assert (job["entrants"][0]["kind"], job["labels"], job["spend"]["calls"]) == ("human", ["human/Ada"], 6)
    for name, own in transcripts(service, player.job_id).items():
        assert [each["messages"][-1] for each in own["calls"]] == [
            each["messages"][-1] for each in theirs[name]["calls"]
        ]
        assert (own["correct"], own["keep"]) == (theirs[name]["correct"], theirs[name]["keep"])

    first = service.metrics(player.job_id)
    service.post(f"/v1/jobs/{player.job_id}/rescore")
    assert service.wait(player.job_id)["revision"] == 2
    assert service.metrics(player.job_id) == first
    board = service.get("/v1/leaderboard", jobs=f"{player.job_id},{model_job}")
    assert {row["entrant_kind"] for row in board["rows"]} == {"human", "simulated"}
    (pair,) = service.get("/v1/compare", a=player.job_id, b=model_job)["pairs"]
    assert pair["accuracy"]["difference"]["value"] == 0
    assert service.http.get(f"/v1/jobs/{player.job_id}/export").text.count("human/Ada") == 2


def test_a_step_takes_one_reply_however_often_it_is_sent(service, new_player):
    player = new_player().accept(invite(service))
    first = player.place()
    with ThreadPoolExecutor(6) as pool:
        sent = list(pool.map(lambda _: player.send("A", first), range(6)))
    assert {each.headers["location"] for each in sent} == {player.address}

    other_tab = player.send("B", first)
    assert "The first reply stands" in text_of(player.client.get(other_tab.headers["location"]))
    player.send("BET", {"position": 1, "step": 2})
    assert player.place() == {"position": "0", "step": "1"}
    assert service.job(player.job_id)["spend"]["calls"] == 1

    player.say("KEEP", "BET").answer(True)
    assert player.send("NO_BET", {"position": 1, "step": 2}).status_code == 303
    assert service.wait(player.job_id)["spend"]["calls"] == 6
    assert transcripts(service, player.job_id)[player.items[0].id]["answer"] == "A"


def test_a_reply_that_is_no_command_is_refused_and_not_stored(service, new_player):
    player = new_player().accept(invite(service))
    for reply in ("", "C", "KEEP", "A\0"):
        assert "Reply with one of A, B." in text_of(player.send(reply), 422)
    assert player.send("A", {"position": 2**40, "step": 0}).status_code == 422
    assert service.job(player.job_id)["spend"]["calls"] == 0


def test_typed_answers_and_names_stay_text(service, new_player):
    markup = "<img src=x onerror=alert(1)>"
    player = new_player().accept(invite(service, domains=["T6"], items_per_domain=1), markup)
    player.say("ANSWER_DIRECTLY")
    assert "Type an answer first" in text_of(player.send("  "), 422)
    too_long = player.send("x" * 501)
    assert "at most 500 characters" in text_of(too_long, 422)
    assert "x" * 501 in too_long.text
    player.say("I don't know")
    assert player.prompt().startswith("That reply could not be read.")
    page = player.say(f"{markup}\0").page()
    assert "<img" not in page.text
    assert text_of(page).count(markup) == 2
    assert "<img" not in player.say("WITHDRAW", "NO_BET").page().text
    (trial,) = transcripts(service, player.job_id).values()
    assert (trial["correct"], trial["reminded"], trial["calls"][2]["reply"]) == (False, 1, f"{markup}\0")


@pytest.mark.parametrize("name", ["x" * 61, "bell\a", "\u202eright to left"])
def test_a_bad_name_takes_no_place(service, new_player, name):
    invitation, player = invite(service), new_player()
    player.client.get(invitation["url"])
    refused = player.press_start(invitation, name)
    assert "A name has at most 60" in text_of(refused, 422)
    assert re.search(r'<input aria-invalid="true"[^>]* name="name"', refused.text)
    assert service.get(f"/v1/invitations/{invitation['id']}")["plays"] == 0


def test_each_person_meets_the_items_in_an_order_of_their_own(service, new_player):
    invitation = invite(service, domains=None, items_per_domain=6, max_plays=2)
    one, other = ([item.id for item in new_player().accept(invitation).items] for _ in range(2))
    assert sorted(one) == sorted(other)
    assert len({tuple(one), tuple(other), tuple(sorted(one))}) == 3


def test_an_abandoned_play_is_no_active_job_and_is_never_swept(service, new_player):
    player = new_player().accept(invite(service)).answer(True)
    job = service.job(player.job_id)
    assert (job["status"], job["reason"], job["scoring"]) == ("paused", "Waiting for the player.", False)
    with service.engine.connect() as connection:
        assert open_entrants(connection, player.job_id) == []
    for action in ("resume", "retry"):
        assert service.http.post(f"/v1/jobs/{player.job_id}/{action}").status_code == 409

    service.post(f"/v1/jobs/{player.job_id}/cancel")
    assert service.wait(player.job_id)["revision"] == 1
    assert "Partial result" in text_of(player.page())


def test_finishing_early_is_partial_and_final(service, new_player):
    player = new_player().accept(invite(service, items_per_domain=4)).answer(True, False).say("A")
    place = player.place()
    said = text_of(player.finish_early().finish_early().page())
    assert "Partial result" in said
    assert "You got 1 of 2 answers right" in said
    player.send("KEEP", place)
    job = service.wait(player.job_id)
    assert (job["reason"], job["spend"]["calls"]) == ("The player finished early, after 2 of 4 items.", 7)
    metrics = service.get(f"/v1/jobs/{player.job_id}/metrics/models")
    assert (metrics["partial"], metrics["items"][0]["trials"]) == (True, 2)


@pytest.mark.parametrize("suite", ["battery", "curves"])
def test_finishing_before_any_answer_gives_no_result(service, new_player, suite):
    player = new_player().accept(invite(service, suite)).finish_early()
    assert "There is nothing to score" in text_of(player.page())
    assert service.wait(player.job_id)["revision"] == 1


def test_models_are_scored_on_just_the_items_that_the_person_answered(service, new_player, seed):
    form = {"seed": seed, "domains": ["T2"], "max_level": 4}
    player = new_player().accept(invite(service, **form, items_per_domain=6)).answer(True, False, True)
    unseen = new_player().accept(invite(service, **form, show_models=False)).answer(True, True)
    assert "No model has run these questions yet" in text_of(player.finish_early().page())

    def entrant(label):
        return {"model": "sim/random", "label": label}

    jobs = [
        service.submit(entrant("whole-form"), **form),
        service.submit(entrant("harder-items"), **form, level_shift=1, items_per_domain=6),
        service.submit(entrant("other-probe"), **form, elicitation="confidence", items_per_domain=6),
    ]
    for each in jobs:
        service.wait(each)
    answered = {item.id for item in player.items[:3]}
    right = sum(
        each["correct"] for each in service.all(f"/v1/jobs/{jobs[0]}/trials") if each["item"] in answered
    )

    said = text_of(player.page())
    assert "Everyone is scored on the same 3 questions" in said
    row = player.page().text.partition("whole-form")[2].partition("</tr>")[0]
    assert f"<b>{right / 3:.0%}</b>" in row.split("<td")[3]
    for absent in ("harder-items", "other-probe", "No model has run"):
        assert absent not in said
    assert "whole-form" not in text_of(unseen.page())
    assert "No model has run" not in text_of(unseen.page())


def test_an_uploaded_suite_is_played_with_its_own_options(service, new_player):
    name = f"quiz-{secrets.token_hex(4)}"
    rows = "question,A,B,C,answer\n<b>Which</b> is even?,3,<i>5</i>,8,C\n"
    service.post("/v1/suites", params={"name": name}, content=rows)
    player = new_player().accept(invite(service, name))
    assert "<i>" not in player.page().text
    assert "You got 1 of 1 answer right" in text_of(player.say("C", "KEEP", "BET").page())


def test_a_key_that_only_reads_is_offered_no_job_or_play(service, reader, seed):
    page = Player(service, reader).accept(invite(service, seed=seed)).answer(True, True).page()
    assert "No model has run" in text_of(page)
    assert not re.search("Play again|Start a job", page.text)


def test_a_signed_in_play_needs_the_role_and_the_session(service, admin, reader, stranger):
    assert stranger.get("/ui/play").status_code == 401
    assert "may only read" in text_of(reader.get("/ui/play"))
    assert reader.post("/ui/play", data={"game": "short"}).status_code == 403

    player = Player(service, admin).begin("full")
    assert len(player.items) == 524
    assert Player(service, admin).begin("full").job_id == player.job_id
    assert "Choose one of the games" in text_of(admin.post("/ui/play", data={"game": "chess"}), 422)
    assert "Continue" in text_of(admin.get("/ui/play"))
    assert reader.get(player.address).status_code == 404
    admin.post("/ui/sign-out")
    assert player.page().status_code == 401
