"""Who depends on each key. Apart from the list of keys, which has to work while ClickHouse is away."""

from uuid import UUID

from pydantic import Field

from core.resources.fields import View
from core.stores import Stores, clickhouse

_USAGE = """
SELECT vapid_key_id, countIf(status = 'active'), countIf(status = 'imported')
FROM subscribers_current FINAL WHERE status IN ('active', 'imported')
GROUP BY vapid_key_id ORDER BY vapid_key_id
"""


class VapidKeyUsage(View):
    vapid_key_id: UUID
    active: int
    imported: int = Field(description="Held back until their import is confirmed.")


async def key_usage(stores: Stores) -> list[VapidKeyUsage]:
    rows = await clickhouse.select(stores, tuple[UUID, int, int], _USAGE, {})
    return [VapidKeyUsage(vapid_key_id=id, active=active, imported=held) for id, active, held in rows]
