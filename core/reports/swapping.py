"""Replacing a table's partitions, each at once. Doing it twice, or half, does no harm."""

from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from datetime import date
from uuid import uuid4

from core.stores import Stores
from core.stores.clickhouse import execute, select

# The partition of a table that has only one.
WHOLE_TABLE = ("all",)
# Up to this size, copying a partition is quicker than linking its parts.
COPIED_ROWS = 20_000

_ABANDONED = (
    "SELECT name FROM system.tables WHERE database = currentDatabase() AND startsWith(name, {name:String})"
)
_SIZES = """
SELECT partition_id, sum(rows) FROM system.parts
WHERE database = currentDatabase() AND table = {table:String} AND active GROUP BY partition_id
"""


def partitions_of(days: Iterable[date]) -> list[str]:
    return [f"{day:%Y%m%d}" for day in days]


@asynccontextmanager
async def swapping(
    stores: Stores, table: str, partitions: Sequence[str], only: str | None = None
) -> AsyncIterator[str]:
    """Gives a table to fill, whose rows then replace the partitions, or those of their rows that meet `only`.

    The caller makes sure that nobody else is swapping the same table.
    """
    prefix = f"{table}_staging_"
    for (abandoned,) in await select(stores, tuple[str], _ABANDONED, {"name": prefix}):
        await execute(stores, f"DROP TABLE IF EXISTS {abandoned} SYNC", {})
    # A name of its own, in case a refresh that was killed still has a statement running.
    staging = prefix + uuid4().hex
    await execute(stores, f"CREATE TABLE {staging} AS {table}", {})
    if only:
        await _keep_the_rest(stores, table, staging, partitions, only)
    yield staging
    filled = await _sizes(stores, staging)
    # ClickHouse refuses to replace a partition with an empty one.
    changes = (
        f"REPLACE PARTITION ID '{id}' FROM {staging}" if id in filled else f"DROP PARTITION ID '{id}'"
        for id in partitions
    )
    await _alter(stores, table, changes)
    await execute(stores, f"DROP TABLE {staging} SYNC", {})


async def _keep_the_rest(
    stores: Stores, table: str, staging: str, partitions: Sequence[str], only: str
) -> None:
    """Of a large partition, only the parts that hold replaced rows are copied. The others are hard links."""
    sizes = await _sizes(stores, table)
    if large := [id for id in partitions if sizes.get(id, 0) > COPIED_ROWS]:
        # A merge would rename the parts between two of these statements.
        await _alter(stores, staging, ["MODIFY SETTING max_bytes_to_merge_at_max_space_in_pool = 0"])
        await _alter(stores, staging, (f"ATTACH PARTITION ID '{id}' FROM {table}" for id in large))
        touched = await select(stores, tuple[str], f"SELECT DISTINCT _part FROM {staging} WHERE {only}", {})
        if parts := [part for (part,) in touched]:
            await _copy(stores, staging, staging, "_part", parts, only)
            await _alter(stores, staging, (f"DROP PART '{part}'" for part in parts))
    if small := [id for id in partitions if 0 < sizes.get(id, 0) <= COPIED_ROWS]:
        await _copy(stores, table, staging, "_partition_id", small, only)


async def _copy(stores: Stores, table: str, staging: str, column: str, names: list[str], but: str) -> None:
    rows = f"SELECT * FROM {table} WHERE {column} IN {{names:Array(String)}} AND NOT {but}"
    await execute(stores, f"INSERT INTO {staging} {rows}", {"names": names})


async def _sizes(stores: Stores, table: str) -> dict[str, int]:
    return dict(await select(stores, tuple[str, int], _SIZES, {"table": table}))


async def _alter(stores: Stores, table: str, changes: Iterable[str]) -> None:
    await execute(stores, f"ALTER TABLE {table} {', '.join(changes)}", {})
