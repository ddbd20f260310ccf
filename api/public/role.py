"""The public API: the SDK, subscribing, and what browsers report."""

from fastapi import FastAPI

from api.browser_calls import allow_any_site
from api.public import image_routes, page_routes, script_routes, subscription_routes, tracking_routes
from core.creatives.images import ImageCache
from core.delivery.catalog import Catalog
from core.security.minute_limit import MinuteLimit
from core.service.role import Role
from core.stores import Stores
from core.subscribers.places import open_geoip

_BODY_BYTES = 32 * 1024


def create_role(stores: Stores) -> Role:
    # A wrong path should stop the start, not each visitor.
    if stores.settings.geoip_file:
        open_geoip(stores.settings.geoip_file)

    def install(app: FastAPI) -> None:
        app.state.catalog = Catalog(stores)
        app.state.page_call_limit = MinuteLimit(stores.settings.page_calls_per_minute)
        app.state.images = ImageCache(stores)
        allow_any_site(app)
        for routes in (tracking_routes, subscription_routes, page_routes, script_routes, image_routes):
            app.include_router(routes.router)

    return Role(needs=("kafka",), install=install, body_limits={"/v1": _BODY_BYTES})
