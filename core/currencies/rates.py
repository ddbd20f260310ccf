"""Converting to the reporting currency."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date
from decimal import Decimal

from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.currencies.amounts import to_money
from core.system.settings import read_settings
from models.currencies import ExchangeRate


class NoRate(ValueError):
    pass


class RateTable:
    """A rate holds from its day until the currency's next one."""

    def __init__(self, base: str, rates: Iterable[tuple[str, date, Decimal]] = ()) -> None:
        self.base = base
        self._rates: defaultdict[str, list[tuple[date, Decimal]]] = defaultdict(list)
        for currency, day, rate in sorted(rates):
            self._rates[currency].append((day, rate))

    def days(self, currency: str) -> list[date]:
        """Those on which the currency's rate changes."""
        return [day for day, _ in self._rates[currency]]

    def convert(self, amount: Decimal, currency: str, day: date) -> Decimal:
        return amount if currency == self.base else to_money(amount * self.rate(currency, day))

    def rate(self, currency: str, day: date) -> Decimal:
        if currency == self.base:
            return Decimal(1)
        rates = self._rates[currency]
        if not (known := bisect_right(rates, day, key=lambda dated: dated[0])):
            raise NoRate(f"There is no rate from {currency} to {self.base} for {day} or any earlier day.")
        return rates[known - 1][1]


async def load_rates(session: AsyncSession, currencies: Collection[str], base: str = "") -> RateTable:
    """To the reporting currency, or to a `base` that once was."""
    base = base or (await read_settings(session)).reporting_currency
    rows = select(ExchangeRate.currency, col(ExchangeRate.day), col(ExchangeRate.rate)).where(
        ExchangeRate.base == base, col(ExchangeRate.currency).in_(currencies)
    )
    return RateTable(base, await session.exec(rows))
