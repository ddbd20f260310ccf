"""Cutting a subscriber's facts loose from the person. The rows stay, so every report adds up as before."""

from contextlib import nullcontext
from itertools import product
from uuid import UUID, uuid4

import msgspec

from core.cohorts.activity import KEPT
from core.delivery.macros import TOKEN_NAMES
from core.postbacks.erasing import disguise_in_postbacks
from core.reports.freezing import blank_frozen_label
from core.reports.rollup import SETTLING, mark_stale, refresh_stats, turn
from core.stores import Stores, topics
from core.stores.clickhouse import execute, select
from core.stores.offsets import wait_until_written
from models.messages import Profile

# Free text from the page. Most names an ad placement, but it can as well be a user id.
_LABELS = ("channel", "subid", *TOKEN_NAMES)
# The funnel names no person, and a visit leaves about four rows there. More than this are a crowd's.
_ONE_PERSONS_ROWS = 20
# Read from the schema, so that a new table of facts cannot be forgotten. Snapshots end with their launch.
_TABLES = """
SELECT table, toBool(maxIf(is_in_sorting_key, name = 'subscriber_id')), groupArray(name) FROM system.columns
WHERE database = currentDatabase() AND default_kind IN ('', 'DEFAULT')
    AND table NOT IN ('subscribers_current', 'campaign_audience')
    AND (database, table) IN (SELECT database, name FROM system.tables WHERE engine LIKE '%MergeTree')
GROUP BY table HAVING hasAny(groupArray(name), ['subscriber_id', 'profile'])
"""
_AND_WAIT = "SETTINGS mutations_sync = 2"


class _Table(msgspec.Struct, array_like=True):
    name: str
    keyed_by_subscriber: bool
    columns: list[str]


class _Disguise(msgspec.Struct):
    stand_in: UUID
    # Each with the hash of its value, since ClickHouse keeps the text of a mutation.
    telling_labels: list[tuple[str, int]]
    visit_times: list[int]


async def anonymise_facts(stores: Stores, id: UUID) -> None:
    for topic in (topics.RESULTS, topics.TRACKING, topics.POSTBACKS, topics.DSP_EVENTS):
        await wait_until_written(stores, topic)
    tables = await select(stores, _Table, _TABLES, {})
    personal = [table for table in tables if "subscriber_id" in table.columns]
    nameless = [table for table in tables if table not in personal]
    # A retry must use the same disguise. It waits in Redis, since a workflow's history would keep the link.
    key = f"erasure:{id}"
    fresh = msgspec.json.encode(await _choose_disguise(stores, personal, nameless, id))
    earlier = await stores.redis.set(key, fresh, nx=True, get=True)
    disguise = msgspec.json.decode(earlier if isinstance(earlier, bytes) else fresh, type=_Disguise)
    blanked, times = [name for name, _ in disguise.telling_labels], set(disguise.visit_times)
    for table in sorted(personal, key=lambda it: it.name == KEPT.table):
        stand_in = {"subscriber_id": f"toUUID('{disguise.stand_in}')"}
        # A DSP's links may hold the address that it was told.
        stand_in |= {"offer": "''"} if "offer" in table.columns else {}
        # The cohorts' copy comes last, and not while it is being made again from rows that had the id.
        async with turn(stores, SETTLING) if table.name == KEPT.table else nullcontext():
            await _rewrite(stores, table, f"subscriber_id = '{id}'", stand_in | _without(table, blanked))
        # A refresh may have counted copied rows twice.
        if "at" in table.columns and (blanked or table.keyed_by_subscriber):
            times.update(await _times(stores, table, f"subscriber_id = '{disguise.stand_in}'"))
    for table, (name, digest) in product(nameless, disguise.telling_labels):
        await _rewrite(stores, table, _has_label(name, digest), _without(table, [name]))
    for name, digest in disguise.telling_labels:
        await blank_frozen_label(stores, name, digest)
    await disguise_in_postbacks(stores, id, disguise.stand_in)
    await mark_stale(stores, times)
    await refresh_stats(stores)
    await stores.redis.delete(key)


async def _choose_disguise(
    stores: Stores, personal: list[_Table], nameless: list[_Table], id: UUID
) -> _Disguise:
    """A label tells if nobody else has its value. A shared one points to nobody, and reports need it."""
    pairs = ", ".join(f"('{name}', toString(profile.{name}))" for name in _LABELS)
    own = " UNION ALL ".join(
        f"SELECT arrayJoin([{pairs}]) AS label FROM {table.name} WHERE subscriber_id = '{id}'"
        for table in personal
        if "profile" in table.columns
    )
    labels = f"SELECT DISTINCT label.1, sipHash64(label.2) FROM ({own}) WHERE label.2 != ''"
    disguise = _Disguise(uuid4(), [], [])
    for name, digest in await select(stores, tuple[str, int], labels, {}):
        # A replaced subscription may be the same person's.
        others = f"subscribers_current FINAL WHERE sipHash64({name}) = {digest} AND status != 'replaced'"
        if await select(stores, tuple[int], f"SELECT 1 FROM {others} LIMIT 1", {}):
            continue
        visits = [at for table in nameless for at in await _times(stores, table, _has_label(name, digest))]
        if len(visits) <= _ONE_PERSONS_ROWS:
            disguise.telling_labels.append((name, digest))
            disguise.visit_times += visits
    return disguise


def _has_label(name: str, digest: int) -> str:
    return f"sipHash64(tupleElement(profile, '{name}')) = {digest}"


def _without(table: _Table, labels: list[str]) -> dict[str, str]:
    parts = (
        "''" if name in labels else f"tupleElement(profile, '{name}')" for name in Profile.__struct_fields__
    )
    return {"profile": f"tuple({', '.join(parts)})"} if labels and "profile" in table.columns else {}


async def _times(stores: Stores, table: _Table, where: str) -> list[int]:
    sql = f"SELECT toUnixTimestamp(at) FROM {table.name} WHERE {where}"
    return [at for (at,) in await select(stores, tuple[int], sql, {})]


async def _rewrite(stores: Stores, table: _Table, where: str, values: dict[str, str]) -> None:
    rows = f"FROM {table.name} WHERE {where}"
    if not await select(stores, tuple[int], f"SELECT 1 {rows} LIMIT 1", {}):
        return
    if table.keyed_by_subscriber:
        # A key cannot be updated. Copies that a retry makes again replace each other.
        copies = f"SELECT {', '.join(values.get(name, name) for name in table.columns)} {rows}"
        await execute(stores, f"INSERT INTO {table.name} ({', '.join(table.columns)}) {copies}", {})
        change = "DELETE"
    else:
        change = "UPDATE " + ", ".join(f"{name} = {value}" for name, value in values.items())
    await execute(stores, f"ALTER TABLE {table.name} {change} WHERE {where} {_AND_WAIT}", {})
