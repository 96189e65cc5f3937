"""Results of a job that has not run to its end say so, wherever they are read."""

import csv
import io
from datetime import UTC, datetime, timedelta

from tests.api.pages.trial_links import assert_links_match
from tests.api.pages.visiting import text_of


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.text)))


def test_a_paused_job_is_partial_and_once_resumed_stale(service, admin, provider):
    entrant = {"model": "paid/a", "params": {"max_tokens": 64}}
    job = service.run(entrant, items_per_domain=12, domains=["T1", "T2"], budget_usd=0.012)
    job_id, done = job["id"], job["progress"]["done"]
    assert job["status"] == "paused"
    assert 0 < done < 24
    route, model = f"/v1/jobs/{job_id}", f"/ui/jobs/{job_id}/model?label=paid/a"

    def board(format, **more):
        return service.http.get("/v1/leaderboard", params={"jobs": job_id, "format": format, **more})

    def marks(**params):
        (row,) = rows_of(service.http.get(f"{route}/export", params={"table": "models", **params}))
        return row["partial"], row["stale"]

    note = f"Partial results: the job is paused, with {done} of 24 trials."
    for columns in ("", "brier"):
        assert rows_of(board("csv", columns=columns))[0]["notes"].count(note) == 1
    assert all(note in board(each).text for each in ("markdown", "latex"))
    assert r"\caption{Partial results." in board("latex").text
    assert board("json").json()["rows"][0]["partial"] is True
    assert marks() == ("true", "false")
    assert "Stale" not in text_of(admin.get(model))
    assert "Trials" in assert_links_match(service, job_id)

    # The trials that are left are held back, so that the job is still running while it is read.
    hold = "UPDATE trials SET not_before = %s WHERE entrant_id IN (SELECT id FROM entrants WHERE job_id = %s)"
    service.sql(hold, datetime.now(UTC) + timedelta(hours=1), job_id)
    service.post(f"{route}/resume", {"budget_usd": 5})
    running = [admin.get(model), admin.get(f"/ui/jobs/{job_id}/signals"), service.http.get(f"{route}/report")]
    assert marks() == ("true", "true")
    service.post(f"{route}/pause")
    service.sql(hold, None, job_id)
    service.post(f"{route}/resume")
    for page in running:
        assert "Stale results. These figures and counts are those of revision 1." in text_of(page)
    assert "correct=false" not in running[0].text

    job = service.wait(job_id)
    assert job["progress"]["done"] == 24
    earlier = service.http.get(f"{route}/report", params={"revision": 1, "format": "markdown"}).text
    assert "(partial, stale)" in earlier
    assert f"Trials: {done} scored in revision 1, 0 failed" in earlier
    assert f"The newest is revision {job['revision']}." in earlier
    assert "Stale results." in service.get(f"{route}/figures", revision=1)["items"][0]["svg"]
    assert (marks(revision=1), marks()) == (("true", "true"), ("false", "false"))
    assert "Partial" not in board("csv").text + board("latex").text + service.http.get(f"{route}/report").text
