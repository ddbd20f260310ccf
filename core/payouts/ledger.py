"""The ledger, and balances, which are nothing but its sums."""

from collections.abc import Mapping
from datetime import date, datetime
from functools import cached_property
from typing import Annotated, Any
from uuid import UUID

from pydantic import Field
from sqlalchemy import Uuid, cast, func, select
from sqlmodel import SQLModel
from sqlmodel.ext.asyncio.session import AsyncSession

from core.currencies.amounts import Currency, Money
from core.errors import Invalid
from core.resources.context import Context
from core.resources.fields import Input, Name, RecordView, View, omittable
from core.resources.listing import DatedFilters, Expression, Filters, Listing, Page, any_of, name_of, table_of
from core.resources.resource import Resource
from core.system.settings import read_settings
from models.base import utc_now
from models.payouts import EntryKind, LedgerEntry, Payment
from models.publishers import Publisher
from models.sources import Source

ACCRUED_KINDS = ("earning", "reversal")
_PAID_KINDS = ("payment", "payment_void")


class AdjustmentCreate(Input):
    publisher_id: UUID
    amount: Annotated[Money, Field(max_digits=18, decimal_places=6)] = Field(
        description="Positive for a bonus or an opening balance, negative for a deduction."
    )
    note: Name
    currency: Currency = omittable("Default: that of the publisher's balance.")


class LedgerEntryView(RecordView):
    publisher_id: UUID
    publisher_name: str
    source_id: UUID | None
    source_name: str | None
    payment_id: UUID | None
    kind: EntryKind
    day: date = Field(description="In UTC: when it was earned, paid or adjusted.")
    amount: Money = Field(description="Positive is owed to the publisher.")
    currency: str
    note: str


class LedgerFilters(DatedFilters):
    publisher_id: list[UUID] = any_of()
    source_id: list[UUID] = any_of()
    kind: list[EntryKind] = any_of()
    currency: list[Currency] = any_of()


class LedgerPage(Page[LedgerEntryView]):
    totals: dict[str, Money] = Field(description="By currency, of every match.")


class Ledger(Resource[LedgerEntry, LedgerEntryView]):
    """People add only adjustments here, and change nothing."""

    noun = "ledger entry"
    model = LedgerEntry
    view = LedgerEntryView
    filters = LedgerFilters
    searched = ("publisher_name", "source_name", "note")
    then_by = ("publisher_id", "source_id", "created_at")
    labelled_by = "note"

    def computed(self) -> Mapping[str, Expression]:
        return {
            "publisher_name": name_of(Publisher, LedgerEntry.publisher_id),
            "source_name": name_of(Source, LedgerEntry.source_id),
        }

    async def page(self, session: AsyncSession, query: Any) -> LedgerPage:
        entries = self.table.c
        sums = select(entries.currency, func.sum(entries.amount)).where(*self._where(query))
        found = await (await session.connection()).execute(sums.group_by(entries.currency))
        totals = {row[0]: row[1] for row in found}
        return LedgerPage(**dict(await super().page(session, query)), totals=totals)

    async def build(self, context: Context, values: dict[str, Any]) -> LedgerEntry:
        if not values["amount"]:
            raise Invalid("An adjustment cannot be zero.", field="amount")
        values["currency"] = values["currency"] or await usual_currency(context, values["publisher_id"])
        return LedgerEntry(**values, kind="adjustment", day=utc_now().date())


class Balance(SQLModel):
    """No table: a publisher's entries in one currency, summed."""


class Standing(View):
    currency: str
    earned: Money = Field(description="Earnings less reversals.")
    adjusted: Money
    paid: Money
    balance: Money = Field(description="What is owed: `earned` and `adjusted` less `paid`.")


class BalanceView(Standing):
    id: UUID
    created_at: datetime = Field(description="Of the first entry.")
    publisher_id: UUID
    publisher_name: str
    last_paid_on: date | None


class BalanceFilters(Filters):
    publisher_id: list[UUID] = any_of()
    currency: list[Currency] = any_of()


class Balances(Listing[BalanceView]):
    noun = "balance"
    model = Balance
    view = BalanceView
    filters = BalanceFilters
    searched = ("publisher_name",)

    @cached_property
    def table(self) -> Any:
        entries = table_of(LedgerEntry).c

        def total(*kinds: str) -> Expression:
            return func.coalesce(func.sum(entries.amount).filter(entries.kind.in_(kinds)), 0)

        sums = select(
            cast(func.md5(func.concat(entries.publisher_id, entries.currency)), Uuid).label("id"),
            func.min(entries.created_at).label("created_at"),
            entries.publisher_id,
            entries.currency,
            total(*ACCRUED_KINDS).label("earned"),
            total("adjustment").label("adjusted"),
            (-total(*_PAID_KINDS)).label("paid"),
            func.sum(entries.amount).label("balance"),
        )
        return sums.group_by(entries.publisher_id, entries.currency).subquery("balances")

    def computed(self) -> Mapping[str, Expression]:
        own, payments = self.table.c, table_of(Payment)
        last = select(func.max(payments.c.paid_on)).where(
            payments.c.publisher_id == own.publisher_id,
            payments.c.currency == own.currency,
            payments.c.status == "paid",
        )
        return {
            "publisher_name": name_of(Publisher, own.publisher_id),
            "last_paid_on": last.correlate_except(payments).scalar_subquery(),
        }


LEDGER, BALANCES = Ledger(), Balances()


async def balances_of(session: AsyncSession, publisher_id: UUID) -> list[BalanceView]:
    query = BALANCES.query(publisher_id=[publisher_id], sort="currency", limit=500)
    return (await BALANCES.page(session, query)).items


async def usual_currency(context: Context, publisher_id: UUID) -> str:
    currencies = [balance.currency for balance in await balances_of(context.session, publisher_id)]
    if len(currencies) > 1:
        raise Invalid(
            f"The publisher has balances in {' and '.join(currencies)}. Name one.", field="currency"
        )
    return currencies[0] if currencies else (await read_settings(context.session)).reporting_currency
