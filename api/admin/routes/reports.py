from typing import Annotated

from fastapi import APIRouter, Query

from api.admin.csv_response import CsvResponse, csv_response
from api.admin.dependencies import SessionDep, requires
from core.auth.permissions import Permission
from core.reports.query import Report, ReportExport, ReportQuery
from core.reports.running import report_batches, run_report
from core.service.requests import StoresDep

router = APIRouter(prefix="/reports", tags=["reports"], dependencies=[requires(Permission.REPORTS_READ)])


@router.get("", response_model_exclude_unset=True)
async def get_report(
    query: Annotated[ReportQuery, Query()], stores: StoresDep, session: SessionDep
) -> Report:
    return await run_report(stores, session, query)


@router.get("/export", response_class=CsvResponse)
async def export_report(export: Annotated[ReportExport, Query()], stores: StoresDep) -> CsvResponse:
    """Every row, as CSV."""
    return await csv_response("report", export.chosen or export.columns, report_batches(stores, export))
