"""Editing publishers' rates. Reports and the ledger follow every change, back to the rate's first day."""

from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any
from uuid import UUID

from pydantic import Field, StringConstraints
from sqlalchemy import func
from sqlmodel import select

from core.currencies.amounts import Currency, Money
from core.currencies.rates import NoRate, load_rates
from core.errors import Conflict, Invalid
from core.reports.marks import rates_changed
from core.reports.query import Day
from core.resources.context import Context
from core.resources.fields import Input, RecordView, omittable, patch_of
from core.resources.listing import Expression, Filters, any_of, name_of
from core.resources.resource import Resource
from core.system.settings import read_settings
from models.base import utc_now
from models.payouts import PayoutRate, RateModel
from models.publishers import Publisher
from models.sources import Source

CountryOrBlank = Annotated[str, StringConstraints(pattern=r"^([A-Za-z]{2})?$", to_upper=True)]


class PayoutRateCreate(Input):
    publisher_id: UUID
    model: RateModel
    amount: Annotated[Money, Field(ge=0, le=100_000, decimal_places=6)] = Field(
        description="For a revenue share a percentage, such as 70. Otherwise a price."
    )
    source_id: UUID | None = Field(None, description="Default: all of the publisher's sources.")
    country: CountryOrBlank = Field("", description="Default: every country.")
    currency: Currency = omittable("What the publisher is owed in. Default: the reporting currency.")
    effective_from: Day = Field(
        default_factory=lambda: utc_now().date(), description="In UTC. Default: today."
    )
    effective_to: Day | None = Field(None, description="Inclusive. Default: no end.")


class PayoutRateView(RecordView):
    publisher_id: UUID
    publisher_name: str
    source_id: UUID | None
    source_name: str | None
    country: str
    model: RateModel
    amount: Money
    currency: str
    effective_from: date
    effective_to: date | None


class PayoutRateFilters(Filters):
    publisher_id: list[UUID] = any_of()
    source_id: list[UUID] = any_of()
    country: list[CountryOrBlank] = any_of()
    model: list[RateModel] = any_of()


class PayoutRates(Resource[PayoutRate, PayoutRateView]):
    noun = "payout rate"
    model = PayoutRate
    view = PayoutRateView
    filters = PayoutRateFilters
    searched = ("publisher_name", "source_name", "country", "model")
    labelled_by = "model"
    create_input = PayoutRateCreate
    update_input = patch_of(PayoutRateCreate, without=("publisher_id",))
    deletable = True

    def computed(self) -> Mapping[str, Expression]:
        return {
            "publisher_name": name_of(Publisher, PayoutRate.publisher_id),
            "source_name": name_of(Source, PayoutRate.source_id),
        }

    async def build(self, context: Context, values: dict[str, Any]) -> PayoutRate:
        values["currency"] = values["currency"] or (await read_settings(context.session)).reporting_currency
        return PayoutRate(**values)

    async def check(self, context: Context, record: PayoutRate, previous: Mapping[str, Any]) -> None:
        if record.model == "revenue_share" and record.amount > 100:
            raise Invalid("A revenue share is a percentage from 0 to 100.", field="amount")
        if record.effective_to and record.effective_to < record.effective_from:
            raise Invalid("The last day is before the first.", field="effective_to")
        if "source_id" in previous and record.source_id:
            source = await context.session.get_one(Source, record.source_id)
            if source.publisher_id != record.publisher_id:
                raise Invalid(f"{source.name} belongs to another publisher.", field="source_id")
        if previous.keys() & {"currency", "effective_from"}:
            try:
                exchange = await load_rates(context.session, [record.currency])
                exchange.rate(record.currency, record.effective_from)
            except NoRate as error:
                raise Invalid(f"{error} Add one under Exchange rates.", field="currency") from error
        await _require_only_one(context, record)
        await rates_changed(context.session)

    async def delete(self, context: Context, id: UUID) -> None:
        await super().delete(context, id)
        await rates_changed(context.session)


async def _require_only_one(context: Context, rate: PayoutRate) -> None:
    await context.take_turn(f"rates of {rate.publisher_id}")
    scope = rate.model_dump(include={"publisher_id", "source_id", "country", "effective_from"})
    if await context.session.scalar(select(func.count()).select_from(PayoutRate).filter_by(**scope)) != 1:
        message = f"Another rate for the same sources and country begins on {rate.effective_from}. Edit that."
        raise Conflict(message, code="duplicate", field="effective_from")


PAYOUT_RATES = PayoutRates()
