"""Merging away old versions of rows. ClickHouse may leave large parts apart, and each read then pays."""

from core.stores import Stores
from core.stores.clickhouse import execute, select

# Rewriting a partition has to be worth it, and needs as much room again.
_WORTH_MERGING = """
SELECT table, partition_id FROM system.parts
WHERE active AND (database, table) IN (
    SELECT database, name FROM system.tables
    WHERE database = currentDatabase() AND engine = 'ReplacingMergeTree'
)
GROUP BY table, partition_id
HAVING max(rows) < 0.9 * sum(rows)
    AND 2 * sum(bytes_on_disk) < (SELECT min(unreserved_space) FROM system.disks)
"""


async def compact(stores: Stores) -> int:
    """Returns how many partitions were merged."""
    partitions = await select(stores, tuple[str, str], _WORTH_MERGING, {})
    for table, partition in partitions:
        await merge_partition(stores, table, partition)
    return len(partitions)


async def merge_partition(stores: Stores, table: str, partition: str) -> None:
    await execute(stores, f"OPTIMIZE TABLE {table} PARTITION ID '{partition}' FINAL", {})
