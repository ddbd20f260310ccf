"""Keeps the demo alive: a few newcomers, and the sample campaigns at their usual hours."""

import asyncio
import logging
import time
from random import Random

import aiohttp

from core.stores import Stores
from models.base import utc_now
from pushbooster.admin_client import admin_client
from pushbooster.demo.crowd import Crowd
from pushbooster.demo.people import person_name, person_named
from pushbooster.demo.records import Progress
from pushbooster.demo.samples import SOURCES
from pushbooster.demo.schedule import launches_between
from pushbooster.simulator.browser import UnexpectedAnswer
from pushbooster.stack.errors import StackError

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_NEWCOMERS = 20


async def trickle(stores: Stores, admin_url: str, crowd: Crowd, progress: Progress) -> None:
    random, checked = Random(), utc_now()
    while True:
        await asyncio.sleep(random.expovariate(1 / _SECONDS_BETWEEN_NEWCOMERS))
        [source] = random.choices(SOURCES, [source.joins for source in SOURCES])
        since, checked = checked, utc_now()
        try:
            # A laptop that wakes from sleep makes up for the latest launch only.
            for _, campaign in launches_between(since, checked, progress.history_ends)[-1:]:
                async with admin_client(stores, admin_url) as admin:
                    await admin.launch(progress.campaign_ids[campaign.key])
            await crowd.subscribe_one(person_named(person_name(source.key, time.time_ns())))
        except (aiohttp.ClientError, TimeoutError, UnexpectedAnswer, StackError) as error:
            # Whoever explores the demo may have paused the campaign or the source.
            log.warning("Left out: %r", error)
