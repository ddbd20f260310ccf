"""The time that click profiles take, and what best-time sending gains where the truth is known.

The history is written in SQL: each subscriber has had four pushes, from four launches, and one push in ten
was clicked. The profiles are then computed by the product's own function, and one campaign's day is planned
for everybody. `bench.habits` describes the simulations. `ratio` is the clicks of best-time sending, random
tries included, over those of the best fixed hour, among people with habits of their own.
"""

import asyncio
import os
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from bench.habits import ZONES, World, campaign_with, profile_sql, simulate
from bench.usage import measuring
from core.audiences.sql import Condition
from core.best_time.plan import plan_of
from core.best_time.profiles import compute_profiles
from core.best_time.settings import BestTime
from core.stores import Stores, clickhouse
from models.base import utc_now
from pushbooster.stack.errors import StackError
from pushbooster.stack.harness import RunningStack, running_stack
from pushbooster.stack.terminal import say

PUSHES_EACH, CLICKED_ONE_IN, SOURCES = 4, 10, 50

_ID = "reinterpretAsUUID(sipHash128(number))"
_SOURCE = f"reinterpretAsUUID(sipHash128(number % {SOURCES}, 'source'))"
_ZONE = f"toLowCardinality({list(ZONES)}[number % {len(ZONES)} + 1])"


def run(folder: Path, subscribers: int, people: int, seed: int) -> dict[str, Any]:
    say("Starting the stores ...")
    with running_stack(folder / "stack", stores_only=True) as stack:
        return asyncio.run(_measure(stack, subscribers, people, seed))


async def _measure(stack: RunningStack, subscribers: int, people: int, seed: int) -> dict[str, Any]:
    async with Stores(stack.settings) as stores:
        say(f"Simulating {people:,} people in each of three worlds ...")
        worlds = {world: await simulate(stores, world, people, seed) for world in get_args(World)}
        say(f"Writing the history of {subscribers:,} subscribers ...")
        await _seed(stores, subscribers)
        say("Computing their profiles ...")
        with measuring({"clickhouse": stack.status()["processes"]["clickhouse"]}) as usage:
            began = time.perf_counter()
            await compute_profiles(stores, utc_now())
            seconds = time.perf_counter() - began
        began = time.perf_counter()
        plan = await plan_of(stores, campaign_with(BestTime()), "UTC", utc_now(), Condition())
        planned = await _number(stores, f"SELECT countIf(hour > 0) FROM ({plan.sql})", plan.parameters)
        planning_seconds = time.perf_counter() - began
        profiled = await _number(stores, "SELECT count() FROM subscriber_hours", {})
        clickers = await _number(stores, "SELECT uniqExact(subscriber_id) FROM tracking_events", {})
        if (planned, profiled) != (subscribers, clickers):
            raise StackError(
                f"{planned} of {subscribers} have an hour, and {profiled} of {clickers} a profile."
            )
    return {
        "subscribers": subscribers,
        "pushes": subscribers * PUSHES_EACH,
        "with_own_profile": profiled,
        "seconds": round(seconds, 2),
        "planning_seconds": round(planning_seconds, 2),
        "clickhouse": asdict(usage["clickhouse"]),
        "people": people,
        "seed": seed,
        **worlds,
        "baseline": {"best_fixed_hour_click_rate": worlds["own_habits"]["its_click_rate"]},
        "ratio": round(1 + worlds["own_habits"]["true_lift"], 3),
        "cores": os.cpu_count(),
    }


async def _seed(stores: Stores, subscribers: int) -> None:
    everybody, columns = f"numbers({subscribers:d})", "launch, row, subscriber_id, profile, at"
    statements = [
        f"""INSERT INTO subscribers_current (subscriber_id, source_id, status, timezone)
        SELECT {_ID}, {_SOURCE}, 'active', {_ZONE} FROM {everybody}"""
    ]
    for launch in range(1, PUSHES_EACH + 1):
        about = f"{launch}, number, {_ID}, {profile_sql(_SOURCE, _ZONE)}"
        at = f"now() - {launch * 86_400 + launch * 18_000}"
        statements += [
            f"""INSERT INTO push_attempts ({columns}, attempt, outcome)
            SELECT {about}, {at}, 1, 'success' FROM {everybody}""",
            f"""INSERT INTO tracking_events ({columns}, kind)
            SELECT {about}, {at} + cityHash64(number, 'lag') % 20000, 'click' FROM {everybody}
            WHERE cityHash64(number, {launch}) % {CLICKED_ONE_IN} = 0""",
        ]
    # Merging this history would be long over in a real system, and must not run beside what is timed.
    await clickhouse.execute(stores, "SYSTEM STOP MERGES", {})
    cores = asyncio.Semaphore(2)

    async def write(sql: str) -> None:
        async with cores:
            await clickhouse.execute(stores, sql, {})

    await asyncio.gather(*map(write, statements))


async def _number(stores: Stores, sql: str, parameters: dict[str, Any]) -> int:
    [(number,)] = await clickhouse.select(stores, tuple[int], sql, parameters)
    return number
