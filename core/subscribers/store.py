"""Reading `subscribers_current`."""

from collections.abc import Collection
from uuid import UUID

from ch_schema.rows import Subscriber
from core.audiences.sql import Condition
from core.errors import NotFound
from core.stores import Stores
from core.stores.clickhouse import columns_of, select
from models.messages import Profile

# A server takes 128 KB in one parameter.
_IDS_PER_QUERY = 2000

BY_IDS = """(shard, subscriber_id) IN (
    SELECT toUInt8(cityHash64(id) % 256), id FROM (SELECT arrayJoin({ids:Array(UUID)}) AS id)
)"""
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
    if subscriber := (await find_subscribers(stores, [str(id)])).get(str(id)):
        return subscriber
    raise NotFound(f"There is no subscriber with the id {id}.")


async def matches(stores: Stores, id: str, condition: Condition) -> bool:
    sql = f"SELECT 1 FROM subscribers_current FINAL PREWHERE {BY_IDS} WHERE {condition.sql}"
    return bool(await select(stores, tuple[int], sql, {**condition.parameters, "ids": [id]}))
