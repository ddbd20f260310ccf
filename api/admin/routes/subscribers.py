from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from api.admin.dependencies import SessionDep, requires
from core.auth.permissions import Permission
from core.service.requests import StoresDep
from core.subscribers import directory
from core.subscribers.directory import SubscriberDetail, SubscriberPage, SubscriberQuery

router = APIRouter(
    prefix="/subscribers", tags=["subscribers"], dependencies=[requires(Permission.SUBSCRIBERS_READ)]
)


@router.get("")
async def list_subscribers(
    query: Annotated[SubscriberQuery, Query()], stores: StoresDep, session: SessionDep
) -> SubscriberPage:
    return await directory.list_subscribers(stores, session, query)


@router.get("/{id}")
async def get_subscriber(id: UUID, stores: StoresDep, session: SessionDep) -> SubscriberDetail:
    return await directory.describe_subscriber(stores, session, id)
