from uuid import UUID

from fastapi import APIRouter, Request
from pydantic import BaseModel

from api.browser_calls import json_body, read_json
from api.public.dependencies import CatalogDep, VisitorDep, counting_refusals
from core.security.client_address import rate_limit_identity
from core.security.rate_limit import enforce_rate_limit
from core.service.metrics import SUBSCRIBE_REFUSALS
from core.service.requests import StoresDep
from core.stores.optional_redis import unless_away
from core.subscribers import ingestion
from core.subscribers.ingestion import SubscribeRequest

router = APIRouter(tags=["subscribing"], dependencies=[counting_refusals(SUBSCRIBE_REFUSALS)])


class Subscription(BaseModel):
    subscription_id: UUID


@router.post("/v1/subscribe", openapi_extra=json_body(SubscribeRequest))
async def subscribe(
    request: Request, stores: StoresDep, catalog: CatalogDep, visitor: VisitorDep
) -> Subscription:
    """Answers once the subscription is stored. The same endpoint always gets the same id."""
    client, limit = rate_limit_identity(visitor.address), stores.settings.subscribes_per_minute
    await unless_away(enforce_rate_limit(stores.redis, "subscriptions", client, limit=limit, seconds=60))
    id = await ingestion.subscribe(stores, catalog, await read_json(request, SubscribeRequest), visitor)
    return Subscription(subscription_id=UUID(id))
