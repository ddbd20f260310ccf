"""What one would write without this product: pywebpush's async call in a loop, on one core."""

import asyncio
import json
import multiprocessing
import os
import secrets
import ssl
import time
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import aiohttp
from py_vapid import Vapid
from pywebpush import webpush_async

from bench.seeding import browser_keys
from bench.sink import Sink
from core.security import base64url

GROUP = "baseline"
IN_FLIGHT = 100


def time_baseline(sink: Sink, pushes: int) -> float:
    """Seconds to send that many pushes, in a process of its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_run, sink, pushes).result()


def _run(sink: Sink, pushes: int) -> float:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    return asyncio.run(_send_all(sink, [_subscription(sink, number) for number in range(pushes)]))


def _subscription(sink: Sink, number: int) -> dict[str, Any]:
    p256dh, auth = browser_keys()
    keys = {"p256dh": base64url.encode(p256dh), "auth": base64url.encode(auth)}
    return {"endpoint": sink.endpoint(GROUP, number), "keys": keys}


async def _send_all(sink: Sink, subscriptions: list[dict[str, Any]]) -> float:
    vapid = Vapid()
    vapid.generate_keys()
    claims = {"sub": "mailto:bench@example.com", "aud": sink.origin}
    body = json.dumps({"trigger_id": secrets.token_urlsafe(64)})
    waiting = iter(subscriptions)
    connector = aiohttp.TCPConnector(limit=IN_FLIGHT, ssl=ssl.create_default_context(cafile=sink.ca_file))

    async with aiohttp.ClientSession(connector=connector) as session:

        async def send() -> None:
            for subscription in waiting:
                await webpush_async(subscription, body, vapid, claims, ttl=3600, aiohttp_session=session)

        began = time.perf_counter()
        await asyncio.gather(*(send() for _ in range(IN_FLIGHT)))
        return time.perf_counter() - began
