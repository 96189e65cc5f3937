"""What the dashboard says of a job's cost, and of its calls while they fail."""

from api.pages.wording import prose
from tests.api.pages.visiting import HOSTILE, new_key, sign_in, sign_in_link, text_of
from tests.deployment import eventually

FORM = {"models": "paid/on-the-page", "domains": "T4", "params.max_tokens": "500"}


def test_a_pilot_turns_the_guess_into_a_measure(service, provider, admin):
    def panel(**fields):
        return text_of(admin.post("/ui/jobs/estimate", data=FORM | fields, headers={"HX-Request": "true"}))

    assert "Cost, a guess" in panel()
    assert "A month" not in panel()
    assert "for 30.4 runs" in panel(cron="@daily")
    assert "has no batch API" in panel(batch="true")
    assert panel(budget_usd="0.001").count("budget") == 1
    assert "Models: The endpoint anthropic has no key" in panel(models="anthropic/claude")
    assert 'name="pilot"' in admin.get("/ui/jobs/new").text
    assert 'name="pilot"' not in admin.get("/ui/schedules/new").text

    address = admin.post("/ui/jobs", data=FORM | {"pilot": "true"}).headers["location"]
    job = service.wait(address.rpartition("/")[2])
    said = text_of(admin.get(address))
    assert all(each in said for each in ("The whole job, from its pilot", f"trials of {job['id']}", "Resume"))
    assert "a guess" not in said + panel()
    refusal = service.http.post("/v1/schedules", json={"cron": "@daily", "job": job["request"]})
    assert (refusal.status_code, "`pilot`" in refusal.json()["detail"]) == (422, True)


def test_a_capped_key_is_not_promised_no_cap(service, admin, stranger):
    capped = sign_in(stranger, sign_in_link(service, new_key(service, "run", cap_usd=1)["key"]))
    assert 'placeholder="No cap"' in admin.get("/ui/jobs/new").text
    assert 'placeholder="No cap"' not in capped.get("/ui/jobs/new").text


def test_a_time_in_a_message_is_written_like_the_pages_own():
    assert prose("<Until> 2026-12-31 06:05 UTC, not 2026-13-31 06:05 UTC.") == (
        '&lt;Until&gt; <time datetime="2026-12-31T06:05:00+00:00">31 Dec 2026, 06:05 UTC</time>, '
        "not 2026-13-31 06:05 UTC."
    )


def test_a_running_job_says_why_its_calls_fail(service, provider, admin):
    body = '{"error": {"message": "Slow down ' + HOSTILE.replace('"', "") + '"}}'
    provider.configure(raw_status=429, raw_body=body)
    job_id = service.submit("lab/throttled", domains=["T4"], items_per_domain=2)
    eventually(lambda: service.job(job_id)["entrants"][0]["last_error"])
    shown = admin.get(f"/ui/jobs/{job_id}")
    assert "lab/throttled got no reply. The latest: HTTP 429: Slow down <img" in text_of(shown)
    assert "<img src=x" not in shown.text
    provider.reset()
    assert service.wait(job_id)["entrants"][0]["last_error"] is None
