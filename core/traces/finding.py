"""From an id of any kind to the stored rows around it. Every read goes by a key or by an index."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal
from uuid import UUID

from msgspec import Struct

from ch_schema.rows import Subscriber
from core.conversions.attribution import AT_PLACES, Place, as_uuid, find_origins
from core.conversions.store import find_links, find_postbacks
from core.delivery.identity import identity_of
from core.postbacks.records import microseconds_of
from core.stores import Stores
from core.stores.clickhouse import columns_of, select
from core.subscribers.store import find_subscribers
from models.conversions import NO_ID, Postback, Reading
from models.messages import Profile

IdKind = Literal["delivery", "click", "subscriber", "transaction", "postback"]

MAX_DELIVERIES = 25
MAX_POSTBACKS = 100
_MAX_CHANGES = 50


class Fact(Struct, array_like=True):
    """Without its profile, which is most of the cost of reading it."""

    launch: int
    row: int
    at: datetime
    reason: str
    campaign_id: str
    creative_id: str
    subscriber_id: str


class Push(Fact):
    attempt: int
    outcome: str
    status: int
    retry_at: int
    presumed: bool


class Report(Fact):
    kind: str


_ATTEMPTS = f"""
SELECT {columns_of(Push)} FROM push_attempts PREWHERE {AT_PLACES}
ORDER BY presumed LIMIT 1 BY launch, row, attempt
"""
_REPORTS = f"""
SELECT {columns_of(Report)} FROM tracking_events PREWHERE {AT_PLACES} ORDER BY at LIMIT 1 BY launch, row, kind
"""
# The first and the latest, since the chain begins with the first.
_CHANGES = f"""
SELECT subscriber_id, kind, at FROM (
    SELECT DISTINCT subscriber_id, kind, at FROM subscriber_events WHERE subscriber_id IN {{ids:Array(UUID)}}
) ORDER BY kind = 'subscribed' DESC, at DESC LIMIT {_MAX_CHANGES} BY subscriber_id
"""
_LATEST = f"subscriber_id = {{id:UUID}} ORDER BY launch DESC, row DESC LIMIT {MAX_DELIVERIES + 1}"
_PUSHED = f"SELECT DISTINCT launch, row FROM push_attempts WHERE {_LATEST}"
# A trigger that was made by hand has reports, but no attempt.
_TRIGGERED = f"SELECT DISTINCT launch, row FROM tracking_events WHERE launch = 0 AND {_LATEST}"


@dataclass
class Found:
    kind: IdKind | None = None
    truncated: bool = False
    places: list[Place] = field(default_factory=list)
    postbacks: list[Postback] = field(default_factory=list)
    attempts: list[Push] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)
    subscribers: dict[str, Subscriber] = field(default_factory=dict)
    # For those who are erased, and so have no row to tell their source.
    profiles: dict[str, Profile] = field(default_factory=dict)
    changes: list[tuple[str, str, datetime]] = field(default_factory=list)


async def find(stores: Stores, text: str) -> Found:
    identity, id = identity_of(stores.settings.identity_key), as_uuid(text)
    if place := identity.place_of_click(text):
        return await _from_place(stores, "click", place)
    if id and (place := identity.place_of_delivery(UUID(id))):
        return await _from_place(stores, "delivery", place)
    if id and (known := await find_subscribers(stores, [id])):
        return await _from_subscriber(stores, known[id])
    postbacks = await _postbacks_where(stores, "reading.external_id = {text:String}", text)
    if named := [it for it in postbacks if it.reading.external_id == text]:
        return await _from_postbacks(stores, "transaction", named)
    # An id that is not ours could stand for a time beyond any calendar.
    if id and microseconds_of(id) < 2**53 and (stored := await find_postbacks(stores, [id])):
        links = await find_links(stores, {stored[id].conversion_id} - {NO_ID})
        stored |= await find_postbacks(stores, [link.postback_id for link in links[-MAX_POSTBACKS:]])
        siblings = [it for it in stored.values() if it.conversion_id == stored[id].conversion_id]
        return await _from_postbacks(stores, "postback", siblings)
    return Found()


async def _from_place(stores: Stores, kind: IdKind, place: Place) -> Found:
    found = Found(kind, places=[place])
    await _add_deliveries(stores, found)
    if ids := {it.subscriber_id for it in found.attempts} | {it.subscriber_id for it in found.reports}:
        postbacks, _ = await asyncio.gather(
            _postbacks_of(stores, min(ids), f"launch = {place[0]:d} AND row = {place[1]:d}"),
            _add_subscribers(stores, found, ids),
        )
        found.postbacks = [it for it in postbacks if (it.launch, it.row) == place]
        if not all(id in found.subscribers and found.subscribers[id].status != "erased" for id in ids):
            delivery_id = identity_of(stores.settings.identity_key).delivery_id(*place)
            [origin] = await find_origins(stores, [Reading(delivery_id=str(delivery_id))])
            found.profiles = dict.fromkeys(ids, origin.profile)
    found.truncated = len(found.postbacks) > MAX_POSTBACKS
    return found


async def _from_subscriber(stores: Stores, subscriber: Subscriber) -> Found:
    id = subscriber.subscriber_id
    if subscriber.status == "erased":
        return Found()
    found = Found("subscriber")
    pushed, reported, found.postbacks, _ = await asyncio.gather(
        select(stores, tuple[int, int], _PUSHED, {"id": id}),
        select(stores, tuple[int, int], _TRIGGERED, {"id": id}),
        _postbacks_of(stores, id),
        _add_subscribers(stores, found, [id]),
    )
    places = sorted({*pushed, *reported}, reverse=True)
    found.truncated = len(places) > MAX_DELIVERIES or len(found.postbacks) > MAX_POSTBACKS
    found.places = list({*places[:MAX_DELIVERIES], *_places_of(found.postbacks)})
    await _add_deliveries(stores, found)
    return found


async def _from_postbacks(stores: Stores, kind: IdKind, postbacks: list[Postback]) -> Found:
    found = Found(kind, len(postbacks) > MAX_POSTBACKS, list(_places_of(postbacks)), postbacks)
    found.profiles = {it.subscriber_id: it.profile for it in postbacks}
    ids = found.profiles.keys() - {NO_ID}
    await asyncio.gather(_add_deliveries(stores, found), _add_subscribers(stores, found, ids))
    return found


def _places_of(postbacks: Collection[Postback]) -> set[Place]:
    return {(it.launch, it.row) for it in postbacks if it.attribution in ("click", "delivery")}


async def _add_deliveries(stores: Stores, found: Found) -> None:
    if found.places:
        lists = {"launches": [it[0] for it in found.places], "rows": [it[1] for it in found.places]}
        found.attempts, found.reports = await asyncio.gather(
            select(stores, Push, _ATTEMPTS, lists), select(stores, Report, _REPORTS, lists)
        )


async def _add_subscribers(stores: Stores, found: Found, ids: Collection[str]) -> None:
    if ids:
        found.subscribers, found.changes = await asyncio.gather(
            find_subscribers(stores, ids),
            select(stores, tuple[str, str, datetime], _CHANGES, {"ids": list(ids)}),
        )


async def _postbacks_of(stores: Stores, subscriber_id: str, also: str = "true") -> list[Postback]:
    postbacks = await _postbacks_where(stores, f"subscriber_id = {{text:UUID}} AND {also}", subscriber_id)
    return [it for it in postbacks if it.subscriber_id == subscriber_id]


async def _postbacks_where(stores: Stores, condition: str, text: str) -> list[Postback]:
    """The present state of those that match in any version. With FINAL, the index would skip less."""
    sql = f"""
        SELECT DISTINCT postback_id, at FROM postbacks WHERE {condition}
        ORDER BY at DESC LIMIT {MAX_POSTBACKS + 1}
    """
    ids = [id for id, _ in await select(stores, tuple[str, str], sql, {"text": text})]
    return list((await find_postbacks(stores, ids)).values())
