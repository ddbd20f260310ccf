"""Asking a store or a service whether it is ready. Each probe raises unless it is."""

import asyncio
from typing import TYPE_CHECKING, get_args

from core.settings import Settings
from pushbooster.stack.errors import StackError
from pushbooster.stack.ports import LOOPBACK

if TYPE_CHECKING:
    from core.stores import StoreName

_SECONDS = 10


async def store_answers(store: "StoreName", settings: Settings) -> None:
    # Imported late, so that the stores are already starting while their clients load.
    from core.stores import Stores

    async with asyncio.timeout(_SECONDS), Stores(settings) as stores:
        await stores.ping(store)


async def port_listens(port: int, _settings: Settings) -> None:
    _, writer = await asyncio.open_connection(LOOPBACK, port)
    writer.close()


async def local_store_answers(store: "StoreName", port: int, settings: Settings) -> None:
    # Clients log and retry when they find nobody listening; a bare connection does neither.
    await port_listens(port, settings)
    await store_answers(store, settings)


async def service_answers(url: str, _: Settings) -> None:
    import aiohttp

    async with asyncio.timeout(_SECONDS), aiohttp.request("GET", f"{url}/readyz", raise_for_status=True):
        pass


async def require_stores(settings: Settings, *names: "StoreName") -> None:
    """Name the first of these stores (by default, of all) that does not answer."""
    from core.stores import StoreName

    for store in names or get_args(StoreName):
        try:
            await store_answers(store, settings)
        except Exception as error:
            cause = " ".join(str(error).split())[:200] or type(error).__name__
            raise StackError(
                f"Cannot reach {store}. Check its address in the settings. Cause: {cause}"
            ) from error
