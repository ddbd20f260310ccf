from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse

from api.browser_calls import origin_of
from api.public.dependencies import CatalogDep
from core.click_domains.checking import proof_for
from core.delivery.identity import Delivery
from core.events import tracking
from core.events.bots import bot_reason
from core.service.requests import StoresDep, address_of
from core.stores.outages import unless_out

router = APIRouter(prefix="/v1/events", tags=["tracking"])

_UNCACHED = {"Cache-Control": "no-store"}


async def _delivery(
    delivery_id: UUID,
    stores: StoresDep,
    c: Annotated[str, Query(max_length=8192, description="The token in the payload's URLs.")] = "",
) -> Delivery:
    return await tracking.find_delivery(stores, delivery_id, c)


DeliveryDep = Annotated[Delivery, Depends(_delivery)]


@router.get("/impression/{delivery_id}", status_code=204)
async def impression(
    delivery: DeliveryDep, request: Request, stores: StoresDep, catalog: CatalogDep
) -> Response:
    await tracking.track(stores, catalog, delivery, "impression", origin_of(request))
    return Response(status_code=204, headers=_UNCACHED)


@router.get("/close/{delivery_id}", status_code=204)
async def close(delivery: DeliveryDep, request: Request, stores: StoresDep, catalog: CatalogDep) -> Response:
    await tracking.track(stores, catalog, delivery, "close", origin_of(request))
    return Response(status_code=204, headers=_UNCACHED)


@router.head("/click/{delivery_id}", include_in_schema=False)
@router.get("/click/{delivery_id}", status_code=302, response_class=RedirectResponse)
async def click(
    delivery: DeliveryDep,
    request: Request,
    stores: StoresDep,
    catalog: CatalogDep,
    b: Annotated[int | None, Query(ge=0, description="The button that was pressed.")] = None,
) -> Response:
    """Redirects to the creative's target once the click is stored."""
    suppressed = await unless_out(catalog.suppressed())
    bot = bot_reason(request.method, request.headers, address_of(request), suppressed)
    return RedirectResponse(await tracking.follow_click(stores, catalog, delivery, b, bot), 302, _UNCACHED)


@router.get("/click/domain/check", response_class=PlainTextResponse)
async def prove_click_domain(stores: StoresDep, c: Annotated[str, Query(max_length=64)] = "") -> Response:
    """Lets the admin tell that a click domain leads here."""
    return PlainTextResponse(proof_for(stores.settings, c), headers=_UNCACHED)


@router.get("/unsubscribe/{delivery_id}", response_class=PlainTextResponse)
async def unsubscribe(delivery: DeliveryDep, stores: StoresDep) -> Response:
    await tracking.unsubscribe(stores, delivery)
    return PlainTextResponse("You will get no more notifications from this site.", headers=_UNCACHED)
