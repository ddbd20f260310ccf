"""The demo from its first record to its endless trickle."""

import asyncio
import time

import aiohttp

from core.auth.bootstrap import issue_sign_in_link
from core.stores import Stores
from pushbooster.admin_client import AdminClient, admin_client
from pushbooster.demo.autopilot import ensure_autopilot
from pushbooster.demo.controls import ensure_controls
from pushbooster.demo.conversions import keep_posting_back
from pushbooster.demo.crowd import Crowd
from pushbooster.demo.first_launch import first_launch
from pushbooster.demo.funnel import keep_adding_visits
from pushbooster.demo.history import load_history, push_service
from pushbooster.demo.money import ensure_money, keep_spending
from pushbooster.demo.publisher_page import publisher_page
from pushbooster.demo.records import Progress
from pushbooster.demo.samples import SOURCE_BY_KEY
from pushbooster.demo.schedule import HISTORY_DAYS
from pushbooster.demo.supply import ensure_supply
from pushbooster.demo.traffic_source import traffic_source
from pushbooster.demo.trickle import trickle
from pushbooster.simulator.browser import Site
from pushbooster.stack.errors import StackError
from pushbooster.stack.harness import RunningStack
from pushbooster.stack.terminal import say


async def run_demo(stack: RunningStack, push_port: int) -> None:
    service = push_service(stack.settings, push_port)
    if service.origin not in stack.settings.extra_push_origins:
        raise StackError(f"This stack does not push to {service.origin}. Start it with `pushbooster demo`.")
    # Shorter than the server keeps an idle connection, so that no request meets one that is closing.
    connector = aiohttp.TCPConnector(keepalive_timeout=2)
    async with Stores(stack.settings) as stores, aiohttp.ClientSession(connector=connector) as http:
        say(f"Preparing {HISTORY_DAYS} days of simulated history ...")
        began = time.monotonic()
        progress = await load_history(stores, push_port)
        await ensure_controls(stores, progress)
        await ensure_money(stores, progress)
        say(f"  ready in {time.monotonic() - began:.1f} s")
        await ensure_autopilot(stores, progress)
        async with admin_client(stores, stack.admin_url) as admin, traffic_source(stores, progress):
            crowd = Crowd(service, http, await _sites(admin, stack.public_url, progress))
            async with service, publisher_page(stores, progress) as page_url, asyncio.TaskGroup() as group:
                group.create_task(crowd.run())
                group.create_task(keep_posting_back(stores, http, progress))
                if not progress.first_launch_done:
                    await first_launch(stores, admin, crowd, progress)
                await ensure_supply(stores, progress)
                group.create_task(keep_adding_visits(stores, progress))
                group.create_task(keep_spending(stores, progress))
                say(f"  {'Sample site':<13} {page_url}")
                say(f"  {'Sign in once':<13} {await issue_sign_in_link(stores)}")
                say("\nThe demo is ready, and simulated traffic goes on. Ctrl-C stops everything.")
                await trickle(crowd)


async def _sites(admin: AdminClient, public_url: str, progress: Progress) -> dict[str, Site]:
    sites = {}
    for key, id in progress.source_ids.items():
        public_key = (await admin.get(f"sources/{id}"))["public_key"]
        sites[key] = Site(public_url, str(id), public_key, f"https://{SOURCE_BY_KEY[key].host}")
    return sites
