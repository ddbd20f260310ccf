"""Keeps the logs from filling the disk."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

MAX_BYTES = 10 * 2**20


def trim(log: Path) -> None:
    """Move a full log's newest part to `NAME.log.1`. Its writer appends, so it needs no telling."""
    if log.stat().st_size <= MAX_BYTES:
        return
    with log.open("r+b") as file:
        file.seek(-MAX_BYTES, os.SEEK_END)
        newest = file.read()
        file.truncate(0)
    log.with_name(f"{log.name}.1").write_bytes(newest)


def trim_all(logs: Path) -> None:
    for log in logs.glob("*.log"):
        # A full disk or a deleted log is no reason to stop the stack.
        with suppress(OSError):
            trim(log)


async def keep_trimmed(logs: Path) -> None:
    while True:
        trim_all(logs)
        await asyncio.sleep(2)
