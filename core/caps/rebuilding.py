"""Building the caps' counters from ClickHouse when Redis does not have them.

Losing them also loses every launch's claims, so nothing is sent until a new launch has come through here.
"""

import secrets
import time
from collections import Counter as Tally

import msgspec
from sqlmodel import col, select

from ch_schema.rows import WAS_TRIED
from core.caps import frequency
from core.caps.clock import local_time
from core.caps.counters import CampaignCounters, Counter
from core.delivery.catalog import CampaignEntry
from core.reports.rollup import refresh_stats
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
_CAMPAIGN_SUMS = """
SELECT creative_id, publisher_id, country, channel, sum(sent),
    sumIf(sent, bucket >= toDateTime({day:UInt32})), sumIf(sent, bucket >= toDateTime({hour:UInt32}))
FROM stats WHERE campaign_id = {campaign:UUID} AND reason != 'claims_lost' GROUP BY ALL
"""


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
    await refresh_stats(stores)
    parameters = {
        "campaign": entry.campaign.id,
        "day": counters.time.day_start,
        "hour": counters.time.hour_start,
    }
    rows = await clickhouse.select(
        stores, tuple[str, str, str, str, int, int, int], _CAMPAIGN_SUMS, parameters
    )
    sums: Tally[Counter] = Tally()
    for creative, publisher, country, channel, ever, today, this_hour in rows:
        sums.update(dict(zip(counters.whole(), (ever, today, this_hour), strict=True)))
        sums.update(dict(zip(counters.of_creative(creative), (ever, today), strict=True)))
        daily = [counters.of_publisher(publisher), counters.of_country(country), counters.of_channel(channel)]
        sums.update(dict.fromkeys(daily, today))
    return +sums
