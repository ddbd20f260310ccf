"""What has happened to one subscriber."""

from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import Field
from sqlmodel.ext.asyncio.session import AsyncSession

from core.resources.fields import View
from core.resources.names import add_names
from core.stores import Stores, clickhouse
from models.campaigns import Campaign, Creative

TIMELINE_ENTRIES = 200
_TIMELINE = f"""
SELECT * FROM (
    SELECT at, toString(kind), '' AS reason, NULL AS campaign, NULL AS creative
    FROM subscriber_events FINAL WHERE subscriber_id = {{id:UUID}}
    UNION ALL
    SELECT toDateTime64(at, 6, 'UTC') AS at, toString(outcome), toString(reason), campaign_id, creative_id
    FROM push_attempts FINAL WHERE subscriber_id = {{id:UUID}}
    UNION ALL
    SELECT at, toString(kind), toString(reason), campaign_id, creative_id
    FROM tracking_events FINAL WHERE subscriber_id = {{id:UUID}} AND kind != 'resolved'
) ORDER BY at DESC LIMIT {TIMELINE_ENTRIES}
"""


class TimelineEntry(View):
    at: datetime
    kind: str = Field(description="A change of the subscription, a push's outcome, or a browser's report.")
    reason: str
    campaign_id: UUID | None
    campaign_name: str | None
    creative_id: UUID | None
    creative_name: str | None


async def read_timeline(stores: Stores, session: AsyncSession, id: UUID) -> list[TimelineEntry]:
    keys = ("at", "kind", "reason", "campaign_id", "creative_id")
    found = await clickhouse.select(stores, list[Any], _TIMELINE, {"id": id})
    entries = [dict(zip(keys, values, strict=True)) for values in found]
    await add_names(session, entries, campaign=Campaign, creative=Creative)
    return [TimelineEntry(**entry) for entry in entries]
