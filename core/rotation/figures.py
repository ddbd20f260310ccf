"""Reading what a campaign's creatives have earned, from the report query."""

import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

import msgspec
import numpy as np
from redis.asyncio import Redis
from sqlmodel.ext.asyncio.session import AsyncSession

from core.delivery.catalog import CampaignEntry
from core.reports.query import ReportSelection
from core.reports.running import report_statement
from core.rotation.bandit import Floats, Outlay, fit_outlay
from core.rotation.delays import DELAY_HOURS, maturity
from core.rotation.planning import SCORED_MODES
from core.rotation.scoring import Figures, Tally
from core.rotation.selection import STAMP_BITS
from core.stores import Stores, clickhouse

DAY = 86_400
_HOUR = 3600
_FRESH_SECONDS = 60
# As long as any trigger lives.
_KEPT_SECONDS = 30 * DAY
# A subscription is often found gone only at the next push.
_BLAME_DAYS = 7

_METRICS = (
    *("sent", "fail", "impressions", "clicks", "conversions", "pending_conversions", "rejected_conversions"),
    *("revenue", "pending_revenue", "cost", "publisher_earnings"),
)
_SUMS = ", ".join(f"toFloat64(sum({name}))" for name in _METRICS)
_DAILY = f"""
WITH toUInt32(hour) AS began
SELECT creative_id, intDiv(began, {DAY}) AS day_number,
    sum(clicks * {{maturity:Array(Float64)}}[intDiv(began - {{start:UInt32}}, {_HOUR}) + 1]), {_SUMS}
FROM ($report) WHERE creative_id IS NOT NULL GROUP BY creative_id, day_number
"""
_CONVERSIONS = """
FROM conversions FINAL WHERE at >= toDateTime({since:UInt32}) AND campaign_id = {campaign:UUID}
    AND status IN ('approved', 'pending')
"""
_DELAYS = f"""
SELECT arrayCount(edge -> edge * {_HOUR} < toInt64(at) - toInt64(assumeNotNull(clicked_at)),
    {DELAY_HOURS[:-1].tolist()}) AS step, count()
{_CONVERSIONS} AND clicked_at IS NOT NULL GROUP BY step
"""
_DISPERSION = f"""
SELECT ifNotFinite(avgWeighted(own, payouts), 1) FROM (
    SELECT avg(pow(toFloat64(value), 2)) / pow(avg(toFloat64(value)), 2) AS own, count() AS payouts
    {_CONVERSIONS} AND value > 0 GROUP BY creative_id
)
"""
_LEFT = """
SELECT subscriber_id, toUnixTimestamp(max(at)) AS left_at FROM subscriber_events
WHERE at >= toDateTime({start:UInt32}) AND kind IN ('unsubscribed', 'invalidated') GROUP BY subscriber_id
"""
_UNSUBSCRIBED = f"""
SELECT blamed, intDiv(bitShiftRight(last, {STAMP_BITS}), {DAY}) AS day_number, count() FROM (
    SELECT argMax(creative_id, latest) AS blamed, max(latest) AS last
    FROM (
        SELECT subscriber_id, creative_id, latest FROM creative_exposures
        WHERE campaign_id = {{campaign:UUID}} AND kind = 'sent'
    ) AS exposure
    JOIN ({_LEFT}) AS leaver ON exposure.subscriber_id = leaver.subscriber_id
    WHERE toInt64(left_at) - toInt64(bitShiftRight(latest, {STAMP_BITS})) BETWEEN 0 AND {_BLAME_DAYS * DAY}
    GROUP BY exposure.subscriber_id
) GROUP BY blamed, day_number
"""


@dataclass(frozen=True)
class Daily:
    """Tallies by creative and by day, counted in UTC from 1970."""

    tallies: dict[str, dict[int, Tally]]
    outlay: Outlay
    dispersion: float

    def over(self, days: Collection[int]) -> Figures:
        sums = {}
        for id, own in self.tallies.items():
            if within := [tally for day, tally in own.items() if day in days]:
                sums[id] = Tally(*map(sum, zip(*within, strict=True)))
        return Figures(sums, self.outlay, self.dispersion, time.time())


def scoring_days(entry: CampaignEntry, today: int) -> range:
    """Today so far, and the whole days before it."""
    return range(today - entry.campaign.rotation.score_days, today + 1)


async def read_daily(
    stores: Stores, session: AsyncSession, entry: CampaignEntry, first_day: int, *, unsubscribes: bool
) -> Daily:
    now, start, campaign = time.time(), first_day * DAY, entry.campaign.id
    delays, dispersion = await _conversion_habits(stores, campaign, int(now) - 30 * DAY)
    hours = np.arange(start, now + _HOUR, _HOUR)
    ages = (now - (hours + np.minimum(hours + _HOUR, now)) / 2) / _HOUR
    selection = ReportSelection.model_validate(
        {"campaign_id": [campaign], "start": datetime.fromtimestamp(start, UTC), "timezone": "UTC"}
        | {"group_by": ["creative", "hour"], "metrics": _METRICS, "revenue_date": "click"}
    )
    report = await report_statement(session, selection)
    parameters = {**report.parameters, "start": start, "maturity": maturity(ages, delays).round(4).tolist()}
    found = await clickhouse.select(
        stores, list[str | float], _DAILY.replace("$report", report.sql), parameters
    )
    # A bidder's wins are reported under an id that is no creative's.
    rows = [row for row in found if row[0] in entry.creatives]
    columns = np.array([row[2:] for row in rows], float).reshape(len(rows), len(_METRICS) + 1).T
    figures, outlay = _tallies(dict(zip(("matured", *_METRICS), columns, strict=True)))
    tallies: dict[str, dict[int, Tally]] = defaultdict(dict)
    for row, tally in zip(rows, figures, strict=True):
        tallies[str(row[0])][int(row[1])] = tally
    if unsubscribes:
        whose = {"campaign": campaign, "start": start}
        for id, day, count in await clickhouse.select(stores, tuple[str, int, int], _UNSUBSCRIBED, whose):
            if day in tallies.get(id, ()):
                tallies[id][day] = tallies[id][day]._replace(unsubscribed=count)
    return Daily(dict(tallies), outlay, dispersion)


def _tallies(of: dict[str, Floats]) -> tuple[list[Tally], Outlay]:
    # Some networks hold every conversion for weeks. Waiting for approval would leave nothing to learn from.
    approval = (of["conversions"].sum() + 1) / (
        of["conversions"].sum() + of["rejected_conversions"].sum() + 1
    )
    conversions = of["conversions"] + approval * of["pending_conversions"]
    revenue = of["revenue"] + approval * of["pending_revenue"]
    shared = fit_outlay(of["publisher_earnings"], of["revenue"], of["clicks"], of["impressions"])
    # Traffic was paid for whichever creative is shown, so each impression bears the same part.
    traffic = float(of["cost"].sum() / max(of["impressions"].sum(), 1))
    columns = (of["sent"], of["fail"], of["impressions"], of["clicks"], of["matured"], conversions, revenue)
    tallies = [Tally(*values) for values in np.column_stack(columns).tolist()]
    return tallies, Outlay(shared.per_revenue, shared.per_response, shared.per_trial + traffic)


async def _conversion_habits(stores: Stores, campaign_id: UUID, since: int) -> tuple[Floats, float]:
    """How long conversions take and how much their payouts vary, neither of which a report tells."""
    parameters = {"campaign": campaign_id, "since": since}
    delays = np.zeros(len(DELAY_HOURS))
    for step, count in await clickhouse.select(stores, tuple[int, int], _DELAYS, parameters):
        delays[step] = count
    [(dispersion,)] = await clickhouse.select(stores, tuple[float], _DISPERSION, parameters)
    return delays, max(dispersion, 1)


async def kept_figures(redis: Redis, campaign_id: UUID) -> Figures:
    """As the last fan-out read them."""
    kept = await redis.get(f"figures:{campaign_id}")
    return msgspec.json.decode(kept, type=Figures) if kept else Figures()


async def fresh_figures(stores: Stores, entry: CampaignEntry, not_before: float = 0) -> Figures:
    """Blank for a mode that does not use them."""
    if entry.campaign.creative_selection_mode not in SCORED_MODES:
        return Figures()
    figures, now = await kept_figures(stores.redis, entry.campaign.id), time.time()
    if figures.read_at < max(not_before, now - _FRESH_SECONDS):
        days = scoring_days(entry, int(now) // DAY)
        counted = entry.campaign.rotation.score_weights.unsubscribe_rate > 0
        async with stores.session() as session:
            figures = (await read_daily(stores, session, entry, days[0], unsubscribes=counted)).over(days)
        await stores.redis.set(f"figures:{entry.campaign.id}", msgspec.json.encode(figures), ex=_KEPT_SECONDS)
    return figures
