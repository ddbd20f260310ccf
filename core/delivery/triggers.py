"""Triggers made on request, outside any launch."""

from datetime import datetime, timedelta
from uuid import UUID

from pydantic import Field
from sqlmodel import col, select

from core.audiences.selection import Selection
from core.campaigns.resource import CAMPAIGNS, MAX_TTL_SECONDS
from core.caps.counters import CampaignCounters, with_room
from core.creatives.rendering import words_for
from core.delivery.ads import NO_CREATIVE
from core.delivery.catalog import CampaignEntry, load_campaign
from core.delivery.identity import Delivery, identity_of
from core.errors import Invalid, NotFound
from core.resources.fields import Input, View
from core.rotation.choosing import Chooser
from core.rotation.exposure import People
from core.rotation.figures import fresh_figures
from core.stores import Stores, topics
from core.stores.offsets import wait_until_written
from core.subscribers.store import matches, profile_of, require_subscriber
from core.system.settings import read_settings
from models.base import utc_now
from models.campaigns import Campaign

NO_LAUNCH = 0

# Follows the clock, so that rows stay unique even if Redis forgets the last one.
_NEXT_ROW = """
local now = redis.call('TIME')
local row = math.max((now[1] * 1000 + math.floor(now[2] / 1000)) * 32, (redis.call('GET', KEYS[1]) or 0) + 1)
redis.call('SET', KEYS[1], row)
return row
"""


class TriggerCreate(Input):
    subscription_id: UUID
    source_id: UUID | None = Field(None, description="If given, it must be the subscriber's source.")
    campaign_id: UUID | None = Field(
        None, description="Default: the newest active campaign whose audience holds the subscriber."
    )
    ttl_seconds: int = Field(300, ge=1, le=MAX_TTL_SECONDS)


class TriggerView(View):
    trigger_id: str
    delivery_id: UUID
    subscription_id: UUID
    source_id: UUID
    campaign_id: UUID
    expires_at: datetime


async def create_trigger(stores: Stores, request: TriggerCreate) -> TriggerView:
    now = utc_now()
    subscriber = await require_subscriber(stores, request.subscription_id)
    if request.source_id and str(request.source_id) != subscriber.source_id:
        raise Invalid("The subscriber belongs to another source.", field="source_id")
    entry = await _find_campaign(stores, request, now)
    row = await stores.redis.eval(_NEXT_ROW, 1, "triggers:last-row")
    expires_at = (now + timedelta(seconds=request.ttl_seconds + 1)).replace(microsecond=0)
    delivery = Delivery(
        launch=NO_LAUNCH,
        row=row,
        subscriber_id=subscriber.subscriber_id,
        campaign_id=str(entry.campaign.id),
        creative_id=NO_CREATIVE,
        expires_at=int(expires_at.timestamp()),
        profile=profile_of(subscriber),
    )
    delivery.creative_id = await _choose(stores, entry, delivery, now)
    if creative := entry.creatives.get(delivery.creative_id):
        delivery.words = words_for(creative, subscriber.city, subscriber.region, subscriber.attributes)
    identity = identity_of(stores.settings.identity_key)
    return TriggerView(
        trigger_id=identity.trigger(delivery),
        delivery_id=identity.delivery_id(NO_LAUNCH, row),
        subscription_id=request.subscription_id,
        source_id=UUID(subscriber.source_id),
        campaign_id=entry.campaign.id,
        expires_at=expires_at,
    )


async def _choose(stores: Stores, entry: CampaignEntry, delivery: Delivery, now: datetime) -> str:
    async with stores.session() as session:
        counters = CampaignCounters(entry, await read_settings(session), int(now.timestamp()))
    offered = await with_room(stores.redis, counters, entry.offered(now))
    chooser = Chooser(stores, entry.campaign, offered, await fresh_figures(stores, entry), NO_LAUNCH)
    if chooser.looks_back:
        # What an earlier trigger showed a moment ago must count.
        await wait_until_written(stores, topics.TRACKING)
    [id] = await chooser.assign([delivery], People.of_ids([delivery.subscriber_id]), counters.time.day_start)
    return id


async def _find_campaign(stores: Stores, request: TriggerCreate, now: datetime) -> CampaignEntry:
    async with stores.session() as session:
        if request.campaign_id:
            ids = [(await CAMPAIGNS.get(session, request.campaign_id)).id]
        else:
            active = select(Campaign.id).where(Campaign.status == "active", Campaign.type != "custom")
            ids = list(await session.exec(active.order_by(col(Campaign.created_at).desc())))
        for id in ids:
            entry = await load_campaign(session, str(id))
            campaign = entry.campaign
            if campaign.status == "active" and entry.has_something_to_show(now):
                condition = await Selection(campaign.filters, id, campaign.publisher_id).condition(session)
                if await matches(stores, str(request.subscription_id), condition):
                    return entry
    raise NotFound(
        "No active campaign with an active creative has this subscriber in its audience.", code="no_campaign"
    )
