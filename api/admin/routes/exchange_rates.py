from typing import Any
from uuid import UUID

from fastapi import Request

from api.admin.dependencies import ContextDep, requires
from api.admin.resource_routes import listing_router, taking
from api.admin.uploads import FORM_BYTES, form_description, uploaded
from core.auth.permissions import Permission
from core.currencies import resource
from core.currencies.importing import MAX_FILE_BYTES, RateImport, RateImportResult, import_rates
from core.currencies.resource import EXCHANGE_RATES, ExchangeRateCreate, ExchangeRateView, ReportingCurrency
from core.service.requests import StoresDep
from core.system.settings import SettingsView

BODY_LIMITS = {"/api/v1/exchange-rates/import": MAX_FILE_BYTES + FORM_BYTES}

router = listing_router(EXCHANGE_RATES, "exchange-rates", Permission.REPORTS_READ)
_WRITERS = [requires(Permission.EXCHANGE_RATES_WRITE)]


@router.post("", status_code=201, dependencies=_WRITERS)
async def create_exchange_rate(
    body: ExchangeRateCreate, stores: StoresDep, context: ContextDep
) -> ExchangeRateView:
    """As after every change of rates, the postbacks that it concerns are converted again."""
    return await resource.add_rate(stores, context, body)


@router.post("/import", dependencies=_WRITERS, openapi_extra=form_description(RateImport))
async def import_exchange_rates(request: Request, stores: StoresDep, context: ContextDep) -> RateImportResult:
    """CSV with the columns `date`, `currency` and `rate`. All of it is stored, or none."""
    async with uploaded(request, RateImport, MAX_FILE_BYTES) as (options, name, file):
        return await import_rates(stores, context, options, name, file)


@router.put("/reporting-currency", dependencies=[requires(Permission.SETTINGS_WRITE)])
async def set_reporting_currency(
    body: ReportingCurrency, stores: StoresDep, context: ContextDep
) -> SettingsView:
    """Converts every postback again. One with no rate to the new currency is flagged until it has one."""
    return await resource.change_reporting_currency(stores, context, body.currency)


@router.patch("/{id}", dependencies=_WRITERS)
@taking(body=EXCHANGE_RATES.update_input)
async def update_exchange_rate(
    id: UUID, body: Any, stores: StoresDep, context: ContextDep
) -> ExchangeRateView:
    return await resource.change_rate(stores, context, id, body)


@router.delete("/{id}", status_code=204, dependencies=_WRITERS)
async def delete_exchange_rate(id: UUID, stores: StoresDep, context: ContextDep) -> None:
    await resource.remove_rate(stores, context, id)
