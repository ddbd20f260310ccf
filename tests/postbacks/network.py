"""An affiliate network with a config of its own, and clicks for it to report on."""

import random
from datetime import UTC, datetime
from itertools import count
from uuid import uuid4

from msgspec.structs import replace

from core.delivery.identity import identity_of
from core.reports.rollup import refresh_reports
from core.stores import topics
from core.stores.clickhouse import insert
from core.stores.offsets import wait_until_written
from models.conversions import no_profile
from models.messages import TrackingEvent
from tests.scene import eventually

MONEY = ("conversions", "revenue", "pending_revenue")


class Network:
    @classmethod
    async def create(cls, scene, stores, preset="keitaro", **fields):
        network = cls()
        network.scene, network.stores = scene, stores
        network.config = await scene.post(
            "/postback-configs", name=f"Network {uuid4().hex[:12]}", preset=preset, **fields
        )
        network.id, network.token = network.config["id"], network.config["token"]
        network.url = f"{scene.stack.public_url}/v1/postbacks/{network.id}"
        network.identity = identity_of(stores.settings.identity_key)
        # Far above the numbers of real launches.
        network.launch, network._rows = random.randrange(2**30, 2**31), count()
        return network

    def new_click(self, at=None):
        """A click id, and the click that is still to be stored."""
        profile = replace(no_profile(), source_id=self.scene.source["id"])
        ids = (str(uuid4()) for _ in range(3))
        event = TrackingEvent(self.launch, next(self._rows), "click", at or datetime.now(UTC), *ids, profile)
        return self.identity.click_id(event.launch, event.row), event

    async def clicks(self, number, at=None):
        ids, events = zip(*(self.new_click(at) for _ in range(number)), strict=True)
        await insert(self.stores, "tracking_events", events)
        return ids

    async def click(self, at=None):
        return (await self.clicks(1, at))[0]

    async def call(self, query="", method="GET", **options):
        """The answer's status and JSON."""
        async with self.scene.http.request(method, f"{self.url}?{query}", **options) as answer:
            return answer.status, await answer.json()

    async def send(self, query):
        status, answer = await self.call(f"token={self.token}&{query}")
        assert status == 200, answer
        return answer["id"]

    async def written(self):
        await wait_until_written(self.stores, topics.POSTBACKS)

    async def detail(self, id):
        await self.written()
        return await self.scene.get(f"/postbacks/{id}")

    async def inbox(self, **filters):
        await self.written()
        return (
            await self.scene.get("/postbacks", config_id=self.id, sort="created_at", limit=500, **filters)
        )["items"]

    async def change(self, **fields):
        return await self.scene.patch(f"/postback-configs/{self.id}", **fields)

    async def reprocess(self, **filters):
        job = await self.scene.post("/postbacks/reprocess", config_id=[self.id], **filters)
        await (await self.stores.temporal()).get_workflow_handle(f"replay-{job['id']}").result()
        return job

    async def report(self, **parameters):
        return await self.scene.get("/reports", postback_config_id=self.id, **parameters)

    async def shows(self, *expected, names=MONEY):
        """Once all that was sent is in the report, it has these totals."""
        await self.written()
        await refresh_reports(self.stores)

        async def figures():
            totals = (await self.report())["totals"]
            return tuple(totals[name] for name in names)

        await eventually(figures, lambda seen: seen == expected)
