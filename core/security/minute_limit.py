"""A rate limit for calls as frequent as page views, which must not cost a write to Redis each."""

import time
from collections import Counter

from core.errors import RateLimited

# Bounds memory. Starting afresh errs on the visitors' side.
_MAX_CALLERS = 200_000


class MinuteLimit:
    """Each process counts for itself, by the minute of the clock."""

    def __init__(self, limit: int) -> None:
        self._limit, self._minute = limit, 0
        self._calls: Counter[str] = Counter()

    def count(self, who: str, now: float | None = None) -> None:
        minute, second = divmod(int(now or time.time()), 60)
        if minute != self._minute or len(self._calls) > _MAX_CALLERS:
            self._minute, self._calls = minute, Counter()
        self._calls[who] += 1
        if self._calls[who] > self._limit:
            message = f"Too many calls: the limit is {self._limit} a minute. Try again in {60 - second} s."
            raise RateLimited(message, retry_after=60 - second)
