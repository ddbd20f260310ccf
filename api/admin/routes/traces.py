from typing import Annotated

from fastapi import APIRouter, Query

from api.admin.dependencies import SessionDep, requires
from core.auth.permissions import Permission
from core.resources.fields import Name
from core.service.requests import StoresDep
from core.traces.timeline import TraceResult, trace

router = APIRouter(tags=["traces"], dependencies=[requires(Permission.SUBSCRIBERS_READ)])


@router.get("/traces")
async def get_trace(q: Annotated[Name, Query()], stores: StoresDep, session: SessionDep) -> TraceResult:
    """`q` is a delivery, click, subscriber, transaction or postback id."""
    return await trace(stores, session, q)
