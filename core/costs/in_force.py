"""The costs that count: for each traffic account, source and day, those of the latest import not undone."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import Numeric, case, func, select
from sqlmodel import col
from sqlmodel.ext.asyncio.session import AsyncSession

from core.resources.listing import Expression, table_of
from core.system.settings import reporting_currency_in_sql
from models.costs import Cost
from models.currencies import ExchangeRate

_COSTS = table_of(Cost).c


class CostInForce(NamedTuple):
    """An empty `subid` or `country`, or no `campaign_id`, means that the cost is not broken down by it."""

    source_id: UUID
    day: date
    timezone: str
    subid: str
    country: str
    campaign_id: UUID | None
    value: Decimal


def value_of_cost() -> Expression:
    """In the reporting currency at the rate of the cost's day, or null while there is no such rate."""
    base = reporting_currency_in_sql()
    rates = table_of(ExchangeRate)
    rate = (
        select(rates.c.rate)
        .where(rates.c.base == base, rates.c.currency == _COSTS.currency, rates.c.day <= _COSTS.day)
        .order_by(rates.c.day.desc())
        .limit(1)
        .correlate_except(rates)
        .scalar_subquery()
    )
    converted = func.round(_COSTS.amount * rate, 6, type_=Numeric())
    return case((_COSTS.currency == base, _COSTS.amount), else_=converted)


async def costs_in_force(
    session: AsyncSession, first: date, last: date, source_ids: Collection[UUID] | None = None
) -> list[CostInForce]:
    """Of the days `first` to `last`, each in its own time zone, summed over traffic accounts.

    A cost counts as nothing while its currency has no rate, as a conversion does.
    """
    keys = [_COSTS[name] for name in CostInForce._fields[:-1]]
    statement = (
        select(*keys, func.coalesce(func.sum(value_of_cost()), 0))
        .where(*_within(first, last, source_ids))
        .group_by(*keys)
        .order_by(*keys)
    )
    return [CostInForce._make(row) for row in await (await session.connection()).execute(statement)]


async def imported_days(
    session: AsyncSession, first: date, last: date, source_ids: Collection[UUID] | None = None
) -> dict[UUID, dict[date, datetime]]:
    """For each source, the days whose cost is known, and when it was last stated.

    A stated zero is known. A day with a cost that cannot be converted is not.
    """
    statement = (
        select(_COSTS.source_id, _COSTS.day, func.max(_COSTS.created_at))
        .where(*_within(first, last, source_ids))
        .group_by(_COSTS.source_id, _COSTS.day)
        .having(func.count() == func.count(value_of_cost()))
    )
    days: defaultdict[UUID, dict[date, datetime]] = defaultdict(dict)
    for source_id, day, stated_at in await (await session.connection()).execute(statement):
        days[source_id][day] = stated_at
    return dict(days)


def _within(first: date, last: date, source_ids: Collection[UUID] | None) -> list[Expression]:
    conditions = [_COSTS.in_force, _COSTS.day.between(first, last)]
    return conditions if source_ids is None else [*conditions, col(Cost.source_id).in_(source_ids)]
