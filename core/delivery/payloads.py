"""Turning a trigger into the notification to show."""

import asyncio
from datetime import datetime
from uuid import UUID

import msgspec
from pydantic import BaseModel, Field

from core.creatives.rendering import render
from core.delivery import decisions
from core.delivery.ads import NO_CREATIVE, Ad, Auction, Caller
from core.delivery.catalog import CampaignEntry, Catalog
from core.delivery.expiry import CONTENT_EXPIRED
from core.delivery.identity import Delivery, identity_of
from core.delivery.replacing import Replacements
from core.errors import NotFound
from core.events.tracking import tracking_record
from core.rotation.matching import admits
from core.rotation.offer import is_showable
from core.service.metrics import PAYLOAD_DECISIONS
from core.stores import Stores
from core.stores.optional_redis import unless_away
from core.stores.outages import unless_out
from core.stores.publishing import publish_for_caller
from models.base import utc_now
from models.messages import TrackingKind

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

    def __init__(self, stores: Stores, auction: Auction | None = None) -> None:
        self._stores, self._auction = stores, auction
        self._catalog = Catalog(stores)
        self._replacements = Replacements(stores, self._catalog)
        self._identity = identity_of(stores.settings.identity_key)
        self._storing: set[asyncio.Task[None]] = set()

    async def resolve(self, trigger_id: str, caller: Caller) -> Payload | None:
        now = utc_now()
        delivery = self._identity.open_trigger(trigger_id)
        if delivery is None or delivery.expires_at < now.timestamp():
            PAYLOAD_DECISIONS.labels("expired" if delivery else "not_found").inc()
            if delivery:
                self._record(delivery, "withheld", "expired", now)
            raise NotFound("This trigger is unknown or has expired.", code="unknown_trigger")
        ad, reason = await self._decide(delivery, caller, now)
        PAYLOAD_DECISIONS.labels(reason).inc()
        if ad is None:
            self._record(delivery, "withheld", reason, now)
            return None
        delivery = msgspec.structs.replace(delivery, creative_id=ad.creative_id, sale=ad.sale, words=None)
        self._record(delivery, "resolved", reason, now)
        return self._payload(delivery, ad, await self._click_domain(delivery.campaign_id))

    def _record(self, delivery: Delivery, kind: TrackingKind, reason: str, now: datetime) -> None:
        if len(self._storing) < _MAX_UNSTORED_EVENTS:
            record = tracking_record(delivery, kind, now, reason)
            task = asyncio.create_task(publish_for_caller(self._stores, record))
            self._storing.add(task)
            task.add_done_callback(self._storing.discard)

    async def _click_domain(self, campaign_id: str) -> str | None:
        routing = await unless_out(self._catalog.click_routing.get(""))
        return routing.url_for(campaign_id) if routing else None

    async def _decide(self, delivery: Delivery, caller: Caller, now: datetime) -> tuple[Ad | None, str]:
        entry = await self._catalog.campaigns.get(delivery.campaign_id)
        if entry is None:
            return None, "campaign_inactive"
        if entry.campaign.expires_at and entry.campaign.expires_at <= now:
            return None, CONTENT_EXPIRED
        suppressed = await unless_out(self._catalog.suppressed())
        if suppressed and (
            suppressed.covers(delivery.subscriber_id, delivery.profile) or suppressed.holds(caller.address)
        ):
            return None, "suppressed"
        auction = self._auction if entry.asks_bidders else None
        if auction and (won := await auction.ad_for(delivery, entry, caller)):
            return won, "auction_won"
        id, refusal = await self._own_creative(delivery, entry, now)
        if (creative := entry.creatives.get(id)) is None:
            return None, refusal or "no_active_creative"
        return render(creative, delivery, now), "selected" if id == delivery.creative_id else "replaced"

    async def _own_creative(self, delivery: Delivery, entry: CampaignEntry, now: datetime) -> tuple[str, str]:
        """The creative's id, or else why there is none."""
        redis, planned = self._stores.redis, entry.creatives.get(delivery.creative_id)
        active = entry.campaign.status == "active"
        if active and planned and is_showable(planned, now) and admits(planned, delivery.profile):
            standing = await unless_away(decisions.decide(redis, delivery, delivery.creative_id))
            return standing or delivery.creative_id, ""
        if earlier := await unless_away(decisions.recall(redis, delivery.launch, delivery.row)):
            return earlier[0], ""
        if not active:
            return "", "campaign_inactive"
        if not entry.offered(now):
            return "", "no_active_creative"
        if delivery.creative_id == NO_CREATIVE:
            return "", "no_eligible_creative"
        return await self._replacements.find(delivery, entry), "no_eligible_creative"

    def _payload(self, delivery: Delivery, ad: Ad, click_domain: str | None) -> Payload:
        delivery_id = self._identity.delivery_id(delivery.launch, delivery.row)
        events = f"{self._stores.settings.public_url.rstrip('/')}/v1/events"
        clicks = f"{click_domain}/v1/events/click" if click_domain else f"{events}/click"
        target = f"{delivery_id}?c={self._identity.link_token(delivery)}"
        return Payload(
            title=ad.title,
            body=ad.body,
            icon=ad.icon,
            image=ad.image,
            badge=ad.badge,
            vibrate=list(ad.vibration),
            actions=[
                Action(action=str(index), title=title, url=f"{clicks}/{target}&b={index}")
                for index, title in enumerate(ad.buttons)
            ],
            url=f"{clicks}/{target}",
            impression_url=f"{events}/impression/{target}",
            close_url=f"{events}/close/{target}",
            source_id=UUID(delivery.profile.source_id),
            campaign_id=UUID(delivery.campaign_id),
            creative_id=UUID(ad.creative_id),
            delivery_id=delivery_id,
        )
