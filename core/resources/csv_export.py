"""CSV that a spreadsheet opens as data, never as formulas."""

import codecs
import csv
import io
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from pydantic_core import to_json

Batch = Iterable[Mapping[str, Any]]

# Spreadsheets in East Asian locales take the full-width signs too.
_FORMULA_SIGNS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


async def csv_chunks(columns: Sequence[str], batches: AsyncIterable[Batch]) -> AsyncIterator[bytes]:
    """A chunk per batch. The header waits for the first batch, so a failed query yields nothing."""
    # Without the mark, Excel reads UTF-8 as the local code page.
    header = codecs.BOM_UTF8 + _encode([columns])
    async for batch in batches:
        yield header + _encode([row[column] for column in columns] for row in batch)
        header = b""
    if header:
        yield header


def _encode(rows: Iterable[Iterable[Any]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_cell, row) for row in rows)
    return buffer.getvalue().encode()


def _cell(value: Any) -> Any:
    match value:
        case str() if value.startswith(("\t", "\r", "\n")) or value.lstrip().startswith(_FORMULA_SIGNS):
            return f"'{value}"
        case bool() | list() | dict():
            return to_json(value).decode()
        case date():
            return value.isoformat()
        case Decimal():
            return f"{value:f}"
    return value
