"""Launching to those whose hour has come. It may be called at any time, twice at once, or cut short."""

from datetime import datetime, timedelta
from uuid import UUID

import structlog
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.refusals import in_quiet_hours
from core.best_time.plan import Group, HourTurn, plan_of, still_waiting
from core.delivery.catalog import load_campaign
from core.errors import Conflict, Invalid
from core.launches.routine import find_hold, own_audience, start_turn
from core.schedules.recurring import Recurring
from core.stores import Stores, clickhouse
from core.system.settings import read_settings
from models.campaigns import Campaign
from models.timing import TIMING_WORKFLOW

log = structlog.get_logger(__name__)

# Every zone's hours begin on a quarter hour of UTC.
_SLOT_SECONDS = 900

_RUNNING = select(Campaign.id, Campaign.updated_at).where(
    Campaign.status == "active", col(Campaign.best_time_since).is_not(None)
)


async def recurring_hours(session: AsyncSession) -> list[Recurring]:
    if not (await session.exec(_RUNNING.limit(1))).first():
        return []
    return [
        Recurring(TIMING_WORKFLOW, timedelta(minutes=1), "best-time"),
        Recurring(TIMING_WORKFLOW, timedelta(minutes=10), "profiles"),
    ]


async def send_due_hours(stores: Stores, now: datetime) -> None:
    """Looks at each campaign's subscribers once in a quarter hour, and after an edit."""
    async with stores.session() as session:
        campaigns = (await session.exec(_RUNNING)).all()
    for id, edited_at in campaigns:
        key, mark = f"best-time:{id}:seen", f"{edited_at} {now.timestamp() // _SLOT_SECONDS}".encode()
        try:
            if await stores.redis.get(key) != mark and await _send(stores, id, now):
                await stores.redis.set(key, mark, ex=_SLOT_SECONDS)
        # One campaign's trouble must not stop the others.
        except (Conflict, Invalid) as refusal:
            log.warning("hour_not_launched", campaign=str(id), reason=refusal.message)


async def _send(stores: Stores, campaign_id: UUID, now: datetime) -> bool:
    """False if the campaign is held, and has to be looked at again."""
    async with stores.session() as session:
        entry, settings = await load_campaign(session, str(campaign_id)), await read_settings(session)
        if await find_hold(stores, session, entry):
            return False
        campaign = entry.campaign
        among = await own_audience(session, campaign) & await still_waiting(session, campaign_id, now)
    if asleep := in_quiet_hours(campaign, settings, int(now.timestamp())):
        among &= ~asleep
    plan = await plan_of(stores, campaign, settings.default_timezone, now, among)
    # In an order that changes, or a cap would always be spent on the same group.
    sql = f"SELECT `group` FROM ({plan.sql}) WHERE is_due GROUP BY `group` ORDER BY rand()"
    for (group,) in await clickhouse.select(stores, tuple[Group], sql, plan.parameters):
        await start_turn(
            stores, campaign_id, HourTurn(at=now, spread_seconds=campaign.spread_seconds, group=group)
        )
    return True
