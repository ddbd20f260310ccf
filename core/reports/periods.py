"""The stretch of time that a report covers, and the one that it is compared with."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil
from zoneinfo import ZoneInfo

from core.reports.query import Period
from core.reports.spans import END_OF_TIME, QUARTER, Span, midnight, within


@dataclass(frozen=True)
class Stretch:
    """Its moments are moved on by `days` or `seconds`, so that its rows meet those of the later period."""

    start: int
    end: int
    days: int = 0
    seconds: int = 0

    @property
    def spans(self) -> list[Span]:
        return within([(self.start, self.end)], 0, END_OF_TIME)


def asked_for(period: Period, zone: str) -> Stretch:
    start, end = _bounds(period, zone)
    return Stretch(start, min(end, _cut(period.before)))


def just_before(period: Period, zone: str, now: datetime) -> Stretch:
    """As many local days, or as many seconds. An open period is compared as far as it has come."""
    start, end = _bounds(period, zone)
    cut, local = period.before, ZoneInfo(zone)
    if period.first_day and not period.end:
        today = now.astimezone(local).date()
        days = max(1, ((period.last_day or today) - period.first_day).days + 1)
        if not period.last_day:
            cut = min(cut or now, now)
        earlier_cut = cut and cut.astimezone(local) - timedelta(days=days)
        first = midnight(period.first_day - timedelta(days=days), zone)
        return Stretch(first, min(start, _cut(earlier_cut)), days=days)
    seconds = max(0, (end if end < END_OF_TIME else ceil(now.timestamp())) - start)
    return Stretch(start - seconds, min(start, _cut(cut) - seconds), seconds=seconds)


def _bounds(period: Period, zone: str) -> Span:
    start, end = 0, END_OF_TIME
    if period.first_day:
        start = midnight(period.first_day, zone)
    if period.last_day:
        end = midnight(period.last_day + timedelta(days=1), zone)
    if period.start:
        start = ceil(period.start.timestamp())
    if period.end:
        end = min(end, ceil(period.end.timestamp()))
    return start, end


def _cut(before: datetime | None) -> int:
    return 2 * END_OF_TIME if before is None else ceil(before.timestamp() / QUARTER) * QUARTER
