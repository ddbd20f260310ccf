"""How far each aggregate can be relied on just now."""

from datetime import date

from sqlalchemy import func
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.reports.marks import marked_moments
from core.reports.spans import at_most, midnight, units
from core.reports.summaries import DAILY, WIDE, Coverage
from models.stale_buckets import ReportFreeze

MAX_SPANS = 16


async def frozen_before(session: AsyncSession) -> date | None:
    """Facts from before this day of UTC may have expired."""
    return (await session.exec(select(func.max(ReportFreeze.before)))).one()


async def read_coverage(session: AsyncSession) -> Coverage:
    frozen, marked = await frozen_before(session), await marked_moments(session, "wide_stats", "daily_stats")
    behind = {tier.table: at_most(MAX_SPANS, units(marked[tier.table], tier.grain)) for tier in (WIDE, DAILY)}
    return Coverage(midnight(frozen) if frozen else 0, behind)
