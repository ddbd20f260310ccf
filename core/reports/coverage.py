"""How far each aggregate can be relied on just now."""

from datetime import date

from sqlalchemy import exists, func
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.reports.marks import marked_moments
from core.reports.spans import at_most, midnight, units
from core.reports.summaries import DAILY, WIDE, Coverage
from models.costs import Cost
from models.payouts import PayoutRate
from models.stale_buckets import RefreshMark, ReportFreeze

MAX_SPANS = 16

_FROZEN_BEFORE = select(func.max(ReportFreeze.before))
_STATE = select(
    _FROZEN_BEFORE.scalar_subquery(),
    # A deleted rate stays among ClickHouse's prices until its mark has been dealt with.
    exists(select(PayoutRate.id)) | exists().where(col(RefreshMark.aggregate) == "prices"),
    exists(select(Cost.id)),
)


async def frozen_before(session: AsyncSession) -> date | None:
    """Facts from before this day of UTC may have expired."""
    return (await session.exec(_FROZEN_BEFORE)).one()


async def read_coverage(session: AsyncSession) -> Coverage:
    frozen, has_rates, has_costs = (await session.exec(_STATE)).one()
    marked = await marked_moments(session, "wide_stats", "daily_stats")
    behind = {tier.table: at_most(MAX_SPANS, units(marked[tier.table], tier.grain)) for tier in (WIDE, DAILY)}
    return Coverage(midnight(frozen) if frozen else 0, behind, has_rates=has_rates, has_costs=has_costs)
