"""How each DSP is doing: its answers from the tallies, and its impressions and revenue from the reports."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import accumulate, zip_longest
from uuid import UUID

import msgspec
from pydantic import Field
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.currencies.amounts import Money
from core.dsp.choosing import Outcome
from core.dsp.tallies import LATENCY_STEP
from core.errors import Invalid
from core.reports.query import Day, ReportQuery, ReportRow
from core.reports.running import run_report
from core.reports.spans import END_OF_TIME, midnight
from core.resources.fields import Input, TimeZone, View, omittable
from core.stores import Stores, clickhouse
from core.system.settings import read_settings
from models.base import utc_now
from models.dsp import DspConfig

_IDS_PER_REPORT = 200
_BIDS = ("won", "lost", "below_floor", "blocked", "invalid")
_NOT_ASKED = ("resting", "rate_limited")
_TALLIED = """
SELECT dsp_id, outcome, sum(requests), sumForEach(latencies), max(minute), argMax(problem, minute)
FROM dsp_tallies FINAL
WHERE minute >= toDateTime({start:UInt32}) AND minute < toDateTime({end:UInt32})
    AND (empty({campaigns:Array(UUID)}) OR campaign_id IN {campaigns:Array(UUID)})
GROUP BY dsp_id, outcome ORDER BY sum(requests) DESC, outcome
"""


class DspFiguresQuery(Input):
    first_day: Day | None = Field(None, alias="from", description="Inclusive.")
    last_day: Day | None = Field(None, alias="to", description="Inclusive.")
    timezone: TimeZone = omittable("Of the days. Default: the system setting.")
    campaign_id: UUID | None = None


class OutcomeCount(View):
    outcome: Outcome
    count: int
    last_at: datetime = Field(description="To the minute.")
    last_problem: str


class DspFigures(View):
    dsp_id: UUID
    requests: int
    bids: int = Field(description="Requests that were answered with a bid, sound or not.")
    wins: int
    failures: int = Field(description="Timeouts and errors.")
    bid_rate: float | None = Field(description="Bids per request.")
    win_rate: float | None = Field(description="Wins per bid.")
    median_ms: int | None = Field(description="Of answers in time, rounded up to 10 ms.")
    p95_ms: int | None
    impressions: int
    clicks: int
    revenue: Money
    ecpm: Money | None = Field(description="Revenue per 1,000 impressions.")
    is_resting: bool = Field(description="It was left alone within the last minute or two.")
    outcomes: list[OutcomeCount]


class _Tallied(msgspec.Struct, array_like=True):
    dsp_id: UUID
    outcome: Outcome
    requests: int
    latencies: list[int]
    last_at: datetime
    problem: str


async def dsp_figures(stores: Stores, session: AsyncSession, query: DspFiguresQuery) -> list[DspFigures]:
    """Of every DSP that was asked or earned in the period."""
    zone = query.timezone or (await read_settings(session)).default_timezone
    campaigns = [query.campaign_id] if query.campaign_id else []
    start = midnight(query.first_day, zone) if query.first_day else 0
    end = midnight(query.last_day + timedelta(days=1), zone) if query.last_day else END_OF_TIME
    if end <= start:
        raise Invalid("`to` is earlier than `from`.", field="to")
    tallied = defaultdict[UUID, list[_Tallied]](list)
    for row in await clickhouse.select(
        stores, _Tallied, _TALLIED, {"start": start, "end": end, "campaigns": campaigns}
    ):
        tallied[row.dsp_id].append(row)
    ids, figures = (await session.exec(select(DspConfig.id))).all(), []
    for first in range(0, len(ids), _IDS_PER_REPORT):
        some = list(ids[first : first + _IDS_PER_REPORT])
        wanted = ReportQuery(
            first_day=query.first_day,
            last_day=query.last_day,
            timezone=zone,
            campaign_id=campaigns,
            creative_id=some,
            group_by=["creative"],
            metrics=["impressions", "clicks", "dsp_revenue"],
        )
        reported = {row.creative_id: row for row in (await run_report(stores, session, wanted)).rows}
        figures += [
            _figures(id, tallied[id], reported.get(id)) for id in some if tallied[id] or id in reported
        ]
    return figures


def _figures(id: UUID, rows: list[_Tallied], reported: ReportRow | None) -> DspFigures:
    counts = Counter[str]({row.outcome: row.requests for row in rows})
    requests = counts.total() - sum(counts[name] for name in _NOT_ASKED)
    bids = sum(counts[name] for name in _BIDS)
    latencies = [sum(step) for step in zip_longest(*(row.latencies for row in rows), fillvalue=0)]
    impressions, clicks, revenue = (
        (reported.impressions, reported.clicks, reported.dsp_revenue) if reported else (0, 0, Decimal(0))
    )
    lately = utc_now() - timedelta(seconds=90)
    return DspFigures(
        dsp_id=id,
        requests=requests,
        bids=bids,
        wins=counts["won"],
        failures=counts["timeout"] + counts["error"],
        bid_rate=bids / requests if requests else None,
        win_rate=counts["won"] / bids if bids else None,
        median_ms=_quantile(latencies, 0.5),
        p95_ms=_quantile(latencies, 0.95),
        impressions=impressions,
        clicks=clicks,
        revenue=revenue,
        ecpm=round(revenue * 1000 / impressions, 4) if impressions else None,
        is_resting=any(row.outcome == "resting" and row.last_at > lately for row in rows),
        outcomes=[
            OutcomeCount(
                outcome=row.outcome, count=row.requests, last_at=row.last_at, last_problem=row.problem
            )
            for row in rows
        ],
    )


def _quantile(counts: list[int], share: float) -> int | None:
    wanted = sum(counts) * share
    steps = (step for step, below in enumerate(accumulate(counts), 1) if below >= wanted)
    return next(steps) * LATENCY_STEP if wanted else None
