"""Computing every subscriber's and every source's ranking of the hours, from the last weeks' facts."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from core.best_time import model
from core.best_time.model import Evidence, Numbers
from core.best_time.rankings import ALL_SOURCES, SourceHours, overall_hours
from core.resources.context import Context
from core.stores import Stores, clickhouse
from core.subscribers.zones import offset_changes

# The shortest retention. Past it only the pushes that were clicked may be left.
HISTORY = timedelta(days=45)
FRESH_FOR = timedelta(hours=24)

_SAMPLED_PEOPLE = 50_000
_SPILLING = "SETTINGS max_bytes_before_external_group_by = 400000000"


def _of_zone(values: str) -> str:
    return f"transform(profile.timezone, {{zones:Array(String)}}, {{{values}:Array(Int64)}}, toInt64(0))"


_HOUR = f"""toUInt8(intDiv(toUnixTimestamp(at) + if(
    toUnixTimestamp(at) < {_of_zone("changes")}, {_of_zone("earlier")}, {_of_zone("later")}
), 3600) % 24)"""
_RECENT = "at >= toDateTime({since:UInt32}) AND at < toDateTime({run:UInt32})"
# Neither is read with FINAL: a rare push that is stored twice changes no ranking.
_PUSHES = f"push_attempts WHERE outcome = 'success' AND {_RECENT}"
_CLICKS = f"tracking_events WHERE kind = 'click' AND {_RECENT}"

# Hours are compared only within a campaign, source and time zone, so that a good offer that always goes
# out at eight says nothing in favour of eight.
_BY_SOURCE = f"""
SELECT source_id, hour, toFloat64(sumIf(clicks, compared)), sumIf(expected, compared), sumForEach(clicked_at)
FROM (
    SELECT source_id, hour, clicks, clicked_at, count() OVER alike > 1 AS compared,
        pushes * sum(clicks) OVER alike / sum(pushes) OVER alike AS expected
    FROM (
        SELECT campaign_id, source_id, zone, hour, count() AS pushes, sum(clicked) AS clicks,
            countResampleIf(0, 24, 1)(click_hour, clicked) AS clicked_at
        FROM (
            SELECT launch, row, campaign_id, profile.source_id AS source_id, profile.timezone AS zone,
                {_HOUR} AS hour
            FROM {_PUSHES} AND launch NOT IN (SELECT launch FROM tailored_launches)
        ) AS push
        LEFT ANY JOIN (
            SELECT launch, row, toUInt8(1) AS clicked, {_HOUR} AS click_hour FROM {_CLICKS}
        ) AS click USING (launch, row)
        GROUP BY campaign_id, source_id, zone, hour
    )
    WINDOW alike AS (PARTITION BY campaign_id, source_id, zone)
)
GROUP BY source_id, hour {_SPILLING}
"""


def _tally(first: int) -> str:
    return "[" + ", ".join(f"countEqual(hours, {first + hour})" for hour in range(24)) + "]"


# Clicks in one hour count once: somebody who clears a pile of notifications has shown one habit.
_COUNT = f"""
INSERT INTO hour_counts (run, subscriber_id, source_id, pushes, clicks)
SELECT {{run:UInt32}}, subscriber_id, source, {_tally(0)}, {_tally(24)} FROM (
    SELECT subscriber_id, max(source_id) AS source, groupArray(hour) AS hours FROM (
        SELECT subscriber_id, toUUID('{ALL_SOURCES}') AS source_id, {_HOUR} AS hour
        FROM {_PUSHES} AND subscriber_id IN (SELECT subscriber_id FROM {_CLICKS})
        UNION ALL
        SELECT subscriber_id, any(profile.source_id), toUInt8(24 + any({_HOUR}))
        FROM {_CLICKS} GROUP BY subscriber_id, intDiv(toUnixTimestamp(at), 3600)
    )
    GROUP BY subscriber_id
) {_SPILLING}
"""
_SAMPLE = f"""
SELECT pushes, clicks FROM hour_counts WHERE run = {{run:UInt32}} AND arraySum(clicks) > 1
ORDER BY subscriber_id LIMIT {_SAMPLED_PEOPLE}
"""


def _times(vector: str, matrix: Numbers) -> str:
    columns = (
        f"arrayDotProduct({vector}, {column.round(5).tolist()}::Array(Float32))" for column in matrix.T
    )
    return f"[{', '.join(columns)}]"


def _ranking_sql(per_push: Numbers, click_hours: Numbers, prior: float) -> str:
    """`leaning` is how much more than others a subscriber clicks in each hour, given when it was pushed."""
    return f"""
        INSERT INTO subscriber_hours (run, subscriber_id, ranking)
        SELECT run, subscriber_id, arraySort((hour, gain, rate) -> -gain * rate, range(24), gains, rates)
        FROM (
            SELECT run, subscriber_id, source_id, {_times("leaning", click_hours.T)} AS gains FROM (
                SELECT run, subscriber_id, source_id, arrayMap(
                    (seen, usual) -> toFloat32((seen + {prior}) / (usual * scale + {prior})), seen, usual
                ) AS leaning
                FROM (
                    SELECT run, subscriber_id, source_id,
                        {_times("clicked", model.SMOOTHING)} AS seen,
                        {_times("pushed", per_push @ model.SMOOTHING)} AS usual,
                        arraySum(seen) / greatest(arraySum(usual), 1e-6) AS scale
                    FROM (
                        SELECT run, subscriber_id, source_id,
                            clicks::Array(Float32) AS clicked, pushes::Array(Float32) AS pushed
                        FROM hour_counts WHERE run = {{run:UInt32}}
                    )
                )
            )
        ) AS person
        INNER JOIN (SELECT source_id, rates FROM source_hours WHERE run = {{run:UInt32}}) AS source
            USING source_id
        SETTINGS max_block_size = 8192
    """


async def refresh_profiles(stores: Stores, now: datetime) -> None:
    """Does nothing while the profiles in force are fresh."""
    async with stores.session() as session, session.begin():
        await Context(session, stores.settings).take_turn("computing click profiles")
        overall = await overall_hours(stores)
        if overall.run <= (now - FRESH_FOR).timestamp():
            await compute_profiles(stores, now)


async def compute_profiles(stores: Stores, now: datetime) -> None:
    """The earlier profiles stay in force until these are whole."""
    run = int(now.timestamp())
    await _drop_runs_but(stores, (await overall_hours(stores)).run)
    parameters = {"run": run, "since": int((now - HISTORY).timestamp()), **offset_changes(now - HISTORY, now)}
    by_source, click_hours = await _gather(stores, parameters)
    overall = model.global_rates(Evidence(*sum(by_source.values(), np.zeros((2, 24)))))
    await clickhouse.execute(stores, _COUNT, parameters)
    sample = await clickhouse.select(stores, tuple[list[int], list[int]], _SAMPLE, {"run": run})
    pushes, clicks = np.array(sample, float).reshape(-1, 2, 24).transpose(1, 0, 2)
    per_push = overall[:, None] * click_hours
    clickers = "SELECT DISTINCT source_id FROM hour_counts WHERE run = {run:UInt32}"
    sources = {
        *by_source,
        *(id for (id,) in await clickhouse.select(stores, tuple[str], clickers, {"run": run})),
    }
    rates = {id: model.source_rates(Evidence(*by_source[id]), overall) for id in sources - {ALL_SOURCES}}
    await _store(stores, run, rates)
    sql = _ranking_sql(per_push, click_hours, model.prior_clicks(pushes, clicks, per_push))
    await clickhouse.execute(stores, sql, {"run": run})
    await _store(stores, run, {ALL_SOURCES: overall})
    await clickhouse.execute(stores, f"ALTER TABLE hour_counts DROP PARTITION {run:d}", {})
    await _drop_runs_but(stores, run)


async def _gather(stores: Stores, parameters: dict[str, Any]) -> tuple[dict[str, Numbers], Numbers]:
    """Each source's clicks and expected clicks, and where clicks fall after a push."""
    by_source: dict[str, Numbers] = defaultdict(lambda: np.zeros((2, 24)))
    counts = np.zeros((24, 24))
    rows = await clickhouse.select(stores, tuple[str, int, float, float, list[int]], _BY_SOURCE, parameters)
    for source, hour, clicks, expected, clicked_at in rows:
        by_source[source][:, hour] = clicks, expected
        counts[hour] += clicked_at
    return by_source, model.click_hours(counts)


async def _store(stores: Stores, run: int, rates: dict[str, Numbers]) -> None:
    rows = [SourceHours(run, id, own.tolist(), model.ranking(own)) for id, own in rates.items()]
    await clickhouse.insert(stores, "source_hours", rows)


async def _drop_runs_but(stores: Stores, kept: int) -> None:
    for table in ("source_hours", "subscriber_hours", "hour_counts"):
        others = f"SELECT DISTINCT run FROM {table} WHERE run != {kept:d}"
        for (run,) in await clickhouse.select(stores, tuple[int], others, {}):
            await clickhouse.execute(stores, f"ALTER TABLE {table} DROP PARTITION {run:d}", {})
