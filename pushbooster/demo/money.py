"""What the demo's traffic costs, and what its publishers are owed. One source clearly loses money."""

import asyncio
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from random import Random
from typing import Any

import structlog
from sqlalchemy import func
from sqlmodel import select

from core.blocklists.placements import block
from core.costs.options import CostReading
from core.costs.resources import COST_MAPPINGS, CostMappingCreate
from core.costs.rows import CostRow
from core.costs.stating import state_costs
from core.payouts.accrual import accrue
from core.payouts.payments import PAYMENTS, PaymentCreate
from core.payouts.rates import PAYOUT_RATES, PayoutRateCreate
from core.reports.query import ReportQuery, ReportRow
from core.reports.rollup import refresh_stats
from core.reports.running import run_report
from core.resources.context import Context
from core.stores import Stores
from core.stores.outages import is_outage
from models.base import utc_now
from models.costs import CostImport
from models.payouts import LedgerEntry
from models.sources import Source
from pushbooster.demo.records import Progress

log = structlog.get_logger(__name__)

# Each source's traffic account, and its cost as a share of what the month earned from it.
_BUYING = {
    "tagesblick": ("Native Reach", "0.45"),
    "daily-ledger": ("Native Reach", "0.32"),
    "matchday": ("PopStream", "0.55"),
    "pantry-notes": ("Native Reach", "0.72"),
    "clip-vault": ("PopStream", "2.6"),
}
_SUBID_PRICES = {"zone-2280": Decimal("0.45"), "zone-9051": Decimal("1.5"), "amp": Decimal("1.7")}
# A source of the publisher, whether the rate is for that one alone, the days since it began, and its terms.
_RATES: tuple[tuple[str, bool, int, dict[str, Any]], ...] = (
    ("tagesblick", False, 30, {"model": "revenue_share", "amount": 15}),
    ("daily-ledger", True, 12, {"model": "revenue_share", "amount": 20}),
    ("matchday", False, 30, {"model": "per_click", "amount": "0.02"}),
    ("matchday", False, 30, {"model": "per_click", "amount": "0.035", "country": "GB"}),
    ("pantry-notes", False, 30, {"model": "per_thousand_impressions", "amount": "0.6"}),
    ("clip-vault", False, 30, {"model": "per_subscriber", "amount": "0.001"}),
)
_CUT_ZONES = ("zone-1306", "zone-3390", "zone-7712")
_SYNC_NAME = "Spend sync"
_SYNC_SECONDS = 15 * 60
_CENT = Decimal("0.01")


async def ensure_money(stores: Stores, progress: Progress) -> None:
    """Does nothing the second time, so that a visitor's changes outlast a restart."""
    if progress.subscriber_prices:
        return
    first, today = progress.history_begins.date(), progress.history_ends.date()
    async with stores.session() as session, session.begin():
        context = Context(session, stores.settings)
        earned = {row.source_id: row for row in await _gained(stores, context, first, ["source"])}
        for key, (_, share) in _BUYING.items():
            row = earned[progress.source_ids[key]]
            progress.subscriber_prices[key] = Decimal(share) * row.revenue / row.unique_subscribed
        for account, rows in (await _costs(stores, context, progress, first)).items():
            file_name = f"{account.lower().replace(' ', '-')}-{first}-to-{today - timedelta(days=1)}.csv"
            await state_costs(context, file_name, "file", [row for row in rows if row.day < today])
            await state_costs(context, _SYNC_NAME, "entry", [row for row in rows if row.day >= today])
        reading = CostReading(
            account="PopStream", source_id=progress.source_ids["clip-vault"], timezone="UTC"
        )
        await COST_MAPPINGS.create(context, CostMappingCreate(name="PopStream zones", reading=reading))
        await block(context, progress.source_ids["clip-vault"], _CUT_ZONES, reason="Never paid back")
        for key, alone, days, terms in _RATES:
            source = await session.get_one(Source, progress.source_ids[key])
            scope = {"publisher_id": source.publisher_id, "source_id": source.id if alone else None}
            rate = PayoutRateCreate(**scope, **terms, effective_from=today - timedelta(days=days))
            await PAYOUT_RATES.create(context, rate)
        await progress.save(session)
    await refresh_stats(stores)
    await accrue(stores)
    await _pay_first_fortnight(stores, progress, first + timedelta(days=14))


async def _pay_first_fortnight(stores: Stores, progress: Progress, last_day: date) -> None:
    async with stores.session() as session, session.begin():
        for number, key in enumerate(("tagesblick", "matchday"), 1041):
            publisher_id = (await session.get_one(Source, progress.source_ids[key])).publisher_id
            earned = select(func.sum(LedgerEntry.amount)).where(
                LedgerEntry.publisher_id == publisher_id, LedgerEntry.day <= last_day
            )
            payment = PaymentCreate(
                publisher_id=publisher_id,
                amount=(await session.exec(earned)).one().quantize(_CENT),
                paid_on=last_day + timedelta(days=3),
                method="Bank transfer",
                reference=f"PAY-{number}",
                note=f"Earnings up to {last_day}",
            )
            await PAYMENTS.create(Context(session, stores.settings), payment)


async def keep_spending(stores: Stores, progress: Progress) -> None:
    """As a buyer's script would, it restates the days since it last ran."""
    while True:
        try:
            await _sync(stores, progress)
        except Exception as error:
            if not is_outage(error):
                raise
            log.warning("costs_put_off", error=type(error).__name__)
        await asyncio.sleep(_SYNC_SECONDS)


async def _sync(stores: Stores, progress: Progress) -> None:
    async with stores.session() as session, session.begin():
        context = Context(session, stores.settings)
        latest = select(func.max(CostImport.created_at)).where(CostImport.name == _SYNC_NAME)
        synced = (await session.exec(latest)).one()
        if utc_now() - synced > timedelta(seconds=_SYNC_SECONDS):
            for rows in (await _costs(stores, context, progress, synced.date())).values():
                await state_costs(context, _SYNC_NAME, "entry", rows)


async def _costs(
    stores: Stores, context: Context, progress: Progress, since: date
) -> dict[str, list[CostRow]]:
    """By traffic account. A day on which a source gained nobody is stated as zero."""
    gained = defaultdict(list)
    for row in await _gained(stores, context, since, ["day", "source", "subid"]):
        if row.unique_subscribed:
            gained[row.source_id, row.day].append((row.subid or "", row.unique_subscribed))
    costs = defaultdict(list)
    for key, (account, _) in _BUYING.items():
        id, price = progress.source_ids[key], progress.subscriber_prices[key]
        for day in (since + timedelta(days=days) for days in range((utc_now().date() - since).days + 1)):
            for subid, count in gained[id, day] or [("", 0)]:
                bidding = Decimal(Random(f"{key} {day} {subid}").randint(88, 112)) / 100
                amount = (count * price * bidding * _SUBID_PRICES.get(subid, 1)).quantize(_CENT)
                costs[account].append(CostRow(account, id, day, "UTC", subid, "", None, "USD", amount))
    return costs


async def _gained(stores: Stores, context: Context, since: date, group_by: list[str]) -> list[ReportRow]:
    fields = {"from": since, "timezone": "UTC", "group_by": group_by, "limit": 10_000}
    query = ReportQuery.model_validate(fields | {"metrics": ["revenue", "unique_subscribed"]})
    return (await run_report(stores, context.session, query)).rows
