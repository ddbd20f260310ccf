"""The Inbox: every postback with what was made of it."""

from collections.abc import AsyncIterator, Iterable
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import Field
from sqlmodel.ext.asyncio.session import AsyncSession

from core.conversions.store import find_postbacks
from core.currencies.amounts import Money
from core.errors import TooLarge
from core.postbacks.reprocessing import count_postbacks
from core.postbacks.selection import PostbackSelection
from core.resources.csv_export import Batch
from core.resources.fields import View
from core.resources.listing import Page, Paging
from core.resources.names import add_names
from core.stores import Stores
from core.stores.clickhouse import select
from models.campaigns import Campaign, Creative
from models.conversions import NO_ID, Attribution, Outcome, Postback, Status
from models.postbacks import PostbackConfig
from models.sources import Source

MAX_EXPORT_ROWS = 250_000
_EXPORT_BATCH_ROWS = 2500


class SortedPostbacks(PostbackSelection):
    sort: Literal["created_at", "-created_at"] = "-created_at"


class PostbackQuery(Paging, SortedPostbacks):
    pass


class PostbackView(View):
    id: UUID
    created_at: datetime = Field(description="When it arrived.")
    config_id: UUID
    config_name: str | None
    test: bool
    outcome: Outcome
    reason: str
    explanation: str
    click_id: str
    external_id: str
    event_type: str
    status: Status | None
    payout: Money | None = Field(description="As the network stated it.")
    currency: str
    value: Money | None = Field(description="In the reporting currency.")
    conversion_id: UUID | None
    attribution: Attribution
    source_id: UUID | None
    source_name: str | None
    campaign_id: UUID | None
    campaign_name: str | None
    creative_id: UUID | None
    creative_name: str | None
    subscriber_id: UUID | None


class ReasonCount(View):
    outcome: Outcome
    reason: str
    count: int


class PostbackPage(Page[PostbackView]):
    reasons: list[ReasonCount] = Field(description="All matches, by outcome and reason.")


async def list_postbacks(stores: Stores, session: AsyncSession, query: PostbackQuery) -> PostbackPage:
    condition, parameters = query.condition()
    sql = (
        f"SELECT outcome, reason, count() FROM postbacks FINAL WHERE {condition} GROUP BY ALL ORDER BY 3 DESC"
    )
    counts = await select(stores, tuple[Outcome, str, int], sql, parameters)
    ids = await _matching(stores, query, query.limit, query.offset)
    return PostbackPage(
        items=[PostbackView(**row) for row in await _rows(stores, session, ids)],
        reasons=[
            ReasonCount(outcome=outcome, reason=reason, count=count) for outcome, reason, count in counts
        ],
        total=sum(count for _, _, count in counts),
        limit=query.limit,
        offset=query.offset,
    )


async def export_postbacks(stores: Stores, selection: SortedPostbacks) -> AsyncIterator[Batch]:
    if (count := await count_postbacks(stores, selection)) > MAX_EXPORT_ROWS:
        raise TooLarge(f"{count} postbacks match, and an export holds {MAX_EXPORT_ROWS}. Add a filter.")
    ids = await _matching(stores, selection, MAX_EXPORT_ROWS, 0)
    async with stores.session() as session:
        for start in range(0, len(ids), _EXPORT_BATCH_ROWS):
            yield await _rows(stores, session, ids[start : start + _EXPORT_BATCH_ROWS])


async def describe_postbacks(session: AsyncSession, postbacks: Iterable[Postback]) -> list[dict[str, Any]]:
    """The fields of `PostbackView`."""
    rows = [_row(postback) for postback in postbacks]
    await add_names(session, rows, config=PostbackConfig, source=Source, campaign=Campaign, creative=Creative)
    return rows


async def _matching(stores: Stores, selection: SortedPostbacks, limit: int, offset: int) -> list[str]:
    """Ids alone, so that only one page of the wide rows is ever read."""
    condition, parameters = selection.condition()
    way = "DESC" if selection.sort.startswith("-") else "ASC"
    sql = f"""
        SELECT postback_id FROM postbacks FINAL WHERE {condition}
        ORDER BY at {way}, postback_id {way} LIMIT {limit} OFFSET {offset}
    """
    return [id for (id,) in await select(stores, tuple[str], sql, parameters)]


async def _rows(stores: Stores, session: AsyncSession, ids: list[str]) -> list[dict[str, Any]]:
    found = await find_postbacks(stores, ids)
    return await describe_postbacks(session, (found[id] for id in ids))


def _row(postback: Postback) -> dict[str, Any]:
    reading = postback.reading
    own = ("config_id", "test", "outcome", "reason", "explanation", "value", "attribution")
    ids = {
        name: getattr(postback, name)
        for name in ("conversion_id", "campaign_id", "creative_id", "subscriber_id")
    }
    ids["source_id"] = postback.profile.source_id
    return {
        "id": postback.postback_id,
        "created_at": postback.at,
        "status": reading.status or None,
        "payout": reading.amount,
        **{name: getattr(postback, name) for name in own},
        **{name: getattr(reading, name) for name in ("click_id", "external_id", "event_type", "currency")},
        **{name: None if id == NO_ID else id for name, id in ids.items()},
    }
