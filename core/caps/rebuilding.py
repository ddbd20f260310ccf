"""Building the caps' counters from ClickHouse when Redis does not have them.

Losing them also loses every launch's claims, so nothing is sent until a new launch has come through here.
"""

import secrets
import time
from collections import Counter as Tally
from datetime import UTC, datetime
from functools import partial
from typing import Any
from uuid import UUID

import msgspec
from sqlmodel import col, select

from ch_schema.rows import WAS_TRIED
from core.caps import frequency
from core.caps.clock import local_time
from core.caps.counters import CampaignCounters, Counter
from core.delivery.catalog import CampaignEntry
from core.reports.query import ReportSelection
from core.reports.rollup import refresh_reports
from core.reports.statement import report_statement
from core.reports.vocabulary import GROUPINGS
from core.resources.context import Context
from core.stores import Stores, clickhouse, topics
from core.stores.offsets import wait_until_consumed, wait_until_written
from core.system.settings import SystemSettings
from models.launches import Launch

BUILT = "built"
_PAGE_ROWS = 10_000
_RECENT_PUSHES = f"""
SELECT launch, row, subscriber_id, toUnixTimestamp(at), profile.timezone FROM push_attempts FINAL
WHERE at > now() - INTERVAL 50 HOUR AND {WAS_TRIED}
    AND (launch > {{launch:UInt32}} OR (launch = {{launch:UInt32}} AND row >= {{row:UInt64}}))
ORDER BY launch, row LIMIT {_PAGE_ROWS}
"""
_COUNT_PUSHES = (
    frequency.LUA
    + """
for _, push in ipairs(cmsgpack.unpack(ARGV[2])) do
    local count, latest = pushes_on(ARGV[1], push[1], push[2])
    note_push(ARGV[1], push[1], push[2], count + 1, math.max(latest, push[3]))
end
"""
)


async def ensure_counters(stores: Stores, entry: CampaignEntry, settings: SystemSettings) -> None:
    redis = stores.redis
    counters = CampaignCounters(entry, settings, int(time.time()))
    async with stores.session() as session, session.begin():
        await Context(session, stores.settings).take_turn("building cap counters")
        has_frequency = await redis.exists(frequency.GENERATION_KEY)
        has_campaign = await redis.hexists(counters.lifetime_key, BUILT)
        if has_frequency and has_campaign:
            return
        earlier = select(Launch.id).where(
            Launch.campaign_id == entry.campaign.id, col(Launch.audience_total).is_not(None)
        )
        has_history = await session.scalar(earlier.limit(1)) is not None
        if has_history or not has_frequency:
            await wait_until_consumed(stores, topics.SENDERS, topics.TASKS)
            await wait_until_written(stores, topics.RESULTS)
        if not has_frequency:
            await _build_frequency(stores)
        if not has_campaign:
            sums = await sum_campaign(stores, entry, counters) if has_history else {}
            pipeline = redis.pipeline()
            for counter, count in sums.items():
                pipeline.hset(counter.key, counter.field, str(count))
                if counter.seconds:
                    pipeline.expire(counter.key, counter.seconds)
            pipeline.hset(counters.lifetime_key, BUILT, "1")
            await pipeline.execute()


async def _build_frequency(stores: Stores) -> None:
    # An attempt that is cut short leaves its half-built counts under another generation, to expire.
    generation = secrets.token_hex(2)
    cursor = {"launch": 0, "row": 0}
    while page := await clickhouse.select(stores, tuple[int, int, str, int, str], _RECENT_PUSHES, cursor):
        pushes = [(local_time(zone, at).day, id, at) for _, _, id, at, zone in page]
        await stores.redis.eval(_COUNT_PUSHES, 0, generation, msgspec.msgpack.encode(pushes))
        cursor = {"launch": page[-1][0], "row": page[-1][1] + 1}
    await stores.redis.set(frequency.GENERATION_KEY, generation)


async def sum_campaign(stores: Stores, entry: CampaignEntry, counters: CampaignCounters) -> Tally[Counter]:
    await refresh_reports(stores)
    sent = partial(_sent_since, stores, entry)
    ever, today, this_hour = counters.whole()
    sums: Tally[Counter] = Tally()
    for count, creative in await sent(0, "creative"):
        sums.update(dict.fromkeys([ever, counters.of_creative(creative)[0]], count))
    for count, creative, publisher, country, channel in await sent(
        counters.time.day_start, "creative", "publisher", "country", "channel"
    ):
        daily = [counters.of_publisher(publisher), counters.of_country(country), counters.of_channel(channel)]
        sums.update(dict.fromkeys([today, counters.of_creative(creative)[1], *daily], count))
    sums[this_hour] = sum(count for (count,) in await sent(counters.time.hour_start))
    return +sums


async def _sent_since(stores: Stores, entry: CampaignEntry, start: int, *groupings: str) -> list[list[Any]]:
    """Each row has the count, and then its keys."""
    asked = ReportSelection(
        start=datetime.fromtimestamp(start, UTC), campaign_id=[entry.campaign.id], metrics=["sent"]
    ).model_copy(update={"group_by": [*groupings, "reason"]})
    async with stores.session() as session:
        statement = await report_statement(session, asked)
    keys = (f"ifNull(toString({GROUPINGS[name].key}), '{UUID(int=0)}')" for name in groupings)
    sql = f"SELECT {', '.join(['sent', *keys])} FROM ({statement.sql}) WHERE reason != 'claims_lost'"
    return await clickhouse.select(stores, list[Any], sql, statement.parameters)
