"""One large import through the whole product, beside a script that does the least that could work."""

import asyncio
import csv
import gzip
import os
import time
from collections.abc import Iterator
from dataclasses import asdict
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import aiohttp

from bench.seeding import browser_keys
from bench.usage import measuring
from core.audiences.sql import Condition
from core.security import base64url
from core.stores import Stores
from core.subscribers.store import count_subscribers
from core.webpush.encryption import agree_secret
from pushbooster.admin_client import admin_client
from pushbooster.simulator.push_service import PushService
from pushbooster.stack.errors import StackError
from pushbooster.stack.harness import RunningStack, free_port, running_stack
from pushbooster.stack.terminal import say

BASELINE_ROWS = 50_000

_KEY_SETS = 20_000
# An import slower than this is taken to be stuck.
_LEAST_PER_SECOND, _GRACE_SECONDS = 500, 60
_HEADER = ("identifier", "web_p256", "web_auth", "language", "timezone_id", "country", "created_at", "ip")
_PLACES = (("en-US", "America/New_York", "US"), ("de", "Europe/Berlin", "DE"), ("pt", "America/Recife", "BR"))


def run(folder: Path, rows: int) -> dict[str, Any]:
    port, file = free_port(), folder / "subscribers.csv.gz"
    origin = f"http://127.0.0.1:{port}"
    say(f"Writing {rows:,} rows ...")
    with gzip.open(file, "wt", compresslevel=1, newline="") as text:
        csv.writer(text).writerow(_HEADER)
        csv.writer(text).writerows(_rows(origin, rows))
    say("Starting a stack ...")
    with running_stack(folder / "stack", {"PUSHBOOSTER_EXTRA_PUSH_ORIGINS": origin}) as stack:
        try:
            figures = asyncio.run(_measure(stack, port, file, rows))
        except TimeoutError:
            raise StackError(f"The import of {rows} rows did not end in time.") from None
    say("Running the baseline ...")
    baseline_rows = min(rows, BASELINE_ROWS)
    baseline_seconds = _time_baseline(file, baseline_rows)
    seconds = figures.pop("seconds")
    rate, baseline_rate = rows / seconds, baseline_rows / baseline_seconds
    return {
        "rows": rows,
        "file_mb": round(file.stat().st_size / 1e6),
        "seconds": round(seconds, 2),
        "per_second": round(rate),
        "baseline": {
            "rows": baseline_rows,
            "seconds": round(baseline_seconds, 2),
            "per_second": round(baseline_rate),
        },
        "ratio": round(rate / baseline_rate, 2),
        **figures,
        "cores": os.cpu_count(),
    }


def _rows(origin: str, count: int) -> Iterator[tuple[str, ...]]:
    keys = [tuple(map(base64url.encode, browser_keys())) for _ in range(min(count, _KEY_SETS))]
    for number, pair, place in zip(range(count), cycle(keys), cycle(_PLACES)):
        joined = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(1_600_000_000 + number * 7))
        yield (
            f"{origin}/push/{base64url.encode(os.urandom(114))}",
            *pair,
            *place,
            joined,
            f"192.0.2.{number % 256}",
        )


async def _measure(stack: RunningStack, port: int, file: Path, rows: int) -> dict[str, Any]:
    async with (
        PushService(port),
        Stores(stack.settings) as stores,
        admin_client(stores, stack.admin_url) as admin,
        asyncio.timeout(_GRACE_SECONDS + rows / _LEAST_PER_SECOND),
    ):
        publisher = await admin.post("publishers", name="Moved")
        source = await admin.post("sources", name="Moved", publisher_id=publisher["id"])
        say("Importing ...")
        with measuring(stack.status()["processes"]) as usage, file.open("rb") as content:
            began = time.perf_counter()
            form = aiohttp.FormData({"source_id": source["id"], "vapid_key_id": source["vapid_key_id"]})
            form.add_field("file", content, filename=file.name)
            path = f"subscriber-imports/{(await admin.upload('subscriber-imports/upload', form))['id']}"
            uploaded = time.perf_counter() - began
            await admin.post(f"{path}/start")
            record = await admin.get_until(lambda now: bool(now["finished_at"]), path)
            seconds = time.perf_counter() - began
        stored = await count_subscribers(stores, Condition("status = 'imported' AND secret != ''"))
        if (record["status"], record["added_rows"], stored) != ("completed", rows, rows):
            raise StackError(f"The import of {rows} rows is {record['status']}, with {stored} stored.")
        began = time.perf_counter()
        await admin.post(f"{path}/confirm")
        await admin.get_until(lambda now: now["held_subscribers"] == 0, path, every=1)
        return {
            "seconds": seconds,
            "upload_seconds": round(uploaded, 2),
            "confirm_seconds": round(time.perf_counter() - began, 2),
            "processes": {name: asdict(own) for name, own in usage.items()},
        }


def _time_baseline(file: Path, rows: int) -> float:
    """Reads each row and agrees its key. It checks and stores nothing."""
    began = time.perf_counter()
    with gzip.open(file, "rt", newline="") as text:
        for row in islice(csv.DictReader(text), rows):
            agree_secret(base64url.decode(row["web_p256"]), base64url.decode(row["web_auth"]))
    return time.perf_counter() - began
