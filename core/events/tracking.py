"""What browsers report of a notification. Repeats are harmless: the first of each kind counts."""

from datetime import datetime
from uuid import UUID

from core.delivery import decisions
from core.delivery.catalog import Catalog
from core.delivery.identity import Delivery, identity_of
from core.delivery.macros import TOKEN_NAMES, fill_macros
from core.dsp.sales import dsp_records, with_sale
from core.errors import NotFound
from core.sources.origins import require_own_site
from core.stores import Stores, topics
from core.stores.clickhouse import select
from core.stores.publishing import Outgoing, publish_for_caller
from core.subscribers.changes import Left, change_record
from core.subscribers.store import profile_of, require_subscriber
from models.base import utc_now
from models.messages import TrackingEvent, TrackingKind

_RECORDED = """
SELECT launch, row, subscriber_id, campaign_id, creative_id, 0, profile FROM tracking_events
WHERE launch = {launch:UInt32} AND row = {row:UInt64} ORDER BY at LIMIT 1
"""


def tracking_record(delivery: Delivery, kind: TrackingKind, at: datetime, reason: str = "") -> Outgoing:
    event = TrackingEvent(
        launch=delivery.launch,
        row=delivery.row,
        kind=kind,
        at=at,
        campaign_id=delivery.campaign_id,
        creative_id=delivery.creative_id,
        subscriber_id=delivery.subscriber_id,
        profile=delivery.profile,
        reason=reason,
    )
    return Outgoing(topics.TRACKING, event, f"{delivery.launch}:{delivery.row}")


async def find_delivery(stores: Stores, delivery_id: UUID, link_token: str) -> Delivery:
    """From the link's token if it has a sound one, or else from what resolving the trigger left behind."""
    identity = identity_of(stores.settings.identity_key)
    if place := identity.place_of_delivery(delivery_id):
        linked = identity.open_link_token(link_token)
        if linked and (linked.launch, linked.row) == place:
            return linked
        if decision := await decisions.recall(stores.redis, *place):
            creative_id, subscriber_id, campaign_id = decision
            profile = profile_of(await require_subscriber(stores, subscriber_id))
            return await with_sale(
                stores, Delivery(*place, subscriber_id, campaign_id, creative_id, 0, profile)
            )
        if recorded := await select(stores, Delivery, _RECORDED, {"launch": place[0], "row": place[1]}):
            return await with_sale(stores, recorded[0])
    raise NotFound("There is no such delivery.", code="unknown_delivery")


async def track(
    stores: Stores, catalog: Catalog, delivery: Delivery, kind: TrackingKind, origin: str | None
) -> None:
    if origin is not None and (entry := await catalog.sources.get(delivery.profile.source_id)):
        require_own_site(entry.source, origin)
    await _store(stores, delivery, kind, utc_now())


async def _store(
    stores: Stores, delivery: Delivery, kind: TrackingKind, at: datetime, reason: str = ""
) -> None:
    await publish_for_caller(
        stores, tracking_record(delivery, kind, at, reason), *dsp_records(delivery, kind, at)
    )


async def track_fallback(stores: Stores, catalog: Catalog, trigger_id: str, origin: str | None) -> None:
    delivery = identity_of(stores.settings.identity_key).open_trigger(trigger_id)
    if delivery is None:
        raise NotFound("This trigger is unknown.", code="unknown_trigger")
    await track(stores, catalog, delivery, "fallback", origin)


async def unsubscribe(stores: Stores, delivery: Delivery) -> None:
    await publish_for_caller(stores, change_record(Left(delivery.subscriber_id, "unsubscribed", utc_now())))


async def follow_click(
    stores: Stores, catalog: Catalog, delivery: Delivery, button: int | None, bot: str = ""
) -> str:
    """Store the click and return the offer's URL. No part of it comes from the request.

    With a `bot` reason the click is stored apart, so that it neither counts nor hides a person's later one.
    """
    now = utc_now()
    kind: TrackingKind = "bot_click" if bot else "click"
    if delivery.sale:
        await _store(stores, delivery, kind, now, bot)
        return delivery.sale.url
    creative = await catalog.creative(delivery.campaign_id, delivery.creative_id)
    if creative is None:
        raise NotFound("This notification's creative no longer exists.", code="unknown_creative")
    await _store(stores, delivery, kind, now, bot)
    button_url = (
        creative.buttons[button].url if button is not None and button < len(creative.buttons) else None
    )
    profile = delivery.profile
    values = {
        "click_id": identity_of(stores.settings.identity_key).click_id(delivery.launch, delivery.row),
        "campaign_id": delivery.campaign_id,
        "creative_id": delivery.creative_id,
        "os": profile.platform,
        "days": max(0, int(now.timestamp()) - profile.subscribed_at) // 86_400,
    }
    own_names = ("source_id", "channel", "subid", "country", "language", "device", "browser", *TOKEN_NAMES)
    return fill_macros(
        button_url or creative.target_url, values | {name: getattr(profile, name) for name in own_names}
    )
