"""One large launch and a few small ones through the whole product, beside the baseline."""

import asyncio
import os
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median
from typing import Any

from bench import baseline
from bench.exposure import Rotation
from bench.seeding import seed_campaign
from bench.sink import Received, Sink, running_sink
from bench.usage import Usage, measuring
from core.stores import Stores, clickhouse
from pushbooster.admin_client import AdminClient, admin_client
from pushbooster.stack.errors import StackError
from pushbooster.stack.harness import RunningStack, running_stack
from pushbooster.stack.terminal import say

SMALL_SIZE, SMALL_LAUNCHES = 100, 5
BASELINE_PUSHES = 20_000

# Asking costs ClickHouse some of the time being measured, so it is done less often while the end is far.
_POLL_SECONDS, _FAR_POLL_SECONDS, _FAR_RESULTS = 0.1, 1.0, 60_000
_MEANWHILE = "meanwhile"
# A launch slower than this is taken to be stuck.
_LEAST_PER_SECOND, _GRACE_SECONDS = 500, 60
# Without FINAL this is cheap enough to ask often. The exact check follows once the clock has stopped.
_STORED = "SELECT count() FROM push_attempts WHERE launch = {launch:UInt32}"
_ACCEPTED = "SELECT count() FROM push_attempts FINAL WHERE launch = {launch:UInt32} AND outcome = 'success'"
_MERGES = "SELECT count() FROM system.merges"


@dataclass(frozen=True)
class Timing:
    """Seconds after the API call."""

    first_push: float
    last_push: float
    last_result: float
    completed: float


@dataclass(frozen=True)
class Outcome:
    timing: Timing
    protocols: dict[str, int]
    usage: dict[str, Usage]
    meanwhile_seconds: float | None


def run(folder: Path, subscribers: int, rotation: Rotation) -> dict[str, Any]:
    with running_sink(folder / "sink") as sink:
        say("Starting a stack ...")
        with running_stack(folder / "stack", sink.stack_variables) as stack:
            large, small = asyncio.run(_measure(stack, sink, subscribers, rotation))
        say("Running the baseline ...")
        pushes = min(subscribers, BASELINE_PUSHES)
        baseline_seconds = baseline.time_baseline(sink, pushes)
        require_each_once(sink.received(baseline.GROUP), pushes)
    rate, baseline_rate = subscribers / large.timing.last_result, pushes / baseline_seconds
    small_seconds = [round(outcome.timing.last_push, 2) for outcome in small]
    return {
        "subscribers": subscribers,
        "rotation": asdict(rotation),
        "seconds": round(large.timing.last_result, 2),
        "per_second": round(rate),
        "baseline": {
            "pushes": pushes,
            "seconds": round(baseline_seconds, 2),
            "per_second": round(baseline_rate),
        },
        "ratio": round(rate / baseline_rate, 2),
        "seconds_until": {name: round(seconds, 2) for name, seconds in asdict(large.timing).items()},
        "sink_received": large.protocols,
        "launch_to_100_seconds": {
            "first": small_seconds[0],
            "median": median(small_seconds),
            "slowest": max(small_seconds),
            "during_the_large_one": large.meanwhile_seconds,
        },
        "processes": {name: asdict(usage) for name, usage in large.usage.items()},
        "cores": os.cpu_count(),
    }


def require_each_once(received: list[Received], size: int) -> None:
    counts = Counter(request.recipient for request in received)
    missed = sum(number not in counts for number in range(size))
    if missed or len(received) != size:
        surplus = len(received) - (size - missed)
        raise StackError(
            f"Of {size} recipients the sink missed {missed}, and it got {surplus} pushes too many."
        )


async def _measure(
    stack: RunningStack, sink: Sink, subscribers: int, rotation: Rotation
) -> tuple[Outcome, list[Outcome]]:
    async with Stores(stack.settings) as stores, admin_client(stores, stack.admin_url) as admin:
        say(f"Seeding {subscribers:,} subscribers ...")
        sizes = {f"small-{number}": SMALL_SIZE for number in range(SMALL_LAUNCHES)} | {"large": subscribers}
        ids = {
            group: await seed_campaign(stores, admin, sink, group, size, rotation.creatives)
            for group, size in sizes.items()
        }
        for id in ids.values():
            await rotation.prepare(stores, id)
        meanwhile = await seed_campaign(stores, admin, sink, _MEANWHILE, SMALL_SIZE)
        # Merging what was just seeded is no part of a launch.
        await _until(stores, _MERGES, {}, lambda merges: merges == 0)
        pids = stack.status()["processes"] | {"sink": sink.pid}
        say("Launching ...")
        *small, large = [
            await _time_launch(
                stores, admin, sink, pids, ids[group], group, size, meanwhile if group == "large" else None
            )
            for group, size in sizes.items()
        ]
        if stack.status()["processes"] | {"sink": sink.pid} != pids:
            raise StackError("A process of the stack died during the launches.")
        await rotation.require_no_repeats(stores, ids["large"])
        return large, small


async def _time_launch(
    stores: Stores,
    admin: AdminClient,
    sink: Sink,
    pids: dict[str, int],
    campaign_id: str,
    group: str,
    size: int,
    meanwhile_id: str | None,
) -> Outcome:
    """The campaign `meanwhile_id` is launched when a third of the results are in."""
    limit = _GRACE_SECONDS + size / _LEAST_PER_SECOND
    try:
        async with asyncio.timeout(limit):
            with measuring(pids) as usage:
                began = time.time()
                launch = await admin.launch(campaign_id)
                of_launch = {"launch": launch["number"]}
                if meanwhile_id:
                    await _until_stored(stores, of_launch, size // 3, size)
                    meanwhile_began = time.time()
                    overtaker = await admin.launch(meanwhile_id)
                await _until_stored(stores, of_launch, size, size)
                last_result = time.time() - began
                launch = await admin.ended(launch)
                completed = time.time() - began
    except TimeoutError:
        raise StackError(f"The launch to {size} had not ended after {limit:.0f} s.") from None

    received = sink.received(group)
    require_each_once(received, size)
    accepted = await _count(stores, _ACCEPTED, of_launch)
    reported = (await admin.get("reports", launch_id=launch["id"]))["totals"]["success"]
    if (launch["status"], accepted, reported) != ("completed", size, size):
        raise StackError(
            f"The launch to {size} is {launch['status']}: {accepted} successes stored, {reported} reported."
        )
    timing = Timing(received[0].time - began, received[-1].time - began, last_result, completed)
    meanwhile_seconds = None
    if meanwhile_id:
        await admin.ended(overtaker)
        require_each_once(overtaking := sink.received(_MEANWHILE), SMALL_SIZE)
        meanwhile_seconds = round(overtaking[-1].time - meanwhile_began, 2)
    return Outcome(timing, dict(Counter(request.protocol for request in received)), usage, meanwhile_seconds)


async def _until_stored(stores: Stores, of_launch: dict[str, int], wanted: int, size: int) -> None:
    while (stored := await _count(stores, _STORED, of_launch)) < wanted:
        await asyncio.sleep(_FAR_POLL_SECONDS if size - stored > _FAR_RESULTS else _POLL_SECONDS)


async def _until(
    stores: Stores, sql: str, parameters: dict[str, int], condition: Callable[[int], bool]
) -> None:
    while not condition(await _count(stores, sql, parameters)):
        await asyncio.sleep(_POLL_SECONDS)


async def _count(stores: Stores, sql: str, parameters: dict[str, int]) -> int:
    [(count,)] = await clickhouse.select(stores, tuple[int], sql, parameters)
    return count
