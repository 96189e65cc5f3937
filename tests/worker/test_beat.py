"""Nights end to end: two real beats, two workers, a provider and two receivers, on servers that restart."""

import signal
import subprocess
import sys
from pathlib import Path

from standardwebhooks import Webhook

from cli.stack.servers import LocalServers
from tests.deployment import Deployment, eventually
from tests.worker.webhooks.receiver import SECRET, TOKEN, Inbox

JOB = {"models": ["lab/nightly"], "domains": ["T4"], "items_per_domain": 3}


def test_two_beats_make_one_job_a_slot_and_the_change_reaches_the_webhooks(provider, tmp_path):
    with LocalServers(tmp_path / "servers") as servers, Inbox() as team, Inbox() as chat:
        config = {
            "endpoints": {"lab": {"base_url": provider.base_url()}},
            "webhooks": {
                "team": {"url": team.url, "secret_env": "HOOK_SECRET"},
                "chat": {"url_env": "CHAT_URL", "format": "slack", "events": ["alert"]},
            },
        }
        environ = {"HOOK_SECRET": SECRET, "CHAT_URL": chat.url}
        with Deployment(servers, tmp_path / "service", workers=2, config=config, environ=environ) as service:
            beats = [service.start("beat") for _ in range(2)]
            misconfigured = service.start("worker", environ={"HOOK_SECRET": ""})
            path = "/v1/schedules/" + service.post("/v1/schedules", {"cron": "0 0 29 2 *", "job": JOB})["id"]
            eventually(lambda: service.log().count("The scheduler is ready") == 2)

            def night(number, reported):
                provider.configure(reported_model=reported)
                service.sql("UPDATE schedules SET next_run_at = now()")
                eventually(
                    lambda: sum(bool(each["check"]) for each in service.all(f"{path}/slots")) == number
                )

            night(1, "nightly-2027-01")
            assert misconfigured.wait(60) == 1
            assert "[webhooks.team]. `secret_env` names the variable HOOK_SECRET" in service.log()

            servers.redis.kill()
            servers.postgres.stop()
            eventually(lambda: "The scheduler could not reach the database" in service.log())
            servers.postgres.start()
            servers.redis.start()
            night(2, "nightly-2027-02 <!channel>")

            jobs = service.all("/v1/jobs")
            assert [each["outcome"] for each in service.all(f"{path}/slots")] == ["fired", "fired"]
            assert [each["status"] for each in jobs] == ["completed", "completed"]
            assert jobs[0]["spend"]["calls"] == jobs[1]["spend"]["calls"] >= 9, "the model is asked again"
            _check_webhooks(service, team, chat)

            for beat, how in zip(beats, (signal.SIGTERM, signal.SIGINT), strict=True):
                beat.send_signal(how)
            assert [beat.wait(30) for beat in beats] == [0, 0]
            assert not list(service.folder.glob("celerybeat*"))


def _check_webhooks(service, team, chat):
    eventually(lambda: len(service.all("/v1/webhooks/deliveries", state="delivered")) == 4)
    events = {
        each.headers["webhook-id"]: Webhook(SECRET).verify(each.body, each.headers) for each in team.received
    }
    alert, finished, later = sorted(events.values(), key=lambda each: each["type"])
    assert [each["type"] for each in (alert, finished, later)] == ["alert", "job.finished", "job.finished"]
    assert (
        finished["data"]["metrics"][0]["accuracy"] == service.metrics(finished["data"]["id"])[0]["accuracy"]
    )
    assert [alert["data"]["id"]] == [each["id"] for each in service.all("/v1/alerts", kind="model_id")]
    assert "nightly-2027-02 &lt;!channel&gt;" in chat.received[0].json["text"]

    def command(*words):
        line = [Path(sys.executable).with_name("metacog"), "webhooks", *words]
        return subprocess.run(line, env=service.environ, capture_output=True, text=True, check=False)

    chat.answers = [404]
    refused = command("test", "chat")
    assert (refused.returncode, "HTTP 404" in refused.stderr) == (1, True)
    (failed,) = service.all("/v1/webhooks/deliveries", state="failed")
    assert "answered HTTP 200" in command("retry", failed["id"]).stdout
    hooks = service.all("/v1/webhooks")
    assert [(each["name"], each["signed"], each["delivered"]) for each in hooks] == [
        ("team", True, 3),
        ("chat", False, 2),
    ]
    shown = service.log() + str([hooks, failed, service.sql("SELECT * FROM deliveries")])
    assert not any(each in shown for each in (TOKEN, SECRET.removeprefix("whsec_")))
