"""Traces over the month of events that the report benchmark stores, with a postback for every click.

Each kind of id is looked up through the admin API for twenty clicks, and no click is used twice, so no cache
helps. The baseline is the same code for one of them, with ClickHouse's keys and indexes switched off and
without the API's share of the time. The run fails unless every trace holds its click's whole chain and the
baseline finds the same. `ratio` is the smallest of the kinds' ratios.
"""

import asyncio
import os
import time
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from bench.report_facts import create_records, seed_facts
from core.delivery.identity import identity_of
from core.reports.rollup import refresh_stats
from core.stores import Stores
from core.stores.clickhouse import execute, select
from core.traces.timeline import trace
from models.base import utc_now
from pushbooster.admin_client import AdminClient, Answer, admin_client
from pushbooster.stack.errors import StackError
from pushbooster.stack.harness import RunningStack, running_stack
from pushbooster.stack.terminal import say

_KINDS = ("delivery", "click", "subscriber", "transaction")
_LOOK_UPS = 20
_IDS = "launch, row, campaign_id, creative_id, subscriber_id, profile"
_SEED = (
    """INSERT INTO subscribers_current (subscriber_id, source_id, publisher_id, subid, status, subscribed_at)
    SELECT subscriber_id, profile.source_id, profile.publisher_id, profile.subid, 'active', at
    FROM bench_people""",
    "TRUNCATE TABLE postbacks",
    f"""INSERT INTO postbacks (at, postback_id, config_id, reading, outcome, attribution, {_IDS})
    WITH at + 60 AS sold_at, leftPad(hex(cityHash64(launch, row)), 18, '0') AS transaction
    SELECT sold_at, toUUID(concat(leftPad(hex(toUnixTimestamp64Micro(sold_at)), 14, '0'), transaction)),
        {{config:UUID}}, ('', '', '', '', '', transaction, '', 'approved', 2, 'USD', '', ''),
        'counted', 'click', {_IDS}
    FROM tracking_events WHERE kind = 'click'""",
)
_SALES = f"""
SELECT launch, row, subscriber_id, reading.external_id FROM postbacks
ORDER BY cityHash64(postback_id) LIMIT {_LOOK_UPS * len(_KINDS)}
"""
_WITHOUT_INDEXES = ("use_primary_key", "use_skip_indexes", "use_query_condition_cache")


class _Sale(NamedTuple):
    delivery: str
    click: str
    subscriber: str
    transaction: str


def run(folder: Path, events: int) -> dict[str, Any]:
    say("Starting a stack ...")
    with running_stack(folder / "stack") as stack:
        return asyncio.run(_measure(stack, events))


async def _measure(stack: RunningStack, events: int) -> dict[str, Any]:
    async with Stores(stack.settings) as stores, admin_client(stores, stack.admin_url) as admin:
        say(f"Storing {events:,} events ...")
        stored, sales = await _prepare(stores, admin, events)
        say("Timing ...")
        await admin.get("traces", q="warming up")
        times, answers = {}, {}
        for number, kind in enumerate(_KINDS):
            timed = [await _look_up(admin, kind, sale) for sale in sales[number :: len(_KINDS)]]
            times[kind], answers[kind] = [ms for ms, _ in timed], timed[0][1]
        for setting in _WITHOUT_INDEXES:
            (await stores.clickhouse()).set_client_setting(setting, 0)
        scans = {
            kind: await _scan(stores, getattr(sale, kind), answers[kind])
            for kind, sale in zip(_KINDS, sales, strict=False)
        }
        return {
            "events": stored,
            "median_ms": {kind: round(median(own)) for kind, own in times.items()},
            "slowest_ms": {kind: round(max(own)) for kind, own in times.items()},
            "baseline": {"ms": {kind: round(ms) for kind, ms in scans.items()}},
            "ratio": round(min(scans[kind] / median(times[kind]) for kind in _KINDS), 1),
            "cores": os.cpu_count(),
        }


async def _prepare(stores: Stores, admin: AdminClient, events: int) -> tuple[int, list[_Sale]]:
    now, identity = utc_now(), identity_of(stores.settings.identity_key)
    ids = await create_records(admin, now)
    await refresh_stats(stores)
    stored = await seed_facts(stores, ids, now, events)
    for statement in _SEED:
        await execute(stores, statement, {"config": ids["configs"][0]})
    return stored, [
        _Sale(str(identity.delivery_id(launch, row)), identity.click_id(launch, row), subscriber, transaction)
        for launch, row, subscriber, transaction in await select(
            stores, tuple[int, int, str, str], _SALES, {}
        )
    ]


async def _look_up(admin: AdminClient, kind: str, sale: _Sale) -> tuple[float, Answer]:
    began = time.monotonic()
    answer = await admin.get("traces", q=getattr(sale, kind))
    taken = 1000 * (time.monotonic() - began)
    steps = [step for chain in answer["chains"] for step in chain["steps"]]
    kinds = {step["kind"] for step in steps if step["delivery_id"] in (None, sale.delivery)}
    if answer["matched"] != kind or not kinds >= {"subscribed", "success", "impression", "click", "counted"}:
        raise StackError(f"The trace of the {kind} id {getattr(sale, kind)} has only {sorted(kinds)}.")
    return taken, answer


async def _scan(stores: Stores, id: str, expected: Answer) -> float:
    began = time.monotonic()
    async with stores.session() as session:
        found = await trace(stores, session, id)
    taken = 1000 * (time.monotonic() - began)
    if found.model_dump(mode="json") != expected:
        raise StackError(f"The trace of {id} is another without indexes.")
    return taken
