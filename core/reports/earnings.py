"""What publishers' earnings are worked out from, by day of UTC, for the ledger."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from sqlmodel.ext.asyncio.session import AsyncSession

from core.reports.query import ReportSelection
from core.reports.statement import report_statement
from core.stores import Stores, clickhouse


class EarningBasis(NamedTuple):
    """`publisher_earnings` is in the reporting currency, and not rounded."""

    day: date
    publisher_id: UUID
    source_id: UUID
    country: str
    revenue: Decimal
    clicks: int
    impressions: int
    unique_subscribed: int
    publisher_earnings: Decimal


_BY = ["day", "publisher", "source", "country"]
_COUNTERS = ["revenue", "clicks", "impressions", "unique_subscribed"]
_OF_A_PUBLISHER = "publisher_id IS NOT NULL AND source_id IS NOT NULL"


async def earning_basis(stores: Stores, session: AsyncSession, first: date, last: date) -> list[EarningBasis]:
    period = {"from": first, "to": last, "timezone": "UTC"}
    asked = ReportSelection.model_validate({**period, "group_by": _BY, "metrics": EarningBasis._fields[4:]})
    statement = await report_statement(session, asked)
    sql = f"SELECT * FROM ({statement.sql}) WHERE {_OF_A_PUBLISHER}"
    return await clickhouse.select(stores, EarningBasis, sql, statement.parameters)


async def basis_fingerprints(stores: Stores, session: AsyncSession) -> dict[date, str]:
    """A day's changes whenever one of its rows' four counters does. A day without rows has none."""
    asked = ReportSelection.model_validate({"timezone": "UTC", "group_by": _BY, "metrics": _COUNTERS})
    statement = await report_statement(session, asked)
    row = f"toString((publisher_id, source_id, country, {', '.join(_COUNTERS)}))"
    sql = (
        f"SELECT day, hex(sum(sipHash64({row}))) FROM ({statement.sql}) WHERE {_OF_A_PUBLISHER} GROUP BY day"
    )
    return dict(await clickhouse.select(stores, tuple[date, str], sql, statement.parameters))
