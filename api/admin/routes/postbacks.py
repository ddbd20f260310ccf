from typing import Annotated, Any, Literal
from uuid import UUID

from fastapi import APIRouter, Query
from pydantic import create_model

from api.admin.csv_response import CsvResponse, csv_response
from api.admin.dependencies import ContextDep, SessionDep, requires
from api.admin.resource_routes import taking
from core.auth.permissions import Permission
from core.postbacks import inbox
from core.postbacks.inbox import PostbackPage, PostbackQuery, PostbackView, SortedPostbacks
from core.postbacks.inspecting import PostbackDetail, describe_postback
from core.replays.jobs import ReplayJobView, start_job
from core.replays.postbacks import PostbackReplay
from core.resources.listing import any_of
from core.service.requests import StoresDep

router = APIRouter(
    prefix="/postbacks", tags=["postbacks"], dependencies=[requires(Permission.POSTBACKS_READ)]
)

_Column: Any = Literal.__getitem__(tuple(PostbackView.model_fields))
_Export = create_model("PostbackExport", __base__=SortedPostbacks, columns=(list[_Column], any_of()))


@router.get("")
async def list_postbacks(
    query: Annotated[PostbackQuery, Query()], stores: StoresDep, session: SessionDep
) -> PostbackPage:
    return await inbox.list_postbacks(stores, session, query)


@router.get("/export", response_class=CsvResponse)
@taking(query=Annotated[_Export, Query()])
async def export_postbacks(query: Any, stores: StoresDep) -> CsvResponse:
    columns = query.columns or list(PostbackView.model_fields)
    return await csv_response("postbacks", columns, inbox.export_postbacks(stores, query))


@router.post("/reprocess", status_code=202, dependencies=[requires(Permission.POSTBACKS_REPROCESS)])
async def reprocess_postbacks(body: PostbackReplay, stores: StoresDep, context: ContextDep) -> ReplayJobView:
    """Reads the matching postbacks again, by their configs' present mappings. Nothing counts twice."""
    return await start_job(stores, context, body)


@router.get("/{id}")
async def get_postback(id: UUID, stores: StoresDep, session: SessionDep) -> PostbackDetail:
    return await describe_postback(stores, session, id)
