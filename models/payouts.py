from datetime import date, datetime
from decimal import Decimal
from typing import Literal
from uuid import UUID

from sqlmodel import Field, SQLModel

from models.base import TIMESTAMP, Record

RateModel = Literal["revenue_share", "per_click", "per_thousand_impressions", "per_subscriber"]
EntryKind = Literal["earning", "reversal", "adjustment", "payment", "payment_void"]


class PayoutRate(Record, table=True):
    __tablename__ = "payout_rates"

    publisher_id: UUID = Field(foreign_key="publishers.id", index=True)
    source_id: UUID | None = Field(default=None, foreign_key="sources.id")
    country: str = ""
    model: str
    # A percentage for a revenue share, and otherwise a price in `currency`.
    amount: Decimal = Field(max_digits=18, decimal_places=6)
    # What the publisher is owed in.
    currency: str
    # Days of UTC, both included.
    effective_from: date
    effective_to: date | None = None


class Payment(Record, table=True):
    __tablename__ = "payments"

    publisher_id: UUID = Field(foreign_key="publishers.id", index=True)
    amount: Decimal = Field(max_digits=18, decimal_places=6)
    currency: str
    paid_on: date
    method: str = ""
    reference: str = ""
    note: str = ""
    # paid or void.
    status: str = "paid"
    recorded_by: str = ""


class LedgerEntry(Record, table=True):
    """A positive amount is owed to the publisher.

    None is ever deleted or lowered. An earning may grow until the end of the day on which it was written.
    """

    __tablename__ = "ledger_entries"

    publisher_id: UUID = Field(foreign_key="publishers.id", index=True)
    source_id: UUID | None = Field(default=None, foreign_key="sources.id")
    payment_id: UUID | None = Field(default=None, foreign_key="payments.id")
    kind: str
    day: date = Field(index=True)
    amount: Decimal = Field(max_digits=18, decimal_places=6)
    currency: str
    note: str = ""


class AccruedDay(SQLModel, table=True):
    """A day of UTC whose earnings are in the ledger, for as long as what they follow from is the same."""

    __tablename__ = "accrued_days"

    day: date = Field(primary_key=True)
    fingerprint: str


class PublisherKey(Record, table=True):
    __tablename__ = "publisher_keys"

    publisher_id: UUID = Field(foreign_key="publishers.id", index=True)
    name: str
    # The key's first characters, by which people tell keys apart.
    prefix: str
    key_hash: str = Field(unique=True)
    requests_per_minute: int
    # active or revoked.
    status: str = "active"
    last_used_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
