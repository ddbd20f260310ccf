"""Cutting a subscriber's facts loose from the person. The rows stay, so every report adds up as before."""

from uuid import UUID, uuid4

import msgspec

from core.delivery.macros import TOKEN_NAMES
from core.reports.rollup import mark_stale, refresh_stats
from core.stores import Stores, topics
from core.stores.clickhouse import execute, select
from core.stores.offsets import wait_until_written
from models.messages import Profile

# Free text from the page. Most names an ad placement, but it can as well be a user id.
_LABELS = ("channel", "subid", *TOKEN_NAMES)
# Read from the schema, so that a new table of facts cannot be forgotten. Snapshots end with their launch.
_TABLES = """
SELECT table, toBool(maxIf(is_in_sorting_key, name = 'subscriber_id')), groupArray(name) FROM system.columns
WHERE database = currentDatabase() AND default_kind IN ('', 'DEFAULT')
    AND table NOT IN ('subscribers_current', 'campaign_audience')
    AND (database, table) IN (SELECT database, name FROM system.tables WHERE engine LIKE '%MergeTree')
GROUP BY table HAVING has(groupArray(name), 'subscriber_id')
"""
_AND_WAIT = "SETTINGS mutations_sync = 2"


class _Table(msgspec.Struct, array_like=True):
    name: str
    keyed_by_subscriber: bool
    columns: list[str]


class _Disguise(msgspec.Struct):
    stand_in: UUID
    blanked_labels: list[str]


async def anonymise_facts(stores: Stores, id: UUID) -> None:
    for topic in (topics.RESULTS, topics.TRACKING):
        await wait_until_written(stores, topic)
    tables = await select(stores, _Table, _TABLES, {})
    # A retry must use the same disguise. It waits in Redis, since a workflow's history would keep the link.
    key = f"erasure:{id}"
    fresh = msgspec.json.encode(_Disguise(uuid4(), await _telling_labels(stores, tables, id)))
    earlier = await stores.redis.set(key, fresh, nx=True, get=True)
    disguise = msgspec.json.decode(earlier if isinstance(earlier, bytes) else fresh, type=_Disguise)
    for table in tables:
        await _disguise(stores, table, id, disguise)
        if "at" in table.columns and (disguise.blanked_labels or table.keyed_by_subscriber):
            sql = f"SELECT DISTINCT toUnixTimestamp(at) FROM {table.name} WHERE subscriber_id = {{id:UUID}}"
            times = await select(stores, tuple[int], sql, {"id": disguise.stand_in})
            await mark_stale(stores, (at for (at,) in times))
    await refresh_stats(stores)
    await stores.redis.delete(key)


async def _telling_labels(stores: Stores, tables: list[_Table], id: UUID) -> list[str]:
    """Those whose value no other subscriber has. A shared one points to nobody, and reports need it."""
    profiles = [
        f"SELECT DISTINCT {', '.join(f'profile.{name}' for name in _LABELS)} FROM {table.name}"
        " WHERE subscriber_id = {id:UUID}"
        for table in tables
        if "profile" in table.columns
    ]
    rows = await select(stores, list[str], " UNION ALL ".join(profiles), {"id": id})
    telling = []
    for name, value in {pair for row in rows for pair in zip(_LABELS, row, strict=True) if pair[1]}:
        # A replaced subscription may be the same person's.
        shared = f"""
            SELECT 1 FROM subscribers_current FINAL
            WHERE {name} = {{value:String}} AND status != 'replaced' LIMIT 1
        """
        if not await select(stores, tuple[int], shared, {"value": value}):
            telling.append(name)
    return telling


async def _disguise(stores: Stores, table: _Table, id: UUID, disguise: _Disguise) -> None:
    own = f"WHERE subscriber_id = '{id}'"
    if not await select(stores, tuple[int], f"SELECT 1 FROM {table.name} {own} LIMIT 1", {}):
        return
    values = {"subscriber_id": f"toUUID('{disguise.stand_in}')"}
    if disguise.blanked_labels and "profile" in table.columns:
        parts = (
            "''" if name in disguise.blanked_labels else f"tupleElement(profile, {number})"
            for number, name in enumerate(Profile.__struct_fields__, 1)
        )
        values["profile"] = f"tuple({', '.join(parts)})"
    if not table.keyed_by_subscriber:
        assignments = ", ".join(f"{name} = {value}" for name, value in values.items())
        await execute(stores, f"ALTER TABLE {table.name} UPDATE {assignments} {own} {_AND_WAIT}", {})
        return
    # A key cannot be updated. Copies that a retry makes again replace each other.
    copies = f"SELECT {', '.join(values.get(name, name) for name in table.columns)} FROM {table.name} {own}"
    await execute(stores, f"INSERT INTO {table.name} ({', '.join(table.columns)}) {copies}", {})
    await execute(stores, f"ALTER TABLE {table.name} DELETE {own} {_AND_WAIT}", {})
