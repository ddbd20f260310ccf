from datetime import date
from decimal import Decimal

from sqlalchemy import UniqueConstraint
from sqlmodel import Field

from models.base import Record


class ExchangeRate(Record, table=True):
    """From `day` on, one unit of `currency` is worth `rate` units of `base`."""

    __tablename__ = "exchange_rates"
    __table_args__ = (UniqueConstraint("base", "currency", "day"),)

    base: str
    currency: str
    day: date
    rate: Decimal = Field(max_digits=24, decimal_places=12)


class FormerCurrency(Record, table=True):
    """It was the reporting currency until `created_at`."""

    __tablename__ = "former_currencies"

    currency: str
