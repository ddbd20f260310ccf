"""Publishers' rates in ClickHouse. Earnings are never rounded, so they add up alike in every grouping."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import product
from uuid import UUID

import msgspec
from sqlmodel.ext.asyncio.session import AsyncSession

from core.payouts.rate_book import RateBook, Terms, load_rate_book
from core.reports.facts import EARNINGS, NO_ID, PRICED, Facts, summed
from core.reports.spans import END_OF_TIME, day_of
from core.reports.summaries import LIVE
from core.reports.swapping import WHOLE_TABLE, swapping
from core.stores import Stores, clickhouse
from models.payouts import PayoutRate

_OTHER_SOURCES = UUID(int=0)
_FIRST_DAY, _LAST_DAY = day_of(0), day_of(END_OF_TIME)


class Price(msgspec.Struct, array_like=True):
    price_number: int
    price_publisher_id: UUID
    price_source_id: UUID
    price_country: str
    price_since: date
    per_revenue: Decimal
    per_click: Decimal
    per_impression: Decimal
    per_subscriber: Decimal


def with_earnings(facts: Facts) -> Facts:
    """A statement over the result must have `price_number` among its groupings."""
    publisher, source, country = (facts.value_of(name) for name in ("publisher_id", "source_id", "country"))
    named = "SELECT price_publisher_id, {} FROM prices"
    source = f"if(({publisher}, {source}) IN ({named.format('price_source_id')}), {source}, {NO_ID})"
    country = f"if(({publisher}, {country}) IN ({named.format('price_country')}), toString({country}), '')"
    joined = f"""{facts.rows} ASOF LEFT JOIN prices ON {publisher} = price_publisher_id
        AND {source} = price_source_id AND {country} = price_country AND toDate(at) >= price_since"""
    earned = " + ".join(
        f"any({PRICED[name]}) * {sql}" for name, sql in facts.counters.items() if name in PRICED
    )
    return replace(facts, table=joined, counters={**facts.counters, EARNINGS: earned}, has_repeats=False)


async def copy_prices(stores: Stores, session: AsyncSession) -> list[int]:
    """Returns the quarter hours whose stored earnings are not what the new prices give."""
    prices = [Price(number, *row) for number, row in enumerate(_price_list(await load_rate_book(session)), 1)]
    async with swapping(stores, "prices", WHOLE_TABLE) as staging:
        await clickhouse.insert(stores, staging, prices)
    stored = LIVE.summary("country")
    priced = with_earnings(replace(stored, counters=summed(PRICED.keys() & stored.counters.keys())))
    differing = f"""
        SELECT DISTINCT toUInt32(at) FROM {priced.rows}
        WHERE {priced.condition}
            AND ({EARNINGS} != 0 OR publisher_id IN (SELECT price_publisher_id FROM prices))
        GROUP BY at, price_number, source_id, country HAVING sum({EARNINGS}) != {priced.counters[EARNINGS]}
    """
    return [at for (at,) in await clickhouse.select(stores, tuple[int], differing, {})]


def _price_list(book: RateBook) -> Iterator[tuple[UUID, UUID, str, date, Decimal, Decimal, Decimal, Decimal]]:
    """For each source and country that a publisher's rates name, and for all others: each change of terms."""
    by_publisher: defaultdict[UUID, list[PayoutRate]] = defaultdict(list)
    for rate in book.rates:
        by_publisher[rate.publisher_id].append(rate)
    for publisher, rates in by_publisher.items():
        sources = {_OTHER_SOURCES, *(rate.source_id for rate in rates if rate.source_id)}
        days = sorted({day for rate in rates for day in _turning_days(book, rate)})
        for source, country in product(sources, {"", *(rate.country for rate in rates)}):
            earlier: Terms | None = None
            for day in days:
                if (terms := book.terms(publisher, source, country, day)) != earlier:
                    yield (publisher, source, country, day, *terms)
                earlier = terms


def _turning_days(book: RateBook, rate: PayoutRate) -> Iterator[date]:
    first, last = max(rate.effective_from, _FIRST_DAY), min(rate.effective_to or _LAST_DAY, _LAST_DAY)
    yield from (min(first, _LAST_DAY), max(last + timedelta(days=1), _FIRST_DAY))
    if rate.model != "revenue_share":
        yield from (day for day in book.exchange.days(rate.currency) if first < day <= last)
