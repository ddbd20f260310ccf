"""Stretches of time in Unix seconds. A list of them is sorted, and none touches another."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time
from itertools import pairwise
from zoneinfo import ZoneInfo

# The end is not included.
Span = tuple[int, int]

# Every time zone's days and hours begin on a quarter hour.
QUARTER = 900
DAY = 86_400
# The last day that ClickHouse's DateTime holds whole.
END_OF_TIME = 2**32 // DAY * DAY


def midnight(day: date, zone: str = "UTC") -> int:
    return int(datetime.combine(day, time(), ZoneInfo(zone)).timestamp())


def day_of(moment: int) -> date:
    return datetime.fromtimestamp(moment, UTC).date()


def merged(spans: Iterable[Span]) -> list[Span]:
    result: list[Span] = []
    for start, end in sorted(span for span in spans if span[0] < span[1]):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result


def units(starts: Iterable[int], length: int) -> list[Span]:
    return merged((start, start + length) for start in starts)


def without(spans: list[Span], holes: list[Span]) -> list[Span]:
    left: list[Span] = []
    for start, end in spans:
        for hole_start, hole_end in holes:
            if hole_start < end and start < hole_end:
                left.append((start, hole_start))
                start = hole_end
        left.append((start, end))
    return merged(left)


def within(spans: list[Span], start: int, end: int) -> list[Span]:
    return merged((max(first, start), min(last, end)) for first, last in spans)


def whole(spans: list[Span], length: int) -> list[Span]:
    """The whole quarter hours or days that the spans hold."""
    return merged((start + -start % length, end - end % length) for start, end in spans)


def in_sql(column: str, spans: list[Span]) -> str:
    """Comparisons with constants, from which ClickHouse can tell what it need not read."""
    tests = [
        f"({column} >= toDateTime({start:d}) AND {column} < toDateTime({end:d}))" for start, end in spans
    ]
    return f"({' OR '.join(tests) or 'false'})"


def at_most(count: int, spans: list[Span]) -> list[Span]:
    """Closes the smallest gaps until so few spans are left, to keep a statement short."""
    gaps = sorted(((one[1], other[0]) for one, other in pairwise(spans)), key=lambda gap: gap[0] - gap[1])
    return merged([*spans, *gaps[count - 1 :]])


def days_of(spans: list[Span]) -> list[date]:
    starts = {day for start, end in spans for day in range(start - start % DAY, end, DAY)}
    return [day_of(start) for start in sorted(starts)]
