"""Starting the launches of sequence steps and best-time hours, and only when they have somebody to reach."""

from uuid import UUID

from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.selection import Selection
from core.audiences.sql import Condition
from core.campaigns.resource import CampaignView
from core.caps.counters import CampaignCounters
from core.caps.per_subscriber import under_frequency_caps
from core.delivery.catalog import CampaignEntry
from core.delivery.expiry import staleness
from core.launches.obstacles import hold_reason, uncapped_creatives
from core.launches.snapshot import take_snapshot
from core.launches.starting import start_launch
from core.launches.turns import Turn
from core.resources.context import Context
from core.resources.fields import View
from core.stores import Stores
from core.suppressions.matching import load_suppressed
from core.system.settings import read_settings
from models.base import utc_now
from models.launch_status import BUSY_STATUSES
from models.launches import Launch
from models.workflows import Obstacle

# A slow push service may keep a few open, but must not make them pile up.
_MOST_BUSY = 8


class Hold(View):
    """Why nobody is being sent to. Those who are due wait."""

    campaign_id: UUID
    reason: str
    launch_id: UUID | None = None


async def find_hold(stores: Stores, session: AsyncSession, entry: CampaignEntry) -> Hold | None:
    campaign, settings = entry.campaign, await read_settings(session)
    if staleness(entry, 0, utc_now().timestamp()):
        return Hold(campaign_id=campaign.id, reason="The content has expired.")
    if reason := hold_reason(entry, settings):
        return Hold(campaign_id=campaign.id, reason=reason)
    counters = CampaignCounters(entry, settings, int(utc_now().timestamp()))
    if isinstance(capped := await uncapped_creatives(stores, entry, counters), Obstacle):
        return Hold(campaign_id=campaign.id, reason=capped.reason)
    own = select(Launch).where(Launch.campaign_id == campaign.id, col(Launch.status).in_(BUSY_STATUSES))
    busy = (await session.exec(own.order_by(col(Launch.number)))).all()
    if paused := next((it for it in busy if it.status == "paused"), None):
        reason = f"Launch #{paused.number} is paused. {paused.status_reason}"
        return Hold(campaign_id=campaign.id, reason=reason, launch_id=paused.id)
    # A pace is a launch's own, so two at once would double it.
    if len(busy) >= (1 if campaign.rate_per_second else _MOST_BUSY):
        reason = f"Launch #{busy[0].number} is still sending."
        return Hold(campaign_id=campaign.id, reason=reason, launch_id=busy[0].id)
    return None


async def own_audience(session: AsyncSession, campaign: CampaignView) -> Condition:
    """Whom a snapshot would take before it is narrowed."""
    condition = await Selection(campaign.filters, campaign.id, campaign.publisher_id).condition(session)
    condition &= ~(await load_suppressed(session)).condition()
    return condition & await under_frequency_caps(session, campaign, await read_settings(session), utc_now())


async def start_turn(stores: Stores, campaign_id: UUID, turn: Turn) -> UUID:
    """Returns once the snapshot is taken, so that whatever the caller counts next leaves these people out."""
    async with stores.session() as session, session.begin():
        id = await start_launch(stores, Context(session, stores.settings), campaign_id, narrowing=turn)
    await take_snapshot(stores, id)
    return id
