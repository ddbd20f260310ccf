"""What routes read from a request beside its own parameters."""

from typing import Annotated

from fastapi import Depends, Request

from core.security.client_address import Address, client_address, parse_address
from core.stores import Stores


async def stores_of(request: Request) -> Stores:
    stores: Stores = request.app.state.stores
    return stores


StoresDep = Annotated[Stores, Depends(stores_of)]


def address_of(request: Request) -> Address:
    assert request.client is not None
    return client_address(
        request.client.host,
        ",".join(request.headers.getlist("x-forwarded-for")),
        request.app.state.stores.settings.trusted_proxies,
    )


def is_direct_loopback(request: Request) -> bool:
    """True for a caller on this machine. A proxy on this machine speaks for somebody else."""
    proxied = any(name in request.headers for name in ("forwarded", "x-forwarded-for", "x-real-ip", "via"))
    return request.client is not None and parse_address(request.client.host).is_loopback and not proxied
