"""Each slot makes exactly one job, or says why it made none."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest
from sqlalchemy.exc import IntegrityError, OperationalError

from core.errors import ConflictError
from items.suites.battery.suite import Battery
from items.suites.registry import installed
from services.schedules import firing
from store.auth import keys
from store.jobs import lifecycle
from store.operations.periodic import note_asked
from store.schedules import slots
from tests.services.schedules.rig import DAY
from worker.periodic import run_periodic, stranded_tasks


def outcomes(rig):
    return [each.outcome for each in rig.slots]


def test_nothing_fires_early_and_many_schedulers_make_one_job(rig):
    rig.create(job={"budget_usd": 2})
    due = rig.row.next_run_at
    assert rig.tick(due - timedelta(seconds=1)) is None
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: firing.fire_due(rig.engine, rig.settings, due), range(12)))
    (slot,) = rig.slots
    assert (slot.outcome, slot.due_at, slot.reason, [slot.job_id]) == ("fired", due, None, rig.jobs)
    job = rig.job(slot.job_id)
    assert (job.schedule_id, job.budget_usd, rig.row.next_run_at) == (rig.id, 2, due + DAY)
    with pytest.raises(IntegrityError):
        rig.do(slots.record_slot, rig.id, due, "fired")


def test_a_slot_that_comes_round_again_is_not_run_again(rig):
    rig.create()
    due = rig.row.next_run_at
    rig.finish(rig.tick())
    rig.sql("UPDATE schedules SET next_run_at = :due", due=due)
    rig.tick()
    assert (len(rig.jobs), rig.row.next_run_at) == (1, due + DAY)


def test_a_crash_while_firing_leaves_nothing_and_the_next_tick_fires(rig, monkeypatch):
    def lose_the_database(*_, **__):
        raise OperationalError("", None, Exception("gone"))

    rig.create()
    with monkeypatch.context() as patch:
        patch.setattr(slots, "record_slot", lose_the_database)
        with pytest.raises(OperationalError):
            rig.tick()
    assert rig.jobs == []
    assert [rig.tick()] == rig.jobs


@pytest.mark.parametrize("first", ["2027-03-27T02:30+01:00", "2027-10-30T02:30+02:00"])
def test_three_nights_across_a_change_of_the_clocks_make_three_jobs(rig, first):
    rig.create("30 2 * * *", timezone="Europe/Berlin")
    start = datetime.fromisoformat(first)
    rig.sql("UPDATE schedules SET next_run_at = :due", due=start)
    for half_hours in range(2 * 60):
        firing.fire_due(rig.engine, rig.settings, start + timedelta(minutes=30 * half_hours))
        rig.sql("UPDATE jobs SET status = 'cancelled' WHERE status = 'queued'")
    assert [(each.outcome, each.reason) for each in rig.slots] == [("fired", None)] * 3


def test_downtime_brings_one_catch_up_run(rig):
    rig.create()
    due = rig.row.next_run_at
    for _ in range(2):
        rig.tick(due + 5 * DAY + timedelta(hours=3))
    missed, fired = rig.slots
    assert (missed.outcome, missed.due_at, missed.count) == ("missed", due, 5)
    assert (fired.due_at, fired.reason) == (due + 5 * DAY, "A catch-up run, 3:00:00 late.")
    assert (len(rig.jobs), rig.row.next_run_at) == (1, due + 6 * DAY)


def test_a_running_job_skips_a_slot_but_a_paused_or_rescored_one_does_not(rig):
    rig.create()
    first = rig.tick()
    assert rig.tick() is None
    assert first in rig.slots[-1].reason
    assert any("skipped" in each for each in rig.schedule.warnings)
    with pytest.raises(ConflictError, match=first):
        firing.run_now(rig.engine, rig.settings, rig.catalog, rig.row)
    rig.do(lifecycle.pause, first, "The budget is reached.")
    rig.finish(second := rig.tick())
    rig.do(lifecycle.rescore, second, None)
    rig.tick()
    assert outcomes(rig) == ["fired", "skipped", "fired", "fired"]
    assert rig.job(first).status == "paused"


def test_a_pause_is_not_caught_up_and_only_a_new_time_moves_a_slot(rig):
    rig.create()
    due = rig.row.next_run_at
    rig.change(paused=True)
    assert rig.tick(due + 3 * DAY) is None
    rig.change(paused=False)
    assert rig.row.next_run_at == due
    rig.sql("UPDATE schedules SET next_run_at = :due", due=due - DAY)
    rig.change(name="renamed", cron="0 2 * * *", paused=False)
    assert rig.row.next_run_at == due - DAY
    rig.change(timezone="Asia/Tokyo")
    assert rig.row.next_run_at.hour == 17


def test_a_change_while_the_job_is_prepared_wins(rig, monkeypatch):
    rig.create(job={"budget_usd": 9})
    prepare = firing.prepare_job

    def prepare_slowly(*arguments):
        rig.change(job=rig.job_body(budget_usd=1))
        return prepare(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(firing, "prepare_job", prepare_slowly)
        assert rig.tick() is None
    assert rig.job(rig.tick()).budget_usd == 1


@pytest.mark.parametrize(("form", "forms"), [("same", 1), ("fresh", 2)])
def test_the_form_is_the_same_or_fresh_and_its_version_is_pinned(rig, monkeypatch, form, forms):
    rig.create(form=form)
    rig.finish(rig.tick())
    monkeypatch.setitem(installed().versions["battery"], 2, type("Second", (Battery,), {"version": 2})())
    rig.change(job=rig.job_body(budget_usd=1))
    rig.tick()
    used = [rig.job(each).form for each in rig.jobs]
    assert ({each.version for each in used}, len({each.hash for each in used})) == ({1}, forms)


def test_a_new_job_keeps_the_budget_unless_it_is_cleared(rig):
    rig.create(job={"budget_usd": 2})
    rig.change(job=rig.job_body(models=["paid/other"]))
    assert rig.schedule.job.budget_usd == 2
    rig.change(job=rig.job_body(budget_usd=None))
    assert "budget_usd" not in rig.schedule.job.as_posted()
    assert any("no budget" in each for each in rig.schedule.warnings)


def test_runs_count_against_the_keys_cap_and_a_refusal_alerts_once(rig):
    rig.create(job={"budget_usd": 2}, key_id=rig.key(cap_usd=3))
    rig.finish(rig.tick())
    rig.sql("UPDATE entrants SET spent_nanos = 1500000000")
    rig.tick(), rig.tick()
    assert (outcomes(rig), len(rig.jobs)) == (["fired", "refused", "refused"], 1)
    (alert,) = rig.alerts
    assert alert.kind == "not_run"
    assert "$1.5000 left of its cap" in alert.message


def test_a_job_that_is_no_longer_valid_is_refused_and_others_still_fire(rig):
    broken = rig.create()
    rig.create(job={"models": ["sim/selective"]})
    rig.settings.endpoints = {}
    assert rig.tick()
    rig.id = broken
    assert (outcomes(rig), rig.schedule.state) == (["refused"], "active")
    assert "paid" in rig.slots[0].reason


def test_a_revoked_keys_schedule_stops_until_an_admin_takes_it_over(rig):
    rig.create(key_id=(key := rig.key()))
    due = rig.row.next_run_at
    rig.do(keys.revoke_key, key)
    assert (rig.schedule.state, rig.schedule.next_run_at) == ("stopped", None)
    rig.tick(due), rig.tick(due)
    assert (rig.jobs, [each.kind for each in rig.alerts]) == ([], ["not_run"])
    with pytest.raises(ConflictError, match="revoked"):
        firing.run_now(rig.engine, rig.settings, rig.catalog, rig.row)
    rig.change(paused=False)
    assert (rig.schedule.state, rig.schedule.key_id) == ("active", None)
    assert rig.tick()


def test_a_commands_own_stack_fires_nothing(rig):
    rig.create()
    rig.sql("UPDATE schedules SET next_run_at = now()")
    run_periodic(rig.engine, rig.settings.model_copy(update={"stack_scope": "own"}), "schedules")
    assert rig.jobs == []
    run_periodic(rig.engine, rig.settings, "schedules")
    assert len(rig.jobs) == 1


def test_a_task_is_stranded_only_while_a_living_beat_asks_in_vain(rig):
    rig.create()
    assert any("No scheduler" in each for each in rig.schedule.warnings)
    rig.do(note_asked, "schedules")
    assert not any("No scheduler" in each for each in rig.schedule.warnings)
    assert stranded_tasks(rig.engine) == []
    rig.sql(
        "UPDATE periodic_tasks SET waiting_since = now() - interval '1 h', asked_at = now() - interval '1 h'"
    )
    assert stranded_tasks(rig.engine) == []
    rig.do(note_asked, "schedules")
    assert stranded_tasks(rig.engine) == ["schedules"]
    run_periodic(rig.engine, rig.settings, "schedules")
    assert stranded_tasks(rig.engine) == []


def test_the_number_of_schedules_is_limited(rig):
    rig.settings.max_schedules = 1
    rig.create()
    with pytest.raises(ConflictError, match="max_schedules"):
        rig.create()
