"""Subscribers as operators see them. Push credentials are never selected."""

from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AfterValidator, Field
from sqlmodel.ext.asyncio.session import AsyncSession

from ch_schema.rows import Subscriber, SubscriberStatus
from core.audiences.sql import Condition
from core.delivery.identity import identity_of
from core.errors import NotFound
from core.resources.fields import Input, Line, Timestamp, View, omittable
from core.resources.listing import Page, any_of
from core.resources.names import add_names
from core.stores import Stores, clickhouse
from core.subscribers.store import BY_IDS
from models.campaigns import Campaign, Creative
from models.publishers import Publisher
from models.sources import Source

_TIMELINE_ENTRIES = 200
_SEARCHED = "concatWithSeparator(' ', subid, channel, ip, city, traffic_click_id, page_url)"
_TIMELINE = f"""
SELECT * FROM (
    SELECT at, toString(kind), '' AS reason, NULL AS campaign, NULL AS creative
    FROM subscriber_events FINAL WHERE subscriber_id = {{id:UUID}}
    UNION ALL
    SELECT toDateTime64(at, 6, 'UTC') AS at, toString(outcome), toString(reason), campaign_id, creative_id
    FROM push_attempts FINAL WHERE subscriber_id = {{id:UUID}}
    UNION ALL
    SELECT at, toString(kind), '', campaign_id, creative_id
    FROM tracking_events FINAL WHERE subscriber_id = {{id:UUID}} AND kind != 'resolved'
) ORDER BY at DESC LIMIT {_TIMELINE_ENTRIES}
"""


class SubscriberSelection(Input):
    q: str = Field(
        "",
        max_length=2048,
        description="An id or an endpoint; or text in the subid, channel, IP, city, click id or page URL.",
    )
    status: list[SubscriberStatus] = any_of()
    source_id: list[UUID] = any_of()
    publisher_id: list[UUID] = any_of()
    vapid_key_id: list[UUID] = any_of()
    country: list[Annotated[Line, AfterValidator(str.upper)]] = any_of()
    channel: list[Line] = any_of()
    subid: list[Line] = any_of()
    device: list[Line] = any_of()
    platform: list[Line] = any_of()
    browser: list[Line] = any_of()
    provider: list[Line] = any_of()
    subscribed_from: Timestamp = omittable("Inclusive.")
    subscribed_to: Timestamp = omittable("Exclusive.")


class SubscriberQuery(SubscriberSelection):
    sort: Literal["subscribed_at", "-subscribed_at", "updated_at", "-updated_at"] = "-subscribed_at"
    limit: int = Field(50, ge=1, le=500)
    offset: int = Field(0, ge=0, le=100_000)


class SubscriberView(View):
    id: UUID
    status: SubscriberStatus
    source_id: UUID
    source_name: str | None
    publisher_id: UUID
    publisher_name: str | None
    vapid_key_id: UUID
    provider: str
    channel: str
    subid: str
    token1: str
    token2: str
    token3: str
    token4: str
    token5: str
    traffic_click_id: str
    page_url: str
    referrer: str
    country: str
    region: str
    city: str
    language: str
    timezone: str
    device: str
    platform: str
    browser: str
    ip: str
    attributes: dict[str, str]
    subscribed_at: datetime
    renewed_at: datetime
    updated_at: datetime


class SubscriberPage(Page[SubscriberView]):
    pass


class TimelineEntry(View):
    at: datetime
    kind: str = Field(description="A change of the subscription, a push's outcome, or a browser's report.")
    reason: str
    campaign_id: UUID | None
    campaign_name: str | None
    creative_id: UUID | None
    creative_name: str | None


class SubscriberDetail(SubscriberView):
    timeline: list[TimelineEntry] = Field(description=f"The latest {_TIMELINE_ENTRIES}, newest first.")


_SHOWN = [name for name in SubscriberView.model_fields if name in Subscriber.__struct_fields__]


def selection_condition(stores: Stores, selection: SubscriberSelection) -> Condition:
    clauses = ["1"]
    parameters: dict[str, Any] = {}
    for name in SubscriberSelection.model_fields:
        if isinstance(values := getattr(selection, name), list) and values:
            clauses.append(f"{name} IN {{{name}:Array({'UUID' if name.endswith('_id') else 'String'})}}")
            parameters[name] = values
    for name, sign in (("subscribed_from", ">="), ("subscribed_to", "<")):
        if moment := getattr(selection, name):
            clauses.append(f"subscribed_at {sign} fromUnixTimestamp64Micro({{{name}:Int64}})")
            parameters[name] = round(moment.timestamp() * 1e6)
    if text := selection.q.strip():
        ids = [identity_of(stores.settings.identity_key).subscriber_id(text)]
        with suppress(ValueError):
            ids.append(str(UUID(text)))
        has_text = f"positionCaseInsensitiveUTF8({_SEARCHED}, {{q:String}})"
        clauses.append(f"(subscriber_id IN {{named:Array(UUID)}} OR {has_text})")
        parameters |= {"named": ids, "q": text}
    return Condition(" AND ".join(clauses), parameters)


async def list_subscribers(stores: Stores, session: AsyncSession, query: SubscriberQuery) -> SubscriberPage:
    condition = selection_condition(stores, query)
    matching = f"FROM subscribers_current FINAL WHERE {condition.sql}"
    order = f"{query.sort.removeprefix('-')} {'DESC' if query.sort.startswith('-') else 'ASC'}, subscriber_id"
    # Sorting ids alone spares reading every column of every match.
    page = f"SELECT subscriber_id {matching} ORDER BY {order} LIMIT {query.limit} OFFSET {query.offset}"
    ids = [id for (id,) in await clickhouse.select(stores, tuple[str], page, condition.parameters)]
    [(total,)] = await clickhouse.select(
        stores, tuple[int], f"SELECT count() {matching}", condition.parameters
    )
    items = await _views(stores, session, ids)
    return SubscriberPage(items=items, total=total, limit=query.limit, offset=query.offset)


async def describe_subscriber(stores: Stores, session: AsyncSession, id: UUID) -> SubscriberDetail:
    views = await _views(stores, session, [str(id)])
    if not views:
        raise NotFound(f"There is no subscriber with the id {id}.")
    keys = ("at", "kind", "reason", "campaign_id", "creative_id")
    found = await clickhouse.select(stores, list[Any], _TIMELINE, {"id": id})
    entries = [dict(zip(keys, values, strict=True)) for values in found]
    await add_names(session, entries, campaign=Campaign, creative=Creative)
    return SubscriberDetail(**views[0].model_dump(), timeline=[TimelineEntry(**entry) for entry in entries])


async def _views(stores: Stores, session: AsyncSession, ids: list[str]) -> list[SubscriberView]:
    sql = f"SELECT subscriber_id, {', '.join(_SHOWN)} FROM subscribers_current FINAL PREWHERE {BY_IDS}"
    found = await clickhouse.select(stores, list[Any], sql, {"ids": ids})
    rows = {values[0]: dict(zip(("id", *_SHOWN), values, strict=True)) for values in found}
    await add_names(session, list(rows.values()), source=Source, publisher=Publisher)
    return [SubscriberView(**rows[id]) for id in ids if id in rows]
