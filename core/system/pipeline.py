"""Whether what has happened has reached the reports."""

import asyncio
import time
from collections.abc import Sequence

from pydantic import Field
from sqlmodel import select

from core.resources.fields import View
from core.stores import Stores, topics
from core.stores.outages import is_outage
from core.system.lag import GroupLag, read_lag
from core.system.pulse import InsertLatency, last_refresh, read_insert_latency
from models.stale_buckets import StaleBucket

STALL_SECONDS = 60

_PATIENCE_SECONDS = 8


class Pipeline(View):
    stalled: bool = Field(description="True if reports may lack what happened a minute ago or earlier.")
    stall_reason: str = Field(description="A sentence, or empty.")
    lag: list[GroupLag] = Field(description="Empty while a store is not answering.")
    inserts: InsertLatency | None


async def read_pipeline(stores: Stores, stall_seconds: int = STALL_SECONDS) -> Pipeline:
    """A store that does not answer counts as a stall, since nobody can tell then."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            lag, inserts = await read_lag(stores), await read_insert_latency(stores)
            reason = stall_reason(lag, await _seconds_unsummed(stores), stall_seconds)
    except Exception as error:
        if not is_outage(error):
            raise
        reason = "A store is not answering, so nobody can tell whether the reports are up to date."
        return Pipeline(stalled=True, stall_reason=reason, lag=[], inserts=None)
    return Pipeline(stalled=bool(reason), stall_reason=reason, lag=lag, inserts=inserts)


def stall_reason(lag: Sequence[GroupLag], seconds_unsummed: float, stall_seconds: int) -> str:
    writers = [it for it in lag if it.group == topics.writers_of(it.topic)]
    worst = max(writers, key=lambda it: it.waiting_seconds, default=None)
    if worst and worst.waiting_seconds >= stall_seconds:
        return f"The event writer is over {_span(worst.waiting_seconds)} behind on {worst.topic}."
    if seconds_unsummed >= stall_seconds:
        return f"The event writer has not brought the reports up to date for {_span(seconds_unsummed)}."
    return ""


async def _seconds_unsummed(stores: Stores) -> float:
    async with stores.session() as session:
        waiting = await session.scalar(select(StaleBucket.bucket).limit(1))
    refreshed = await last_refresh(stores)
    return time.time() - refreshed if waiting is not None and refreshed else 0


def _span(seconds: float) -> str:
    return f"{seconds:.0f} seconds" if seconds < 120 else f"{seconds // 60:.0f} minutes"
