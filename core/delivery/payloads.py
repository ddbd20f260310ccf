"""Turning a trigger into the notification to show."""

import asyncio
from datetime import datetime
from uuid import UUID

import msgspec
from pydantic import BaseModel, Field

from core.campaigns.creatives import CreativeView
from core.delivery import decisions
from core.delivery.catalog import Catalog
from core.delivery.identity import Delivery, identity_of
from core.delivery.rotation import Rotation
from core.errors import NotFound
from core.events.tracking import tracking_record
from core.service.metrics import PAYLOAD_DECISIONS
from core.stores import Stores
from core.stores.optional_redis import unless_away
from core.stores.outages import is_outage
from core.stores.publishing import publish_for_caller
from models.base import utc_now

_MAX_UNSTORED_EVENTS = 10_000


class Action(BaseModel):
    action: str
    title: str
    url: str


class TriggerRequest(BaseModel):
    trigger_id: str = Field(max_length=4096)


class Notification(BaseModel):
    title: str
    body: str
    icon: str | None = None
    image: str | None = None
    badge: str | None = None
    vibrate: list[int] = []
    actions: list[Action] = []
    url: str = Field(description="Counts the click and redirects to the offer.")
    impression_url: str


class Payload(Notification):
    close_url: str
    source_id: UUID
    campaign_id: UUID
    creative_id: UUID
    delivery_id: UUID


class PayloadResolver:
    """Answers while Redis or the broker is away: a push that shows nothing can cost the subscription."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._catalog = Catalog(stores)
        self._identity = identity_of(stores.settings.identity_key)
        self._storing: set[asyncio.Task[None]] = set()

    async def resolve(self, trigger_id: str) -> Payload | None:
        now = utc_now()
        delivery = self._identity.open_trigger(trigger_id)
        if delivery is None or delivery.expires_at < now.timestamp():
            PAYLOAD_DECISIONS.labels("expired" if delivery else "not_found").inc()
            raise NotFound("This trigger is unknown or has expired.", code="unknown_trigger")
        creative, reason = await self._decide(delivery, now)
        PAYLOAD_DECISIONS.labels(reason).inc()
        if creative is None:
            return None
        delivery = msgspec.structs.replace(delivery, creative_id=str(creative.id))
        if len(self._storing) < _MAX_UNSTORED_EVENTS:
            task = asyncio.create_task(
                publish_for_caller(self._stores, tracking_record(delivery, "resolved", now))
            )
            self._storing.add(task)
            task.add_done_callback(self._storing.discard)
        return self._payload(delivery, creative, await self._click_domain(delivery.campaign_id))

    async def _click_domain(self, campaign_id: str) -> str | None:
        try:
            routing = await self._catalog.click_routing.get("")
        except Exception as error:
            if not is_outage(error):
                raise
            return None
        return routing.url_for(campaign_id) if routing else None

    async def _decide(self, delivery: Delivery, now: datetime) -> tuple[CreativeView | None, str]:
        redis = self._stores.redis
        entry = await self._catalog.campaigns.get(delivery.campaign_id)
        if entry is None:
            return None, "campaign_inactive"
        rotation = Rotation(entry.creatives.values(), now)
        if entry.campaign.status == "active" and rotation:
            planned = delivery.creative_id in rotation.ids
            chosen = delivery.creative_id if planned else rotation.choose(delivery.launch, delivery.row)
            standing = await unless_away(decisions.decide(redis, delivery, chosen)) or chosen
            creative = entry.creatives.get(standing) or entry.creatives[chosen]
            return creative, "selected" if planned else "replaced"
        if earlier := await unless_away(decisions.recall(redis, delivery.launch, delivery.row)):
            return entry.creatives.get(earlier[0]), "selected"
        return None, "no_active_creative" if entry.campaign.status == "active" else "campaign_inactive"

    def _payload(self, delivery: Delivery, creative: CreativeView, click_domain: str | None) -> Payload:
        delivery_id = self._identity.delivery_id(delivery.launch, delivery.row)
        events = f"{self._stores.settings.public_url.rstrip('/')}/v1/events"
        clicks = f"{click_domain}/v1/events/click" if click_domain else f"{events}/click"
        target = f"{delivery_id}?c={self._identity.link_token(delivery)}"
        return Payload(
            title=creative.title,
            body=creative.body,
            icon=creative.icon_url,
            image=creative.image_url,
            badge=creative.badge_url,
            vibrate=creative.vibration,
            actions=[
                Action(action=str(index), title=button.title, url=f"{clicks}/{target}&b={index}")
                for index, button in enumerate(creative.buttons)
            ],
            url=f"{clicks}/{target}",
            impression_url=f"{events}/impression/{target}",
            close_url=f"{events}/close/{target}",
            source_id=UUID(delivery.profile.source_id),
            campaign_id=creative.campaign_id,
            creative_id=creative.id,
            delivery_id=delivery_id,
        )
