"""Local days, hours and quiet hours. Times are Unix seconds."""

from datetime import datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo


class LocalTime(NamedTuple):
    day: int
    day_start: int
    hour_start: int


@lru_cache(4096)
def _local(zone: str, minute: int) -> LocalTime:
    moment = datetime.fromtimestamp(minute * 60, _zone(zone))
    midnight = datetime.combine(moment.date(), time(), moment.tzinfo)
    return LocalTime(moment.toordinal(), int(midnight.timestamp()), (minute - moment.minute) * 60)


def local_time(zone: str, now: int) -> LocalTime:
    return _local(zone, now // 60)


def utc_offset(zone: str, now: int) -> int:
    return int((datetime.fromtimestamp(now, _zone(zone)).utcoffset() or timedelta()).total_seconds())


def is_quiet(zone: str, start: time, end: time, now: int) -> bool:
    clock = datetime.fromtimestamp(now, _zone(zone)).time()
    return start <= clock < end if start < end else not end <= clock < start


@lru_cache(4096)
def _quiet_until(zone: str, start: time, end: time, minute: int) -> int:
    # Walking the minutes is right whatever the clocks do on the way.
    last = minute + timedelta(days=2) // timedelta(minutes=1)
    free = next((it for it in range(minute, last) if not is_quiet(zone, start, end, it * 60)), last)
    return 0 if free == minute else free * 60


def quiet_until(zone: str, start: time, end: time, now: int) -> int:
    """When the quiet hours end, or 0 outside them."""
    return _quiet_until(zone, start, end, now // 60)


@lru_cache(1024)
def _zone(name: str) -> ZoneInfo:
    """An erased subscriber has no zone, and another machine's database may know a newer one."""
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return ZoneInfo("UTC")
