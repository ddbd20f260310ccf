"""Which rate pays a publisher for a source, a country and a day."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.currencies.rates import NoRate, RateTable, load_rates
from models.payouts import PayoutRate

_ZERO = Decimal(0)


class Terms(NamedTuple):
    """What one unit of each thing earns the publisher. At most one is not zero."""

    per_revenue: Decimal = _ZERO
    per_click: Decimal = _ZERO
    per_impression: Decimal = _ZERO
    per_subscriber: Decimal = _ZERO


def terms_of(model: str, amount: Decimal) -> Terms:
    match model:
        case "revenue_share":
            return Terms(per_revenue=amount / 100)
        case "per_click":
            return Terms(per_click=amount)
        case "per_thousand_impressions":
            return Terms(per_impression=amount / 1000)
    return Terms(per_subscriber=amount)


def is_in_effect(rate: PayoutRate, day: date) -> bool:
    return rate.effective_from <= day <= (rate.effective_to or date.max)


class RateBook:
    """One rate applies, never a sum of several.

    Among those in effect on the day, a rate for the source and country wins, then one for the source, then
    one for the country, then the publisher's general one. Among equals, the latest to take effect wins.
    """

    def __init__(self, rates: Iterable[PayoutRate], exchange: RateTable) -> None:
        self.rates = sorted(rates, key=lambda rate: rate.effective_from, reverse=True)
        self.exchange = exchange
        self._by_scope: defaultdict[tuple[UUID, UUID | None, str], list[PayoutRate]] = defaultdict(list)
        for rate in self.rates:
            self._by_scope[rate.publisher_id, rate.source_id, rate.country].append(rate)

    def find(self, publisher_id: UUID, source_id: UUID, country: str, day: date) -> PayoutRate | None:
        """`day` is a day of UTC."""
        for source, place in ((source_id, country), (source_id, ""), (None, country), (None, "")):
            for rate in self._by_scope.get((publisher_id, source, place), ()):
                if is_in_effect(rate, day):
                    return rate
        return None

    def terms(self, publisher_id: UUID, source_id: UUID, country: str, day: date) -> Terms:
        """In the reporting currency. A price counts as nothing while its currency has no exchange rate."""
        rate = self.find(publisher_id, source_id, country, day)
        if rate is None:
            return Terms()
        if rate.model == "revenue_share":
            return terms_of(rate.model, rate.amount)
        try:
            return terms_of(rate.model, rate.amount * self.exchange.rate(rate.currency, day))
        except NoRate:
            return Terms()


async def load_rate_book(session: AsyncSession) -> RateBook:
    rates = (await session.exec(select(PayoutRate))).all()
    return RateBook(rates, await load_rates(session, {rate.currency for rate in rates}))
