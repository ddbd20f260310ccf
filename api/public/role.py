"""The public API: subscribing, and what browsers report of notifications."""

from fastapi import FastAPI

from api.browser_calls import allow_any_site
from api.public import subscription_routes, tracking_routes
from core.delivery.catalog import Catalog
from core.service.role import Role
from core.stores import Stores

_BODY_BYTES = 32 * 1024


def create_role(stores: Stores) -> Role:
    def install(app: FastAPI) -> None:
        app.state.catalog = Catalog(stores)
        allow_any_site(app)
        for routes in (subscription_routes, tracking_routes):
            app.include_router(routes.router)

    return Role(needs=("kafka",), install=install, body_limits={"/v1": _BODY_BYTES})
