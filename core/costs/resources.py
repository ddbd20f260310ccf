"""Costs, their imports and saved mappings, as the admin API lists them."""

from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal
from uuid import UUID

from pydantic import Field
from sqlalchemy import func, select
from sqlmodel import col
from sqlmodel.ext.asyncio.session import AsyncSession

from core.costs.in_force import value_of_cost
from core.costs.options import CostReading
from core.currencies.amounts import Currency, Money
from core.resources.fields import Input, Line, Name, RecordView, View, patch_of
from core.resources.listing import DatedFilters, Expression, Filters, Listing, Page, any_of, count_of, name_of
from core.resources.resource import Resource
from models.campaigns import Campaign
from models.costs import Cost, CostImport, CostMapping
from models.sources import Source

Origin = Literal["file", "entry"]
ImportStatus = Literal["applied", "undone"]


class CostView(RecordView):
    day: date
    timezone: str
    account: str
    source_id: UUID
    source_name: str
    subid: str
    country: str
    campaign_id: UUID | None
    campaign_name: str | None
    amount: Money
    currency: str
    value: Money | None = Field(description="In the reporting currency. Null while there is no rate to it.")
    in_force: bool
    import_id: UUID
    import_name: str


class CostFilters(DatedFilters):
    in_force: bool = Field(True, description="False lists the costs that were replaced or undone.")
    import_id: list[UUID] = any_of()
    source_id: list[UUID] = any_of()
    campaign_id: list[UUID] = any_of()
    account: list[Line] = any_of()
    subid: list[Line] = any_of()
    country: list[Line] = any_of()
    currency: list[Currency] = any_of()


class CostTotals(View):
    value: Money
    unconverted: int = Field(description="Costs that count as nothing until their currency has a rate.")


class CostPage(Page[CostView]):
    totals: CostTotals = Field(description="Of every match, not only this page.")


class Costs(Listing[CostView]):
    noun = "cost"
    model = Cost
    view = CostView
    filters = CostFilters
    searched = ("source_name", "account", "subid", "country", "campaign_name")
    then_by = ("source_id", "account", "subid", "country")

    def computed(self) -> Mapping[str, Expression]:
        return {
            "source_name": name_of(Source, Cost.source_id),
            "campaign_name": name_of(Campaign, Cost.campaign_id),
            "import_name": name_of(CostImport, Cost.import_id),
            "value": value_of_cost(),
        }

    async def page(self, session: AsyncSession, query: Any) -> CostPage:
        value = self.columns["value"]
        sums = select(func.coalesce(func.sum(value), 0), func.count() - func.count(value))
        found = await (await session.connection()).execute(
            sums.select_from(self.table).where(*self._where(query))
        )
        total, unconverted = found.one()
        page = await super().page(session, query)
        return CostPage(**dict(page), totals=CostTotals(value=Decimal(total), unconverted=unconverted))


class CostImportView(RecordView):
    name: str
    origin: Origin
    status: ImportStatus
    created_by: str
    accounts: list[str]
    first_day: date
    last_day: date
    row_count: int
    rows_in_force: int = Field(description="Those that no later import has replaced.")
    totals: dict[str, Money] = Field(description="By currency.")
    undone_at: datetime | None


class CostImportFilters(Filters):
    status: list[ImportStatus] = any_of()
    origin: list[Origin] = any_of()


class CostImports(Listing[CostImportView]):
    noun = "cost import"
    model = CostImport
    view = CostImportView
    filters = CostImportFilters
    searched = ("name", "accounts", "created_by")

    def computed(self) -> Mapping[str, Expression]:
        return {"rows_in_force": count_of(Cost, Cost.import_id == CostImport.id, col(Cost.in_force))}


class CostMappingCreate(Input):
    name: Name
    reading: CostReading = Field(CostReading(), description="Replaced as a whole.")


class CostMappingView(RecordView):
    name: str
    reading: CostReading


class CostMappings(Resource[CostMapping, CostMappingView]):
    noun = "cost mapping"
    model = CostMapping
    view = CostMappingView
    create_input = CostMappingCreate
    update_input = patch_of(CostMappingCreate)
    deletable = True


COSTS, COST_IMPORTS, COST_MAPPINGS = Costs(), CostImports(), CostMappings()
