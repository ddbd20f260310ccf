"""Taking an erased subscriber out of the log."""

from collections.abc import Collection
from uuid import UUID

from sqlmodel import col, select

from core.outgoing.states import close
from core.stores import Stores, clickhouse
from core.subscribers.store import BY_IDS
from models.outgoing import OutgoingPostback

ERASED = "Its subscriber was erased."

# A browser that moves to a new endpoint takes these along, and its postback stays under the old id.
_SAME_PERSON = f"""
SELECT DISTINCT subscriber_id FROM subscribers_current
WHERE (source_id, subscribed_at, traffic_click_id) IN (
    SELECT source_id, subscribed_at, traffic_click_id FROM subscribers_current
    WHERE {BY_IDS} AND traffic_click_id != ''
)
"""


async def forget_subscriber(stores: Stores, id: UUID) -> None:
    """Its other endpoints are found only while its row is not yet blank."""
    others = await clickhouse.select(stores, tuple[UUID], _SAME_PERSON, {"ids": [str(id)]})
    await forget_ids(stores, {id, *(other for (other,) in others)})


async def forget_ids(stores: Stores, ids: Collection[UUID]) -> None:
    """An answer can quote the click id, so that goes too."""
    theirs = select(OutgoingPostback).where(col(OutgoingPostback.subscriber_id).in_(ids))
    async with stores.session() as session, session.begin():
        for postback in await session.exec(theirs.order_by(col(OutgoingPostback.id)).with_for_update()):
            postback.subscriber_id, postback.traffic_click_id, postback.facts = None, "", {}
            postback.attempts = [call | {"url": "", "answer": ""} for call in postback.attempts]
            if postback.status in ("queued", "retrying", "dead"):
                close(postback, "cancelled", ERASED)
