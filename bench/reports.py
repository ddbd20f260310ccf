"""The cockpit, the standard reports and cohorts, over a month of events.

The facts are written into ClickHouse, and the product's own refresh sums them up. Days are those of a
half-hour zone, which no daily aggregate fits. Each call is timed through the admin API: the median of three.

The baseline is each standard report with every summary switched off, so that the same builder reads the raw
events. It is run once, without the API's share of the time, and still has cost spread for it beforehand. The
run fails unless both give the same rows and totals. `ratio` is the smallest of the reports' ratios.
"""

import asyncio
import os
import time
from datetime import date, timedelta
from pathlib import Path
from statistics import median
from typing import Any
from zoneinfo import ZoneInfo

from bench.report_facts import DAYS, ZONE, create_records, seed_costs, seed_facts
from core.reports.query import ReportQuery
from core.reports.rollup import mark_stale, refresh_reports, refresh_stats, settle
from core.reports.running import run_report
from core.reports.spans import DAY, QUARTER
from core.reports.summaries import Coverage
from core.stores import Stores
from models.base import utc_now
from pushbooster.admin_client import AdminClient, Answer, admin_client
from pushbooster.stack.errors import StackError
from pushbooster.stack.harness import RunningStack, running_stack
from pushbooster.stack.terminal import say

Call = tuple[str, dict[str, str]]

_STANDARD = (
    *("day", "campaign", "creative", "source", "publisher", "channel", "subid", "country"),
    *("device,platform,browser", "provider,reason", "affiliate_network", "token1"),
)
_MONEY = "cost,spread_cost,unallocated_cost,revenue,publisher_earnings,profit,roi"
_PAGE = "100"


def run(folder: Path, events: int) -> dict[str, Any]:
    say("Starting a stack ...")
    with running_stack(folder / "stack") as stack:
        return asyncio.run(measure(stack, events))


async def measure(stack: RunningStack, events: int) -> dict[str, Any]:
    async with Stores(stack.settings) as stores, admin_client(stores, stack.admin_url) as admin:
        figures = await _prepare(stores, admin, events)
        return figures | await time_calls(stores, admin) | {"cores": os.cpu_count()}


async def _prepare(stores: Stores, admin: AdminClient, events: int) -> dict[str, Any]:
    now = utc_now()
    ids = await create_records(admin, now)
    await refresh_stats(stores)
    say(f"Storing {events:,} events ...")
    began = time.monotonic()
    stored = await seed_facts(stores, ids, now, events)
    seeded = time.monotonic()
    say("Summing them up ...")
    await mark_stale(
        stores, range(int(now.timestamp()) - 2 * DAYS * DAY, int(now.timestamp()) + QUARTER, QUARTER)
    )

    async def refresh() -> int:
        await refresh_reports(stores)
        cost_rows = await seed_costs(stores, now)
        await refresh_reports(stores)
        return cost_rows

    # Side by side, as the writer does them.
    refreshing = asyncio.create_task(refresh())
    while not refreshing.done():
        await settle(stores, quiet=None)
        await asyncio.wait([refreshing], timeout=1)
    await refresh_stats(stores)
    seconds = {"storing": round(seeded - began), "summing": round(time.monotonic() - seeded)}
    return {"events": stored, "cost_rows": refreshing.result(), "preparing_seconds": seconds}


async def time_calls(stores: Stores, admin: AdminClient) -> dict[str, Any]:
    today = utc_now().astimezone(ZoneInfo(ZONE)).date()
    month = _days(today, DAYS)
    say("Timing ...")
    cockpit = {name: (await _timed(admin, call))[0] for name, call in _cockpit_calls(today).items()}
    cohorts = {
        by: (await _timed(admin, ("cohorts", month | {"group_by": by})))[0]
        for by in ("day", "source", "source,subid")
    }
    reports, raw = {}, {}
    for by in _STANDARD:
        asked = month | {"group_by": by, "limit": _PAGE}
        reports[by], answer = await _timed(admin, ("reports", asked))
        raw[by], expected = await _from_raw_events(stores, asked)
        require_equal(by, answer, expected)
    ratios = {by: round(raw[by] / reports[by], 1) for by in _STANDARD}
    return {
        "slowest_ms": {
            "cockpit": max(cockpit.values()),
            "report": max(reports.values()),
            "cohorts": max(cohorts.values()),
        },
        "cockpit_ms": cockpit,
        "reports_ms": reports,
        "cohorts_ms": cohorts,
        "baseline": {"reports_ms": raw},
        "ratios": ratios,
        "ratio": min(ratios.values()),
    }


def require_equal(name: str, answer: Answer, expected: Answer) -> None:
    if not (answer["rows"] and answer["totals"]["sent"]):
        raise StackError(f"The report by {name} is empty.")
    if answer != expected:
        raise StackError(f"The report by {name} differs from that of the raw events.")


def _days(last: date, count: int) -> dict[str, str]:
    return {"from": str(last - timedelta(days=count - 1)), "to": str(last), "timezone": ZONE}


def _cockpit_calls(today: date) -> dict[str, Call]:
    day, week, now = _days(today, 1), _days(today, 7), utc_now()
    compared = {"metrics": _MONEY, "compare": "true", "before": now.isoformat()}
    health = {"metrics": "sent,success_rate,fail_rate,invalid_rate,throttled", "group_by": "provider"}
    return {
        "today": ("reports", day | compared),
        "yesterday": ("reports", _days(today - timedelta(days=1), 1) | compared),
        "7 days": ("reports", week | compared),
        "by hour": ("reports", day | {"metrics": _MONEY, "group_by": "hour"}),
        "by day": ("reports", week | {"metrics": _MONEY, "group_by": "day"}),
        "senders": ("reports", health | {"start": (now - timedelta(days=1)).isoformat()}),
        "missing costs": ("cockpit/missing-costs", week),
        **{
            f"top {by}": ("cockpit/standings", week | {"by": by})
            for by in ("source", "placement", "campaign", "creative", "country")
        },
    }


async def _timed(admin: AdminClient, call: Call) -> tuple[int, Answer]:
    path, asked = call
    times = []
    for _ in range(3):
        began = time.monotonic()
        answer = await admin.get(path, **asked)
        times.append(time.monotonic() - began)
    return round(1000 * median(times)), answer


async def _from_raw_events(stores: Stores, asked: dict[str, str]) -> tuple[int, Answer]:
    began = time.monotonic()
    async with stores.session() as session:
        report = await run_report(stores, session, ReportQuery.model_validate(asked), Coverage(0, tiers=()))
    return round(1000 * (time.monotonic() - began)), report.model_dump(mode="json", exclude_unset=True)
