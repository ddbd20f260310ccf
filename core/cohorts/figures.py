"""From sums by age to what a cohort is worth.

A cohort may hold several subscription dates. Day N counts only the dates that have finished it, so that
young subscribers do not pull down the figures of days that they have not reached.
"""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from pydantic import Field

from core.currencies.amounts import Money, to_money
from core.resources.fields import View

LAST_DAY = 365

_ZERO = Decimal(0)


class Sums(NamedTuple):
    subscribers: Decimal = _ZERO
    departures: Decimal = _ZERO
    cost: Decimal = _ZERO
    spread_cost: Decimal = _ZERO
    unallocated_cost: Decimal = _ZERO
    revenue: Decimal = _ZERO
    publisher_earnings: Decimal = _ZERO

    def plus(self, other: "Sums") -> "Sums":
        return Sums._make(own + its for own, its in zip(self, other, strict=True))

    def less(self, other: "Sums") -> "Sums":
        return Sums._make(own - its for own, its in zip(self, other, strict=True))

    @property
    def profit(self) -> Decimal:
        return self.revenue - self.cost - self.publisher_earnings


class Worth(View):
    subscribers: int = Field(description="First subscriptions. Imported subscribers are in no cohort.")
    cost: Money = Field(description="The traffic cost of the subscription dates.")
    spread_cost: Money
    unallocated_cost: Money
    revenue: Money = Field(description="Cumulative, from the subscription on.")
    publisher_earnings: Money
    profit: Money = Field(description="`revenue` less `cost` and `publisher_earnings`.")
    roi: float | None = Field(description="`profit` per `cost`, as a fraction.")
    cost_per_subscriber: Money | None
    ltv: Money | None = Field(description="`revenue` per subscriber.")
    worth: Money | None = Field(description="`ltv` less publisher earnings: the bid that breaks even.")
    unsubscribe_rate: float | None = Field(description="Those who left and have not returned, as a fraction.")


class CohortDay(Worth):
    """Up to the end of that day, for the subscription dates that have finished it."""

    day: int
    running: bool = Field(description="No date has finished the day. These are the figures so far.")


class CohortTotals(Worth):
    """Up to now."""

    payback_day: int | None = Field(description="The first day without a loss. Null without a cost.")
    days: list[CohortDay | None] = Field(description="For each of `days`. Null if it has not been reached.")


class Point(NamedTuple):
    day: int
    sums: Sums
    running: bool


def follow(by_age: Mapping[int, Sums], by_maturity: Mapping[int, Sums]) -> Iterator[Point]:
    """Both mappings share out the same sums: by the age at which each arose, and by its date's age today."""
    oldest, finished = max(by_maturity, default=-1), Sums()
    for day in range(min(oldest, LAST_DAY) + 1):
        if day == oldest:
            yield Point(day, by_maturity[day], running=True)
            return
        if day in by_age:
            finished = finished.plus(by_age[day])
        if day in by_maturity:
            finished = finished.less(by_maturity[day])
        yield Point(day, finished, running=False)


def describe_day(point: Point) -> CohortDay:
    return CohortDay(day=point.day, running=point.running, **_worth(point.sums))


def summarise(
    by_age: Mapping[int, Sums], by_maturity: Mapping[int, Sums], days: Sequence[int]
) -> dict[str, Any]:
    """The fields of `CohortTotals`."""
    points, whole = list(follow(by_age, by_maturity)), Sums()
    for sums in by_maturity.values():
        whole = whole.plus(sums)
    paid_back = (point.day for point in points if point.sums.cost > 0 and point.sums.profit >= 0)
    return _worth(whole) | {
        "payback_day": next(paid_back, None),
        "days": [describe_day(points[day]) if day < len(points) else None for day in days],
    }


def _worth(sums: Sums) -> dict[str, Any]:
    def each(amount: Decimal) -> Decimal | None:
        return to_money(amount / sums.subscribers) if sums.subscribers else None

    amounts = ("cost", "spread_cost", "unallocated_cost", "revenue", "publisher_earnings", "profit")
    return {
        **{name: to_money(getattr(sums, name)) for name in amounts},
        "subscribers": int(sums.subscribers),
        "roi": float(sums.profit / sums.cost) if sums.cost else None,
        "cost_per_subscriber": each(sums.cost),
        "ltv": each(sums.revenue),
        "worth": each(sums.revenue - sums.publisher_earnings),
        "unsubscribe_rate": float(sums.departures / sums.subscribers) if sums.subscribers else None,
    }
