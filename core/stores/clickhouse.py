"""Typed reads and writes. Rows are array-like structs, which travel as JSON: msgspec does that in C."""

import re
from collections.abc import AsyncIterator, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

import msgspec

from core.service.metrics import INSERT_SECONDS
from core.stores import Stores

T = TypeVar("T")

_FORMAT = "JSONCompactEachRow"
_OUTPUT = {
    "date_time_output_format": "iso",
    "output_format_json_quote_64bit_integers": 0,
    "output_format_json_quote_decimals": 1,
    "output_format_json_named_tuples_as_objects": 0,
    "output_format_json_escape_forward_slashes": 0,
    # For batches of our size, more threads only cost memory and processor time.
    "output_format_parallel_formatting": 0,
}
_INPUT = {
    "date_time_input_format": "best_effort",
    "input_format_json_named_tuples_as_objects": 0,
    "input_format_parallel_parsing": 0,
}
_BATCH_BYTES = 128 * 1024
_ENCODER = msgspec.json.Encoder()


def columns_of(row_type: type[msgspec.Struct]) -> str:
    return ", ".join(row_type.__struct_fields__)


async def select(stores: Stores, row_type: type[T], sql: str, parameters: Mapping[str, Any]) -> list[T]:
    """`row_type` is a struct or a `tuple[...]`. Values go in `parameters`, named like `{id:UUID}`."""
    client = await stores.clickhouse()
    body = await client.raw_query(sql, dict(parameters), dict(_OUTPUT), _FORMAT)
    rows: list[T] = _decoder(row_type).decode_lines(body)  # type: ignore[arg-type]
    return rows


async def select_batches(
    stores: Stores, row_type: type[T], sql: str, parameters: Mapping[str, Any]
) -> AsyncIterator[list[T]]:
    """As `select`, but holds only some of the rows at a time."""
    client = await stores.clickhouse()
    waiting = b""
    async with await client.raw_stream(sql, dict(parameters), dict(_OUTPUT), _FORMAT) as chunks:
        async for chunk in chunks:
            waiting += chunk
            while end := waiting.find(b"\n", _BATCH_BYTES) + 1:
                yield _decoder(row_type).decode_lines(waiting[:end])  # type: ignore[arg-type]
                waiting = waiting[end:]
    if waiting:
        yield _decoder(row_type).decode_lines(waiting)  # type: ignore[arg-type]


class Totalled(msgspec.Struct):
    data: list[list[Any]]
    totals: list[Any]
    rows_before_limit_at_least: int


async def select_with_totals(stores: Stores, sql: str, parameters: Mapping[str, Any]) -> Totalled:
    """For a statement that has `WITH TOTALS` and `LIMIT`."""
    settings = {**_OUTPUT, "exact_rows_before_limit": 1}
    body = await (await stores.clickhouse()).raw_query(sql, dict(parameters), settings, "JSONCompact")
    return msgspec.json.decode(body, type=Totalled)


async def execute(stores: Stores, sql: str, parameters: Mapping[str, Any]) -> None:
    await (await stores.clickhouse()).raw_query(sql, dict(parameters))


async def insert(stores: Stores, table: str, rows: Sequence[msgspec.Struct]) -> None:
    if rows:
        client = await stores.clickhouse()
        with INSERT_SECONDS.labels(table).time():
            columns = rows[0].__struct_fields__
            await client.raw_insert(table, columns, _ENCODER.encode_lines(rows), dict(_INPUT), _FORMAT)


def blames_the_data(error: Exception) -> bool:
    """True if the same rows would be refused again, however long we waited."""
    return bool(re.search(r"\((CANNOT_PARSE_\w+|INCORRECT_DATA|BAD_QUERY_PARAMETER)\)", str(error)))


@cache
def _decoder(row_type: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(row_type)
