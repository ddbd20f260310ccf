"""Subscribers as operators see them. Push credentials are never selected."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import Field
from sqlmodel.ext.asyncio.session import AsyncSession

from ch_schema.rows import ListedStatus, Subscriber
from core.errors import NotFound
from core.resources.fields import View
from core.resources.listing import Page
from core.resources.names import add_names
from core.stores import Stores, clickhouse
from core.subscribers.selection import SubscriberSelection, selection_condition
from core.subscribers.store import BY_IDS, count_subscribers
from core.subscribers.timeline import TIMELINE_ENTRIES, TimelineEntry, read_timeline
from models.publishers import Publisher
from models.sources import Source


class SubscriberQuery(SubscriberSelection):
    sort: Literal["subscribed_at", "-subscribed_at", "updated_at", "-updated_at"] = "-subscribed_at"
    limit: int = Field(50, ge=1, le=500)
    offset: int = Field(0, ge=0, le=100_000)


class SubscriberView(View):
    id: UUID
    status: ListedStatus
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
    import_id: str = Field(description="Empty unless the subscriber came from a file.")
    subscribed_at: datetime
    renewed_at: datetime
    updated_at: datetime


class SubscriberPage(Page[SubscriberView]):
    pass


class SubscriberDetail(SubscriberView):
    timeline: list[TimelineEntry] = Field(description=f"The latest {TIMELINE_ENTRIES}, newest first.")


_SHOWN = [name for name in SubscriberView.model_fields if name in Subscriber.__struct_fields__]


async def list_subscribers(stores: Stores, session: AsyncSession, query: SubscriberQuery) -> SubscriberPage:
    condition = selection_condition(stores, query)
    matching = f"FROM subscribers_current FINAL WHERE {condition.sql}"
    order = f"{query.sort.removeprefix('-')} {'DESC' if query.sort.startswith('-') else 'ASC'}, subscriber_id"
    # Sorting ids alone spares reading every column of every match.
    page = f"SELECT subscriber_id {matching} ORDER BY {order} LIMIT {query.limit} OFFSET {query.offset}"
    ids = [id for (id,) in await clickhouse.select(stores, tuple[str], page, condition.parameters)]
    is_last_page = len(ids) < query.limit and (ids or not query.offset)
    total = query.offset + len(ids) if is_last_page else await count_subscribers(stores, condition)
    items = await _views(stores, session, ids)
    return SubscriberPage(items=items, total=total, limit=query.limit, offset=query.offset)


async def describe_subscriber(stores: Stores, session: AsyncSession, id: UUID) -> SubscriberDetail:
    views = await _views(stores, session, [str(id)])
    if not views:
        raise NotFound(f"There is no subscriber with the id {id}.")
    return SubscriberDetail(**views[0].model_dump(), timeline=await read_timeline(stores, session, id))


async def _views(stores: Stores, session: AsyncSession, ids: list[str]) -> list[SubscriberView]:
    sql = f"""
        SELECT subscriber_id, {", ".join(_SHOWN)} FROM subscribers_current FINAL
        PREWHERE {BY_IDS} WHERE status != 'erased'
    """
    found = await clickhouse.select(stores, list[Any], sql, {"ids": ids})
    rows = {values[0]: dict(zip(("id", *_SHOWN), values, strict=True)) for values in found}
    await add_names(session, list(rows.values()), source=Source, publisher=Publisher)
    return [SubscriberView(**rows[id]) for id in ids if id in rows]
