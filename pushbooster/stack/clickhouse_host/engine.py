"""Runs statements on the embedded engine, several at a time."""

import asyncio
import re
import shutil
import tempfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# The package's friendlier wrapper loads pandas, and decodes what has to stay bytes.
from chdb import _chdb

from pushbooster.stack.clickhouse_host.statements import find_insert, is_read

_CONFIG = Path(__file__).with_name("config.xml")
# Relative to the working directory: the engine reads `?`, `*` and braces in a path as syntax.
_ADDRESS = "data?config-file=config.xml"
_CONCURRENT_STATEMENTS = 16
_SPILL_BYTES = str(64 * 2**20)

_DEFAULT_SETTINGS = {
    # The embedded engine differs from a server in these.
    "implicit_select": "0",
    "storage_file_read_method": "pread",
    # A queued insert would be answered by a connection that is about to close.
    "async_insert": "0",
    "max_bytes_before_external_group_by": _SPILL_BYTES,
    "max_bytes_before_external_sort": _SPILL_BYTES,
    "max_bytes_ratio_before_external_sort": "0",
    # Merging spilled runs holds one block of each in memory.
    "prefer_external_sort_block_bytes": str(2**20),
    "max_block_size": "16384",
    "min_insert_block_size_bytes": str(32 * 2**20),
    "max_insert_threads": "1",
    # Compiling a report's sums takes a quarter of a second, far longer than working them out.
    "compile_expressions": "0",
    "compile_aggregate_expressions": "0",
    "compile_sort_description": "0",
}


class EngineError(Exception):
    """The message is spelled as a server spells it: `Code: 60. DB::Exception: ... (UNKNOWN_TABLE)`."""

    @classmethod
    def of(cls, code: int, name: str, text: str) -> "EngineError":
        return cls(f"Code: {code}. DB::Exception: {text}. ({name})")

    @property
    def code(self) -> int:
        match = re.search(r"Code: (\d+)", str(self))
        return int(match[1]) if match else 1002


@dataclass(frozen=True)
class Statement:
    text: bytes
    database: str
    output_format: str
    parameters: Mapping[str, str]
    settings: Mapping[str, str]


@dataclass(frozen=True)
class Answer:
    body: bytes
    summary: Mapping[str, int]


class Engine:
    """Owns the database in the working directory."""

    def __init__(self, database: str) -> None:
        shutil.copyfile(_CONFIG, "config.xml")
        # The engine shuts down when its last connection closes.
        self._anchor = _chdb.connect(_ADDRESS)
        self._anchor.query(f"CREATE DATABASE IF NOT EXISTS {_quote(database, '`')}")
        self._threads = ThreadPoolExecutor(_CONCURRENT_STATEMENTS)

    async def run(self, statement: Statement) -> Answer:
        """Cancelling interrupts a read. A write goes on to its end, as it does on a server."""
        # A connection each, so that no setting or parameter outlives its request.
        connection = _chdb.connect(_ADDRESS)
        work = asyncio.get_running_loop().run_in_executor(self._threads, _execute, connection, statement)
        work.add_done_callback(lambda _: connection.close())
        try:
            return await asyncio.shield(work)
        except asyncio.CancelledError:
            if is_read(statement.text):
                _interrupt_until_done(connection, work)
            raise

    def close(self) -> None:
        self._threads.shutdown()
        self._anchor.close()


def _interrupt_until_done(connection: _chdb.connect, work: asyncio.Future[Answer]) -> None:
    # An interrupt is lost if it comes before the statement has begun.
    if work.done():
        work.exception()
    else:
        connection.interrupt()
        work.get_loop().call_later(0.1, _interrupt_until_done, connection, work)


def _execute(connection: _chdb.connect, statement: Statement) -> Answer:
    settings = {**_DEFAULT_SETTINGS, **statement.settings}
    assignments = ", ".join(f"{_quote(name, '`')} = {_quote(value)}" for name, value in settings.items())
    _query(connection, f"USE {_quote(statement.database, '`')}; SET {assignments}".encode(), statement)
    insert = find_insert(statement.text)
    if insert is None:
        return _query(connection, statement.text, statement)
    with tempfile.TemporaryFile(dir=".") as rows:
        rows.write(memoryview(statement.text)[insert.data_offset :])
        rows.seek(0)
        # By descriptor: the engine takes a full path for a pattern, and inserts nothing if none matches.
        return _query(connection, insert.from_file(f"/dev/fd/{rows.fileno()}"), statement)


def _query(connection: _chdb.connect, sql: bytes, statement: Statement) -> Answer:
    try:
        # The engine takes bytes too, though its type hints do not say so.
        result = connection.query(sql, statement.output_format, params=dict(statement.parameters))  # type: ignore[arg-type]
    except RuntimeError as error:
        raise EngineError(str(error)) from None
    except UnicodeDecodeError as error:
        # The engine's message quotes binary data.
        raise EngineError(error.object.decode(errors="replace")) from None
    summary = {
        "read_rows": result.storage_rows_read(),
        "read_bytes": result.storage_bytes_read(),
        "written_rows": result.rows_written(),
        "written_bytes": result.bytes_written(),
        "elapsed_ns": int(result.elapsed() * 1e9),
    }
    return Answer(result.bytes(), summary)


def _quote(text: str, mark: str = "'") -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark
