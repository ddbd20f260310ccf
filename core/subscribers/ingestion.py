"""Taking a subscription from a browser. Each refusal has a code, which is also its counter's label."""

import hmac
from contextlib import suppress
from uuid import UUID

from msgspec.structs import asdict
from pydantic import BaseModel, Field

from ch_schema.rows import Subscriber
from core.delivery.catalog import Catalog
from core.delivery.identity import identity_of
from core.errors import Forbidden, Invalid
from core.security import base64url
from core.sources.origins import require_own_site
from core.sources.resource import SourceView
from core.stores import Stores
from core.stores.publishing import publish_for_caller
from core.subscribers.attributes import Attributes
from core.subscribers.changes import Change, Left, Predecessor, Subscribed, change_record
from core.subscribers.store import find_subscribers
from core.subscribers.validation import Label, LongText, read_auth, read_browser_key, read_service
from core.subscribers.visitors import VisitDetails, Visitor, describe_visit, find_source, wrong_key
from models.base import utc_now


class HeldSubscription(BaseModel):
    """Only the browser and this platform know `auth`, so it proves who is calling."""

    subscription_id: UUID
    auth: Label


class SubscribeRequest(VisitDetails):
    endpoint: LongText
    auth: Label
    p256dh: Label
    vapid_public_key: Label | None = Field(
        None, description="The key subscribed with. Default: the source's."
    )
    previous: HeldSubscription | None = Field(
        None, description="The subscription that this one replaces. It passes on its date and attribution."
    )
    resync: bool = Field(False, description="The visitor did not ask, so one who has unsubscribed stays so.")
    traffic_click_id: LongText | None = None
    page_url: LongText | None = None
    referrer: LongText | None = None
    attributes: Attributes = Field({}, description="Merged with the stored ones. An empty value removes one.")


class UnsubscribeRequest(HeldSubscription):
    source_id: UUID


async def subscribe(stores: Stores, catalog: Catalog, request: SubscribeRequest, visitor: Visitor) -> str:
    """Return the subscriber's id once the broker has the subscription."""
    source = (await find_source(catalog, request.source_id, request.publisher_key)).source
    require_own_site(source, visitor.origin)
    subscriber = _newcomer(stores, source, request, visitor)
    if request.vapid_public_key:
        subscriber.vapid_key_id = await _stated_key_id(catalog, request.vapid_public_key)
    predecessor = None
    if request.previous and str(request.previous.subscription_id) != subscriber.subscriber_id:
        predecessor = Predecessor(
            str(request.previous.subscription_id), read_auth(request.previous.auth, "previous.auth")
        )
    refusal = _refusal_of_newcomers(source, request.publisher_key)
    if refusal and not await _is_known(stores, subscriber, predecessor):
        raise refusal
    changes: list[Change] = [
        Subscribed(subscriber, bool(request.vapid_public_key), predecessor, resync=request.resync)
    ]
    if predecessor:
        changes.append(Left(predecessor.subscriber_id, "replaced", subscriber.renewed_at, predecessor.auth))
    await publish_for_caller(stores, *map(change_record, changes))
    return subscriber.subscriber_id


async def unsubscribe(
    stores: Stores, catalog: Catalog, request: UnsubscribeRequest, visitor: Visitor
) -> None:
    """The writer checks the proof, since a subscription made a moment ago cannot be read yet."""
    require_own_site((await find_source(catalog, request.source_id, None)).source, visitor.origin)
    left = Left(str(request.subscription_id), "unsubscribed", utc_now(), read_auth(request.auth, "auth"))
    await publish_for_caller(stores, change_record(left))


def _refusal_of_newcomers(source: SourceView, public_key: str) -> Forbidden | None:
    """Known subscribers pass both: their workers still hold the public key from before it was replaced."""
    if public_key != source.public_key:
        return wrong_key()
    if source.status != "active":
        return Forbidden(
            f"This source is {source.status} and takes no new subscribers.", code="source_paused"
        )
    return None


def _newcomer(stores: Stores, source: SourceView, request: SubscribeRequest, visitor: Visitor) -> Subscriber:
    service, now = read_service(request.endpoint, stores.settings.extra_push_origins), utc_now()
    profile, place = describe_visit(stores.settings, source, request, visitor)
    return Subscriber(
        **{**asdict(profile), "provider": service.provider, "subscribed_at": now},
        subscriber_id=identity_of(stores.settings.identity_key).subscriber_id(request.endpoint),
        vapid_key_id=str(source.vapid_key_id),
        endpoint=request.endpoint,
        origin=service.origin,
        p256dh=read_browser_key(request.p256dh),
        auth=read_auth(request.auth, "auth"),
        renewed_at=now,
        updated_at=now,
        traffic_click_id=request.traffic_click_id or "",
        page_url=request.page_url or "",
        referrer=request.referrer or "",
        region=place.region,
        city=place.city,
        ip=str(visitor.address),
        attributes=request.attributes,
    )


async def _stated_key_id(catalog: Catalog, public_key: str) -> str:
    with suppress(ValueError):
        if id := await catalog.vapid_key_ids_by_public_key.get(
            base64url.encode(base64url.decode(public_key))
        ):
            return str(id)
    raise Invalid("This VAPID key is unknown or revoked.", code="unknown_vapid_key", field="vapid_public_key")


async def _is_known(stores: Stores, new: Subscriber, predecessor: Predecessor | None) -> bool:
    proofs = {new.subscriber_id: new.auth} | (
        {predecessor.subscriber_id: predecessor.auth} if predecessor else {}
    )
    known = await find_subscribers(stores, proofs)
    return any(
        row.source_id == new.source_id and hmac.compare_digest(row.auth, proofs[id])
        for id, row in known.items()
    )
