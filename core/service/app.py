"""The app that every service runs in, with its health, readiness and metrics routes."""

import asyncio
from collections.abc import Sequence
from importlib.metadata import version

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from core.errors import Forbidden
from core.service.middleware import RequestMiddleware
from core.service.problems import ErrorAnswer, install_error_handlers
from core.service.requests import address_of
from core.service.role import Role
from core.stores import StoreName, Stores

_PING_SECONDS = 3


def create_app(name: str, stores: Stores, roles: Sequence[Role]) -> FastAPI:
    app = FastAPI(
        title=f"Push Booster {name}",
        version=version("pushbooster"),
        # The stock documentation pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": ErrorAnswer}},
    )
    app.state.stores = stores
    install_error_handlers(app)
    body_limits = {prefix: size for role in roles for prefix, size in role.body_limits.items()}
    app.add_middleware(RequestMiddleware, body_limits=body_limits)
    app.include_router(_operations(stores, sorted({store for role in roles for store in role.needs})))
    for role in roles:
        if role.install:
            role.install(app)
    return app


def _operations(stores: Stores, needs: Sequence[StoreName]) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    async def answers(store: StoreName) -> bool:
        try:
            await asyncio.wait_for(stores.ping(store), _PING_SECONDS)
        except Exception:
            return False
        return True

    @router.get("/healthz")
    async def healthz() -> Response:
        return JSONResponse({"status": "ok"})

    @router.get("/readyz")
    async def readyz() -> Response:
        states = dict(zip(needs, await asyncio.gather(*map(answers, needs)), strict=True))
        ready = all(states.values())
        return JSONResponse({"ready": ready, "stores": states}, 200 if ready else 503)

    @router.get("/metrics")
    async def metrics(request: Request) -> Response:
        if address_of(request).is_global:
            raise Forbidden("Metrics are served to private addresses only.")
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    return router
