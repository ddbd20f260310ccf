"""The admin API: every module of `api.admin.routes`, under `/api/v1`."""

from importlib import import_module
from pkgutil import iter_modules

from fastapi import APIRouter, Depends, FastAPI

from api.admin import auth_routes, routes
from api.admin.dependencies import require_approval
from api.admin.routes import costs, creatives, exchange_rates, images, postback_configs, subscriber_imports
from api.admin.web import serve_web
from core.service.role import Role
from core.stores import Stores

_BODY_BYTES = 1024 * 1024
_SIGN_IN_BODY_BYTES = 4096
_UPLOAD_LIMITS = (
    costs.BODY_LIMITS
    | creatives.BODY_LIMITS
    | images.BODY_LIMITS
    | subscriber_imports.BODY_LIMITS
    | exchange_rates.BODY_LIMITS
    | postback_configs.BODY_LIMITS
)


def create_role(stores: Stores) -> Role:
    return Role(
        needs=("postgres", "redis", "clickhouse", "temporal"),
        install=_install,
        body_limits={"/api/v1": _BODY_BYTES, auth_routes.PATH: _SIGN_IN_BODY_BYTES, **_UPLOAD_LIMITS},
    )


def _install(app: FastAPI) -> None:
    # A route that forgets to name its permission is still closed to strangers.
    guarded = APIRouter(prefix="/api/v1", dependencies=[Depends(require_approval)])
    for module in iter_modules(routes.__path__, f"{routes.__name__}."):
        guarded.include_router(import_module(module.name).router)
    for router in (auth_routes.router, guarded):
        app.include_router(router, generate_unique_id_function=lambda route: route.name)
    serve_web(app)
