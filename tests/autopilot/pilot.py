"""An operator's steps with rules, and past events, which go through the broker and the writer."""

import json
import random
from datetime import UTC, datetime, time, timedelta
from itertools import count
from uuid import uuid4

from ch_schema.rows import Subscriber
from core.delivery.identity import identity_of
from core.postbacks.records import Received, new_postback_id, postback_record
from core.security import base64url
from core.stores import topics
from core.stores.offsets import wait_until_written
from core.stores.publishing import Outgoing, publish
from core.subscribers.changes import Subscribed, change_record
from core.subscribers.store import profile_of
from models.conversions import RawRequest
from models.messages import Attempt, AttemptBatch, TrackingEvent
from tests.scene import eventually

KEY = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"


def noon(days_ago):
    return datetime.combine(datetime.now(UTC).date() - timedelta(days=days_ago), time(12), UTC)


def when(metric, window, operator, value, **more):
    return {"metric": metric, "window": window, "operator": operator, "value": value, **more}


def given(metric, window, at_least, **more):
    return {"metric": metric, "window": window, "at_least": at_least, **more}


def values_of(firing):
    return [figure["value"] and float(figure["value"]) for figure in firing["figures"]]


class Pilot:
    def __init__(self, scene, stores):
        self.scene, self.stores, self.leftovers = scene, stores, []
        self.identity = identity_of(stores.settings.identity_key)
        # Far above the numbers of real launches.
        self.launch, self._rows = random.randrange(2**30, 2**31), count()

    async def create(self, plural, **fields):
        made = await self.scene.post(f"/{plural}", **{"name": f"Mine {uuid4().hex[:12]}", **fields})
        self.leftovers.append(f"/{plural}/{made['id']}")
        return made

    async def change(self, path, **fields):
        answer = await self.scene.admin.patch(path, json=fields)
        assert answer.is_success, answer.text
        return answer.json()

    async def rule(self, template=None, *, active=True, **fields):
        """For the scene's source, unless it is given another scope."""
        values = {}
        if template:
            [found] = [
                it
                for it in (await self.scene.get("/templates", q=template))["items"]
                if it["name"] == template
            ]
            values = found["values"]
        own = {"scope": {"source_ids": [self.scene.source["id"]]}, "interval_seconds": 86_400}
        rule = await self.create("automation-rules", **values | own | fields)
        return await self.activate(rule) if active else rule

    async def activate(self, rule):
        return await self.change(f"/automation-rules/{rule['id']}", status="active")

    async def check(self, rule, problem=""):
        """Its firings, oldest first. On a busy machine the writer may be late, and the rule says so."""
        checked = await eventually(
            lambda: self.scene.post(f"/automation-rules/{rule['id']}/check"),
            lambda seen: "stale" not in seen["problem"] or "stale" in problem,
        )
        assert checked["problem"] == problem
        return await self.firings(rule)

    async def firings(self, rule):
        return (await self.scene.get("/rule-firings", rule_id=rule["id"], sort="created_at"))["items"]

    async def undo(self, firing):
        return await self.scene.admin.post(f"/rule-firings/{firing['id']}/undo")

    async def listen(self, receiver, rule, **fields):
        """A webhook for this rule alone."""
        hook = {"channel": "webhook", "url": f"{receiver.url}/hook", "signing_key": KEY}
        return await self.create("alert-subscriptions", rule_ids=[rule["id"]], **hook | fields)

    async def messages(self, subscription):
        """Oldest first, once none is waiting."""
        page = await eventually(
            lambda: self.scene.get("/alert-messages", subscription_id=subscription["id"], sort="created_at"),
            lambda seen: all(it["status"] in ("delivered", "dead") for it in seen["items"]),
        )
        return page["items"]

    async def events(self, receiver, subscription):
        await self.messages(subscription)
        return [json.loads(heard.body)["type"] for heard in receiver.heard if heard.target == "/hook"]

    async def spend(self, days_ago, amount, source=None, timezone="UTC"):
        row = {
            "source_id": (source or self.scene.source)["id"],
            "day": f"{noon(days_ago):%F}",
            "amount": amount,
        }
        return await self.scene.post("/costs", rows=[row], timezone=timezone)

    async def joined(self, days_ago, number, subid="", source=None):
        source, at, rows = source or self.scene.source, noon(days_ago), []
        for _ in range(number):
            keys = self.scene.service.subscribe(await self.scene.vapid_public_key())
            rows.append(
                Subscriber(
                    subscriber_id=self.identity.subscriber_id(keys.endpoint),
                    source_id=source["id"],
                    publisher_id=source["publisher_id"],
                    vapid_key_id=source["vapid_key_id"],
                    endpoint=keys.endpoint,
                    origin=self.scene.service.origin,
                    provider="other",
                    p256dh=base64url.decode(keys.p256dh),
                    auth=base64url.decode(keys.auth),
                    subscribed_at=at,
                    renewed_at=at,
                    updated_at=at,
                    subid=subid,
                )
            )
        await publish(self.stores, [change_record(Subscribed(row)) for row in rows])
        return rows

    async def converted(self, network, subscribers, at, payout, campaign=None):
        """Each is pushed, clicks and buys."""
        ids = (campaign["id"], campaign["creatives"][0]["id"]) if campaign else (str(uuid4()), str(uuid4()))
        facts, postbacks, moment = [], [], int(at.timestamp())
        for subscriber in subscribers:
            row, whose = next(self._rows), (*ids, subscriber.subscriber_id, profile_of(subscriber))
            attempt = Attempt(self.launch, row, 1, moment, "success", "", 201, 0, False, *whose)
            facts.append(Outgoing(topics.RESULTS, AttemptBatch(moment, [attempt])))
            facts.append(Outgoing(topics.TRACKING, TrackingEvent(self.launch, row, "click", at, *whose)))
            query = f"subid={self.identity.click_id(self.launch, row)}&status=sale&payout={payout}"
            postbacks.append(Received(network.id, new_postback_id(at), RawRequest("GET", query)))
        await publish(self.stores, facts)
        await wait_until_written(self.stores, topics.TRACKING)
        await publish(self.stores, map(postback_record, postbacks))
