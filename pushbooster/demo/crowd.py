"""The demo's live browsers. They answer every push, whoever launched it."""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from random import Random

import aiohttp

from pushbooster.demo import behaviour
from pushbooster.demo.people import Person, person_named
from pushbooster.simulator.browser import Browser, Site, UnexpectedAnswer
from pushbooster.simulator.push_service import Push, PushService, Subscription

log = logging.getLogger(__name__)

_AT_ONCE = 48


class Crowd:
    """`sites` is by the sample sources' keys. `reported` counts, by campaign id, what was acknowledged."""

    def __init__(self, service: PushService, http: aiohttp.ClientSession, sites: Mapping[str, Site]) -> None:
        self.reported: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._service = service
        self._http = http
        self._sites = sites
        self._random = Random()
        self._arrived: asyncio.Queue[tuple[Person, Push]] = asyncio.Queue()
        service.on_push = self._receive

    async def subscribe(self, names: Iterable[str]) -> None:
        waiting = iter(names)

        async def take_turns() -> None:
            for name in waiting:
                await self.subscribe_one(person_named(name))

        async with asyncio.TaskGroup() as group:
            for _ in range(_AT_ONCE):
                group.create_task(take_turns())

    async def subscribe_one(self, person: Person) -> None:
        browser = self._browser(person)
        browser.subscription = self._service.subscribe(await browser.vapid_public_key(), person.name)
        await browser.subscribe(
            self._service,
            subid=person.subid,
            tokens={"token1": person.placement},
            traffic_click_id=person.traffic_click_id,
        )
        self._consider_leaving(person, browser.subscription)

    async def refuse_next_push(self, names: Iterable[str]) -> None:
        for name in names:
            key = await self._browser(person_named(name)).vapid_public_key()
            self._service.subscribe(key, name).script(403)

    async def run(self) -> None:
        await asyncio.gather(*(self._answer_pushes() for _ in range(_AT_ONCE)))

    async def caught_up(self) -> None:
        """Returns once every browser that is online has dealt with its pushes."""
        await self._arrived.join()

    def _receive(self, subscription: Subscription, push: Push) -> None:
        person = person_named(subscription.name)
        self._consider_leaving(person, subscription)
        absence = behaviour.absence(self._random, person, push.time)
        if absence == 0:
            self._arrived.put_nowait((person, push))
        elif absence is not None and absence < int(push.headers["TTL"]):
            asyncio.get_running_loop().call_later(absence, self._arrived.put_nowait, (person, push))

    def _consider_leaving(self, person: Person, subscription: Subscription) -> None:
        if behaviour.leaves(self._random, person):
            subscription.cancel()

    async def _answer_pushes(self) -> None:
        while True:
            person, push = await self._arrived.get()
            try:
                await self._answer(person, push)
            except (aiohttp.ClientError, TimeoutError, UnexpectedAnswer) as error:
                log.warning("A browser gave up on a push: %r", error)
            finally:
                self._arrived.task_done()

    async def _answer(self, person: Person, push: Push) -> None:
        browser = self._browser(person)
        if (notification := await browser.resolve(push)) is None:
            return
        await browser.show(notification)
        if "campaign_id" not in notification:
            return  # A test push.
        reported = self.reported[notification["campaign_id"]]
        reported["impressions"] += 1
        match behaviour.reaction(self._random, person, behaviour.appeal_of(notification["title"])):
            case "click":
                await browser.click(notification)
                reported["clicks"] += 1
            case "close":
                await browser.close(notification)
                reported["closes"] += 1

    def _browser(self, person: Person) -> Browser:
        site = self._sites[person.source.key]
        return Browser(self._http, site, person.user_agent, person.timezone, person.language, person.address)
