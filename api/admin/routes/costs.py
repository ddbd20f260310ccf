from uuid import UUID

from fastapi import APIRouter, Request, Response

from api.admin.dependencies import ContextDep, SessionDep, requires
from api.admin.resource_routes import listing_router, resource_router
from api.admin.uploads import FORM_BYTES, form_description, uploaded
from core.auth.permissions import Permission
from core.costs import importing
from core.costs.files import MAX_FILE_BYTES
from core.costs.importing import CostEntry, CostFileOutcome
from core.costs.options import CostImportOptions
from core.costs.preview import CostOutcome
from core.costs.resources import COST_IMPORTS, COST_MAPPINGS, COSTS, CostImportView, CostPage
from core.costs.stating import undo_import

BODY_LIMITS = {"/api/v1/cost-imports": MAX_FILE_BYTES + FORM_BYTES}

_READ, _WRITE = Permission.REPORTS_READ, Permission.COSTS_WRITE
_costs = listing_router(COSTS, "costs", _READ, page=CostPage)
_imports = listing_router(COST_IMPORTS, "cost-imports", _READ)
router = APIRouter()


@_costs.post("", status_code=201, dependencies=[requires(_WRITE)])
async def enter_costs(body: CostEntry, context: ContextDep, response: Response) -> CostOutcome:
    """Restates each source and day that the rows name, for this traffic account. A preview answers 200."""
    response.status_code = 200 if body.preview else 201
    return await importing.enter_costs(context, body)


@_imports.post(
    "", status_code=201, dependencies=[requires(_WRITE)], openapi_extra=form_description(CostImportOptions)
)
async def import_costs(request: Request, context: ContextDep, response: Response) -> CostFileOutcome:
    """CSV or XLSX with `date`, `source` and `cost`. All of it is applied, or none. A preview answers 200."""
    async with uploaded(request, CostImportOptions, MAX_FILE_BYTES) as (options, name, file):
        response.status_code = 200 if options.preview else 201
        return await importing.import_file(context, options, name, file)


@_imports.post("/{id}/undo", dependencies=[requires(_WRITE)])
async def undo_cost_import(id: UUID, context: ContextDep) -> CostImportView:
    """What it replaced is in force again, except where a later import has restated the day."""
    return await undo_import(context, id)


@router.get("/traffic-accounts", tags=["costs"], dependencies=[requires(_READ)])
async def list_traffic_accounts(session: SessionDep) -> list[str]:
    """Every account that an import has named."""
    return await importing.known_accounts(session)


for _part in (_costs, _imports, resource_router(COST_MAPPINGS, "cost-mappings", _READ, _WRITE)):
    router.include_router(_part)
