"""No form loses or doubles what was meant: double clicks, Back, refusals and stale pages."""

import re
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from api.pages.forms.numbers import plain_dollars, plain_number
from api.pages.forms.refusals import FieldError
from tests.api.pages.visiting import new_key, sign_in, sign_in_link, text_of, visitor

PATIENCE = 60_000
TINY = {"models": ["sim/selective"], "domains": ["T1"], "items_per_domain": 1}
NEVER = "0 2 29 2 *"


def token_in(response):
    return re.findall(r'name="once" value="(\w+)"', response.text)[-1]


def twice(send):
    """The answer that two requests at once both get."""
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: send(), range(2))
    assert first.status_code == second.status_code == 303, second.text
    assert first.headers["location"] == second.headers["location"]
    assert first.headers.get("set-cookie") == second.headers.get("set-cookie")
    return first


def field(tab, name):
    return tab.locator(f'[name="{name}"]')


def beside(tab, name):
    return tab.locator(f'[name="{name}"][aria-invalid] + [role=alert]')


def press(tab, name):
    with tab.expect_navigation():
        tab.get_by_role("button", name=name, exact=True).click()
    tab.errors[:] = [each for each in tab.errors if not re.search("status of 4(09|22)", each)]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("$10", 10),
        ("10 USD", 10),
        ("US$ 2.50", 2.5),
        ("2,50$", 2.5),
        ("$1,000.00", 1000),
        ("1 000", 1000),
        ("0,001", 0.001),
        ("1e-05", 1e-5),
    ],
)
def test_a_budget_is_read_as_people_type_it(typed, meant):
    assert float(plain_dollars("budget", typed)) == meant


def test_a_doubtful_budget_is_refused_though_a_count_is_not():
    for typed in ("1,000", "€10", "10k", "1,00,0", "$", "inf"):
        with pytest.raises(FieldError):
            plain_dollars("budget", typed)
    assert plain_number("trials", "1,000", whole=True) == "1000"


def test_a_form_that_arrives_twice_acts_once(service, stranger):
    link = sign_in_link(service)
    fields = {"token": link.rpartition("=")[2], "once": token_in(stranger.get(link))}
    session = twice(lambda: stranger.post("/ui/sign-in", data=fields)).cookies.values()
    with visitor(service) as other:
        assert other.post("/ui/sign-in", data=fields | {"once": "another page"}).status_code == 401
    for (sealed,) in service.sql("SELECT sealed FROM form_answers WHERE sealed IS NOT NULL"):
        with pytest.raises(zlib.error):
            zlib.decompress(bytes(sealed)[16:])
    assert list(session) == list(stranger.cookies.values())

    once = {"once": token_in(stranger.get("/ui/upload")), "tags": "sent-twice"}
    rows = "model,domain,item,correct,confidence\nm,d,1,true,0.9\nm,d,2,false,0.%d\n"
    twice(lambda: stranger.post("/ui/upload/results", data=once, files={"file": ("a.csv", rows % 1)}))
    assert len(service.get("/v1/jobs", tag="sent-twice")["items"]) == 1
    stranger.post("/ui/upload/results", data=once, files={"file": ("a.csv", rows % 2)})
    assert len(service.get("/v1/jobs", tag="sent-twice")["items"]) == 2

    schedule = service.post("/v1/schedules", {"cron": NEVER, "job": TINY})["id"]
    once = {"once": token_in(stranger.get(f"/ui/schedules/{schedule}"))}
    twice(lambda: stranger.post(f"/ui/schedules/{schedule}/run", data=once))
    assert len(service.get("/v1/jobs", schedule=schedule)["items"]) == 1
    twice(lambda: stranger.post(f"/ui/schedules/{schedule}/delete", data=once))


def test_without_script_a_refusal_stays_on_the_form_through_back_and_reload(service, new_tab):
    tab = new_tab(java_script_enabled=False)
    tab.goto(sign_in_link(service))
    tab.get_by_role("button", name="Sign in").dblclick()
    tab.wait_for_url("**/ui/jobs")
    tab.goto("/ui/jobs/new")
    field(tab, "models").fill("sim/selective")
    tab.get_by_text("More options").click()
    expect(field(tab, "curves.rounds")).to_be_hidden()
    field(tab, "adaptive.max_trials").fill("100")
    press(tab, "Start the job")
    tab.goto("/ui/schedules")
    tab.go_back()
    assert tab.reload().request.method == "GET"
    expect(beside(tab, "adaptive.max_trials")).to_contain_text("fill in “Adapt to a precision of ±”")
    expect(field(tab, "models")).to_have_value("sim/selective")

    tab.context.clear_cookies()
    press(tab, "Start the job")
    assert tab.reload().request.method == "GET"
    expect(tab.get_by_role("heading")).to_have_text("Sign in with a link")
    tab.errors[:] = [each for each in tab.errors if not re.search("status of 4(01|22)", each)]


def test_back_restores_the_budget_and_the_chosen_suites_options(service, tab):
    tab.goto("/ui/jobs/new")
    field(tab, "models").fill("sim/random")
    field(tab, "budget_usd").fill("$8")
    tab.get_by_role("radio", name="curves").check()
    tab.get_by_text("More options").click()
    field(tab, "curves.rounds").fill("2")
    press(tab, "Start the job")
    tab.go_back()
    expect(field(tab, "curves.rounds")).to_be_visible()
    field(tab, "models").fill("sim/ideal")
    press(tab, "Start the job")
    job = service.job(tab.url.rpartition("/")[2])
    assert (job["labels"], job["budget_usd"], job["progress"]["total"]) == (["sim/ideal"], 8, 2)


def test_a_stale_schedule_form_undoes_nothing_and_moves_the_version(service, tab):
    def upload(answer):
        service.post(
            "/v1/suites", params={"name": "versioned"}, content=f"question,answer\nWhy so?,{answer}\n"
        )

    upload("because")
    job = {"models": ["sim/selective"], "suite": "versioned"}
    path = "schedules/" + service.post("/v1/schedules", {"cron": NEVER, "job": job})["id"]
    upload("just so")
    tab.goto(f"/ui/{path}/edit")
    expect(tab.get_by_label("Version of versioned")).to_have_value("1")
    service.http.patch(f"/v1/{path}", json={"job": job | {"budget_usd": 4}}).raise_for_status()
    tab.get_by_label("Version of versioned").select_option("2")
    field(tab, "requirements").fill("accuracy >= 0.5\nacuracy_kept >= 0.9")
    press(tab, "Save")
    expect(beside(tab, "budget_usd")).to_contain_text("changed while the form was open")
    press(tab, "Save")
    expect(beside(tab, "requirements")).to_contain_text("accuracy_kept")
    field(tab, "requirements").fill("accuracy >= 0.5")
    press(tab, "Save")
    saved = service.get(f"/v1/{path}")
    assert (saved["job"]["budget_usd"], saved["job"]["suite_version"]) == (4, 2)

    tab.get_by_role("button", name="Run now").dblclick()
    expect(tab.locator("#own-alerts")).to_contain_text("accuracy", timeout=PATIENCE)
    assert len(service.get("/v1/jobs", schedule=saved["id"])["items"]) == 1
    with visitor(service) as other:
        sign_in(other, sign_in_link(service, new_key(service, "run")["key"]))
        assert re.findall("Run now|Pause|Change|Delete", text_of(other.get(f"/ui/{path}"))) == ["Pause"]
    service.http.delete(f"/v1/{path}")


def test_a_paused_job_can_be_given_a_budget_but_not_lose_it_in_silence(service, tab, provider):
    provider.configure(latency=0.5)
    job_id = service.submit("paid/uncapped", items_per_domain=20, domains=["T1"])
    service.post(f"/v1/jobs/{job_id}/pause")
    service.wait(job_id)
    tab.goto(f"/ui/jobs/{job_id}")
    field(tab, "budget_usd").fill("$3")
    press(tab, "Resume")
    service.post(f"/v1/jobs/{job_id}/pause")
    assert service.wait(job_id)["budget_usd"] == 3

    tab.reload()
    field(tab, "budget_usd").fill("")
    press(tab, "Resume")
    expect(beside(tab, "budget_usd")).to_contain_text("not removed")
    with visitor(service) as capped:
        sign_in(capped, sign_in_link(service, new_key(service, "run", cap_usd=1)["key"]))
        assert "/resume" not in capped.get(f"/ui/jobs/{job_id}").text
    service.post(f"/v1/jobs/{job_id}/cancel")
    tab.reload()
    expect(tab.get_by_text("Cancelled on request.").first).to_be_visible(timeout=PATIENCE)
