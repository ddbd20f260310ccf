"""Launches during which processes are killed, checked against the push service's own log."""

import asyncio
import os
import random
import resource
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Any

import aiohttp
import uvloop

from bench.fault_audit import audit
from bench.seeding import browser_keys, seed_campaign
from bench.unruly_service import UnrulyService
from core.security import base64url
from core.stores import Stores, topics
from core.stores.offsets import wait_until_written
from core.stores.outages import outlast_outages
from core.subscribers.store import find_subscribers
from models.launch_status import ENDED_STATUSES
from pushbooster.admin_client import AdminClient, Answer, admin_client
from pushbooster.stack.errors import StackError
from pushbooster.stack.harness import COMMAND, RunningStack, free_port, running_stack
from pushbooster.stack.terminal import say

VICTIMS = ("sender", "worker", "writer", "kafka", "redis", "clickhouse", "postgres", "temporal")
ADD_SENDER, REMOVE_SENDER, WIPE_REDIS, THROTTLE = "add a sender", "remove it", "wipe Redis", "throttle"

_FULL_FORM = {
    "no kill": [],
    **{f"kill {victim}": [victim] for victim in VICTIMS},
    "add and remove a sender": [ADD_SENDER, REMOVE_SENDER],
    "wipe Redis": [WIPE_REDIS],
}
_SHORT_FORM = {"kill everything in turn": [ADD_SENDER, REMOVE_SENDER, *VICTIMS], "wipe Redis": [WIPE_REDIS]}
# A small launch is slowed to last this long, or it would be over before its first fault.
_LEAST_SECONDS = 12
_LIMIT_SECONDS = 600


def run(folder: Path, subscribers: int, seed: int, short: bool) -> dict[str, Any]:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65_536), most_files))
    service = UnrulyService()
    variables = {
        "PUSHBOOSTER_EXTRA_PUSH_ORIGINS": service.origin,
        "PUSHBOOSTER_RETRY_DELAYS": "1,2,3",
        "PUSHBOOSTER_PUSH_TIMEOUT_SECONDS": "4",
        "PUSHBOOSTER_SUBSCRIBES_PER_MINUTE": "100000",
    }
    with running_stack(folder / "stack", variables) as stack, ExitStack() as cleanup:
        trial = _Trial(stack, service, cleanup, subscribers, seed)
        runs, acknowledged, missing = uvloop.run(trial.run(_SHORT_FORM if short else _FULL_FORM))
    broken = [f"{name}: {breach}" for name, figures in runs.items() for breach in figures.pop("broken")]
    if missing or not acknowledged:
        broken.append(f"{missing} of {acknowledged} acknowledged subscriptions are missing")
    if broken:
        raise StackError(f"With seed {seed}: {'; '.join(broken)}.")
    figures = {
        "subscribers": subscribers,
        "seed": seed,
        "runs": runs,
        "acknowledged_subscriptions": acknowledged,
    }
    if short:
        return figures
    calm, slowest = runs["no kill"]["seconds"], max(run["seconds"] for run in runs.values())
    return figures | {
        "baseline": {"seconds": calm},
        "slowest_seconds": slowest,
        "ratio": round(calm / slowest, 2),
    }


class _Trial:
    def __init__(
        self, stack: RunningStack, service: UnrulyService, cleanup: ExitStack, size: int, seed: int
    ) -> None:
        self._stack, self._service, self._cleanup, self._size = stack, service, cleanup, size
        self._random = random.Random(seed)
        self._acknowledged: list[str] = []

    async def run(self, scenarios: dict[str, list[str]]) -> tuple[dict[str, Any], int, int]:
        stack = self._stack
        async with (
            self._service,
            Stores(stack.settings) as stores,
            admin_client(stores, stack.admin_url) as admin,
        ):
            campaign_id = await seed_campaign(stores, admin, self._service, "faults", self._size)
            await admin.patch("settings", subscriber_daily_cap=len(scenarios))
            if self._size < 100_000:
                await admin.patch(f"campaigns/{campaign_id}", spread_seconds=_LEAST_SECONDS)
            publisher = await admin.post("publishers", name="Newcomers")
            source = await admin.post("sources", name="Newcomers", publisher_id=publisher["id"])
            subscribing = asyncio.create_task(self._keep_subscribing(source))
            runs = {}
            for name, faults in scenarios.items():
                try:
                    async with asyncio.timeout(_LIMIT_SECONDS):
                        runs[name] = await self._launch(stores, admin, campaign_id, faults)
                except TimeoutError:
                    raise StackError(f"{name}: the launch had not ended after {_LIMIT_SECONDS} s.") from None
                say(f"{name}: {runs[name]}")
            subscribing.cancel()
            await outlast_outages(lambda: wait_until_written(stores, topics.SUBSCRIBER_CHANGES))
            stored = await find_subscribers(stores, self._acknowledged)
            return runs, len(self._acknowledged), len(set(self._acknowledged) - stored.keys())

    async def _launch(
        self, stores: Stores, admin: AdminClient, campaign_id: str, faults: Sequence[str]
    ) -> dict[str, Any]:
        service = self._service
        audience = set(range(self._size)) - service.gone
        service.begin(self._random.getrandbits(32))
        moments = sorted(self._random.uniform(0.02, 0.7) for _ in faults)
        plan = sorted([*zip(moments, faults, strict=True), (self._random.uniform(0.02, 0.7), THROTTLE)])
        began = time.monotonic()
        launch = await admin.launch(campaign_id)
        for moment, fault in plan:
            # After a wipe nothing more is sent, so no later moment comes.
            while len(service.last) < moment * len(audience):
                await asyncio.sleep(0.005)
            await self._strike(stores, fault)
            if fault == WIPE_REDIS:
                break
        while launch["status"] not in ENDED_STATUSES:
            await asyncio.sleep(0.5)
            with suppress(StackError):
                [launch] = (await admin.get("launches", id=launch["id"]))["items"]
        seconds = round(time.monotonic() - began, 1)
        while not self._stack.status()["ready"]:
            await asyncio.sleep(0.2)
        return {"seconds": seconds} | await audit(
            stores, admin, service, launch, audience, WIPE_REDIS in faults
        )

    async def _strike(self, stores: Stores, fault: str) -> None:
        if fault in VICTIMS:
            os.kill(self._stack.status()["processes"][fault], signal.SIGKILL)
        elif fault == THROTTLE:
            self._service.throttle(2)
        elif fault == WIPE_REDIS:
            await outlast_outages(stores.redis.flushall)
        elif fault == ADD_SENDER:
            self._add_sender()
        else:
            while b"partitions_assigned" not in self._second_log.read_bytes():
                await asyncio.sleep(0.05)
            await asyncio.sleep(self._random.uniform(0.5, 1.5))
            self._second_sender.terminate()

    def _add_sender(self) -> None:
        self._second_log = self._stack.data / "logs" / "second-sender.log"
        arguments = ["serve", "sender", f"--data={self._stack.data}", f"--port={free_port()}"]
        with self._second_log.open("wb") as log:
            self._second_sender = self._cleanup.enter_context(
                subprocess.Popen([*COMMAND, *arguments], stderr=log)
            )
        self._cleanup.callback(self._second_sender.terminate)

    async def _keep_subscribing(self, source: Answer) -> None:
        p256dh, auth = map(base64url.encode, browser_keys())
        body = {"publisher_key": source["public_key"], "p256dh": p256dh, "auth": auth}
        async with aiohttp.ClientSession(self._stack.public_url) as http:
            for number in count():
                endpoint = self._service.endpoint("newcomers", number)
                async with http.post("/v1/subscribe", json=body | {"endpoint": endpoint}) as answer:
                    if answer.ok:
                        self._acknowledged.append((await answer.json())["subscription_id"])
                await asyncio.sleep(0.02)
