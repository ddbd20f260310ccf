"""Applying a batch of changes. Doing it twice, whole or in part, gives what doing it once does."""

from collections.abc import Sequence

from msgspec.structs import replace

from ch_schema.rows import Subscriber
from core.outgoing.queueing import queue_subscriptions
from core.reports.rollup import mark_stale
from core.stores import Stores
from core.stores.clickhouse import insert
from core.subscribers.changes import STAYING, Change, Erased, Left, Subscribed, merge
from core.subscribers.departures import note_departures
from core.subscribers.store import find_subscribers, profile_of
from core.webpush.encryption import agree_secret
from models.messages import SubscriberEvent


async def write_changes(stores: Stores, changes: Sequence[Change]) -> None:
    ids = {change.subscriber_id for change in changes}
    claims = [change.predecessor for change in changes if isinstance(change, Subscribed)]
    known = await find_subscribers(stores, ids | {claim.subscriber_id for claim in claims if claim})
    rows: dict[str, Subscriber] = {}
    events, newcomers = [], []
    for change in changes:
        if merged := merge(change, known):
            row, kind = merged
            known[row.subscriber_id] = rows[row.subscriber_id] = row
            if kind:
                events.append(SubscriberEvent(row.subscriber_id, kind, row.updated_at, profile_of(row)))
            if kind == "subscribed":
                newcomers.append(row)
    # Once the rows are stored, a replay finds nothing new, so all else has to come first.
    await insert(stores, "subscriber_events", events)
    await mark_stale(stores, (event.at.timestamp() for event in events))
    leaving = {change.subscriber_id for change in changes if isinstance(change, Left | Erased)} & known.keys()
    left = {id for id in leaving if known[id].status not in STAYING}
    await note_departures(stores.redis, left, (leaving | rows.keys()) - left)
    await queue_subscriptions(stores, newcomers)
    await insert(stores, "subscribers_current", [_with_secret(row) for row in rows.values()])


def _with_secret(row: Subscriber) -> Subscriber:
    if row.secret or row.status == "erased":
        return row
    sender_key, secret = agree_secret(row.p256dh, row.auth)
    return replace(row, sender_key=sender_key, secret=secret)
