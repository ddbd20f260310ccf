"""The instants at which a timing is due, and in which zones.

Temporal's calendars match the clock's face, so they would leave out 02:30 in spring and run it twice in
autumn. Here a time that comes twice means its first coming, and one that the clocks jump over is put off
by the length of the jump.
"""

import heapq
from collections.abc import Collection, Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, groupby, takewhile
from typing import NamedTuple, get_args
from zoneinfo import ZoneInfo

from core.schedules.timing import OWN_ZONES, Timing, Weekday
from core.subscribers.zones import all_zones

_DAY = timedelta(days=1)
_WEEKDAYS = get_args(Weekday)


class Slot(NamedTuple):
    at: datetime
    # None stands for the whole audience.
    zones: list[str] | None


def slots_after(timing: Timing, after: datetime, zones: Collection[str] | None = None) -> Iterator[Slot]:
    """In order, and maybe without end. `zones` narrows a timing in subscribers' own zones to those."""
    if timing.timezone != OWN_ZONES:
        return (Slot(at, None) for at, _ in _instants(timing, timing.timezone, after))
    merged = heapq.merge(
        *(_instants(timing, zone, after) for zone in (all_zones() if zones is None else zones))
    )
    return (Slot(at, [zone for _, zone in due]) for at, due in groupby(merged, lambda pair: pair[0]))


def has_slot_after(timing: Timing, after: datetime) -> bool:
    """Stops at the first zone that has one, where putting them in order would look at all."""
    return any(any(slots_after(timing, after, [zone])) for zone in all_zones())


def _instants(timing: Timing, name: str, after: datetime) -> Iterator[tuple[datetime, str]]:
    zone = ZoneInfo(name)
    if timing.starts_at:
        after = max(after, _instant(timing.starts_at, zone) - timedelta.resolution)
    end = _instant(timing.ends_at, zone) if timing.ends_at else None
    candidates = {"once": _once, "weekly": _weekly, "interval": _interval}[timing.kind](timing, zone, after)
    return ((at, name) for at in takewhile(lambda at: end is None or at <= end, candidates) if at > after)


def _once(timing: Timing, zone: ZoneInfo, _after: datetime) -> Iterator[datetime]:
    assert timing.starts_at
    yield _instant(timing.starts_at, zone)


def _weekly(timing: Timing, zone: ZoneInfo, after: datetime) -> Iterator[datetime]:
    # A slot that is put off can land among the next day's, so each day waits for the next to be worked out.
    waiting: set[datetime] = set()
    for offset in count(-1):
        day = after.astimezone(zone).date() + offset * _DAY
        times = (slot.time for slot in timing.slots if _WEEKDAYS[day.weekday()] in slot.days)
        todays = {_instant(datetime.combine(day, time), zone) for time in times}
        ready = sorted(at for at in waiting if not todays or at < min(todays))
        waiting = waiting.difference(ready) | todays
        yield from ready


def _interval(timing: Timing, zone: ZoneInfo, after: datetime) -> Iterator[datetime]:
    assert timing.starts_at and timing.every_minutes
    step, first = timedelta(minutes=timing.every_minutes), _instant(timing.starts_at, zone)
    for number in count(max(0, (after - first) // step - 1)):
        yield first + number * step if step % _DAY else _instant(timing.starts_at + number * step, zone)


def _instant(local: datetime, zone: ZoneInfo) -> datetime:
    return local.replace(tzinfo=zone).astimezone(UTC)
