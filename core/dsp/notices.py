"""Calling win notices and trackers. None is ever repeated: a DSP would count it twice."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterable

from core.partners.endpoints import origin_of
from core.security.guarded_client import GuardedClient, RequestFailed
from core.service.metrics import DSP_NOTICES
from core.settings import Settings

_ANSWER_SECONDS = 2
_AT_ONCE, _AT_ONCE_PER_ORIGIN = 400, 50
_MAX_ANSWER_BYTES = 10_000


async def call_notices(settings: Settings, urls: Iterable[str]) -> None:
    everyone = asyncio.Semaphore(_AT_ONCE)
    turns = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(_AT_ONCE_PER_ORIGIN))
    silences = Counter[str]()

    async def call(url: str) -> None:
        origin = origin_of(url)
        async with turns[origin], everyone:
            # A host that hangs would hold up the revenue of every DSP.
            if silences[origin] >= _AT_ONCE_PER_ORIGIN:
                DSP_NOTICES.labels("dropped").inc()
                return
            try:
                reply = await client.request("GET", url, seconds=_ANSWER_SECONDS, max_bytes=_MAX_ANSWER_BYTES)
                result = "accepted" if reply.status < 400 else "refused"
            except RequestFailed as failure:
                result = failure.cause
            except ValueError:
                result = "no_connection"
            silences[origin] = silences[origin] + 1 if result == "timeout" else 0
            DSP_NOTICES.labels(result).inc()

    async with GuardedClient(settings, keep_alive=True) as client:
        await asyncio.gather(*map(call, urls))
