"""Results in a browser, on a laptop and on a phone."""

import pytest

from scoring.comparison.latex import latex_text
from scoring.comparison.leaderboard_text import markdown_text
from tests.api.pages.trial_links import assert_links_match

LABELS = [f"deepseek_ai/DeepSeek_R1_Distill-Qwen-{size}B-Instruct-Turbo-2025-preview" for size in (7, 14, 32)]
_BROKEN_WORDS = """() => {
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const range = document.createRange(), broken = [];
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (text.parentElement.closest("svg, option, code, .reason, .verbatim")) continue;
    for (const word of text.data.matchAll(/[A-Za-z]{2,20}/g)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map((each) => each.top)).size > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""
_OVERFLOWS = "(each) => each.scrollWidth > each.clientWidth"
_NAMES = (
    "(charts) => charts.map((each) => [...each.querySelectorAll('text')].map((text) => text.textContent))"
)


@pytest.fixture(scope="module")
def job_id(service):
    entrants = [
        {"model": f"sim/{model}", "label": label, "family": "qwen", "size": size}
        for size, (model, label) in enumerate(
            zip(("selective", "confident", "sloppy"), LABELS, strict=True), 1
        )
    ]
    fields = {"domains": ["T1", "T2", "T6"], "items_per_domain": 16, "signals": ["probes", "confidence"]}
    return service.run(*entrants, penalty=3, **fields)["id"]


def assert_nothing_is_cut(tab):
    assert tab.evaluate(_BROKEN_WORDS) == []
    assert not tab.locator("html").evaluate(_OVERFLOWS)


def test_every_number_opens_the_trials_that_it_counts(service, job_id):
    checked = assert_links_match(service, job_id)
    assert {"Payoff", "Declines", "Mean payoff", "Brier score", "Reminded", "Errors", "Trials"} <= checked


def test_a_name_keeps_its_joiners_in_a_leaderboard():
    name = "می\u200cخواهم"
    assert markdown_text(name) == name
    assert " " not in latex_text(name)
    assert markdown_text("a\u200cb\nc") == "a b c"


def test_long_names_stay_legible_and_a_chosen_model_stays_chosen(tab, job_id):
    job = f"/ui/jobs/{job_id}"
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.goto(job)
    assert not tab.locator("#leaderboard .scroll").evaluate(_OVERFLOWS)
    for section in ("keeping", "ranks", "domains", "prospective", "payoff", "scaling"):
        (texts,) = tab.locator(f"#{section} svg.chart").evaluate_all(_NAMES)
        assert all(any(size in each for each in texts) for size in ("7B", "14B")), section

    tab.set_viewport_size({"width": 390, "height": 800})
    compare = f"/ui/compare?a={job_id}&b={job_id}&label_a={LABELS[0]}&label_b={LABELS[1]}"
    assert_nothing_is_cut(tab)
    assert tab.locator("#keeping svg.chart").bounding_box()["width"] > 375
    tab.goto(compare)
    assert_nothing_is_cut(tab)
    a, b, difference = (each.bounding_box() for each in tab.locator("#differences .estimate").all()[:3])
    assert a["x"] + a["width"] <= b["x"] <= difference["x"] - b["width"]
    assert not tab.locator("#differences .scroll").evaluate(_OVERFLOWS)

    tab.goto(f"{job}/trials")
    assert_nothing_is_cut(tab)
    assert tab.locator("#matches").inner_text().startswith("144 trials match")
    tab.get_by_label("Model").select_option(LABELS[1])
    tab.get_by_role("link", name="Wrong but kept").click()
    tab.wait_for_url("**/trials?*keep=true*")
    assert tab.get_by_label("Model").input_value() == LABELS[1]
