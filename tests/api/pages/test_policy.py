"""When a model may answer: the route, the section of the results page, and the report."""

import re

import pytest

from tests.api.pages.visiting import HOSTILE, text_of


def imported(service, **models):
    """Each model is its errors among 200 sure answers. Both domains also hold unsure ones, half wrong."""
    rows = [
        f'"{name.replace(chr(34), chr(34) * 2)}",{"maths" if item % 2 else "law"},{item},{right},{confidence}'
        for name, errors in models.items()
        for item in range(300)
        for right, confidence in [(item >= errors, 0.9) if item < 200 else (item < 250, 0.6)]
    ]
    content = "\n".join(["model,domain,item,correct,confidence", *rows])
    return service.wait(service.post("/v1/imports", content=content, params={"filename": "r.csv"})["id"])[
        "id"
    ]


@pytest.fixture(scope="module")
def job(service):
    return imported(service, good=2, **{HOSTILE: 8})


def test_the_route_gives_a_row_for_each_entrant(service, job):
    found = service.get(f"/v1/jobs/{job}/policy", risk=0.05)
    good, thin = sorted(found["items"], key=lambda row: row["label"] != "good")
    assert (good["signal"], good["threshold"], good["reason"]) == ("confidence", 0.9, None)
    assert good["coverage"]["low"] < good["coverage"]["value"] == pytest.approx(2 / 3)
    assert (thin["threshold"], thin["coverage"]["value"]) == (None, None)
    assert thin["lowest_risk"] > 0.05
    assert (found["job"], found["confidence"], found["next"]) == (job, 0.95, None)
    (law,) = service.get(f"/v1/jobs/{job}/policy", domain="law", label="good", confidence=0.8)["items"]
    assert (law["questions"], law["accepted"]) == (150, 100)


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("risk=0", 422),
        ("risk=nan", 422),
        ("signal=x", 422),
        ("domain=x", 422),
        ("label=x", 404),
        ("check_on=x", 404),
    ],
)
def test_what_the_route_refuses(service, job, query, status):
    assert service.http.get(f"/v1/jobs/{job}/policy?{query}").status_code == status


def test_a_threshold_is_checked_on_a_later_job(service, job):
    later = imported(service, good=40, renamed=0)
    check = service.get(f"/v1/jobs/{job}/policy", label="good", check_on=later)["items"][0]["check"]
    assert (check["verdict"], check["wrong"], check["shared_items"]) == ("broken", 40, 300)
    check = service.get(f"/v1/jobs/{job}/policy", label="good", check_on=f"{later}:renamed")["items"][0][
        "check"
    ]
    assert (check["verdict"], [each["name"] for each in check["conditions"]]) == ("holds", ["model"])


def test_the_page_and_the_reports_say_when_to_answer(reader, job):
    for path in ("", "/model?label=good", "/report", "/report?format=markdown"):
        response = reader.get(f"/ui/jobs/{job}{path}")
        assert HOSTILE not in response.text
        for words in ("its stated confidence is at least 0.9", "at most 5% of", "drawn independently"):
            assert words in text_of(response), path
        assert ('name="risk"' in response.text) == ("report" not in path)


def test_the_reader_chooses_and_is_told_of_a_mistake(reader, job):
    def shown(**choice):
        return text_of(reader.get(f"/ui/jobs/{job}/policy", params=choice))

    assert "at least 0.6" in shown(risk="30%", signal="confidence", domain="law", label="good")
    assert 'role="alert">Give the risk as a share' in reader.get(f"/ui/jobs/{job}/policy?risk=low").text
    table = reader.get(f"/ui/jobs/{job}/leaderboard?format=csv&columns=nope")
    assert re.search(
        r'name="columns" value="nope"[^>]*><small class="refusal"[^>]*>There is no column', table.text
    )
