"""What a publisher may read of itself. Each view names its fields, so a new one elsewhere cannot leak."""

from datetime import date, datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import BeforeValidator, ConfigDict, Field
from sqlmodel.ext.asyncio.session import AsyncSession

from core.currencies.amounts import Money
from core.errors import Invalid
from core.payouts.ledger import Standing, balances_of
from core.payouts.payments import PAYMENTS
from core.reports.query import Day, ReportQuery, groupings_of
from core.reports.running import run_report
from core.resources.fields import Line, TimeZone, View
from core.resources.listing import Page, Paging, any_of
from core.settings import Settings
from core.sources.installation import installation_of
from core.sources.resource import SOURCES, SourceView
from core.stores import Stores
from core.system.settings import read_settings

OwnGrouping = Literal["day", "week", "month", "source", "subid", "country", "device", "platform", "browser"]


class OwnAccount(View):
    id: UUID
    name: str
    status: str


class OwnSource(View):
    id: UUID
    name: str
    slug: str
    status: str
    public_key: str
    domain_allowlist: list[str]
    created_at: datetime


class OwnSnippet(View):
    snippet: str
    worker_path: str
    worker_file: str


class OwnPayment(View):
    id: UUID
    paid_on: date
    amount: Money
    currency: str
    method: str
    reference: str


class OwnBalance(View):
    balances: list[Standing] = Field(description="One for each currency that the publisher is owed in.")


class OwnStatisticsQuery(Paging):
    model_config = ConfigDict(validate_by_name=True)

    first_day: Day | None = Field(None, alias="from", description="Inclusive. Default: from the start.")
    last_day: Day | None = Field(None, alias="to", description="Inclusive. Default: until now.")
    timezone: TimeZone = "UTC"
    group_by: Annotated[list[OwnGrouping], BeforeValidator(groupings_of)] = Field(
        ["day"], max_length=3, description="Repeat it, or separate with commas."
    )
    source_id: list[UUID] = any_of()
    subid: list[Line] = any_of()
    country: list[Line] = any_of()


class OwnFigures(View):
    visits: int
    subscribed: int
    unique_subscribed: int
    unsubscribed: int
    opt_in_rate: float | None
    impressions: int
    clicks: int
    ctr: float | None
    earnings: Money = Field(validation_alias="publisher_earnings")


class OwnRow(OwnFigures):
    """Has the keys of its groupings only."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=False)

    day: date | None = None
    week: date | None = None
    month: date | None = None
    source_id: UUID | None = None
    source_name: str | None = None
    subid: str | None = None
    country: str | None = None
    device: str | None = None
    platform: str | None = None
    browser: str | None = None


class OwnStatistics(View):
    rows: list[OwnRow]
    totals: OwnFigures
    total: int = Field(description="The number of rows on all pages.")
    timezone: str
    currency: str = Field(description="Of `earnings`.")


_METRICS = [field.validation_alias or name for name, field in OwnFigures.model_fields.items()]


async def own_sources(session: AsyncSession, publisher_id: UUID, paging: Paging) -> Page[OwnSource]:
    page = await SOURCES.page(
        session, SOURCES.query(publisher_id=[publisher_id], sort="name", **dict(paging))
    )
    return Page[OwnSource].model_validate(page.model_dump())


async def own_source(session: AsyncSession, publisher_id: UUID, id: UUID) -> OwnSource:
    return OwnSource.model_validate(await _owned(session, publisher_id, id))


async def own_snippet(session: AsyncSession, settings: Settings, publisher_id: UUID, id: UUID) -> OwnSnippet:
    return OwnSnippet.model_validate(installation_of(settings, await _owned(session, publisher_id, id)))


async def own_balance(session: AsyncSession, publisher_id: UUID) -> OwnBalance:
    balances = [Standing(**it.model_dump()) for it in await balances_of(session, publisher_id)]
    return OwnBalance(balances=balances)


async def own_payments(session: AsyncSession, publisher_id: UUID, paging: Paging) -> Page[OwnPayment]:
    query = PAYMENTS.query(publisher_id=[publisher_id], status=["paid"], sort="-paid_on", **dict(paging))
    return Page[OwnPayment].model_validate((await PAYMENTS.page(session, query)).model_dump())


async def own_statistics(
    stores: Stores, session: AsyncSession, publisher_id: UUID, asked: OwnStatisticsQuery
) -> OwnStatistics:
    if asked.first_day and asked.last_day and asked.last_day < asked.first_day:
        raise Invalid("`to` is earlier than `from`.", field="to")
    fixed = {"publisher_id": [publisher_id], "metrics": _METRICS}
    report = await run_report(stores, session, ReportQuery.model_validate(dict(asked) | fixed))
    currency = (await read_settings(session)).reporting_currency
    return OwnStatistics.model_validate(report.model_dump(exclude_unset=True) | {"currency": currency})


async def _owned(session: AsyncSession, publisher_id: UUID, id: UUID) -> SourceView:
    source = await SOURCES.get(session, id)
    if source.publisher_id != publisher_id:
        raise SOURCES.not_found(id)
    return source
