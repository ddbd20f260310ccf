from uuid import UUID

from fastapi import APIRouter, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel

from api.browser_calls import json_body, origin_of, read_json
from api.public.dependencies import CatalogDep
from core.errors import ProductError
from core.security.client_address import rate_limit_identity
from core.security.rate_limit import enforce_rate_limit
from core.service.metrics import SUBSCRIBE_REFUSALS
from core.service.requests import StoresDep, address_of
from core.sources.origins import require_own_site
from core.sources.sdk_config import SdkConfig, sdk_config
from core.stores.optional_redis import unless_away
from core.subscribers import ingestion
from core.subscribers.ingestion import SubscribeRequest, Visitor

router = APIRouter(tags=["subscribing"])


class Subscription(BaseModel):
    subscription_id: UUID


@router.get("/api/sdk/config")
async def get_sdk_config(
    source_id: UUID, request: Request, stores: StoresDep, catalog: CatalogDep
) -> SdkConfig:
    entry = await ingestion.find_source(catalog, source_id, None)
    require_own_site(entry.source, origin_of(request))
    return sdk_config(stores.settings, entry)


@router.post("/v1/subscribe", openapi_extra=json_body(SubscribeRequest))
async def subscribe(request: Request, stores: StoresDep, catalog: CatalogDep) -> Subscription:
    """Answers once the subscription is stored. The same endpoint always gets the same id."""
    visitor = Visitor(address_of(request), origin_of(request), request.headers.get("user-agent", ""))
    try:
        client, limit = rate_limit_identity(visitor.address), stores.settings.subscribes_per_minute
        await unless_away(enforce_rate_limit(stores.redis, "subscriptions", client, limit=limit, seconds=60))
        id = await ingestion.subscribe(stores, catalog, await read_json(request, SubscribeRequest), visitor)
    except (ProductError, RequestValidationError) as error:
        SUBSCRIBE_REFUSALS.labels(getattr(error, "code", "invalid")).inc()
        raise
    return Subscription(subscription_id=UUID(id))
