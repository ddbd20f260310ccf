"""Reading postbacks and conversions by their keys."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar

from core.postbacks.records import microseconds, microseconds_of
from core.stores import Stores
from core.stores.clickhouse import columns_of, select
from models.conversions import Conversion, ConversionPostback, Postback

T = TypeVar("T")

# A server takes 128 KB in one parameter.
_KEYS_PER_QUERY = 2500
_KEYS = """(
    SELECT fromUnixTimestamp64Micro(moment, 'UTC'), id
    FROM system.one ARRAY JOIN {moments:Array(Int64)} AS moment, {ids:Array(UUID)} AS id
)"""


async def select_in_parts(
    stores: Stores, row_type: type[T], sql: str, lists: Mapping[str, Sequence[Any]]
) -> list[T]:
    """`lists` are parameters of equal length."""
    rows: list[T] = []
    for start in range(0, len(next(iter(lists.values()))), _KEYS_PER_QUERY):
        part = {name: values[start : start + _KEYS_PER_QUERY] for name, values in lists.items()}
        rows += await select(stores, row_type, sql, part)
    return rows


async def find_postbacks(stores: Stores, ids: Collection[str]) -> dict[str, Postback]:
    sql = f"SELECT {columns_of(Postback)} FROM postbacks FINAL PREWHERE (at, postback_id) IN {_KEYS}"
    wanted = sorted(ids)
    lists: dict[str, list[Any]] = {"ids": wanted, "moments": [microseconds_of(id) for id in wanted]}
    return {row.postback_id: row for row in await select_in_parts(stores, Postback, sql, lists)}


async def find_links(stores: Stores, conversion_ids: Collection[str]) -> list[ConversionPostback]:
    """Every postback that belongs to one of these conversions, and every one that once did."""
    columns = columns_of(ConversionPostback)
    sql = f"SELECT DISTINCT {columns} FROM conversion_postbacks WHERE conversion_id IN {{ids:Array(UUID)}}"
    return await select_in_parts(stores, ConversionPostback, sql, {"ids": list(conversion_ids)})


async def find_conversions(stores: Stores, links: Collection[ConversionPostback]) -> list[Conversion]:
    """With their void rows. A conversion is always dated as one of its postbacks."""
    sql = f"SELECT {columns_of(Conversion)} FROM conversions FINAL PREWHERE (at, conversion_id) IN {_KEYS}"
    keys = sorted({(microseconds(link.at), link.conversion_id) for link in links})
    lists: dict[str, list[Any]] = {"moments": [at for at, _ in keys], "ids": [id for _, id in keys]}
    return await select_in_parts(stores, Conversion, sql, lists)
