"""The visits around each simulated subscription: its own, and those of people who said no."""

import asyncio
from datetime import datetime, timedelta
from functools import partial

from core.reports.rollup import BUCKET_SECONDS, mark_stale
from core.stores import Stores
from core.stores.clickhouse import execute
from core.stores.outages import outlast_outages
from models.base import utc_now
from pushbooster.demo.records import Progress

_REST_SECONDS = 20

# Everything follows from hashes, so writing a stretch of time again adds nothing.
# A subid needs 3 to 14 visits for a subscriber, on average.
_VISITS = """
INSERT INTO funnel_events (visit_id, step, at, profile)
SELECT visit_id, arrayJoin(steps), at, profile FROM (
    SELECT at, profile,
        arrayJoin(range(1 + cityHash64(subscriber_id, 1) % (5 + cityHash64(profile.subid) % 23))) AS number,
        reinterpretAsUUID(sipHash128(subscriber_id, number)) AS visit_id,
        cityHash64(visit_id) % 100 AS luck,
        multiIf(
            number = 0, ['visit', 'prompt_shown', 'accepted'],
            luck < if(profile.platform = 'ios', 85, 6), ['visit', 'unsupported'],
            luck < 22, ['visit'],
            luck < 62, ['visit', 'prompt_shown'],
            ['visit', 'prompt_shown', 'denied']
        ) AS steps
    FROM subscriber_events FINAL
    WHERE kind = 'subscribed' AND at >= toDateTime({since:UInt32})
        AND profile.source_id IN {sources:Array(UUID)}
)
"""


async def add_visits(stores: Stores, progress: Progress, since: datetime) -> None:
    first = int(since.timestamp())
    await execute(stores, _VISITS, {"since": first, "sources": list(progress.source_ids.values())})
    await mark_stale(stores, range(first, int(utc_now().timestamp()) + BUCKET_SECONDS, BUCKET_SECONDS))


async def keep_adding_visits(stores: Stores, progress: Progress) -> None:
    """For the live browsers, which run no script."""
    since = utc_now() - timedelta(hours=1)
    while True:
        started = utc_now()
        await outlast_outages(partial(add_visits, stores, progress, since))
        since = started - timedelta(seconds=_REST_SECONDS)
        await asyncio.sleep(_REST_SECONDS)
