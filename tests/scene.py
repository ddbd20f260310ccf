"""A publisher's site with subscribers, and an operator's steps, all through the product's own routes."""

import asyncio
import random
import re
import time
from uuid import uuid4

from pushbooster.simulator.browser import Browser, Site

ORIGIN = "https://news.example"
OFFER = "https://offer.example/?click={click_id}"
ENDED = ("completed", "cancelled", "failed")


async def eventually(read, accept=bool, seconds=30):
    """The first value of `read()` that is accepted. `read` may be a coroutine function."""
    began = time.monotonic()
    while True:
        value = read()
        value = await value if asyncio.iscoroutine(value) else value
        if accept(value):
            return value
        waited = time.monotonic() - began
        assert waited < seconds, f"still {value!r}"
        # Asking often would take the processor from the work that is being waited for.
        await asyncio.sleep(min(0.05 + waited / 4, 0.5))


async def catalog_refresh():
    """The services keep campaigns, sources and settings for half a second."""
    await asyncio.sleep(0.6)


# These follow from other figures, and the reports' own tests check them.
DERIVED = re.compile(
    r"(success|fail|invalid)_rate|throttled|service_errors|postbacks|payout|profit|roi|roas|cvr|epc|rpm|.*_per_.*"
)


def nonzero(metrics):
    shown = {name: value for name, value in metrics.items() if not DERIVED.fullmatch(name)}
    return {name: value for name, value in shown.items() if value and value != "0.00"}


def push_counts(browsers):
    return [len(browser.subscription.pushes) for browser in browsers]


class Scene:
    @classmethod
    async def create(cls, stack, admin, service, http, **source_fields):
        scene = cls()
        scene.stack, scene.admin, scene.service, scene.http = stack, admin, service, http
        scene.launches = []
        name = uuid4().hex[:12]
        scene.publisher = await scene.post("/publishers", name=f"Publisher {name}")
        fields = {"name": f"Source {name}", "domain_allowlist": ["news.example"], **source_fields}
        scene.source = await scene.post("/sources", publisher_id=scene.publisher["id"], **fields)
        scene.site = Site(stack.public_url, scene.source["id"], scene.source["public_key"], ORIGIN)
        return scene

    async def get(self, path, **parameters):
        answer = await self.admin.get(path, params=parameters)
        assert answer.is_success, answer.text
        return answer.json()

    async def post(self, path, **body):
        answer = await self.admin.post(path, json=body or None)
        assert answer.is_success, answer.text
        return answer.json()

    async def patch(self, path, **body):
        answer = await self.admin.patch(path, json=body)
        assert answer.is_success, answer.text
        await catalog_refresh()
        return answer.json()

    def browser(self, **traits):
        """Each has an address of its own, and so its own rate limit."""
        address = f"2001:db8:{random.getrandbits(16):x}:{random.getrandbits(16):x}::1"
        return Browser(self.http, self.site, **{"address": address, **traits})

    async def subscriber(self, **fields):
        traits = {name: fields.pop(name) for name in ("user_agent", "timezone", "language") if name in fields}
        browser = self.browser(**traits)
        browser.subscription = self.service.subscribe(await self.vapid_public_key())
        await browser.subscribe(self.service, **fields)
        return browser

    async def subscribers(self, count, **fields):
        await self.vapid_public_key()
        return await asyncio.gather(*(self.subscriber(**fields) for _ in range(count)))

    async def vapid_public_key(self):
        if not hasattr(self, "_vapid_public_key"):
            self._vapid_public_key = await self.browser().vapid_public_key()
        return self._vapid_public_key

    async def stored(self, browser, accept=bool):
        """The admin's view of the subscriber, once the writer has made it acceptable."""
        path = f"/subscribers/{browser.subscription_id}"
        answer = await eventually(
            lambda: self.admin.get(path), lambda got: got.is_success and accept(got.json())
        )
        return answer.json()

    async def campaign(self, *creatives, filters=None, **fields):
        """A campaign to this source. It has its creatives under `creatives`."""
        filters = {"source_ids": [self.source["id"]], **(filters or {})}
        campaign = await self.post(
            "/campaigns", name=f"Campaign {uuid4().hex[:12]}", filters=filters, **fields
        )
        campaign["creatives"] = [
            await self.post(
                "/creatives", **{"campaign_id": campaign["id"], "title": "Sale", "target_url": OFFER, **own}
            )
            for own in creatives or [{}]
        ]
        return campaign

    async def start(self, campaign):
        self.launches.append(await self.post(f"/campaigns/{campaign['id']}/launches"))
        return self.launches[-1]

    async def until(self, launch, *statuses):
        # The list has the status without the report, which is costly to ask for again and again.
        await eventually(
            lambda: self.get("/launches", id=launch["id"], routine=[False, True]),
            lambda seen: seen["items"][0]["status"] in statuses,
            60,
        )
        return await self.get(f"/launches/{launch['id']}")

    async def finished(self, launch):
        return await self.until(launch, *ENDED)

    async def launch(self, campaign=None):
        return await self.finished(await self.start(campaign or await self.campaign()))

    async def report(self, **parameters):
        return await self.get("/reports", **{"source_id": self.source["id"], **parameters})

    async def totals(self, **expected):
        """The source's totals, once they hold `expected`."""
        if expected:
            await eventually(
                lambda: self.report(metrics=list(expected)),
                lambda seen: expected.items() <= seen["totals"].items(),
            )
        return (await self.report())["totals"]

    async def reasons(self, launch):
        """The launch's counts for each reason that it has."""
        rows = (await self.get("/reports", launch_id=launch["id"], group_by="reason"))["rows"]
        counts = ("skipped", "fail", "unknown", "retries")
        return {row["reason"]: nonzero({name: row[name] for name in counts}) for row in rows if row["reason"]}

    async def cancel_launches(self):
        for launch in self.launches:
            await self.admin.post(f"/launches/{launch['id']}/cancel")
