"""Days on which a source looks more profitable than it is, because its spend has not been entered."""

from datetime import date, timedelta
from uuid import UUID

from pydantic import Field
from sqlmodel.ext.asyncio.session import AsyncSession

from core.costs.in_force import imported_days
from core.reports.query import Day, ReportQuery
from core.reports.running import run_report
from core.resources.fields import Input, TimeZone, View, omittable
from core.stores import Stores

# A source with no cost for longer than this is taken to be one whose traffic is not bought.
_BOUGHT_FOR = timedelta(days=14)


class Days(Input):
    first_day: Day = Field(alias="from")
    last_day: Day = Field(alias="to")
    timezone: TimeZone = omittable("Default: the system setting.")


class MissingCost(View):
    source_id: UUID
    source_name: str | None
    days: list[date]


async def find_missing_costs(stores: Stores, session: AsyncSession, days: Days) -> list[MissingCost]:
    """Days with new subscribers and no cost, of sources that had one shortly before. A stated 0 counts."""
    stated = await imported_days(session, days.first_day - _BOUGHT_FOR, days.last_day)
    if not stated or days.last_day < days.first_day:
        return []
    asked = ReportQuery(
        **days.model_dump(exclude_none=True),
        group_by=["source", "day"],
        metrics=["subscribed", "cost"],
        sort="-day",
        limit=10_000,
    )
    missing: dict[UUID, MissingCost] = {}
    for row in (await run_report(stores, session, asked)).rows:
        # In another time zone than the network's, a day's cost can come from the day beside it.
        if not (row.source_id and row.day and row.subscribed) or row.cost:
            continue
        known = stated.get(row.source_id, {})
        if row.day not in known and any(row.day - _BOUGHT_FOR <= day < row.day for day in known):
            first = MissingCost(source_id=row.source_id, source_name=row.source_name, days=[])
            missing.setdefault(row.source_id, first).days.insert(0, row.day)
    return sorted(missing.values(), key=lambda it: (-len(it.days), it.source_name))
