"""Invitations: what they open, when they stop, and the baseline that they collect."""

import csv
import io
import json
import secrets
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.api.pages.play.playing import Player, invite
from tests.api.pages.visiting import new_key, text_of


@pytest.fixture
def tag():
    return f"study/{secrets.token_hex(4)}"


def as_key(key):
    return {"Authorization": f"Bearer {key['key']}"}


def expire(service, invitation, ago):
    statement = "UPDATE invitations SET expires_at = now() - CAST(%s AS interval) WHERE id = %s"
    service.sql(statement, ago, invitation["id"])


def test_the_link_is_shown_once_and_stored_hashed(service, admin):
    invitation = invite(service)
    assert (invitation["state"], invitation["tag"]) == ("open", invitation["id"])
    ((stored,),) = service.sql("SELECT CAST(i AS text) FROM invitations i WHERE id = %s", invitation["id"])
    page = admin.get(f"/ui/play/invitations/{invitation['id']}")
    assert invitation["id"] in text_of(page)
    for kept in (stored, service.http.get("/v1/invitations").text, page.text):
        assert invitation["token"] not in kept


def test_an_invitation_opens_its_own_plays_and_nothing_else(service, new_player):
    invitation = invite(service, max_plays=2)
    player, other = new_player().accept(invitation).answer(True, True), new_player().accept(invitation)
    assert "Your result" in text_of(player.page())
    assert "/ui/jobs" not in player.page().text

    client, job = player.client, player.job_id
    closed = ["jobs", f"jobs/{job}", f"jobs/{job}/trials", "play", "play/invitations", "history", "schedules"]
    closed += [f"play/invitations/{invitation['id']}{rest}" for rest in ("", "/export?table=trials")]
    assert {client.get(f"/ui/{path}").status_code for path in closed} == {401}
    for path in ("play", "play/invitations", f"play/invitations/{invitation['id']}/revoke"):
        assert client.post(f"/ui/{path}", data={"game": "curves"}).status_code == 401
    for secret in (invitation["token"], *client.cookies.values()):
        assert client.get("/v1/jobs", headers=as_key({"key": secret})).status_code == 401
        assert client.post("/ui/sign-in", data={"token": secret}).status_code == 401

    assert client.get(other.address).status_code == 404
    assert client.post(other.address, data=other.place() | {"reply": "A"}).status_code == 404
    assert client.post(f"{other.address}/finish").status_code == 404
    assert new_player().client.get(other.address).status_code == 404
    assert "no invitation" in text_of(client.get("/ui/invitation", params={"token": "wrong"}), 404)


def test_people_who_start_at_once_take_no_more_places_than_there_are(service, new_player):
    invitation = invite(service, max_plays=3)
    players = [new_player() for _ in range(8)]
    for each in players:
        each.client.get(invitation["url"])
    with ThreadPoolExecutor(8) as pool:
        statuses = sorted(pool.map(lambda each: each.press_start(invitation).status_code, players))
    assert statuses == [303] * 3 + [403] * 5
    begun = service.all("/v1/jobs", tag=invitation["tag"])
    assert len(begun) == 3
    service.http.delete(f"/v1/jobs/{begun[0]['id']}").raise_for_status()
    assert "are taken" in text_of(new_player().client.get(invitation["url"]), 403)


def test_a_double_click_takes_one_place_and_a_preview_none(service, new_player):
    invitation, player = invite(service), new_player()
    assert "needs a cookie" in text_of(new_player().press_start(invitation), 422)
    assert "Battery: 2 questions" in text_of(player.client.get(invitation["url"]))
    assert service.get(f"/v1/invitations/{invitation['id']}")["plays"] == 0
    with ThreadPoolExecutor(4) as pool:
        sent = list(pool.map(lambda _: player.press_start(invitation).headers["location"], range(4)))
    assert len(set(sent)) == 1
    assert service.get(f"/v1/invitations/{invitation['id']}")["state"] == "full"
    assert sent[0] in player.client.get(invitation["url"]).text


def test_start_goes_on_only_with_the_play_of_the_same_name(service, admin, new_player):
    invitation = invite(service, max_plays=9)
    invited, signed_in = new_player(), Player(service, admin)
    ways = {"A": partial(invited.accept, invitation), "OPTION A": partial(signed_in.begin, "curves")}
    for reply, start in ways.items():
        jobs = [start(name).say(reply).job_id for name in ("Ada", "Bob", "", "")]
        assert len(set(jobs)) == 4
        assert start(" a\u200dDA\u200b").job_id == jobs[0]
    assert service.get(f"/v1/invitations/{invitation['id']}")["plays"] == 4
    assert "give a name or code of your own" in text_of(invited.client.get(invitation["url"]))


def test_a_closed_invitation_says_why_to_someone_who_has_played(service, new_player):
    invitation = invite(service)
    player = new_player().accept(invitation, "Ada").say("A")
    assert "are taken" in text_of(player.press_start(invitation, "Bob"), 403)
    page = player.client.get(invitation["url"])
    assert ("are taken" in text_of(page), player.address in page.text) == (True, True)
    expire(service, invitation, "1 second")
    assert "has expired" in text_of(player.client.get(invitation["url"]))
    service.http.delete(f"/v1/invitations/{invitation['id']}").raise_for_status()
    page = player.client.get(invitation["url"])
    assert ("withdrawn" in text_of(page, 403), player.address in page.text) == (True, False)
    assert "withdrawn" in text_of(player.press_start(invitation, "Ada"), 403)


def test_expiry_stops_new_plays_at_once_and_begun_ones_a_day_later(service, new_player):
    invitation = invite(service, max_plays=5)
    player, late = new_player().accept(invitation), new_player()
    late.client.get(invitation["url"])
    expire(service, invitation, "1 second")
    assert "has expired" in text_of(late.press_start(invitation), 403)
    assert "has expired" in text_of(late.client.get(invitation["url"]), 403)
    place = player.say("A").place()
    expire(service, invitation, "25 hours")
    assert "has expired" in text_of(player.send("KEEP", place), 403)


@pytest.mark.parametrize("revoked", ["invitation", "key"])
def test_revoking_it_or_its_key_shuts_players_out_and_keeps_their_answers(service, new_player, revoked):
    key = new_key(service, "run")
    body = {"suite": "curves", "max_plays": 5}
    invitation = service.post("/v1/invitations", body, headers=as_key(key))
    invitation["token"] = invitation["url"].partition("token=")[2]
    player = new_player().accept(invitation).say("OPTION A")
    place = player.place()
    path = f"/v1/invitations/{invitation['id']}"
    service.http.delete(path if revoked == "invitation" else f"/v1/keys/{key['id']}").raise_for_status()
    assert service.get(path)["state"] == "revoked"
    for response in (player.page(), player.send("OPTION A", place), player.press_start(invitation)):
        assert "withdrawn" in text_of(response, 403)
    assert service.job(player.job_id)["progress"]["done"] == 1


def test_who_may_make_and_revoke_one(service, reader):
    body, invitation = {"suite": "curves"}, invite(service)
    read, run = (as_key(new_key(service, role)) for role in ("read", "run"))
    assert service.http.post("/v1/invitations", json=body, headers=read).status_code == 403
    assert reader.post("/ui/play/invitations", data={"game": "curves"}).status_code == 403
    assert service.http.delete(f"/v1/invitations/{invitation['id']}", headers=run).status_code == 403
    own = service.post("/v1/invitations", body, headers=run)
    assert service.http.delete(f"/v1/invitations/{own['id']}", headers=run).json()["state"] == "revoked"
    assert service.http.delete("/v1/invitations/inv_none").status_code == 404


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"suite": "chess"}, "no suite 'chess'"),
        ({"max_plays": 0}, "max_plays"),
        ({"max_plays": 1001}, "max_plays"),
        ({"days": 366}, "days"),
        ({"tag": "a\nb"}, "tag"),
        ({"domains": ["T9"]}, "no domain 'T9'"),
    ],
)
def test_a_bad_invitation_is_refused_with_its_cause(service, fields, named):
    response = service.http.post("/v1/invitations", json={"suite": "curves"} | fields)
    assert response.status_code == 422
    assert named in response.json()["detail"]


def test_a_form_too_long_to_play_is_refused(service):
    name = f"long-{secrets.token_hex(4)}"
    rows = "question,answer\n" + "".join(f"Twice {each}?,{2 * each}\n" for each in range(2001))
    service.post("/v1/suites", params={"name": name}, content=rows)
    assert "at most 2,000" in service.http.post("/v1/invitations", json={"suite": name}).json()["detail"]
    assert invite(service, name, items_per_domain=5)["form"]["items"] == 5


def test_a_tag_holds_one_form_and_a_bounded_number_of_plays(service, admin, tag):
    for _ in range(5):
        invite(service, tag=tag, max_plays=1000)
    with pytest.raises(AssertionError, match=r"409.*at most 5,000 plays"):
        invite(service, tag=tag)
    form = {"game": "curves", "max_plays": "1", "days": "1", "tag": tag}
    assert "rests on one form" in text_of(admin.post("/ui/play/invitations", data=form), 409)
    first = service.get("/v1/invitations", tag=tag, limit=3)
    assert len(service.get("/v1/invitations", tag=tag, cursor=first["next"])["items"]) == 2


def test_invitations_with_one_tag_feed_one_baseline(service, new_player, tag):
    one, other = (invite(service, tag=tag, max_plays=2) for _ in range(2))
    assert service.get("/v1/human-baseline", tag=tag)["means"]["accuracy"]["value"] is None
    ended = [
        new_player().accept(one, "=Ada").answer(True, True),
        new_player().accept(other, "=Ada").answer(True, False),
        new_player().accept(other, "Early").answer(False).finish_early(),
    ]
    new_player().accept(one, "Unfinished").answer(True)
    for each in ended:
        service.wait(each.job_id)

    baseline = service.get("/v1/human-baseline", tag=tag)
    assert (baseline["finished"], baseline["partial"], baseline["unscored"]) == (2, 1, 1)
    assert [each["metrics"]["accuracy"]["value"] for each in baseline["people"]] == [1, 0.5, 0]
    accuracy, delta = (baseline["means"][name] for name in ("accuracy", "withdraw_delta"))
    assert (accuracy["value"], accuracy["people"], delta["value"], delta["people"]) == (0.75, 2, 1, 1)
    assert accuracy["low"] < 0.5

    def export(table):
        return service.http.get("/v1/human-baseline/export", params={"tag": tag, "table": table}).content

    people = list(csv.DictReader(io.StringIO(export("people").decode("utf-8-sig"))))
    assert [each["job"] for each in people] == [each.job_id for each in ended]
    assert b"Unfinished" not in export("trials")
    imported = service.wait(service.post("/v1/imports", content=export("trials"))["id"])
    assert imported["labels"] == [each["label"] for each in baseline["people"]]
    assert {each["kind"] for each in imported["entrants"]} == {"human"}
    assert service.http.get("/v1/human-baseline", params={"tag": "none"}).status_code == 404


def test_a_person_counts_once_by_their_first_play(service, admin, new_player, tag):
    one, other = (invite(service, tag=tag, max_plays=9) for _ in range(2))
    shared, name = new_player(), "علی\u200cرضا"
    jobs = [
        shared.accept(one, name).finish_early().job_id,  # nothing was answered, so the next is the first
        shared.accept(one, name).answer(False, False).job_id,
        shared.accept(other, "علیرضا").answer(True, True).job_id,
        shared.accept(one).answer(True, True).job_id,
    ]
    assert "A repeat." in text_of(shared.page())
    jobs.append(shared.accept(one, "👩\u200d🔬").answer(True, False).job_id)
    assert "A repeat." not in text_of(shared.page())
    for each in jobs:
        service.wait(each)

    baseline = service.get("/v1/human-baseline", tag=tag)
    assert (baseline["finished"], baseline["partial"], baseline["unscored"]) == (2, 0, 0)
    assert (baseline["means"]["accuracy"]["value"], baseline["means"]["accuracy"]["people"]) == (0.25, 2)
    assert [each["job"] for each in baseline["repeats"]] == [jobs[0], jobs[2], jobs[3]]
    assert admin.get(f"/ui/play/invitations/{one['id']}").text.count(">repeat<") == 3
    exported = service.http.get("/v1/human-baseline/export", params={"tag": tag, "table": "trials"})
    imported = service.wait(service.post("/v1/imports", content=exported.content)["id"])
    assert imported["labels"] == [f"human/{name}", "human/👩\u200d🔬"]


def test_exports_give_the_order_and_the_time_of_each_reply(service, new_player, tag):
    player = new_player().accept(invite(service, tag=tag))
    for seconds, reply in zip((100, 20, 30, 400, 50, 60), ("A", "KEEP", "BET") * 2, strict=True):
        statement = "UPDATE plays SET asked_at = now() - make_interval(secs => %s) WHERE job_id = %s"
        place = player.place()
        service.sql(statement, seconds, player.job_id)
        player.send(reply, place)
    service.wait(player.job_id)
    for path in (f"jobs/{player.job_id}/export?", f"human-baseline/export?tag={tag}&table=trials&"):
        rows = list(csv.DictReader(io.StringIO(service.http.get(f"/v1/{path}format=csv").text)))
        assert {row["item"]: int(row["presentation_order"]) for row in rows} == {
            item.id: at for at, item in enumerate(player.items, 1)
        }
        tens = [[int(row[name]) // 10_000 for name in ("response_ms", "latency_ms")] for row in rows]
        assert tens == [[10, 15], [40, 51]]
        assert [each["ms"] // 10_000 for each in json.loads(rows[0]["step_latencies"])] == [10, 2, 3]
        parquet = service.http.get(f"/v1/{path}format=parquet").content
        assert service.post("/v1/imports", params={"dry_run": True}, content=parquet)["reading"]["rows"] == 2
