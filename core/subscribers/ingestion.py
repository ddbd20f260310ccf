"""Taking a subscription from a browser. Each refusal has a code, which is also its counter's label."""

import hmac
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from ch_schema.rows import Subscriber
from core.delivery.catalog import Catalog, SourceEntry
from core.delivery.identity import identity_of
from core.errors import Forbidden, Invalid, NotFound
from core.security import base64url
from core.security.client_address import Address
from core.sources.origins import require_own_site
from core.stores import Stores
from core.stores.publishing import publish_for_caller
from core.subscribers.changes import Change, Left, Predecessor, Subscribed, change_record
from core.subscribers.devices import describe_device
from core.subscribers.store import find_subscribers
from core.subscribers.validation import (
    Label,
    LongText,
    read_auth,
    read_browser_key,
    read_language,
    read_service,
    read_zone,
)
from core.subscribers.zones import country_of_zone
from models.base import utc_now


class PreviousSubscription(BaseModel):
    subscription_id: UUID
    auth: Label


class SubscribeRequest(BaseModel):
    """Unknown fields are ignored, since pages keep old and new scripts in their caches."""

    publisher_key: Label = Field(description="The source's `public_key`.")
    source_id: UUID | None = None
    endpoint: LongText
    auth: Label
    p256dh: Label
    vapid_public_key: Label | None = Field(
        None, description="The key subscribed with. Default: the source's."
    )
    previous: PreviousSubscription | None = Field(
        None, description="The subscription that this one replaces. It passes on its date and attribution."
    )
    channel: Label | None = None
    subid: Label | None = None
    tokens: dict[Literal["token1", "token2", "token3", "token4", "token5"], Label] = {}
    traffic_click_id: LongText | None = None
    page_url: LongText | None = None
    referrer: LongText | None = None
    timezone: Label | None = None
    language: Label | None = None
    user_agent: LongText | None = Field(None, description="Default: the header. It is parsed, not stored.")


@dataclass(frozen=True)
class Visitor:
    address: Address
    origin: str | None
    user_agent: str


async def subscribe(stores: Stores, catalog: Catalog, request: SubscribeRequest, visitor: Visitor) -> str:
    """Return the subscriber's id once the broker has the subscription."""
    entry = await find_source(catalog, request.source_id, request.publisher_key)
    require_own_site(entry.source, visitor.origin)
    subscriber = _newcomer(stores, entry, request, visitor)
    if request.vapid_public_key:
        subscriber.vapid_key_id = await _stated_key_id(catalog, request.vapid_public_key)
    predecessor = None
    if request.previous and str(request.previous.subscription_id) != subscriber.subscriber_id:
        predecessor = Predecessor(
            str(request.previous.subscription_id), read_auth(request.previous.auth, "previous.auth")
        )
    if entry.source.status != "active":
        await _require_known(stores, subscriber, predecessor, entry.source.status)
    changes: list[Change] = [Subscribed(subscriber, bool(request.vapid_public_key), predecessor)]
    if predecessor:
        changes.append(Left(predecessor.subscriber_id, "replaced", subscriber.renewed_at, predecessor.auth))
    await publish_for_caller(stores, *map(change_record, changes))
    return subscriber.subscriber_id


async def find_source(catalog: Catalog, id: UUID | None, public_key: str | None) -> SourceEntry:
    id = id or await catalog.source_ids_by_key.get(public_key or "")
    entry = await catalog.sources.get(str(id)) if id else None
    if entry is None:
        raise NotFound("There is no such source.", code="unknown_source")
    if public_key is not None and public_key != entry.source.public_key:
        raise Forbidden("This is not the source's public key.", code="wrong_key", field="publisher_key")
    return entry


def _newcomer(stores: Stores, entry: SourceEntry, request: SubscribeRequest, visitor: Visitor) -> Subscriber:
    service = read_service(request.endpoint, stores.settings.extra_push_origins)
    source, now, zone = entry.source, utc_now(), read_zone(request.timezone)
    device = describe_device((request.user_agent or visitor.user_agent)[:512])
    return Subscriber(
        subscriber_id=identity_of(stores.settings.identity_key).subscriber_id(request.endpoint),
        source_id=str(source.id),
        publisher_id=str(source.publisher_id),
        vapid_key_id=str(source.vapid_key_id),
        endpoint=request.endpoint,
        origin=service.origin,
        provider=service.provider,
        p256dh=read_browser_key(request.p256dh),
        auth=read_auth(request.auth, "auth"),
        subscribed_at=now,
        renewed_at=now,
        updated_at=now,
        channel=request.channel or source.channel,
        subid=request.subid or "",
        token1=request.tokens.get("token1", ""),
        token2=request.tokens.get("token2", ""),
        token3=request.tokens.get("token3", ""),
        token4=request.tokens.get("token4", ""),
        token5=request.tokens.get("token5", ""),
        traffic_click_id=request.traffic_click_id or "",
        page_url=request.page_url or "",
        referrer=request.referrer or "",
        country=country_of_zone(zone),
        language=read_language(request.language) or read_language(source.default_language),
        timezone=zone or source.default_timezone,
        device=device.device,
        platform=device.platform,
        browser=device.browser,
        ip=str(visitor.address),
    )


async def _stated_key_id(catalog: Catalog, public_key: str) -> str:
    with suppress(ValueError):
        if id := await catalog.vapid_key_ids_by_public_key.get(
            base64url.encode(base64url.decode(public_key))
        ):
            return str(id)
    raise Invalid("This VAPID key is unknown or revoked.", code="unknown_vapid_key", field="vapid_public_key")


async def _require_known(
    stores: Stores, new: Subscriber, predecessor: Predecessor | None, status: str
) -> None:
    proofs = {new.subscriber_id: new.auth} | (
        {predecessor.subscriber_id: predecessor.auth} if predecessor else {}
    )
    known = await find_subscribers(stores, proofs)
    if not any(hmac.compare_digest(row.auth, proofs[id]) for id, row in known.items()):
        raise Forbidden(f"This source is {status} and takes no new subscribers.", code="source_paused")
