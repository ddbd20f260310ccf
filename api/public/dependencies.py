from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.exceptions import RequestValidationError
from prometheus_client import Counter
from starlette.exceptions import HTTPException

from api.browser_calls import origin_of
from core.delivery.catalog import Catalog
from core.errors import ProductError
from core.security.client_address import parse_address, rate_limit_identity
from core.service.requests import StoresDep, address_of
from core.subscribers.visitors import Visitor


async def _catalog(request: Request) -> Catalog:
    catalog: Catalog = request.app.state.catalog
    return catalog


async def _visitor(request: Request, stores: StoresDep) -> Visitor:
    assert request.client is not None
    peer = parse_address(request.client.host)
    trusted = any(peer in network for network in stores.settings.trusted_proxies)
    return Visitor(address_of(request), origin_of(request), request.headers, trusted)


CatalogDep = Annotated[Catalog, Depends(_catalog)]
VisitorDep = Annotated[Visitor, Depends(_visitor)]


async def limit_page_calls(request: Request, visitor: VisitorDep) -> None:
    request.app.state.page_call_limit.count(rate_limit_identity(visitor.address))


def counting_refusals(counter: Counter) -> Any:
    """For a route's `dependencies`, first in the list."""

    async def count() -> AsyncIterator[None]:
        try:
            yield
        except (ProductError, RequestValidationError, HTTPException) as error:
            code = "too_large" if isinstance(error, HTTPException) else getattr(error, "code", "invalid")
            counter.labels(code).inc()
            raise

    return Depends(count, scope="function")
