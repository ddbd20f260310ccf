"""Runs one or more service roles in this process."""

import asyncio
import gc
import signal
from collections.abc import Sequence
from importlib import import_module

import uvicorn
import uvloop

from core.service.app import create_app
from core.service.logs import configure_logs
from core.settings import Settings
from core.stores import Stores

# Imported on demand, so that a process loads only what its roles use.
ROLE_MODULES = {
    "admin": "api.admin.role",
    "public": "api.public.role",
    "payload": "api.payload.role",
    "postbacks": "api.postbacks.role",
    "publisher": "api.publisher.role",
    "worker": "workers.temporal_worker",
    "sender": "workers.sender.role",
    "retry-mover": "workers.retry_mover",
    "writer": "workers.event_writer",
}


def serve(settings: Settings, role_names: Sequence[str], host: str, port: int) -> None:
    """Returns after SIGTERM or SIGINT, once work in hand is finished. Raises if a role's loop dies."""
    name = "+".join(role_names)
    configure_logs(name, settings.log_level)
    uvloop.run(_serve(settings, name, role_names, host, port))


async def _serve(settings: Settings, name: str, role_names: Sequence[str], host: str, port: int) -> None:
    # Uvicorn raises the signal again once it has stopped, which would cut the loops' clean-up short.
    for stop_signal in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop_signal, lambda *_: None)
    async with Stores(settings) as stores:
        roles = [import_module(ROLE_MODULES[role]).create_role(stores) for role in role_names]
        config = uvicorn.Config(
            create_app(name, stores, roles),
            host=host,
            port=port,
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            # Longer than proxies keep an idle connection, so that it is never we who close it under them.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=10,
        )
        # The imported modules live for ever; without this every full collection walks them.
        gc.freeze()
        async with asyncio.TaskGroup() as group:
            loops = [group.create_task(role.run()) for role in roles if role.run]
            await uvicorn.Server(config).serve()
            for loop in loops:
                loop.cancel()
