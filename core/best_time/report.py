"""What best-time sending has gained a campaign, and what it plans for today."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any, get_args
from uuid import UUID

from pydantic import Field
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.selection import Selection
from core.best_time.lift import Lift, estimate_lift
from core.best_time.plan import Group, HourTurn, plan_of
from core.best_time.rankings import overall_hours
from core.currencies.amounts import Money
from core.delivery.catalog import load_campaign
from core.launches.routine import Hold, find_hold
from core.reports.query import Period, ReportExport
from core.reports.running import report_batches
from core.resources.fields import View
from core.stores import Stores, clickhouse
from core.system.settings import read_settings
from models.base import utc_now
from models.launches import Launch

_SUMMED = ("sent", "impressions", "clicks", "conversions", "revenue")


class GroupFigures(View):
    group: Group
    sent: int
    impressions: int
    clicks: int
    conversions: int
    revenue: Money


class BestTimeReport(View):
    groups: list[GroupFigures]
    lift: Lift | None = Field(
        description="Of `best` and `explore` together, over `control`. Null until the campaign has run for "
        "a day and each side has ten clicks."
    )


class BestTimePlan(View):
    subscribers: list[int] = Field(description="How many get today's push in each hour of their own clock.")
    chosen: int = Field(description="How many of them chose their hour.")
    rates: list[float] = Field(description="Clicks per push in each hour, of all sources. 1 is average.")
    computed_at: datetime | None = Field(description="Of the profiles. Null before the first computation.")
    hold: Hold | None


async def report_best_time(
    stores: Stores, session: AsyncSession, campaign_id: UUID, period: Period
) -> BestTimeReport:
    await load_campaign(session, str(campaign_id))
    own = select(Launch.id, Launch.narrowing, Launch.created_at).filter_by(
        campaign_id=campaign_id, kind=HourTurn.kind
    )
    launches = (await session.exec(own.order_by(col(Launch.number)))).all()
    group_of = {id: narrowing["group"] for id, narrowing, _ in launches if narrowing}
    sums: dict[str, Any] = {group: dict.fromkeys(_SUMMED, 0) for group in get_args(Group)}
    asked = {"campaign_id": [campaign_id], "group_by": ["launch"], "metrics": _SUMMED}
    selection = ReportExport.model_validate(period.model_dump(exclude_none=True) | asked)
    async for batch in report_batches(stores, selection):
        for row in batch:
            if group := group_of.get(row["launch_id"]):
                for name in _SUMMED:
                    sums[group][name] += Decimal(row[name])
    groups = {group: GroupFigures(group=group, **sums[group]) for group in get_args(Group)}
    best, explore, control = groups["best"], groups["explore"], groups["control"]
    lift = estimate_lift(best.clicks + explore.clicks, best.sent + explore.sent, control.clicks, control.sent)
    # Within the first day one group's hour may have come and another's not.
    has_run_a_day = bool(launches) and utc_now() - launches[0][2] >= timedelta(days=1)
    return BestTimeReport(groups=list(groups.values()), lift=lift if has_run_a_day else None)


async def describe_plan(stores: Stores, session: AsyncSession, campaign_id: UUID) -> BestTimePlan:
    entry, overall = await load_campaign(session, str(campaign_id)), await overall_hours(stores)
    campaign, zone = entry.campaign, (await read_settings(session)).default_timezone
    audience = await Selection(campaign.filters, campaign.id, campaign.publisher_id).condition(session)
    plan = await plan_of(stores, campaign, zone, utc_now(), audience)
    sql = f"SELECT countResample(0, 24, 1)(hour), countIf(`group` = 'chosen') FROM ({plan.sql})"
    [(subscribers, chosen)] = await clickhouse.select(stores, tuple[list[int], int], sql, plan.parameters)
    return BestTimePlan(
        subscribers=subscribers,
        chosen=chosen,
        rates=overall.rates,
        computed_at=datetime.fromtimestamp(overall.run, UTC) if overall.run else None,
        hold=await find_hold(stores, session, entry) if campaign.best_time else None,
    )
