from datetime import date, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from sqlalchemy import Index, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import TIMESTAMP, Record


class CostImport(Record, table=True):
    """Costs that were stated together: a file, a form or an API call."""

    __tablename__ = "cost_imports"

    # Of two imports that state the same account, source and day, the higher number is in force.
    number: int = Field(unique=True)
    name: str
    # file or entry.
    origin: str
    # applied or undone.
    status: str = "applied"
    created_by: str = ""
    accounts: list[str] = Field(sa_type=JSONB)
    first_day: date
    last_day: date
    row_count: int
    # From a currency to the sum in it, as text.
    totals: dict[str, str] = Field(sa_type=JSONB)
    undone_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)


class Cost(Record, table=True):
    """Its value in the reporting currency is worked out on reading, so it is never behind the rates."""

    __tablename__ = "costs"
    __table_args__ = (
        Index("ix_costs_statement", "source_id", "day", "account"),
        Index("ix_costs_in_force", "day", postgresql_where=text("in_force")),
    )

    import_id: UUID = Field(foreign_key="cost_imports.id", index=True)
    in_force: bool = True
    account: str = ""
    source_id: UUID = Field(foreign_key="sources.id")
    day: date
    timezone: str = "UTC"
    subid: str = ""
    country: str = ""
    campaign_id: UUID | None = Field(default=None, foreign_key="campaigns.id", index=True)
    amount: Decimal = Field(max_digits=18, decimal_places=6)
    currency: str


class CostMapping(Record, table=True):
    """How to read one ad network's files."""

    __tablename__ = "cost_mappings"

    name: str = Field(unique=True)
    # The document of `core.costs.options.CostReading`.
    reading: dict[str, Any] = Field(sa_type=JSONB)
