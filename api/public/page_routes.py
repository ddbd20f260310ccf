"""What the script and the worker call beside subscribing. The routes share one rate limit."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Query, Request, Response

from api.browser_calls import json_body, read_json
from api.public.dependencies import CatalogDep, VisitorDep, counting_refusals, limit_page_calls
from core.delivery.payloads import TriggerRequest
from core.events import site_events, tracking
from core.events.site_events import CustomReport, FunnelReport
from core.service.metrics import PAGE_CALL_REFUSALS
from core.service.requests import StoresDep
from core.sources import trial_pushes
from core.sources.origins import require_own_site
from core.sources.sdk_config import SdkConfig, sdk_config
from core.subscribers import ingestion
from core.subscribers.ingestion import UnsubscribeRequest
from core.subscribers.visitors import find_source, wrong_key

router = APIRouter(
    tags=["pages"], dependencies=[counting_refusals(PAGE_CALL_REFUSALS), Depends(limit_page_calls)]
)


@router.get("/api/sdk/config")
async def get_sdk_config(
    source_id: UUID,
    response: Response,
    stores: StoresDep,
    catalog: CatalogDep,
    visitor: VisitorDep,
    publisher_key: Annotated[str | None, Query(description="If given, it is checked.")] = None,
) -> SdkConfig:
    entry = await find_source(catalog, source_id, None)
    require_own_site(entry.source, visitor.origin)
    if publisher_key not in (None, entry.source.public_key):
        raise wrong_key()
    response.headers["Cache-Control"] = "no-store"
    return sdk_config(stores.settings, entry)


@router.post("/v1/unsubscribe", status_code=204, openapi_extra=json_body(UnsubscribeRequest))
async def unsubscribe(request: Request, stores: StoresDep, catalog: CatalogDep, visitor: VisitorDep) -> None:
    """With a wrong `auth` the answer is the same, and nothing changes."""
    await ingestion.unsubscribe(stores, catalog, await read_json(request, UnsubscribeRequest), visitor)


@router.post("/v1/events/funnel", status_code=204, openapi_extra=json_body(FunnelReport))
async def funnel(request: Request, stores: StoresDep, catalog: CatalogDep, visitor: VisitorDep) -> None:
    await site_events.note_steps(stores, catalog, await read_json(request, FunnelReport), visitor)


@router.post("/v1/events/custom", status_code=204, openapi_extra=json_body(CustomReport))
async def custom(request: Request, stores: StoresDep, catalog: CatalogDep, visitor: VisitorDep) -> None:
    await site_events.note_custom_event(stores, catalog, await read_json(request, CustomReport), visitor)


@router.post("/v1/events/fallback", status_code=204, openapi_extra=json_body(TriggerRequest))
async def fallback(request: Request, stores: StoresDep, catalog: CatalogDep, visitor: VisitorDep) -> None:
    """The worker showed the source's fallback for this trigger, which may have expired since."""
    trigger_id = (await read_json(request, TriggerRequest)).trigger_id
    if trigger_id.startswith(trial_pushes.TRIGGER_PREFIX):
        id = trigger_id.removeprefix(trial_pushes.TRIGGER_PREFIX)
        await trial_pushes.note_sighting(stores.redis, id, "fallback")
    else:
        await tracking.track_fallback(stores, catalog, trigger_id, visitor.origin)


@router.get("/v1/events/test/{id}/shown", status_code=204)
async def test_push_shown(id: str, stores: StoresDep) -> None:
    await trial_pushes.note_sighting(stores.redis, id, "shown")


@router.get("/v1/events/test/{id}/clicked")
async def test_push_clicked(id: str, stores: StoresDep) -> Response:
    await trial_pushes.note_sighting(stores.redis, id, "clicked")
    return Response("The test notification works.", media_type="text/plain")
