"""What admin routes declare: a permission, and the transaction they work in."""

from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlmodel.ext.asyncio.session import AsyncSession

from core.auth.permissions import Permission
from core.auth.sessions import Caller, authenticate
from core.errors import Unauthenticated
from core.resources.context import Actor, Context
from core.service.requests import StoresDep, address_of

BearerDep = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def _caller(stores: StoresDep, bearer: BearerDep) -> Caller:
    if bearer is None:
        raise Unauthenticated("Sign in, then send the access token as `Authorization: Bearer ...`.")
    return await authenticate(stores, bearer.credentials)


CallerDep = Annotated[Caller, Depends(_caller)]


async def require_approval(caller: CallerDep) -> None:
    caller.require_approval()


def requires(permission: Permission) -> Any:
    """For a route's `dependencies`."""

    async def check(caller: CallerDep) -> None:
        caller.require(permission)

    return Depends(check)


async def _session(stores: StoresDep) -> AsyncIterator[AsyncSession]:
    async with stores.session() as session:
        yield session
        await session.commit()


# With the default scope, FastAPI would send the answer first and commit afterwards.
SessionDep = Annotated[AsyncSession, Depends(_session, scope="function")]


async def _context(request: Request, stores: StoresDep, caller: CallerDep, session: SessionDep) -> Context:
    actor = Actor(caller.user.id, caller.user.email, str(address_of(request)))
    return Context(session, stores.settings, actor)


ContextDep = Annotated[Context, Depends(_context, scope="function")]
