"""Starting, uploading and steering, over plain HTTP."""

import re

import pytest

from api.pages import app as dashboard
from api.pages.job_form import read_job, write_job
from items.suites.job_request import JobRequest
from tests.api.pages.visiting import new_key, sign_in, sign_in_link, text_of, visitor
from tests.deployment import Deployment, eventually

SHORT = {"models": "sim/selective", "items_per_domain": "2"}


def routes(method):
    found = [
        route.path for router in dashboard._ROUTERS for route in router.routes if method in route.methods
    ]
    assert len(found) > 5
    return ["/ui" + re.sub(r"\{\w+\}", "1", path.replace("{action}", "pause")) for path in found]


def made_by(response):
    assert response.status_code == 303, response.text
    return response.headers["location"].rpartition("/")[2]


def test_every_page_needs_a_session(stranger):
    for method in ("GET", "POST"):
        for path in routes(method):
            assert "metacog dashboard" in text_of(stranger.request(method, path), 401), path


def test_a_reader_can_change_nothing_and_is_offered_nothing(reader):
    for path in routes("POST"):
        assert "yours has read" in text_of(reader.post(path, data=SHORT), 403), path
    assert "New job" not in text_of(reader.get("/ui/jobs"))


def test_a_session_spends_within_its_keys_cap_and_role(service, stranger):
    sign_in(stranger, sign_in_link(service, new_key(service, "run", cap_usd=1)["key"]))
    assert "cap" in text_of(stranger.post("/ui/jobs", data={"models": "paid/x", "budget_usd": "5"}), 403)
    assert stranger.post("/ui/jobs/any/delete").status_code == 403


def test_an_empty_service_says_what_to_do_first(servers, tmp_path):
    with Deployment(servers, tmp_path, workers=0) as empty, visitor(empty) as client:
        sign_in(client, sign_in_link(empty))
        assert "Set up the demo" in text_of(client.get("/", follow_redirects=True))
        assert "Nothing to compare yet" in text_of(client.get("/ui/compare"))
        assert "No history yet" in text_of(client.get("/ui/history"))
        assert "New schedule" in text_of(client.get("/ui/schedules"))
        waiting = made_by(client.post("/ui/jobs", data=SHORT))
        assert "No worker is alive" in text_of(client.get(f"/ui/jobs/{waiting}"))


def test_a_form_sent_twice_makes_one_job(admin):
    first, again, other = (made_by(admin.post("/ui/jobs", data=SHORT | {"once": each})) for each in "aab")
    assert first == again != other


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"models": " "}, "at least one model"),
        ({"models": "nowhere/x"}, "nowhere"),
        ({"models": "{broken"}, "not valid JSON"),
        ({"budget_usd": "nan"}, "Enter an amount in US dollars"),
        ({"more": "[]"}, "JSON object"),
        ({"more": '{"params": 1}', "params.effort": "low"}, "Remove params"),
        ({"suite": "\0"}, "control characters"),
    ],
)
def test_a_refused_job_says_why_and_keeps_what_was_typed(admin, fields, said):
    response = admin.post("/ui/jobs", data=SHORT | {"tags": "kept-tag"} | fields)
    assert said in text_of(response, 422)
    assert 'value="kept-tag"' in response.text


@pytest.mark.parametrize(
    "fields",
    [
        {"adaptive": {}},
        {"adaptive": {"half_width": 0.2, "per": "domain"}, "domains": ["T1", "T2"]},
        {"params": {"temperature": None, "top_p": 0.5, "effort": "low"}, "tags": ["a, b"]},
        {"params": {"temperature": 0}, "robustness": True, "constrained": False, "budget_usd": 1.5},
        {"suite": "curves", "suite_version": 1, "curves": {"rounds": 4}, "seed": 2**53 - 1},
    ],
)
def test_running_again_asks_for_the_same_job(fields):
    body = {"models": ["sim/custom:accuracy=0.7,m_ratio=1", {"model": "a/b", "system": "x\ny"}], **fields}
    again, first = read_job(write_job(body)), JobRequest(**body)
    assert again == first
    assert again.params.model_fields_set == first.params.model_fields_set


def test_a_job_paused_by_its_budget_resumes_under_a_larger_one(service, admin, provider):
    job_id = service.run("paid/thrifty", items_per_domain=2, budget_usd=0.001)["id"]
    assert "budget" in text_of(admin.get(f"/ui/jobs/{job_id}"))
    made_by(admin.post(f"/ui/jobs/{job_id}/resume", data={"budget_usd": "3"}))
    job = service.wait(job_id)
    assert (job["status"], job["budget_usd"]) == ("completed", 3)
    assert "cannot be paused" in text_of(admin.post(f"/ui/jobs/{job_id}/pause"), 409)


def test_a_failed_job_says_why_and_can_be_retried_and_deleted(service, admin, provider):
    provider.configure(always="unknown_model")
    job_id = service.run("lab/absent", items_per_domain=1)["id"]
    said = text_of(admin.get(f"/ui/jobs/{job_id}"))
    assert "Why trials failed" in said
    assert "Retry what failed" in said
    provider.reset()
    made_by(admin.post(f"/ui/jobs/{job_id}/retry"))
    assert service.wait(job_id)["progress"] == {"total": 6, "done": 6, "failed": 0}
    made_by(admin.post(f"/ui/jobs/{job_id}/delete"))
    assert "There is no job" in text_of(admin.get(f"/ui/jobs/{job_id}"), 404)


def test_uploaded_items_may_be_larger_than_other_requests(admin):
    rows = "".join(f"Question {n} {'x' * 20_000}?,4,5,A\n" for n in range(60))
    file = {"file": ("mine.csv", f"question,A,B,answer\n{rows}")}
    response = admin.post("/ui/upload/items", data={"name": "from-a-page"}, files=file, follow_redirects=True)
    assert "60 uploaded items" in text_of(response)
    assert 'value="from-a-page" checked' in response.text


def test_a_bad_upload_is_explained_on_its_form(admin):
    assert "not empty" in text_of(admin.post("/ui/upload/results", files={"file": ("a.csv", b"")}), 422)
    assert "correct" in text_of(
        admin.post("/ui/upload/results", files={"file": ("a.csv", b"x,y\n1,2\n")}), 422
    )


def test_a_schedule_form_sent_twice_makes_one_and_its_budget_can_be_cleared(service, admin):
    form = {"models": "sim/selective", "cron": "0 2 1 1 *", "budget_usd": "3", "once": "a double click"}
    schedule_id = made_by(admin.post("/ui/schedules", data=form))
    assert made_by(admin.post("/ui/schedules", data=form)) == schedule_id

    made_by(admin.post(f"/ui/schedules/{schedule_id}/edit", data=form | {"budget_usd": ""}))

    assert service.get(f"/v1/schedules/{schedule_id}")["job"].get("budget_usd") is None
    made_by(admin.post(f"/ui/schedules/{schedule_id}/delete"))


def test_a_pinned_version_does_not_follow_a_form_to_another_suite():
    form = write_job({"models": ["sim/selective"], "suite": "mine", "suite_version": 3})
    assert read_job(form).suite_version == 3
    assert read_job(form | {"suite": "battery"}).suite_version is None


def test_a_schedule_is_made_changed_run_and_its_alert_is_marked_in_the_history(service, admin):
    entrant = '{"model": "sim/%s", "label": "watched-nightly"}'
    baseline = service.run({"model": "sim/expert", "label": "watched-nightly"}, domains=["T1"])["id"]
    form = {"models": entrant % "random", "domains": "T1", "cron": "0 2 1 1 *", "baseline": baseline}
    assert "cron" in text_of(admin.post("/ui/schedules", data=form | {"cron": "often"}), 422)
    schedule_id = made_by(admin.post("/ui/schedules", data=form))
    path = f"/ui/schedules/{schedule_id}"
    assert "watched-nightly" in text_of(admin.get(f"{path}/edit"))
    made_by(admin.post(f"{path}/edit", data=form | {"name": "from a page", "timezone": "Asia/Tokyo"}))
    made_by(admin.post(f"{path}/pause"))
    stored = service.get(f"/v1/schedules/{schedule_id}")
    assert (stored["name"], stored["timezone"], stored["state"]) == ("from a page", "Asia/Tokyo", "paused")

    service.wait(made_by(admin.post(f"{path}/run")))
    alert = eventually(lambda: service.get("/v1/alerts", schedule=schedule_id, metric="accuracy")["items"])[0]
    history = admin.get("/ui/history", params={"label": "watched-nightly"})
    assert "<title>Alert." in history.text
    assert "Not charted: 1 run under other conditions" in text_of(history)
    for response in (history, admin.get(path)):
        assert alert["message"] in text_of(response)
    assert "from a page" in text_of(admin.get("/ui/schedules"))
    made_by(admin.post(f"{path}/delete"))
    assert admin.get(path).status_code == 404
