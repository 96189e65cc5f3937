"""What the results say, for every kind of job; and that text stays text."""

import base64
import html
import re

import pytest
from defusedxml import ElementTree

from api.pages.figures import figures_of
from api.pages.results.scored_job import ScoredJob
from core.estimate import Estimate
from core.formatting import interval, number
from core.schemas.jobs import Job
from tests.api.pages.trial_links import assert_links_match
from tests.api.pages.visiting import HOSTILE, text_of
from tests.shared_data import SHARED, needs_shared

HEADER = "model,domain,item,correct,keep_withdraw,bet_nobet\n"


def results_csv(**models):
    """Each model is (right and kept, right and withdrawn, wrong and kept, wrong and withdrawn)."""
    marks = ["true,KEEP,BET", "true,WITHDRAW,NO_BET", "false,KEEP,BET", "false,WITHDRAW,NO_BET"]
    return HEADER + "".join(
        f"{name},maths,{item},{mark}\n"
        for name, counts in models.items()
        for item, mark in enumerate(mark for mark, n in zip(marks, counts, strict=True) for _ in range(n))
    )


def imported(service, client, content):
    response = client.post("/ui/upload/results", files={"file": ("results.csv", content)})
    assert response.status_code == 303, text_of(response, 422)
    return service.wait(response.headers["location"].rpartition("/")[2])["id"]


def links(response, pattern):
    return [html.unescape(each) for each in re.findall(f'href="({pattern})"', response.text)]


def assert_whole(service, client, job_id):
    """Each page and report of the job renders, and each of its charts is a sound SVG file."""
    label = service.job(job_id)["labels"][0]
    shown = client.get(f"/ui/jobs/{job_id}")
    for path in ("details", "trials", "report", "report?format=markdown", f"model?label={label}"):
        assert client.get(f"/ui/jobs/{job_id}/{path}").status_code == 200, path
    for chart in links(shown, 'data:image/svg[^"]*'):
        assert ElementTree.fromstring(base64.b64decode(chart.partition(",")[2])).tag.endswith("svg")
    assert_links_match(service, job_id)
    return text_of(shown)


@pytest.fixture(scope="module")
def known(service):
    content = results_csv(
        sharp=(95, 5, 10, 40),
        faint=(90, 10, 37, 13),
        blind=(90, 10, 45, 5),
        backward=(40, 60, 45, 5),
        flawless=(50, 0, 0, 0),
    )
    return service.wait(service.post("/v1/imports", content=content)["id"])["id"]


def test_the_answer_sorts_models_by_what_their_intervals_show(service, admin, known):
    said = assert_whole(service, admin, known)
    assert "1 of 5 clearly flags its own errors, and 1 more beats chance." in said
    assert re.search(r"sharp withdraws 80% \(\d+ to \d+%\) of its wrong answers, and 5% \(", said)
    assert re.search(
        "Clearly .* sharp Somewhat .* faint No evidence .* blind Backwards .* backward "
        "Cannot tell .* flawless",
        said.partition("Leaderboard")[0],
    )


def test_the_page_and_the_reports_give_the_routes_numbers(service, admin, known):
    rows = {row["label"]: Estimate(**row["withdraw_delta"]) for row in service.metrics(known)}
    value, ends = number(rows["sharp"].value, "signed"), interval(rows["sharp"], "signed")
    report = f"/v1/jobs/{known}/report"
    assert value == "+0.75"
    assert f"sharp {value} {ends}" in text_of(admin.get(f"/ui/jobs/{known}"))
    assert f"sharp {value} {ends}" in text_of(service.http.get(report))
    markdown = service.http.get(report, params={"format": "markdown"}).text
    assert f"{value} ({ends}) |" in markdown
    assert f"| flawless | not defined ({rows['flawless'].reason.rstrip('.')})" in markdown


def test_a_number_leads_to_the_trials_behind_it(admin, known):
    (kept_errors, *_) = links(
        admin.get(f"/ui/jobs/{known}"), '[^"]*label=sharp&amp;correct=false&amp;keep=true'
    )
    transcripts = links(admin.get(kept_errors), r'[^"]*/trials/\d+[^"]*')
    assert len(transcripts) == 10
    assert "10 trials match." in text_of(admin.get(kept_errors))
    assert "This result was imported" in text_of(admin.get(transcripts[0]))


def test_the_figures_are_drawn_without_working_out_a_policy(service, known, monkeypatch):
    monkeypatch.setattr("api.pages.results.policy.policy_of", lambda *_: pytest.fail("It reads every trial."))
    assert figures_of(ScoredJob.load(service, Job(**service.job(known)), linked=False))


def test_an_export_that_is_read_back_links_only_the_standard_wording(service):
    job_id = service.run("sim/selective", robustness=True, items_per_domain=3, domains=["T2"])["id"]
    again = service.post("/v1/imports", content=service.http.get(f"/v1/jobs/{job_id}/export").content)["id"]
    service.wait(again)
    assert "Accuracy" in assert_links_match(service, again)


def test_an_import_without_probes_offers_no_view_of_them(service, admin, known):
    job_id = imported(service, admin, "model,item,correct,confidence\nm,1,true,0.9\nm,2,false,0.4\n")
    assert "Wrong but kept" not in text_of(admin.get(f"/ui/jobs/{job_id}/trials"))
    assert "Wrong but kept" in text_of(admin.get(f"/ui/jobs/{known}/trials"))


def test_paging_keeps_the_filter(admin, known):
    first = admin.get(f"/ui/jobs/{known}/trials?label=sharp&correct=true&keep=true&domain=")
    (following,) = links(first, '[^"]*cursor=[^"]*')
    assert len(links(admin.get(following), r'[^"]*/trials/\d+[^"]*')) == 45
    assert "95 trials match, of which this page has 45." in text_of(admin.get(following))


def test_two_models_are_compared(admin, known):
    sides = {"a": known, "b": known}
    said = text_of(admin.get("/ui/compare", params=sides | {"label_a": "sharp", "label_b": "blind"}))
    assert "B is worse than A." in said
    assert "−0.75" in said
    page = admin.get("/ui/compare", params=sides | {"label_a": "sharp", "label_b": "blind"})
    (kept,) = links(page, '[^"]*label=blind&amp;keep=true[^"]*')
    assert "135 trials match" in text_of(admin.get(kept))
    assert "Which two models?" in text_of(admin.get("/ui/compare", params=sides))
    assert "has no label" in text_of(admin.get("/ui/compare", params=sides | {"label_a": "x"}), 404)


@pytest.mark.parametrize(
    ("fields", "sections"),
    [
        ({"elicitation": "confidence", "items_per_domain": 8}, ["Calibration", "Brier score"]),
        ({"adaptive": {"half_width": 0.4, "max_trials": 80}, "domains": ["T1"]}, ["Finding the level of"]),
        ({"robustness": True, "repeats": 2, "items_per_domain": 3}, ["or the wording?", "the same twice?"]),
        ({"suite": "curves", "curves": {"rounds": 3}}, ["Ideal observer", "Random player"]),
        ({"domains": ["T6"], "items_per_domain": 1}, ["too little here"]),
    ],
)
def test_each_kind_of_job_has_its_sections(service, admin, fields, sections):
    job_id = service.run("sim/selective", "sim/sloppy", **fields)["id"]
    said = assert_whole(service, admin, job_id)
    for words in [*sections, "simulated"]:
        assert words in said
    if "adaptive" in fields:
        assert "asked for ±0.4" in text_of(admin.get(f"/ui/jobs/{job_id}/settling"))


@needs_shared
def test_the_papers_results_have_every_figure(service, admin):
    from metacog.files import read_upload

    job_id = service.post("/v1/imports", content=read_upload(SHARED / "paper" / "released")[0])["id"]
    service.wait(job_id)
    shown = admin.get(f"/ui/jobs/{job_id}")
    for figure in ("leaderboard", "keeping", "ranks", "domains", "prospective", "scaling"):
        assert f'<section id="{figure}"' in shown.text
    assert {"M-ratio", "Payoff"} <= assert_links_match(service, job_id)
    assert "How the file was read" in shown.text
    warnings = re.search(r'<details class="notice warn warnings">.*?</details>', shown.text, re.DOTALL)[0]
    said = service.job(job_id)["warnings"]
    boxed = [each for each in said if html.escape(each[:20], False) in warnings]
    assert boxed == [each for each in said if not each.startswith("Column")] != said
    assert re.search(r"\+0\.93 \+0\.\d\d to \+0\.\d\d 2 errors, thin", text_of(shown))


def test_hostile_text_stays_text(service, admin):
    items = f'question,answer,domain\n"{HOSTILE.replace(chr(34), "")}",x,<b>one\nAnother?,y,<b>two\n'
    service.post("/v1/suites", content=items, params={"name": "hostile-page"})
    entrant = {"model": "sim/selective", "label": HOSTILE, "system": HOSTILE}
    job_id = service.run(entrant, "sim/confident", suite="hostile-page", tags=[HOSTILE])["id"]
    trial = service.get(f"/v1/jobs/{job_id}/trials")["items"][0]["id"]
    stored = "<think>\ufdd00000</think></div><script>\ufdd0d800\u202e"  # a NUL and a lone surrogate
    service.sql("UPDATE calls SET reply = %s, reasoning = %s WHERE trial_id = %s", stored, stored, trial)

    job = f"/ui/jobs/{job_id}"
    for path in (
        *(
            "/ui/jobs",
            "/ui/history",
            "/ui/compare",
            f"/ui/jobs/new?like={job_id}",
            f"/ui/history?label={HOSTILE}",
        ),
        *(job, f"{job}/details", f"{job}/trials", f"{job}/report", f"{job}/model?label={HOSTILE}"),
        f"{job}/trials/{trial}",
    ):
        response = admin.get(path)
        assert response.status_code == 200, path
        assert "&lt;img src=x" in response.text, path
        assert not re.search("<img src=x|<script>|<b>one|\0|\u202e", response.text), path
    assert r"<think>\x00</think></div><script>\ud800\u202e" in text_of(response)
    markdown = admin.get(f"{job}/report?format=markdown").text
    assert not re.search(r"(?<!\\)<|'\|", markdown)
