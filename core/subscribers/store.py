"""Reading `subscribers_current`."""

from collections.abc import AsyncIterator, Collection
from typing import TypeVar
from uuid import UUID

from ch_schema.rows import Subscriber
from core.audiences.sql import Condition
from core.errors import NotFound
from core.stores import Stores
from core.stores.clickhouse import columns_of, select
from models.messages import Profile

T = TypeVar("T")

_SHARDS = 256
_PAGE_ROWS = 4000
# A server takes 128 KB in one parameter.
_IDS_PER_QUERY = 2000

BY_IDS = """(shard, subscriber_id) IN (
    SELECT toUInt8(cityHash64(id) % 256), id FROM (SELECT arrayJoin({ids:Array(UUID)}) AS id)
)"""
# Stays the same when a browser replaces its subscription.
PERSON_SQL = "if(first_id = '', subscriber_id, toUUIDOrZero(first_id))"
PROFILE_SQL = f"tuple({columns_of(Profile).replace('subscribed_at', 'toUnixTimestamp(subscribed_at)')})"


def profile_of(subscriber: Subscriber) -> Profile:
    values = {name: getattr(subscriber, name) for name in Profile.__struct_fields__}
    values["subscribed_at"] = int(subscriber.subscribed_at.timestamp())
    return Profile(**values)


async def find_subscribers(stores: Stores, ids: Collection[str]) -> dict[str, Subscriber]:
    sql = f"SELECT {columns_of(Subscriber)} FROM subscribers_current FINAL PREWHERE {BY_IDS}"
    wanted = list(ids)
    return {
        subscriber.subscriber_id: subscriber
        for start in range(0, len(wanted), _IDS_PER_QUERY)
        for subscriber in await select(
            stores, Subscriber, sql, {"ids": wanted[start : start + _IDS_PER_QUERY]}
        )
    }


async def require_subscriber(stores: Stores, id: UUID | str) -> Subscriber:
    subscriber = (await find_subscribers(stores, [str(id)])).get(str(id))
    if subscriber and subscriber.status != "erased":
        return subscriber
    raise NotFound(f"There is no subscriber with the id {id}.")


async def matches(stores: Stores, id: str, condition: Condition) -> bool:
    sql = f"SELECT 1 FROM subscribers_current FINAL PREWHERE {BY_IDS} WHERE {condition.sql}"
    return bool(await select(stores, tuple[int], sql, {**condition.parameters, "ids": [id]}))


async def count_subscribers(stores: Stores, condition: Condition) -> int:
    sql = f"SELECT count() FROM subscribers_current FINAL WHERE {condition.sql}"
    [(count,)] = await select(stores, tuple[int], sql, condition.parameters)
    return count


async def scan_subscribers(
    stores: Stores, row_type: type[T], columns: str, condition: Condition
) -> AsyncIterator[list[T]]:
    """Every match in pages of a few thousand. At most one shard's worth is in memory beyond that."""
    total = await count_subscribers(stores, condition)
    step = max(1, _SHARDS * _PAGE_ROWS // max(total, 1))
    for first in range(0, _SHARDS, step):
        sql = f"""
            SELECT {columns} FROM subscribers_current FINAL
            WHERE shard >= {first} AND shard < {first + step} AND ({condition.sql})
        """
        rows = await select(stores, row_type, sql, condition.parameters)
        for start in range(0, len(rows), _PAGE_ROWS):
            yield rows[start : start + _PAGE_ROWS]
