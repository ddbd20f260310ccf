"""What can happen to a subscriber, and the pure rules that merge it into the stored row."""

import hmac
from collections.abc import Mapping
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ch_schema.rows import Subscriber
from core.stores import topics
from core.stores.publishing import Outgoing
from core.subscribers.attributes import merge_attributes
from models.messages import SubscriberEventKind

# What the first subscription settles for good.
_ATTRIBUTION = (
    *("source_id", "publisher_id", "subscribed_at", "channel", "subid", "traffic_click_id", "page_url"),
    *("referrer", "token1", "token2", "token3", "token4", "token5", "first_id", "adopted"),
)
# A later call that does not know one of these leaves it as it was.
_CIRCUMSTANCES = ("country", "region", "city", "language", "timezone", "device", "platform", "browser")
STAYING = ("active", "imported")
_UNKNOWN = ("", "other")
_EVENT_OF_LEAVING: dict[str, SubscriberEventKind] = {
    "unsubscribed": "unsubscribed",
    "invalid": "invalidated",
    "replaced": "replaced",
    "retired": "retired",
}


class Predecessor(Struct):
    """The subscription that a browser says it held before, and its proof."""

    subscriber_id: str
    auth: bytes


class Subscribed(Struct, tag="subscribed"):
    """`subscriber` is the row as it would be for a newcomer."""

    subscriber: Subscriber
    # False when the key is only the source's current one, which an old subscription need not have.
    key_stated: bool = False
    predecessor: Predecessor | None = None
    # Sent by a page load or a worker, with nobody asking, so it brings back nobody who chose to leave.
    resync: bool = False

    @property
    def subscriber_id(self) -> str:
        return self.subscriber.subscriber_id


class Left(Struct, tag="left"):
    """`auth` is the proof of a browser that asks. Our own findings need none."""

    subscriber_id: str
    status: Literal["unsubscribed", "invalid", "replaced", "retired"]
    at: datetime
    auth: bytes | None = None


class Imported(Struct, tag="imported"):
    """A row of a file. It counts only for an endpoint that was never seen before."""

    subscriber: Subscriber

    @property
    def subscriber_id(self) -> str:
        return self.subscriber.subscriber_id


class Released(Struct, tag="released"):
    """An operator has confirmed that an imported subscriber's site serves our worker."""

    subscriber_id: str


class Erased(Struct, tag="erased"):
    subscriber_id: str
    at: datetime


class Restored(Struct, tag="restored"):
    """An operator takes back our finding of `left_at`."""

    subscriber_id: str
    left_at: datetime
    at: datetime


Change = Subscribed | Left | Imported | Released | Erased | Restored
Merged = tuple[Subscriber, SubscriberEventKind | None]


def change_record(change: Change) -> Outgoing:
    """The key sends all of a subscriber's changes to one writer, in order."""
    return Outgoing(topics.SUBSCRIBER_CHANGES, change, change.subscriber_id)


def merge(change: Change, known: Mapping[str, Subscriber]) -> Merged | None:
    """The new row and what to note in the history, or None if the change is stale or unproven."""
    stored = known.get(change.subscriber_id)
    merged = _alter(stored, change) if stored else _begin(change, known)
    if merged is None:
        return None
    row, kind = merged
    version = max(stored.version + 1 if stored else 0, int(row.updated_at.timestamp() * 1e6))
    return replace(row, version=version), kind


def _begin(change: Change, known: Mapping[str, Subscriber]) -> Merged | None:
    match change:
        case Subscribed():
            return _join(change, known)
        case Imported():
            # No event, or reports would show a file's rows as today's subscriptions.
            return replace(change.subscriber, adopted=True), None
    return None


def _alter(stored: Subscriber, change: Change) -> Merged | None:
    match change:
        case _ if stored.status == "erased":
            return None
        case Subscribed():
            return _renew(stored, change)
        case Left():
            return _leave(stored, change)
        case Released() if stored.status == "imported":
            return replace(stored, status="active"), None
        case Restored():
            return _restore(stored, change)
        case Erased():
            return _tombstone(stored, change.at), None
    return None


def _join(change: Subscribed, known: Mapping[str, Subscriber]) -> Merged:
    claim = change.predecessor
    old = known.get(claim.subscriber_id) if claim else None
    new = change.subscriber
    if old and change.resync and old.status == "erased":
        return _tombstone(new, new.renewed_at), None
    if not (claim and old and hmac.compare_digest(old.auth, claim.auth)):
        attributes = merge_attributes({}, new.attributes)
        return replace(new, attributes=attributes, adopted=change.resync), "subscribed"
    old = replace(old, first_id=old.first_id or old.subscriber_id)
    if change.resync and old.status == "unsubscribed":
        return replace(_carry_over(old, new), status="unsubscribed"), None
    # Its own writer may have retired the old subscription a moment ago.
    stayed = old.status in (*STAYING, "replaced")
    return _carry_over(old, new), "moved" if stayed else "resubscribed"


def _renew(stored: Subscriber, change: Subscribed) -> Merged | None:
    new = change.subscriber
    if not hmac.compare_digest(stored.auth, new.auth) or new.renewed_at <= stored.updated_at:
        return None
    if change.resync and stored.status == "unsubscribed":
        return None
    row = replace(_carry_over(stored, new), import_id=stored.import_id)
    if not change.key_stated:
        row = replace(row, vapid_key_id=stored.vapid_key_id)
    if row.p256dh == stored.p256dh:
        row = replace(row, sender_key=stored.sender_key, secret=stored.secret)
    if stored.status not in STAYING:
        return row, "resubscribed"
    noted = (*_CIRCUMSTANCES, "status", "p256dh", "vapid_key_id", "attributes")
    return row, "updated" if any(getattr(row, name) != getattr(stored, name) for name in noted) else None


def _leave(stored: Subscriber, change: Left) -> Merged | None:
    proven = change.auth is None or hmac.compare_digest(stored.auth, change.auth)
    if not proven or stored.status not in STAYING or change.at < stored.renewed_at:
        return None
    return replace(stored, status=change.status, updated_at=change.at), _EVENT_OF_LEAVING[change.status]


def _restore(stored: Subscriber, change: Restored) -> Merged | None:
    if stored.status not in ("invalid", "retired") or stored.updated_at != change.left_at:
        return None
    # As after a subscribe call, the old finding counts for nothing if it comes again.
    row = replace(stored, status="active", renewed_at=change.at, updated_at=change.at)
    # Reports counted an invalid subscriber as unsubscribed, so they have to count the return.
    return row, "resubscribed" if stored.status == "invalid" else "restored"


def _tombstone(stored: Subscriber, at: datetime) -> Subscriber:
    """Built from nothing, so that a field added later is erased too."""
    return Subscriber(
        subscriber_id=stored.subscriber_id,
        source_id=stored.source_id,
        publisher_id=stored.publisher_id,
        vapid_key_id=stored.vapid_key_id,
        status="erased",
        endpoint="",
        origin="",
        provider="",
        p256dh=b"",
        auth=b"",
        subscribed_at=at,
        renewed_at=at,
        updated_at=at,
    )


def _carry_over(old: Subscriber, new: Subscriber) -> Subscriber:
    kept = [*_ATTRIBUTION, *(name for name in _CIRCUMSTANCES if getattr(new, name) in _UNKNOWN)]
    if new.country not in ("", old.country):
        kept = [name for name in kept if name not in ("region", "city")]
    attributes = merge_attributes(old.attributes, new.attributes)
    return replace(new, attributes=attributes, **{name: getattr(old, name) for name in kept})
