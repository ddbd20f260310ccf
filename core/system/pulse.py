"""What the writers say of themselves, through Redis: how long inserts take, and when they last summed up."""

import asyncio
import time

from pydantic import Field

from core.resources.fields import View
from core.service.metrics import INSERT_SECONDS
from core.stores import Stores
from core.stores.optional_redis import unless_away

# A rule's backtest looks a week back.
KEPT_MINUTES = 8 * 24 * 60

_REFRESHED_KEY = "pulse:refreshed"
_BEAT_SECONDS = 10


class InsertLatency(View):
    minutes: int = Field(description="The span that this covers, up to now.")
    inserts: int
    mean_ms: float | None = Field(description="Null if nothing was inserted.")


class Pulse:
    """One for each writer process."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._inserts, self._seconds = _inserted()
        self._next_beat = 0.0

    async def beat(self) -> None:
        """Call this after each refresh of the aggregates."""
        if time.monotonic() >= self._next_beat:
            self._next_beat = time.monotonic() + _BEAT_SECONDS
            await unless_away(self._stores.redis.set(_REFRESHED_KEY, time.time()))

    async def keep_reporting_inserts(self) -> None:
        while True:
            await asyncio.sleep(_BEAT_SECONDS)
            inserts, seconds = _inserted()
            if inserts > self._inserts:
                news = (inserts - self._inserts, seconds - self._seconds)
                await unless_away(record_inserts(self._stores, *news, time.time()))
                self._inserts, self._seconds = inserts, seconds


async def record_inserts(stores: Stores, inserts: int, seconds: float, now: float) -> None:
    key = _minute_key(now)
    async with stores.redis.pipeline() as pipeline:
        pipeline.hincrby(key, "inserts", inserts)
        pipeline.hincrbyfloat(key, "seconds", seconds)
        pipeline.expire(key, KEPT_MINUTES * 60)
        await pipeline.execute()


async def read_insert_latency(stores: Stores, minutes: int = 5, now: float | None = None) -> InsertLatency:
    """Over the minute of `now` and as many before it."""
    now = now or time.time()
    async with stores.redis.pipeline(transaction=False) as pipeline:
        for back in range(min(minutes, KEPT_MINUTES) + 1):
            pipeline.hmget(_minute_key(now - back * 60), ["inserts", "seconds"])
        found = [(int(count), float(seconds)) for count, seconds in await pipeline.execute() if count]
    inserts = sum(count for count, _ in found)
    mean_ms = round(sum(seconds for _, seconds in found) / inserts * 1000, 1) if inserts else None
    return InsertLatency(minutes=minutes, inserts=inserts, mean_ms=mean_ms)


async def last_refresh(stores: Stores) -> float | None:
    """In Unix seconds, up to ten seconds early."""
    stored = await stores.redis.get(_REFRESHED_KEY)
    return float(stored) if stored else None


def _minute_key(moment: float) -> str:
    return f"pulse:inserts:{int(moment // 60)}"


def _inserted() -> tuple[int, float]:
    samples = [sample for metric in INSERT_SECONDS.collect() for sample in metric.samples]
    count, seconds = (sum(it.value for it in samples if it.name.endswith(end)) for end in ("_count", "_sum"))
    return int(count), seconds
