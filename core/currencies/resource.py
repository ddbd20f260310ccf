"""Editing the rate table. Every change is followed by converting what it concerns again."""

from collections.abc import Collection
from datetime import UTC, date, datetime, time
from typing import Annotated, Any
from uuid import UUID

from pydantic import Field
from sqlmodel import select

from core.currencies.amounts import Currency, Money
from core.errors import Conflict, Invalid
from core.postbacks.reprocessing import RATES_LOCK, start_reprocessing
from core.postbacks.selection import PostbackSelection
from core.reports.marks import costs_changed, rates_changed
from core.reports.query import Day
from core.resources.context import Context
from core.resources.fields import Input, RecordView, patch_of
from core.resources.listing import Filters, any_of
from core.resources.resource import Resource
from core.stores import Stores
from core.system.settings import SettingsView, read_settings, set_reporting_currency
from models.base import utc_now
from models.currencies import ExchangeRate, FormerCurrency

Rate = Annotated[Money, Field(gt=0, max_digits=21, decimal_places=12)]


class ExchangeRateCreate(Input):
    currency: Currency
    day: Day = Field(default_factory=lambda: utc_now().date(), description="In UTC. Default: today.")
    rate: Rate = Field(description="What one unit of `currency` is worth in the reporting currency.")


class ExchangeRateView(RecordView):
    base: str = Field(description="The reporting currency when the rate was entered.")
    currency: str
    day: date
    rate: Money


class ExchangeRateFilters(Filters):
    currency: list[Currency] = any_of()
    base: list[Currency] = any_of()


class ReportingCurrency(Input):
    currency: Currency


class ExchangeRates(Resource[ExchangeRate, ExchangeRateView]):
    noun = "exchange rate"
    model = ExchangeRate
    view = ExchangeRateView
    filters = ExchangeRateFilters
    searched = ("currency", "day")
    labelled_by = "currency"
    create_input = ExchangeRateCreate
    update_input = patch_of(ExchangeRateCreate, without=("currency", "day"))

    async def build(self, context: Context, values: dict[str, Any]) -> ExchangeRate:
        rate = ExchangeRate(**values, base=await hold_rates(context))
        if rate.currency == rate.base:
            raise Invalid(f"{rate.base} is the reporting currency, and needs no rate.", field="currency")
        same = select(ExchangeRate.id).filter_by(base=rate.base, currency=rate.currency, day=rate.day)
        if (await context.session.exec(same)).first():
            message = f"{rate.currency} already has a rate for {rate.day}. Edit that one."
            raise Conflict(message, code="duplicate", field="day")
        return rate


EXCHANGE_RATES = ExchangeRates()


async def add_rate(stores: Stores, context: Context, data: ExchangeRateCreate) -> ExchangeRateView:
    rate = await EXCHANGE_RATES.create(context, data)
    await convert_again(stores, context, [rate.currency], rate.day)
    return rate


async def change_rate(stores: Stores, context: Context, id: UUID, data: Input) -> ExchangeRateView:
    await hold_rates(context)
    rate = await EXCHANGE_RATES.update(context, id, data)
    await convert_again(stores, context, [rate.currency], rate.day)
    return rate


async def remove_rate(stores: Stores, context: Context, id: UUID) -> None:
    await hold_rates(context)
    rate = await EXCHANGE_RATES.get(context.session, id)
    await EXCHANGE_RATES.delete(context, id)
    await convert_again(stores, context, [rate.currency], rate.day)


async def change_reporting_currency(stores: Stores, context: Context, currency: str) -> SettingsView:
    if currency != (former := await hold_rates(context)):
        context.session.add(FormerCurrency(currency=former))
        await _revalue_aggregates(context)
        await start_reprocessing(stores, PostbackSelection(), remap=False)
    return await set_reporting_currency(context, currency)


async def hold_rates(context: Context) -> str:
    """Returns the reporting currency. Converting again waits for this transaction to end."""
    await context.take_turn(RATES_LOCK)
    return (await read_settings(context.session)).reporting_currency


async def convert_again(stores: Stores, context: Context, currencies: Collection[str], since: date) -> None:
    await _revalue_aggregates(context)
    selection = PostbackSelection(
        currency=sorted(currencies), created_from=datetime.combine(since, time(), UTC)
    )
    await start_reprocessing(stores, selection, remap=False)


async def _revalue_aggregates(context: Context) -> None:
    await costs_changed(context.session)
    await rates_changed(context.session)
