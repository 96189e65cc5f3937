"""The upload page and its preview."""

import re

from playwright.sync_api import expect

from tests.api.pages.visiting import HOSTILE, text_of
from tests.formats.files import as_csv
from tests.formats.reading import CASES

PATIENCE = 60_000


def test_items_are_previewed_and_corrected_before_they_are_stored(tab, service):
    data = as_csv([["Frage", "Antwort", HOSTILE], [f"What is {HOSTILE}?", "4", "sums"]])
    tab.goto("/ui/upload")
    tab.get_by_label("File of items").set_input_files(
        {"name": "q.csv", "mimeType": "text/csv", "buffer": data}
    )
    tab.get_by_role("button", name="Set “Frage” to question").first.click()
    expect(tab.locator(".shown-item")).to_contain_text(f"What is {HOSTILE}?", timeout=PATIENCE)
    tab.get_by_label(f"Role of {HOSTILE}").select_option("domain")
    expect(tab.locator("#items-preview")).to_contain_text("sums (1)", timeout=PATIENCE)
    tab.get_by_role("button", name="Add the suite").click()
    expect(tab.get_by_role("alert")).to_contain_text("A suite's name", timeout=PATIENCE)
    assert "corrected" not in {suite["name"] for suite in service.all("/v1/suites")}

    tab.get_by_label("Name of the suite").fill("corrected")
    tab.get_by_role("button", name="Add the suite").click()
    tab.wait_for_url("**/ui/jobs/new?suite=corrected")
    assert {each["name"]: each["domains"] for each in service.all("/v1/suites")}["corrected"] == {"sums": 1}


def test_another_file_starts_afresh_and_an_import_shows_its_name(tab):
    tab.goto("/ui/upload")
    tab.get_by_label("File of results").set_input_files(CASES / "results_subject_is_participant.csv")
    tab.get_by_role("button", name="Set “Subject” to model").click()
    expect(tab.locator("#results-preview")).to_contain_text("1 (2), 2 (2)", timeout=PATIENCE)
    tab.get_by_label("File of results").set_input_files(CASES / "results_ratings_one_to_four.csv")
    expect(tab.locator("#results-preview")).to_contain_text("rated 4", timeout=PATIENCE)
    tab.get_by_role("button", name="Import and score").click()
    tab.wait_for_url("**/ui/jobs/job_*")
    tab.goto("/ui/jobs")
    expect(tab.locator("#jobs")).to_contain_text("results_ratings_one_to_four.csv")


def test_a_further_signal_leaves_the_confidence_as_the_headline(admin):
    files = {
        "file": (
            "a.csv",
            b"model,item,correct,other,stated_confidence\nm,1,true,0.2,0.9\nm,2,false,0.4,0.6\n",
        )
    }
    first = admin.post("/ui/upload/results/preview", files=files).text
    carried = dict(re.findall(r'<input type="hidden" name="((?!once)\w+)" value="([^"]*)"', first))
    second = admin.post("/ui/upload/results/preview", files=files, data=carried | {"role:other": "signal"})
    assert "stated_confidence (the headline; 2 values), other (2 values)" in text_of(second)
    assert 'value="column:stated_confidence" selected' in second.text


def test_a_preview_needs_no_script_and_a_key_that_may_upload(admin, reader):
    files = {"file": ("a.csv", b"question,answer\nWhy so?,because\n")}
    assert "Why so?" in text_of(admin.post("/ui/upload/items/preview", files=files))
    assert reader.post("/ui/upload/items/preview", files=files).status_code == 403
