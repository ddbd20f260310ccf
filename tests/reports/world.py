"""Facts, costs and rates of one source, at times that the test chooses."""

import csv
import io
import random
from collections import defaultdict
from datetime import datetime
from decimal import Decimal
from itertools import count
from uuid import uuid4

from core.reports.rollup import mark_stale, refresh_stats
from core.stores.clickhouse import insert
from models.conversions import Conversion
from models.messages import Attempt, Profile, SubscriberEvent, TrackingEvent


def moment(at):
    return datetime.fromisoformat(at) if isinstance(at, str) else at


class World:
    def __init__(self, stores, scene):
        self.stores, self.scene = stores, scene
        self.launch, self.config_id = random.randrange(2**30, 2**31), str(uuid4())
        self._numbers, self._rows, self._times = count(1), defaultdict(list), []

    def person(self, country="DE", subid="", device="mobile", token1=""):
        ids = (self.scene.source["id"], self.scene.publisher["id"])
        traits = (subid, country, "en", device, "android", "chrome", "fcm", "UTC", 0, token1, *[""] * 4)
        return Profile(*ids, "", *traits)

    def join(self, at, person):
        self._add("subscriber_events", at, SubscriberEvent(str(uuid4()), "subscribed", moment(at), person))

    def send(self, at, person, creative, outcome="success", status=201):
        seconds, ids = int(moment(at).timestamp()), (creative["campaign_id"], creative["id"], str(uuid4()))
        fact = Attempt(
            self.launch, next(self._numbers), 1, seconds, outcome, "", status, 0, False, *ids, person
        )
        self._add("push_attempts", at, fact)

    def track(self, at, person, creative, kind):
        ids = (creative["campaign_id"], creative["id"], str(uuid4()))
        fact = TrackingEvent(self.launch, next(self._numbers), kind, moment(at), *ids, person)
        self._add("tracking_events", at, fact)

    def convert(self, at, person, creative, value, status="approved", clicked_at=None, id=None):
        """Returns the id, by which a later call changes the conversion."""
        conversion = Conversion(
            at=moment(at),
            conversion_id=id or str(uuid4()),
            config_id=self.config_id,
            status=status,
            value=Decimal(value),
            attribution="click",
            launch=self.launch,
            campaign_id=creative["campaign_id"],
            creative_id=creative["id"],
            clicked_at=moment(clicked_at),
            profile=person,
            changed_at=moment(at),
            version=next(self._numbers),
        )
        self._rows["conversions"].append(conversion)
        return conversion.conversion_id

    def _add(self, table, at, fact):
        self._rows[table].append(fact)
        self._times.append(moment(at).timestamp())

    async def spend(self, timezone, *rows):
        """Restates what the source had for these days in this zone."""
        own = [{**row, "source_id": self.scene.source["id"]} for row in rows]
        await self.scene.post("/costs", rows=own, timezone=timezone, account=timezone)

    async def pay(self, model, amount, effective_from, **scope):
        terms = {"model": model, "amount": amount, "effective_from": effective_from, **scope}
        await self.scene.post("/payout-rates", publisher_id=self.scene.publisher["id"], **terms)

    async def store(self):
        """As the writer does. Summing up is left to it."""
        for table, rows in self._rows.items():
            await insert(self.stores, table, rows)
        await mark_stale(self.stores, self._times)
        self._rows, self._times = defaultdict(list), []

    async def settle(self):
        await self.store()
        await refresh_stats(self.stores)

    async def by(self, group_by, metrics, **parameters):
        """From each row's keys to its metrics. A single key or metric stands without a tuple."""
        report = await self.scene.report(group_by=group_by, metrics=metrics, **parameters)
        return table(report["rows"], group_by, metrics)

    async def export(self, **parameters):
        asked = {"source_id": self.scene.source["id"], **parameters}
        answer = await self.scene.admin.get("/reports/export", params=asked)
        assert answer.is_success, answer.text
        return list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))


def table(rows, group_by, metrics):
    def pick(row, names):
        values = tuple(row[name] if name in row else row[f"{name}_id"] for name in names.split(","))
        return values if len(values) > 1 else values[0]

    return {pick(row, group_by): pick(row, metrics) for row in rows}
