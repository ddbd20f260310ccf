"""A source's past, stored without going through the writer, and an operator's steps with replay jobs."""

import random
from itertools import count
from uuid import uuid4

from msgspec.structs import replace

from ch_schema.rows import Subscriber
from core.stores.clickhouse import insert, select
from models.conversions import NO_ID, no_profile
from models.messages import Attempt, TrackingEvent
from tests.scene import ENDED, eventually


async def start_job(scene, kind, **body):
    return await scene.post(f"/replay-jobs/{kind}", **body)


async def job_when(scene, job, accept):
    return await eventually(lambda: scene.get(f"/replay-jobs/{job['id']}"), accept, 120)


async def ended(scene, job):
    return await job_when(scene, job, lambda seen: seen["status"] in ENDED)


async def run_job(scene, kind, **body):
    job = await ended(scene, await start_job(scene, kind, **body))
    assert job["status"] == "completed", job
    return job


async def preview(scene, kind, **body):
    return await scene.post(f"/replay-jobs/{kind}/preview", **body)


class Past:
    def __init__(self, scene, stores):
        self.scene, self.stores = scene, stores
        self.owners = {"source_id": scene.source["id"], "publisher_id": scene.publisher["id"]}
        self.profile = replace(no_profile(), **self.owners)
        # Far above the numbers of real launches.
        self.launch, self._rows = random.randrange(2**30, 2**31), count()

    async def subscribers(self, number, at, subid, **fields):
        row = Subscriber(
            subscriber_id=NO_ID,
            vapid_key_id=self.scene.source["vapid_key_id"],
            endpoint=f"{self.scene.service.origin}/nobody",
            origin=self.scene.service.origin,
            provider="other",
            **dict.fromkeys(("p256dh", "auth", "sender_key", "secret"), b"made up"),
            **dict.fromkeys(("subscribed_at", "renewed_at", "updated_at"), at),
            **self.owners,
            subid=subid,
        )
        rows = [replace(row, subscriber_id=str(uuid4()), **fields) for _ in range(number)]
        await insert(self.stores, "subscribers_current", rows)
        return [row.subscriber_id for row in rows]

    async def pushes(self, ids, at, outcome="success", campaign_id=NO_ID):
        rows = [
            Attempt(
                *(self.launch, next(self._rows), 1, int(at.timestamp()), outcome, "", 0, 0, False),
                *(campaign_id, NO_ID, id, self.profile),
            )
            for id in ids
        ]
        await insert(self.stores, "push_attempts", rows)
        return rows

    def report_of(self, push, kind, at):
        ids = (push.campaign_id, push.creative_id, push.subscriber_id)
        return TrackingEvent(push.launch, push.row, kind, at, *ids, push.profile)

    async def reports(self, pushes, kind, at):
        await insert(self.stores, "tracking_events", [self.report_of(push, kind, at) for push in pushes])

    async def statuses(self):
        """How many subscribers each subid has in each status."""
        sql = """
            SELECT subid, status, count() FROM subscribers_current FINAL
            WHERE source_id = {source_id:UUID} GROUP BY ALL
        """
        rows = await select(self.stores, tuple[str, str, int], sql, self.owners)
        return {(subid, status): number for subid, status, number in rows}

    async def stored(self, table, condition="true"):
        sql = (
            f"SELECT count() FROM {table} FINAL WHERE profile.source_id = {{source_id:UUID}} AND {condition}"
        )
        return (await select(self.stores, tuple[int], sql, self.owners))[0][0]
