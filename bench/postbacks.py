"""Postbacks from the route to the report, and the Inbox, on top of a long history."""

import asyncio
import os
import time
from collections.abc import Awaitable, Iterator
from dataclasses import asdict
from pathlib import Path
from statistics import median
from typing import Any

import aiohttp

from bench.usage import measuring
from core.delivery.identity import identity_of
from core.stores import Stores
from core.stores.clickhouse import execute
from pushbooster.admin_client import AdminClient, admin_client
from pushbooster.stack.errors import StackError
from pushbooster.stack.harness import RunningStack, running_stack
from pushbooster.stack.terminal import say

_IN_FLIGHT = 64
_PATIENCE_SECONDS = 600
_STATEMENT_ROWS = 100_000
# A stored conversion every five seconds, back from yesterday.
_PAST = "now64(6) - toIntervalSecond(86400 + number * 5)"
_SEED = (
    """INSERT INTO tracking_events (launch, row, kind, at)
    SELECT 1, number, 'click', now() - 86400 * 400 FROM numbers({clicks:UInt64})""",
    f"""INSERT INTO conversions (at, conversion_id, config_id, external_id, status, amount, currency, value)
    SELECT {_PAST}, generateUUIDv4(), {{config:UUID}}, concat('old', number), 'approved', 2, 'USD', 2
    FROM numbers({{history:UInt64}})""",
    """INSERT INTO postbacks (at, postback_id, config_id, conversion_id, request, outcome, attribution)
    SELECT at, toUUID(concat(leftPad(hex(toUnixTimestamp64Micro(at)), 14, '0'), repeat('0', 18))), config_id,
        conversion_id, ('GET', concat('subid=', conversion_id, '&payout=2&tid=', external_id), '', '', ''),
        'counted', 'click'
    FROM conversions""",
    "INSERT INTO conversion_postbacks SELECT conversion_id, at, postback_id FROM postbacks",
)


def run(folder: Path, postbacks: int, history: int) -> dict[str, Any]:
    say("Starting a stack ...")
    with running_stack(folder / "stack") as stack:
        try:
            return asyncio.run(asyncio.wait_for(_measure(stack, postbacks // 2, history), _PATIENCE_SECONDS))
        except TimeoutError:
            raise StackError("The report did not come to the expected revenue in time.") from None


async def _measure(stack: RunningStack, sales: int, history: int) -> dict[str, Any]:
    async with Stores(stack.settings) as stores, admin_client(stores, stack.admin_url) as admin:
        old, new = [await admin.post("postback-configs", name=it, preset="keitaro") for it in ("Old", "New")]
        say(f"Storing {history:,} earlier postbacks ...")
        clicks = max(history, sales)
        for statement in _SEED:
            await execute(stores, statement, {"config": old["id"], "history": history, "clicks": clicks})
        identity = identity_of(stack.settings.identity_key)
        url = f"{stack.public_url}/v1/postbacks/{new['id']}?token={new['token']}&payout=1"
        urls = (
            f"{url}&status={status}&subid={identity.click_id(1, number * (clicks // sales))}"
            for status in ("lead", "sale")
            for number in range(sales)
        )
        say("Sending ...")
        baseline_seconds = await _seconds(_call_all(f"{stack.public_url}/healthz" for _ in range(2 * sales)))
        with measuring(stack.status()["processes"]) as usage:
            seconds = await _seconds(_call_all(urls))
            reported = admin.get_until(
                lambda it: it["totals"]["revenue"] == f"{sales}.00", "reports", postback_config_id=new["id"]
            )
            behind = await _seconds(reported)
        return {
            "postbacks": 2 * sales,
            "history": history,
            "per_second": round(2 * sales / seconds),
            "baseline": {"per_second": round(2 * sales / baseline_seconds)},
            "ratio": round(baseline_seconds / seconds, 2),
            "seconds_until_reported": round(behind, 2),
            "inbox_ms": await _time_inbox(admin, new["id"]),
            "statement": await _time_statement(admin, old["id"], min(history, _STATEMENT_ROWS)),
            "processes": {name: asdict(used) for name, used in usage.items()},
            "cores": os.cpu_count(),
        }


async def _call_all(urls: Iterator[str]) -> None:
    async with aiohttp.ClientSession(raise_for_status=True) as http:

        async def call_some() -> None:
            for url in urls:
                async with http.get(url) as answer:
                    await answer.read()

        await asyncio.gather(*(call_some() for _ in range(_IN_FLIGHT)))


async def _time_inbox(admin: AdminClient, config_id: str) -> dict[str, int]:
    [newest] = (await admin.get("postbacks", limit=1))["items"]
    views: dict[str, tuple[str, dict[str, str]]] = {
        "latest": ("postbacks", {}),
        "one_config": ("postbacks", {"config_id": config_id}),
        "flagged": ("postbacks", {"outcome": "flagged"}),
        "search": ("postbacks", {"q": newest["click_id"]}),
        "one_postback": (f"postbacks/{newest['id']}", {}),
    }
    return {
        name: round(1000 * median([await _seconds(admin.get(path, **query)) for _ in range(5)]))
        for name, (path, query) in views.items()
    }


async def _time_statement(admin: AdminClient, config_id: str, rows: int) -> dict[str, float]:
    form = aiohttp.FormData()
    form.add_field("file", "tid,payout\n" + "".join(f"old{n},2\n" for n in range(rows)), filename="a.csv")
    began = time.monotonic()
    check = await admin.upload(f"statement-checks/{config_id}", form)
    if check["matching"] != rows:
        raise StackError(f"{check['matching']} of the statement's {rows} rows matched.")
    return {"rows": rows, "seconds": round(time.monotonic() - began, 2)}


async def _seconds(work: Awaitable[object]) -> float:
    began = time.monotonic()
    await work
    return time.monotonic() - began
