"""Keeps the demo alive: a few newcomers."""

import asyncio
import logging
import time
from random import Random

import aiohttp

from pushbooster.demo.crowd import Crowd
from pushbooster.demo.people import person_name, person_named
from pushbooster.demo.samples import SOURCES
from pushbooster.simulator.browser import UnexpectedAnswer

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_NEWCOMERS = 20


async def trickle(crowd: Crowd) -> None:
    random = Random()
    while True:
        await asyncio.sleep(random.expovariate(1 / _SECONDS_BETWEEN_NEWCOMERS))
        [source] = random.choices(SOURCES, [source.joins for source in SOURCES])
        try:
            await crowd.subscribe_one(person_named(person_name(source.key, time.time_ns())))
        except (aiohttp.ClientError, TimeoutError, UnexpectedAnswer) as error:
            # Whoever explores the demo may have paused the source.
            log.warning("Left out: %r", error)
