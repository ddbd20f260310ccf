"""The stretch of time that a figure covers."""

import math
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, StringConstraints

DAY_SECONDS = 86_400
MAX_DAYS = 90

_UNITS = {"m": (60, "minute"), "h": (3600, "hour"), "d": (DAY_SECONDS, "day")}


def _checked(window: str) -> str:
    if not re.fullmatch(r"now|today|[1-9][0-9]{0,4}[mhd]", window):
        raise ValueError("Write it like 30m, 6h or 3d, or use today.")
    if length_of(window) > MAX_DAYS * DAY_SECONDS:
        raise ValueError(f"A window is at most {MAX_DAYS} days.")
    return window


Window = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True), AfterValidator(_checked)]


@dataclass(frozen=True)
class Span:
    """`end` is exclusive. Both are in the system's time zone."""

    start: datetime
    end: datetime

    @property
    def first_day(self) -> date:
        return self.start.date()

    @property
    def last_day(self) -> date:
        return datetime.fromtimestamp(self.end.timestamp() - 0.001, self.end.tzinfo).date()


def length_of(window: str) -> int:
    """In seconds, roughly."""
    if window in ("now", "today"):
        return DAY_SECONDS if window == "today" else 0
    return int(window[:-1]) * _UNITS[window[-1]][0]


def is_whole_days(window: str) -> bool:
    return window.endswith("d")


def midnight(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time(), zone)


def span_of(window: str, at: datetime, zone: ZoneInfo, cohort_day: int | None = None) -> Span:
    """Whole days end at the last midnight. For cohorts they are the latest that have finished that day."""
    today = at.astimezone(zone).date()
    if is_whole_days(window):
        end = today - timedelta(days=cohort_day or 0)
        return Span(midnight(end - timedelta(days=int(window[:-1])), zone), midnight(end, zone))
    # Reports count to the second, and this one must not be left out.
    until = math.ceil(at.timestamp())
    start = datetime.fromtimestamp(until - length_of(window), zone)
    return Span(midnight(today, zone) if window == "today" else start, datetime.fromtimestamp(until, zone))


def in_words(window: str) -> str:
    if window in ("now", "today"):
        return window
    count, unit = int(window[:-1]), _UNITS[window[-1]][1]
    if window == "1d":
        return "yesterday"
    return f"in the last {unit}" if count == 1 else f"in the last {count} {unit}s"
