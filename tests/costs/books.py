"""Workbooks, and traffic in the past for a scene's source."""

import io
import random
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal
from uuid import uuid4

import openpyxl
from msgspec.structs import replace

from core.delivery.identity import identity_of
from core.dsp.writing import write_dsp_records
from core.payouts.accrual import accrue
from core.postbacks.records import Received, new_postback_id, postback_record
from core.reports.rollup import mark_stale, refresh_stats
from core.stores import topics
from core.stores.clickhouse import insert
from core.stores.offsets import wait_until_written
from core.stores.publishing import publish
from models.conversions import RawRequest, no_profile
from models.dsp import DspEvent
from models.messages import TrackingEvent

TODAY = datetime.now(UTC).date()


def day(back):
    return (TODAY - timedelta(days=back)).isoformat()


def noon(back):
    return datetime.combine(TODAY - timedelta(days=back), time(12), UTC)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


class Books:
    def __init__(self, scene, stores):
        self.scene, self.stores, self.config = scene, stores, None
        self.publisher_id, self.source_id = scene.publisher["id"], scene.source["id"]

    def profile(self, country):
        return replace(
            no_profile(), source_id=self.source_id, publisher_id=self.publisher_id, country=country
        )

    async def traffic(self, back, country, impressions=0, clicks=0):
        """Returns the click ids."""
        profile = self.profile(country)
        launch, ids = random.randrange(2**30, 2**31), [str(uuid4()) for _ in range(3)]
        events = [
            TrackingEvent(launch, row, kind, noon(back), *ids, profile)
            for kind, count in (("impression", impressions), ("click", clicks))
            for row in range(count)
        ]
        await insert(self.stores, "tracking_events", events)
        await mark_stale(self.stores, [noon(back).timestamp()])
        return [identity_of(self.stores.settings.identity_key).click_id(launch, row) for row in range(clicks)]

    async def dsp_sale(self, back, country, amount):
        ids = (str(uuid4()) for _ in range(3))
        sale = DspEvent(
            random.randrange(2**30, 2**31),
            0,
            "click",
            noon(back),
            *ids,
            self.profile(country),
            Decimal(amount),
            "USD",
        )
        await write_dsp_records(self.stores, [sale])

    async def postback(self, back, query, minutes=1):
        self.config = self.config or await self.scene.post(
            "/postback-configs", name=uuid4().hex, preset="keitaro"
        )
        id = new_postback_id(noon(back) + timedelta(minutes=minutes))
        await publish(
            self.stores, [postback_record(Received(self.config["id"], id, RawRequest("GET", query)))]
        )

    async def rate(self, model, amount, back=20, **fields):
        fields = {"publisher_id": self.publisher_id, "effective_from": day(back), **fields}
        return await self.scene.post("/payout-rates", model=model, amount=amount, **fields)

    async def pay(self, amount, **fields):
        body = {"publisher_id": self.publisher_id, "amount": amount, **fields}
        return await self.scene.admin.post("/payments", json=body)

    async def settle(self):
        await wait_until_written(self.stores, topics.POSTBACKS)
        await refresh_stats(self.stores)
        await accrue(self.stores)

    async def balances(self):
        items = (await self.scene.get("/balances", publisher_id=self.publisher_id))["items"]
        return {item["currency"]: item["balance"] for item in items}

    async def entries(self):
        page = await self.scene.get("/ledger-entries", publisher_id=self.publisher_id, limit=500)
        return sorted((item["day"], item["kind"], item["amount"]) for item in page["items"])

    async def reported(self, metric, **parameters):
        await refresh_stats(self.stores)
        return (await self.scene.report(metrics=metric, **parameters))["totals"][metric]
