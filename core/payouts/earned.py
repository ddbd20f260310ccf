"""What publishers earned on a day, each in the currency of its rate.

A price times a count needs no conversion. A share of revenue does, and must not move when the reporting
currency changes. So the revenue of days up to the last such change is worked out from the amounts that the
networks stated, with the exchange rates that applied then.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from sqlmodel.ext.asyncio.session import AsyncSession

from core.currencies.rates import NoRate, load_rates
from core.payouts.books import Books, convert
from core.payouts.rate_book import RateBook, is_in_effect, terms_of
from core.payouts.stated_revenue import Stated, stated_revenue
from core.reports.earnings import EarningBasis
from core.stores import Stores
from models.payouts import PayoutRate

# Stated amounts are summed in another order than the reports sum them.
_ROUNDING = Decimal("0.0001")


class Account(NamedTuple):
    publisher_id: UUID
    source_id: UUID
    currency: str


@dataclass
class Earned:
    amounts: defaultdict[Account, Decimal] = field(default_factory=lambda: defaultdict(Decimal))
    # Sources whose share cannot be worked out until an exchange rate is entered.
    waiting: set[UUID] = field(default_factory=set)
    uncertainty: Decimal = Decimal(0)


@dataclass(frozen=True)
class Earner:
    stores: Stores
    session: AsyncSession
    book: RateBook
    books: Books

    def terms_on(self, day: date) -> list[str]:
        """All but the facts that the day's earnings follow from. Empty if no rate is in effect."""
        terms = sorted(f"{rate.id} {rate.updated_at}" for rate in self._rates_on(day))
        return [*terms, repr(self.books)] if self._needs_conversion(day) else terms

    def is_restated(self, day: date) -> bool:
        """True if the day's shares come from the stated amounts, and not from the reports."""
        return self.books.is_past(day) and bool(self._share_currencies(day))

    async def earned_on(self, day: date, basis: Sequence[EarningBasis]) -> Earned:
        earned, revenues = Earned(), []
        for row in basis:
            if rate := self.book.find(row.publisher_id, row.source_id, row.country, day):
                terms = terms_of(rate.model, rate.amount)
                earned.amounts[Account(row.publisher_id, row.source_id, rate.currency)] += (
                    row.clicks * terms.per_click
                    + row.impressions * terms.per_impression
                    + row.unique_subscribed * terms.per_subscriber
                )
                where = (row.publisher_id, row.source_id, row.country)
                revenues.append(Stated(*where, row.revenue, self.books.current, day, 1))
        if self.is_restated(day):
            revenues, suspended = await stated_revenue(self.stores, day)
            earned.waiting, earned.uncertainty = suspended, _ROUNDING
        await self._add_shares(earned, revenues, day)
        return earned

    async def _add_shares(self, earned: Earned, revenues: Sequence[Stated], day: date) -> None:
        bases = {code: self.books.base_for(code, day) for code in self._share_currencies(day)}
        needed = {it.currency for it in revenues} | bases.keys() | set(bases.values())
        tables = {
            base: await load_rates(self.session, needed, base)
            for base in {*bases.values(), self.books.current}
        }
        for it in revenues:
            rate = self.book.find(it.publisher_id, it.source_id, it.country, day)
            if not (rate and rate.model == "revenue_share" and it.amount):
                continue
            own = tables[bases[rate.currency]]
            try:
                value = convert(it.amount, it.currency, it.day, own, tables[self.books.current])
                revenue = it.times * value / own.rate(rate.currency, day)
            except NoRate:
                earned.waiting.add(it.source_id)
                continue
            share = terms_of(rate.model, rate.amount).per_revenue
            earned.amounts[Account(it.publisher_id, it.source_id, rate.currency)] += revenue * share

    def _needs_conversion(self, day: date) -> bool:
        shares = self._share_currencies(day)
        return bool(shares) and (self.books.is_past(day) or shares != {self.books.current})

    def _share_currencies(self, day: date) -> set[str]:
        return {rate.currency for rate in self._rates_on(day) if rate.model == "revenue_share"}

    def _rates_on(self, day: date) -> list[PayoutRate]:
        return [rate for rate in self.book.rates if is_in_effect(rate, day)]
