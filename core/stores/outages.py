"""Telling a store that is away from a fault of ours, and waiting for it to come back."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import aiokafka.errors
import asyncpg
import redis.exceptions
import sqlalchemy.exc
import structlog
from clickhouse_connect.driver.exceptions import OperationalError as ClickHouseUnreachable

log = structlog.get_logger(__name__)
T = TypeVar("T")

_OUTAGES = (
    OSError,
    aiokafka.errors.KafkaError,
    asyncpg.CannotConnectNowError,
    asyncpg.PostgresConnectionError,
    redis.exceptions.ConnectionError,
    redis.exceptions.TimeoutError,
    sqlalchemy.exc.InterfaceError,
    sqlalchemy.exc.OperationalError,
    sqlalchemy.exc.TimeoutError,
    ClickHouseUnreachable,
)


def is_outage(error: BaseException) -> bool:
    return isinstance(error, _OUTAGES) or getattr(error, "connection_invalidated", False)


async def unless_out(call: Awaitable[T]) -> T | None:
    """For something that the caller can do without while a store is away."""
    try:
        return await call
    except Exception as error:
        if not is_outage(error):
            raise
        return None


async def outlast_outages(step: Callable[[], Awaitable[T]]) -> T:
    """Repeat an idempotent step until the stores it needs are back."""
    delay = 0.1
    while True:
        try:
            return await step()
        except Exception as error:
            if not is_outage(error):
                raise
            log.warning("store_unavailable", error=repr(error), retry_in=delay)
        await asyncio.sleep(delay)
        delay = min(delay * 2, 3)
