"""Which currency a day's revenue is summed in, when the reporting currency has not always been the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from sqlalchemy import func
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.currencies.rates import NoRate, RateTable
from core.system.settings import read_settings
from models.currencies import ExchangeRate, FormerCurrency


@dataclass(frozen=True)
class Books:
    current: str
    # Each earlier reporting currency with its last day, oldest first.
    former: Sequence[tuple[str, date]]
    # Changes whenever an exchange rate does.
    rates_version: str = ""

    def is_past(self, day: date) -> bool:
        """True if the day's revenue has been converted again since it was earned."""
        return bool(self.former) and day <= self.former[-1][1]

    def base_for(self, currency: str, day: date) -> str:
        """For a share that is owed in `currency`. Later changes of currency leave the answer the same."""
        if currency == self.current or any(currency == code and day <= last for code, last in self.former):
            return currency
        return next((code for code, last in self.former if day < last), self.current)


def convert(amount: Decimal, currency: str, day: date, own: RateTable, current: RateTable) -> Decimal:
    """To `own.base`. No new rate can be entered to a former currency, so the present ones stand in."""
    try:
        return own.convert(amount, currency, day)
    except NoRate:
        return current.convert(amount, currency, day) / current.rate(own.base, day)


async def load_books(session: AsyncSession) -> Books:
    former = await session.exec(select(FormerCurrency).order_by(col(FormerCurrency.created_at)))
    days = [(it.currency, it.created_at.date()) for it in former]
    version = (await session.exec(select(func.count(), func.max(ExchangeRate.updated_at)))).one()
    return Books((await read_settings(session)).reporting_currency, days, repr(tuple(version)))
