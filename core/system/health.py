"""The stores as the system screen shows them. Each is asked apart, so one that is away hides no other."""

import asyncio
import time
from typing import get_args

from pydantic import Field
from sqlalchemy import func, select

from core.resources.fields import View
from core.stores import StoreName, Stores, clickhouse

_PATIENCE_SECONDS = 3
_TABLES = """
SELECT table, sum(rows), sum(bytes_on_disk), count() FROM system.parts
WHERE active AND database = currentDatabase() GROUP BY table ORDER BY 3 DESC
"""
_DISKS = """
SELECT (SELECT sum(bytes_on_disk) FROM system.parts WHERE database = currentDatabase()), sum(free_space)
FROM system.disks
"""


class StoreHealth(View):
    store: StoreName
    answer_ms: float | None = Field(None, description="Null if it does not answer.")
    used_bytes: int | None = None
    free_bytes: int | None = None


class TableSize(View):
    table: str
    rows: int
    bytes: int
    parts: int


async def read_stores(stores: Stores) -> list[StoreHealth]:
    return list(await asyncio.gather(*(_health_of(stores, store) for store in get_args(StoreName))))


async def read_tables(stores: Stores) -> list[TableSize]:
    found = await clickhouse.select(stores, tuple[str, int, int, int], _TABLES, {})
    return [TableSize(**dict(zip(TableSize.model_fields, row, strict=True))) for row in found]


async def _health_of(stores: Stores, store: StoreName) -> StoreHealth:
    began = time.perf_counter()
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await stores.ping(store)
            answer_ms = round((time.perf_counter() - began) * 1000, 1)
            used, free = await _space_of(stores, store)
    # Each client has errors of its own, and any of them means the same here.
    except Exception:
        return StoreHealth(store=store)
    return StoreHealth(store=store, answer_ms=answer_ms, used_bytes=used, free_bytes=free)


async def _space_of(stores: Stores, store: StoreName) -> tuple[int | None, int | None]:
    match store:
        case "postgres":
            async with stores.postgres.connect() as connection:
                return await connection.scalar(select(func.pg_database_size(func.current_database()))), None
        case "redis":
            memory = await stores.redis.info("memory")
            used, limit = memory["used_memory"], memory["maxmemory"]
            return used, limit - used if limit else None
        case "clickhouse":
            return (await clickhouse.select(stores, tuple[int, int], _DISKS, {}))[0]
    return None, None
