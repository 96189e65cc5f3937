"""The dashboard in Chromium. An error in the console, as any breach of the policy is, fails a test."""

import pytest
from defusedxml import ElementTree
from playwright.sync_api import expect

from tests.api.pages.visiting import HOSTILE

PATIENCE = 60_000


@pytest.fixture(scope="module")
def finished(service):
    family = [{"model": f"sim/norrel-{size}b", "label": f"{HOSTILE} {size}"} for size in (1, 8, 30)]
    return service.run(*family, items_per_domain=15)["id"]


def test_start_a_job_watch_it_finish_and_open_a_transcript(tab, provider):
    provider.configure(latency=0.3, record=True)
    tab.goto("/ui/jobs/new")
    tab.get_by_role("textbox", name="Models").fill("paid/watched")
    tab.get_by_role("button", name="+ sim/selective").click()
    tab.get_by_label("Budget").fill("20")
    tab.get_by_text("More options").click()
    tab.get_by_label("Items a domain").fill("10")
    expect(tab.locator("#estimate")).to_contain_text("1202 models", timeout=PATIENCE)
    assert provider.requests() == []

    tab.get_by_role("button", name="Start the job").click()
    expect(tab.get_by_role("progressbar", name="paid/watched")).to_be_visible()
    expect(tab.get_by_text("Which of these models can I trust")).to_be_visible(timeout=PATIENCE)

    tab.get_by_role("link", name="Trials", exact=True).click()
    tab.get_by_role("link", name="Wrong but kept").click()
    tab.locator("tbody th a").first.click()
    expect(tab.get_by_role("heading", level=1)).to_contain_text("wrong")
    expect(tab.get_by_text("Read as KEEP")).to_be_visible()


def test_progress_moves_by_itself_and_a_job_can_be_paused_and_cancelled(tab, service, provider):
    provider.configure(latency=0.05)
    job_id = service.submit("narrow/small-steered")
    tab.goto(f"/ui/jobs/{job_id}")
    meter = tab.get_by_role("progressbar")
    expect(meter).not_to_have_attribute("value", meter.get_attribute("value"), timeout=PATIENCE)
    expect(tab.locator("#offline")).to_be_hidden()

    tab.route("**/progress*", lambda route: route.abort())
    expect(tab.locator("#offline")).to_be_visible(timeout=PATIENCE)
    tab.unroute("**/progress*")
    expect(tab.locator("#offline")).to_be_hidden(timeout=PATIENCE)
    tab.errors[:] = [
        each for each in tab.errors if "ERR_FAILED" not in each and "Failed to fetch" not in each
    ]

    tab.get_by_role("button", name="Pause").click()
    expect(tab.get_by_text("Partial results.")).to_be_visible(timeout=PATIENCE)
    tab.get_by_role("button", name="Cancel").click()  # the question is dismissed
    assert service.job(job_id)["status"] == "paused"
    tab.once("dialog", lambda dialog: dialog.accept())
    tab.get_by_role("button", name="Cancel").click()
    expect(tab.get_by_text("Cancelled on request.").first).to_be_visible(timeout=PATIENCE)


def test_enter_in_a_field_estimates_and_starts_nothing(tab, service):
    before = service.get("/v1/jobs", limit=1)["items"]
    tab.goto("/ui/jobs/new")
    tab.get_by_role("textbox", name="Models").fill("sim/selective")
    tab.get_by_label("Budget").press("Enter")
    tab.wait_for_url("**/jobs/new?answer=*")
    expect(tab.locator("#estimate")).to_contain_text("524")
    assert [each["id"] for each in service.get("/v1/jobs", limit=1)["items"]] == [
        each["id"] for each in before
    ]


def test_a_game_shows_its_pictures_and_leaves_out_the_batterys_options(tab):
    tab.goto("/ui/jobs/new")
    tab.get_by_role("textbox", name="Models").fill("sim/ideal")
    tab.get_by_text("More options").click()
    tab.get_by_label("Levels harder").fill("3")
    tab.get_by_role("radio", name="curves").check()
    tab.get_by_label("Rounds").fill("3")
    tab.get_by_role("button", name="Start the job").click()
    expect(tab.locator("#leaderboard")).to_contain_text("Random player", timeout=PATIENCE)
    tab.locator("#leaderboard a.estimate").first.click()
    tab.locator("tbody th a").first.click()
    expect(tab.locator("img").first).to_have_js_property("naturalWidth", 512)


def test_charts_save_as_svg_and_the_report_stands_alone(tab, finished, tmp_path):
    tab.goto(f"/ui/jobs/{finished}")
    with tab.expect_download() as chart:
        tab.locator("#keeping").get_by_role("link", name="Save SVG").click()
    words = " ".join(ElementTree.parse(chart.value.path()).getroot().itertext())
    assert "Simulated respondents." in words
    assert HOSTILE in words

    with tab.expect_download() as report:
        tab.get_by_role("link", name="Download report").click()
    report.value.save_as(tmp_path / "report.html")
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto((tmp_path / "report.html").as_uri())
    expect(tab.locator(".answer")).to_have_css("display", "grid")
    expect(tab.locator("#leaderboard")).to_contain_text(HOSTILE)
    assert tab.locator("script, img, a:not([href^='data:'])").count() == 0
    assert asked == [tab.url]


def test_no_page_is_wider_than_a_phone(tab, service, finished):
    tab.set_viewport_size({"width": 360, "height": 740})
    trial = service.get(f"/v1/jobs/{finished}/trials", limit=1)["items"][0]
    job, label = f"jobs/{finished}", trial["label"]
    paths = ["jobs", "jobs/new", "upload", "history", "schedules/new", f"history?label={label}"]
    paths += [
        job,
        f"{job}/details",
        f"{job}/trials",
        f"{job}/trials/{trial['id']}",
        f"{job}/model?label={label}",
    ]
    other = next(each for each in service.job(finished)["labels"] if each != label)
    for path in [*paths, f"compare?a={finished}&b={finished}&label_a={label}&label_b={other}"]:
        assert tab.goto(f"/ui/{path}").ok
        tab.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
        assert tab.evaluate("document.documentElement.scrollWidth") == 360, path
