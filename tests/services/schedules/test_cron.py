"""Cron lines, and both changes of the clocks."""

from collections import Counter
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from core.errors import InvalidInputError
from services.schedules.cron import backlog, next_slot

at = datetime.fromisoformat


def slots(cron, zone, start, end):
    found = [next_slot(cron, zone, at(start))]
    while found[-1] < at(end):
        found.append(next_slot(cron, zone, found[-1]))
    return found[:-1]


@pytest.mark.parametrize(
    "zone", ["Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Santiago"]
)
@pytest.mark.parametrize("cron", ["0 0 * * *", "30 1 * * *", "0 2 * * *", "15 2 * * *", "30 23 * * *"])
def test_a_daily_line_has_one_slot_on_each_day_of_a_year(zone, cron):
    found = slots(cron, zone, "2026-12-29T00:00Z", "2028-01-03T00:00Z")
    days = Counter(each.astimezone(ZoneInfo(zone)).date() for each in found)
    assert [count for day, count in days.items() if day.year == 2027] == [1] * 365


def test_a_time_that_is_skipped_fires_as_the_gap_ends_and_once():
    assert slots("30 2 * * *", "Europe/Berlin", "2027-03-27T12:00Z", "2027-03-28T12:00Z") == [
        at("2027-03-28T01:00Z")
    ]
    assert len(slots("0 2,3 * * *", "Europe/Berlin", "2027-03-27T12:00Z", "2027-03-28T12:00Z")) == 1


def test_a_time_that_comes_twice_fires_the_first_time():
    assert next_slot("30 2 * * *", "Europe/Berlin", at("2027-10-30T12:00Z")) == at("2027-10-31T00:30Z")
    assert next_slot("30 2 * * *", "Europe/Berlin", at("2027-10-31T01:10Z")) == at("2027-11-01T01:30Z")


@pytest.mark.parametrize("day", ["2027-03-27", "2027-10-30"])
def test_an_hourly_line_follows_real_hours(day):
    start = at(f"{day}T22:00Z")
    found = slots("@hourly", "Europe/Berlin", f"{day}T21:30Z", (start + timedelta(hours=6)).isoformat())
    assert found == [start + timedelta(hours=each) for each in range(6)]


def test_the_backlog_counts_all_but_the_latest_as_missed():
    due = backlog("0 2 * * *", "UTC", at("2027-01-01T02:00Z"), at("2027-01-04T09:00Z"))
    assert (due.missed, due.last_missed) == (3, at("2027-01-03T02:00Z"))
    assert (due.latest, due.following) == (at("2027-01-04T02:00Z"), at("2027-01-05T02:00Z"))


@pytest.mark.parametrize(
    ("cron", "zone", "said"),
    [
        ("* * * * * *", "UTC", "five fields"),
        ("nightly", "UTC", "five fields"),
        ("0 24 * * *", "UTC", "Bad hour"),
        ("0 0 30 2 *", "UTC", "Bad day-of-month"),
        ("0 0 * * ²L", "UTC", "not a cron line"),
        ("0 0 */30 2 MON#5", "UTC", "never comes due"),
        ("0 2 * * *", "new york", "America/New_York"),
        ("0 2 * * *", "europe/paris", "Europe/Paris"),
        ("0 2 * * *", "GMT+2", "give Etc/GMT-2:"),
        ("0 2 * * *", "utc -05:00", r"give Etc/GMT\+5:"),
        ("0 2 * * *", "+1000", "give Etc/GMT-10:"),
        ("0 2 * * *", "UTC+12", "give Etc/GMT-12:"),
        ("0 2 * * *", "+05:30", "Asia/Kolkata"),
        ("0 2 * * *", "UTC+0", "Give UTC"),
        ("0 2 * * *", "GMT+25", "your region and city"),
        ("0 2 * * *", "GMT+2h", "^(?!.*Etc/GMT.2)"),
        ("0 2 * * *", "CEST", "Europe/Berlin"),
        ("0 2 * * *", "Europe", "no time zone"),
        ("0 2 * * *", "localtime", "no time zone"),
    ],
)
def test_a_bad_line_or_zone_is_explained(cron, zone, said):
    with pytest.raises(InvalidInputError, match=said):
        next_slot(cron, zone, at("2027-01-01T00:00Z"))
