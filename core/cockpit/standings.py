"""What made the most profit, and what lost the most."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field
from sqlmodel import SQLModel
from sqlmodel.ext.asyncio.session import AsyncSession

from core.blocklists.placements import PlacementDimension
from core.reports.query import Period, ReportQuery, ReportRow
from core.reports.running import run_report
from core.reports.vocabulary import GROUPINGS, Dimension
from core.resources.fields import View
from core.resources.names import look_up
from core.stores import Stores
from models.campaigns import Campaign, Creative
from models.sources import Source

_METRICS = ["cost", "spread_cost", "unallocated_cost", "revenue", "publisher_earnings", "profit", "roi"]
# Up to this many, one query gives both ends of the ranking.
_ROWS_AT_ONCE = 200
_PAUSABLE: dict[str, type[SQLModel]] = {"source": Source, "campaign": Campaign, "creative": Creative}


class StandingsQuery(Period):
    by: Literal["source", "placement", "campaign", "creative", "country"] = "source"
    placement: PlacementDimension = Field("subid", description="Where sources keep the ad network's zone.")
    limit: int = Field(5, ge=1, le=50, description="Of each side.")


class Standing(ReportRow):
    status: str | None = Field(None, description="Of a source, campaign or creative.")


class Standings(View):
    winning: list[Standing] = Field(description="With a profit, the largest first.")
    losing: list[Standing] = Field(description="With a loss, the largest first.")


async def read_standings(stores: Stores, session: AsyncSession, query: StandingsQuery) -> Standings:
    """Leaves out the rows that stand for no source, placement and so on: nothing can be done to them."""
    subject: Dimension = query.placement if query.by == "placement" else query.by
    period = query.model_dump(include=set(Period.model_fields), exclude_none=True)
    group_by = ["source", subject] if query.by == "placement" else [subject]
    asked = ReportQuery(**period, group_by=group_by, metrics=_METRICS, sort="-profit", limit=_ROWS_AT_ONCE)
    best = await run_report(stores, session, asked)
    worst = best.rows[::-1]
    if best.total > _ROWS_AT_ONCE:
        worst = (await run_report(stores, session, asked.model_copy(update={"sort": "profit"}))).rows

    def side(rows: Sequence[ReportRow], sign: int) -> list[Standing]:
        own = [row for row in rows if getattr(row, GROUPINGS[subject].key) and row.profit * sign > 0]
        return [Standing.model_construct(**row.model_dump(exclude_unset=True)) for row in own[: query.limit]]

    standings = Standings(winning=side(best.rows, 1), losing=side(worst, -1))
    await _describe(session, query.by, [*standings.winning, *standings.losing])
    return standings


async def _describe(session: AsyncSession, noun: str, rows: Sequence[Standing]) -> None:
    if noun not in _PAUSABLE:
        return
    ids = [getattr(row, f"{noun}_id") for row in rows]
    statuses = await look_up(session, _PAUSABLE[noun], "id", "status", ids)
    for row, id in zip(rows, ids, strict=True):
        row.status = statuses.get(id)
    if noun == "creative":
        campaigns = await look_up(session, Creative, "id", "campaign_id", ids)
        names = await look_up(session, Campaign, "id", "name", campaigns.values())
        for row in rows:
            row.campaign_id = campaigns.get(row.creative_id)
            row.campaign_name = names.get(row.campaign_id)
