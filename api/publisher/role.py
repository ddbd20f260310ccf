"""The publisher API: a publisher's own sources, snippets, statistics, balance and payments."""

from collections.abc import AsyncIterator
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlmodel.ext.asyncio.session import AsyncSession

from core.errors import Unauthenticated
from core.payouts import portal
from core.payouts.keys import publisher_of_key
from core.resources.listing import Page, Paging
from core.security.minute_limit import MinuteLimit
from core.service.requests import StoresDep, address_of
from core.service.role import Role
from core.stores import Stores
from models.publishers import Publisher

PATH = "/v1/publisher"

# As many as a key may be allowed. This bounds what callers without one can ask of PostgreSQL.
_CALLS_PER_ADDRESS = 6000

_BearerDep = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def _publisher(
    request: Request, response: Response, stores: StoresDep, bearer: _BearerDep
) -> Publisher:
    if bearer is None:
        raise Unauthenticated("Send your API key as `Authorization: Bearer pbk_...`.")
    request.app.state.publisher_call_limit.count(str(address_of(request)))
    response.headers["Cache-Control"] = "no-store"
    return await publisher_of_key(stores, bearer.credentials)


async def _reading(stores: StoresDep) -> AsyncIterator[AsyncSession]:
    async with stores.session() as session:
        yield session


Caller = Annotated[Publisher, Depends(_publisher)]
Session = Annotated[AsyncSession, Depends(_reading, scope="function")]
Paged = Annotated[Paging, Query()]

router = APIRouter(prefix=PATH, tags=["publisher"], dependencies=[Depends(_publisher)])


@router.get("/me")
async def get_account(caller: Caller) -> portal.OwnAccount:
    return portal.OwnAccount.model_validate(caller)


@router.get("/sources")
async def list_sources(caller: Caller, session: Session, paging: Paged) -> Page[portal.OwnSource]:
    return await portal.own_sources(session, caller.id, paging)


@router.get("/sources/{id}")
async def get_source(id: UUID, caller: Caller, session: Session) -> portal.OwnSource:
    return await portal.own_source(session, caller.id, id)


@router.get("/sources/{id}/snippet")
async def get_snippet(id: UUID, caller: Caller, session: Session, stores: StoresDep) -> portal.OwnSnippet:
    return await portal.own_snippet(session, stores.settings, caller.id, id)


@router.get("/statistics", response_model_exclude_unset=True)
async def get_statistics(
    query: Annotated[portal.OwnStatisticsQuery, Query()], caller: Caller, session: Session, stores: StoresDep
) -> portal.OwnStatistics:
    return await portal.own_statistics(stores, session, caller.id, query)


@router.get("/balance")
async def get_balance(caller: Caller, session: Session) -> portal.OwnBalance:
    return await portal.own_balance(session, caller.id)


@router.get("/payments")
async def list_payments(caller: Caller, session: Session, paging: Paged) -> Page[portal.OwnPayment]:
    return await portal.own_payments(session, caller.id, paging)


def create_role(stores: Stores) -> Role:
    def install(app: FastAPI) -> None:
        app.state.publisher_call_limit = MinuteLimit(_CALLS_PER_ADDRESS)
        app.include_router(router, generate_unique_id_function=lambda route: f"publisher_{route.name}")

    # It shares a process with subscribing and tracking, which must stay ready when these stores are away.
    return Role(needs=(), install=install)
