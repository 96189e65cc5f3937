"""When a cron line falls due in a time zone. Changes of the clocks are treated as in Debian's cron."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from core.errors import InvalidInputError

_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
}
_OFFSET = re.compile(r"(?:GMT|UTC|UT|Z)? *([-+]) *(\d{1,2}?)(?::?(\d\d))?", re.IGNORECASE)
# Where the offset is no whole number of hours, and so has no name under Etc.
_PLACES = (
    *("Asia/Kolkata", "Asia/Tehran", "Asia/Kabul", "Asia/Kathmandu", "Asia/Yangon", "Australia/Darwin"),
    *("Australia/Adelaide", "Australia/Eucla", "Australia/Lord_Howe", "America/St_Johns"),
    *("Pacific/Chatham", "Pacific/Marquesas"),
)


@dataclass(frozen=True, slots=True)
class Backlog:
    """The slots that have come due. Only the latest is run."""

    latest: datetime
    following: datetime
    missed: int = 0
    last_missed: datetime | None = None


def next_slot(cron: str, timezone: str, after: datetime) -> datetime:
    slot = next(slots_after(cron, timezone, after), None)
    if slot is None:
        raise InvalidInputError(f"The cron line {cron!r} never comes due.")
    return slot


def backlog(cron: str, timezone: str, first: datetime, now: datetime) -> Backlog:
    """`first` is the slot that was waited for, and is not after `now`."""
    latest, missed, last_missed = first, 0, None
    for slot in slots_after(cron, timezone, first):
        if slot > now:
            return Backlog(latest, slot, missed, last_missed)
        latest, missed, last_missed = slot, missed + 1, latest
    raise InvalidInputError(f"The cron line {cron!r} never comes due again.")


def slots_after(cron: str, timezone: str, after: datetime) -> Iterator[datetime]:
    line = _SHORTHANDS.get(cron.lower(), cron)
    if len(line.split()) != 5:
        raise InvalidInputError(
            "`cron` takes five fields: minute, hour, day of month, month and day of week. "
            f'"0 2 * * *" is 02:00 each night. {", ".join(_SHORTHANDS)} work too.'
        )
    try:
        matches = CronSim(line, after.astimezone(check_zone(timezone)))
    except (CronSimError, ValueError, AssertionError, TypeError) as error:
        cause = f" {error}." if isinstance(error, CronSimError) else ""
        raise InvalidInputError(f'{cron!r} is not a cron line.{cause} "0 2 * * *" is one.') from None
    for match in matches:
        # In UTC, since times of one zone compare by their face. Around a change of the clocks cronsim can
        # give a moment twice, or one that has passed.
        if (slot := match.astimezone(UTC)) > after:
            yield (after := slot)


def check_zone(name: str) -> ZoneInfo:
    if name not in zone_names():
        if offset := _OFFSET.fullmatch(name.strip().replace("−", "-").replace("–", "-")):
            raise InvalidInputError(f"There is no time zone {name!r}. {_for_offset(*offset.groups())}")
        raise InvalidInputError(f"There is no time zone {name!r}. Give an IANA name, such as {_like(name)}.")
    return ZoneInfo(name)


def _like(name: str) -> str:
    """Only places are guessed at: CEST is spelled like EST, and GMT+2h like Etc/GMT+2, hours away."""
    spelled, typed = {each.lower(): each for each in sorted(zone_names())}, name.lower().replace(" ", "_")
    places = [each for each in spelled if "/" in each and not each.startswith("etc/")]
    named = [each for each in spelled if each == typed] + [
        each for each in places if each.endswith(f"/{typed}")
    ]
    close = named or get_close_matches(typed, places, n=1)
    return spelled[close[0]] if close else "Europe/Berlin"


def _for_offset(sign: str, hours: str, minutes: str | None) -> str:
    offset = timedelta(hours=int(hours), minutes=int(minutes or 0)) * (-1 if sign == "-" else 1)
    if not offset:
        return "Give UTC."
    written = f"UTC{sign}{int(hours):02}:{minutes or '00'}"
    fixed = f"Etc/GMT{'+' if sign == '-' else '-'}{int(hours)}"
    if not int(minutes or 0) and fixed in zone_names():
        return (
            f"For {written} all year give {fixed}: such names have the opposite sign. "
            "To follow summer time, give your region and city, as in Europe/Berlin."
        )
    now = datetime.now(UTC)
    places = [
        each
        for each in _PLACES
        if each in zone_names() and now.astimezone(ZoneInfo(each)).utcoffset() == offset
    ]
    if places:
        return f"Give an IANA name, such as {places[0]}, which is at {written} now."
    return "Give your region and city, as in Europe/Berlin."


@cache
def zone_names() -> frozenset[str]:
    """Without `localtime`, which is another zone on each machine."""
    return frozenset(available_timezones() - {"localtime"})
