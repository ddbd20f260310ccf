from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from api.admin.csv_response import CsvResponse, csv_response
from api.admin.dependencies import ContextDep, SessionDep, requires
from core.auth.permissions import Permission
from core.service.requests import StoresDep
from core.subscribers import directory, erasure, export
from core.subscribers.directory import SubscriberDetail, SubscriberPage, SubscriberQuery
from core.subscribers.selection import SubscriberSelection

router = APIRouter(
    prefix="/subscribers", tags=["subscribers"], dependencies=[requires(Permission.SUBSCRIBERS_READ)]
)


@router.get("")
async def list_subscribers(
    query: Annotated[SubscriberQuery, Query()], stores: StoresDep, session: SessionDep
) -> SubscriberPage:
    return await directory.list_subscribers(stores, session, query)


@router.get("/export", response_class=CsvResponse, dependencies=[requires(Permission.SUBSCRIBERS_EXPORT)])
async def export_subscribers(
    selection: Annotated[SubscriberSelection, Query()], stores: StoresDep, context: ContextDep
) -> CsvResponse:
    """Every match with its push credentials, as CSV that an import reads."""
    batches = await export.export_subscribers(stores, context, selection)
    return await csv_response("subscribers", export.COLUMNS, batches)


@router.delete("/{id}", status_code=204, dependencies=[requires(Permission.SUBSCRIBERS_ERASE)])
async def erase_subscriber(id: UUID, stores: StoresDep, context: ContextDep) -> None:
    """Pushes stop at once. The audit log gets `finish_erasure` when the stored data is gone."""
    await erasure.request_erasure(stores, context, id)
    await context.session.commit()
    await erasure.wait_for_blank(stores, id)


@router.get("/{id}")
async def get_subscriber(id: UUID, stores: StoresDep, session: SessionDep) -> SubscriberDetail:
    return await directory.describe_subscriber(stores, session, id)
