"""From the ids in a postback to the push, and so to the creative, campaign, source and cohort."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import get_args
from uuid import UUID

from msgspec import Struct, field

from core.conversions.store import select_in_parts
from core.delivery.identity import Identity, identity_of
from core.stores import Stores
from core.subscribers.store import find_subscribers, profile_of
from models.conversions import NO_ID, Attribution, Postback, Reading, no_profile
from models.messages import Profile

Place = tuple[int, int]

AT_PLACES = """(launch, row) IN (
    SELECT wanted_launch, wanted_row FROM system.one
    ARRAY JOIN {launches:Array(UInt32)} AS wanted_launch, {rows:Array(UInt64)} AS wanted_row
)"""
_COLUMNS = "launch, row, campaign_id, creative_id, subscriber_id, profile"
# What the browser reported comes first: the payload API may have swapped the creative.
_REPORTED = f"""
SELECT if(kind = 'click', 'click', 'delivery'), {_COLUMNS}, if(kind = 'click', at, NULL) FROM tracking_events
PREWHERE {AT_PLACES} ORDER BY kind = 'click' DESC, at LIMIT 1 BY launch, row
"""
_SENT = f"""
SELECT 'delivery', {_COLUMNS}, NULL FROM push_attempts
PREWHERE {AT_PLACES} ORDER BY presumed LIMIT 1 BY launch, row
"""


class Origin(Struct, array_like=True):
    """The fields that a postback and its conversion share."""

    attribution: Attribution = "unresolved"
    launch: int = 0
    row: int = 0
    campaign_id: str = NO_ID
    creative_id: str = NO_ID
    subscriber_id: str = NO_ID
    profile: Profile = field(default_factory=no_profile)
    clicked_at: datetime | None = None


def distance(attribution: Attribution) -> int:
    """Less is better."""
    return get_args(Attribution).index(attribution)


def as_uuid(text: str) -> str | None:
    try:
        return str(UUID(text))
    except ValueError:
        return None


def place_of(identity: Identity, reading: Reading) -> Place | None:
    place = identity.place_of_click(reading.click_id)
    if place is None and (delivery_id := as_uuid(reading.delivery_id)):
        return identity.place_of_delivery(UUID(delivery_id))
    return place


def is_awaiting(identity: Identity, postback: Postback) -> bool:
    """Its id is ours, so what it names exists, but has not been stored yet."""
    best: Attribution = "click" if postback.reading.click_id else "delivery"
    return (
        distance(postback.attribution) > distance(best) and place_of(identity, postback.reading) is not None
    )


async def find_origins(stores: Stores, readings: Sequence[Reading]) -> list[Origin]:
    identity = identity_of(stores.settings.identity_key)
    places = [place_of(identity, reading) for reading in readings]
    wanted = {place for place in places if place}
    pushes = await _look_up(stores, _REPORTED, wanted)
    pushes |= await _look_up(stores, _SENT, wanted - pushes.keys())
    ids = [as_uuid(reading.subscriber_id) for reading in readings]
    subscribers = await find_subscribers(
        stores, {id for id, place in zip(ids, places, strict=True) if id and place not in pushes}
    )
    people = {
        id: Origin("subscriber", subscriber_id=id, profile=profile_of(subscriber))
        for id, subscriber in subscribers.items()
        if subscriber.status != "erased"
    }
    return [
        (pushes.get(place) if place else None) or people.get(id or "") or Origin()
        for place, id in zip(places, ids, strict=True)
    ]


def why_unresolved(identity: Identity, reading: Reading) -> tuple[str, str]:
    if place_of(identity, reading):
        return "awaiting_click", "The id is ours, but its click is not stored yet. It is looked for again."
    for noun in ("click", "delivery", "subscriber"):
        if given := getattr(reading, f"{noun}_id"):
            return f"unknown_{noun}", f"{given!r} is not one of our {noun} ids."
    return "no_click_id", "No click id was read. Check which parameter carries it."


async def _look_up(stores: Stores, sql: str, places: Collection[Place]) -> dict[Place, Origin]:
    ordered = sorted(places)
    lists = {"launches": [launch for launch, _ in ordered], "rows": [row for _, row in ordered]}
    return {(found.launch, found.row): found for found in await select_in_parts(stores, Origin, sql, lists)}
