from typing import Annotated

from fastapi import APIRouter, Query

from api.admin.csv_response import CsvResponse, csv_response
from api.admin.dependencies import SessionDep, requires
from core.auth.permissions import Permission
from core.cohorts.query import CohortExport, CohortQuery, Cohorts
from core.cohorts.running import cohort_batches, run_cohorts
from core.service.requests import StoresDep

router = APIRouter(prefix="/cohorts", tags=["reports"], dependencies=[requires(Permission.REPORTS_READ)])


@router.get("", response_model_exclude_unset=True)
async def get_cohorts(
    query: Annotated[CohortQuery, Query()], stores: StoresDep, session: SessionDep
) -> Cohorts:
    """What the subscribers of the given dates have cost and earned since, day by day."""
    return await run_cohorts(stores, session, query)


@router.get("/export", response_class=CsvResponse)
async def export_cohorts(selection: Annotated[CohortExport, Query()], stores: StoresDep) -> CsvResponse:
    """Every row, as CSV."""
    return await csv_response(
        "cohorts", selection.columns or selection.fields, cohort_batches(stores, selection)
    )
