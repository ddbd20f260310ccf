"""Who has left lately. A claim checks here, since its task may have been queued before they did."""

import time
from collections.abc import Collection

from redis.asyncio import Redis

KEY = "subscribers:left"
# Longer than any task can wait for a retry.
_KEPT_SECONDS = 3 * 86_400


async def note_departures(redis: Redis, left: Collection[str], back: Collection[str] = ()) -> None:
    now = time.time()
    pipeline = redis.pipeline(transaction=False)
    if left:
        pipeline.zadd(KEY, dict.fromkeys(left, now))
        pipeline.zremrangebyscore(KEY, 0, now - _KEPT_SECONDS)
    if back:
        pipeline.zrem(KEY, *back)
    await pipeline.execute()
