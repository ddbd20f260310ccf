"""What happens to a won bid: it is remembered, shown and perhaps clicked."""

from datetime import datetime
from decimal import Decimal

import msgspec

from core.delivery.identity import Delivery
from core.stores import Stores, topics
from core.stores.clickhouse import select
from core.stores.optional_redis import unless_away
from core.stores.publishing import Outgoing
from models.dsp import DspEvent, DspEventKind, Offer

_STORED = """
SELECT creative_id, offer FROM dsp_events
WHERE launch = {launch:UInt32} AND row = {row:UInt64} AND kind = 'won' AND offer != '' LIMIT 1
"""


class Win(msgspec.Struct, array_like=True):
    dsp_id: str
    offer: Offer


def auction_key(delivery: Delivery) -> str:
    return f"auction:{delivery.launch}:{delivery.row}"


def dsp_records(delivery: Delivery, kind: str, at: datetime, offer: Offer | None = None) -> list[Outgoing]:
    """None for a creative of our own, or for an event that is nothing to a DSP."""
    sale = delivery.sale
    kinds: dict[str, DspEventKind] = {"won": "won", "impression": "impression", "click": "click"}
    if sale is None or kind not in kinds:
        return []
    earned = {("cpc", "click"): sale.price, ("cpm", "impression"): sale.price / 1000}
    event = DspEvent(
        launch=delivery.launch,
        row=delivery.row,
        kind=kinds[kind],
        at=at,
        campaign_id=delivery.campaign_id,
        creative_id=delivery.creative_id,
        subscriber_id=delivery.subscriber_id,
        profile=delivery.profile,
        amount=earned.get((sale.pricing, kind), Decimal(0)),
        currency=sale.currency,
        offer=msgspec.json.encode(offer).decode() if offer else "",
    )
    return [Outgoing(topics.DSP_EVENTS, event, f"{delivery.launch}:{delivery.row}")]


async def find_win(stores: Stores, delivery: Delivery) -> Win | None:
    """Redis has it for the first minutes, and ClickHouse afterwards."""
    recent = await unless_away(stores.redis.get(auction_key(delivery)))
    if isinstance(recent, bytes) and recent.startswith(b"["):
        return msgspec.json.decode(recent, type=Win)
    stored = await select(stores, tuple[str, str], _STORED, {"launch": delivery.launch, "row": delivery.row})
    return Win(stored[0][0], msgspec.json.decode(stored[0][1], type=Offer)) if stored else None


async def with_sale(stores: Stores, delivery: Delivery) -> Delivery:
    """For a delivery that was not read from a link's token."""
    win = await find_win(stores, delivery)
    return msgspec.structs.replace(delivery, creative_id=win.dsp_id, sale=win.offer.sale) if win else delivery
