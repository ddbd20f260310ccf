"""What a best-time campaign may do today, for subscribers whose clocks are so far from UTC."""

from dataclasses import dataclass
from typing import get_args

from core.best_time.settings import BestTime
from core.caps.clock import is_quiet
from core.caps.limits import QuietHours
from core.schedules.timing import Weekday

_HOUR, _DAY = 3600, 86_400
_EPOCH_WEEKDAY = 3


@dataclass(frozen=True)
class Clock:
    """`day` counts from 1970. `awake` has the hours that do not begin in quiet hours."""

    day: int
    hour: int
    midnight: int
    awake: list[int]
    allowed: list[int]


def read_clock(mode: BestTime, quiet: QuietHours | None, campaign_zone: str, offset: int, now: int) -> Clock:
    day, second = divmod(now + offset, _DAY)
    midnight = now - second

    def is_awake(hour: int) -> bool:
        if quiet is None:
            return True
        if quiet.zone == "subscriber":
            return not is_quiet("UTC", quiet.start, quiet.end, hour * _HOUR)
        return not is_quiet(campaign_zone, quiet.start, quiet.end, midnight + hour * _HOUR)

    is_on = get_args(Weekday)[(day + _EPOCH_WEEKDAY) % 7] in mode.days
    awake = [hour for hour in range(24) if is_on and is_awake(hour)]
    # Where quiet hours cover the whole range, they win, and the rest of the day is used.
    allowed = [hour for hour in awake if mode.first_hour <= hour <= mode.last_hour] or awake
    return Clock(day, second // _HOUR, midnight, awake, allowed)


def nearest(hours: list[int], wanted: int) -> int:
    return min(hours, key=lambda hour: (abs(hour - wanted), hour))
