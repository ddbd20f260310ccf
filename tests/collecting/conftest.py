from contextlib import AsyncExitStack

import httpx
import pytest

from api.public import role
from core.service.app import create_app
from core.settings import Settings
from core.stores import Stores
from tests.collecting.servers import DeadEnd, MozillaService, PublisherSite, Relay
from tests.scene import ORIGIN


@pytest.fixture
async def push_service(push_port):
    async with MozillaService(push_port) as service:
        yield service
    assert service.violations == []


@pytest.fixture
async def dead_end():
    async with DeadEnd() as server:
        yield server


@pytest.fixture
async def site():
    async with PublisherSite() as server:
        yield server


@pytest.fixture
async def install(new_scene, site):
    """Makes a source, and puts its snippet and worker file on the site as the admin gives them."""
    async with AsyncExitStack() as running:

        async def make(relayed=False, **source_fields):
            scene = await new_scene(**{"domain_allowlist": ["127.0.0.1"], **source_fields})
            given = await scene.get(f"/sources/{scene.source['id']}/installation")
            if relayed:
                scene.relay = await running.enter_async_context(Relay(scene.stack.public_url, scene.http))
                given |= {name: scene.relay.rewrite(given[name]) for name in ("snippet", "worker_file")}
            site.snippet, site.scripts[given["worker_path"]] = given["snippet"], given["worker_file"]
            return scene

        yield make


@pytest.fixture
async def public_api(stack):
    """A client of a public API in this process, on the stack's stores, with other settings or peer."""
    async with AsyncExitStack() as running:

        async def make(peer="127.0.0.1", **changes):
            settings = Settings(**stack.settings.model_dump() | changes)
            stores = await running.enter_async_context(Stores(settings))
            transport = httpx.ASGITransport(
                create_app("public", stores, [role.create_role(stores)]), client=(peer, 1)
            )
            client = httpx.AsyncClient(
                transport=transport, base_url="http://public", headers={"Origin": ORIGIN}
            )
            return await running.enter_async_context(client)

        yield make
