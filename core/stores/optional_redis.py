import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import TypeVar

from redis.exceptions import RedisError

T = TypeVar("T")

_PATIENCE_SECONDS = 0.3


async def unless_away(call: Awaitable[T]) -> T | None:
    """For a use of Redis that matters less than the browser that is waiting."""
    with suppress(RedisError, OSError):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return await call
    return None
