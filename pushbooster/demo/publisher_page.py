"""A publisher's page on an origin of its own, where a person can subscribe their own browser."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from string import Template
from uuid import UUID

from aiohttp import web

from core.resources.context import Context
from core.sources.behaviour import SdkSettings
from core.sources.installation import Installation, installation_of
from core.sources.resource import SOURCES, SourceCreate, SourceView
from core.stores import Stores
from models.system import SystemSetting
from pushbooster.demo.records import Progress
from pushbooster.stack.ports import LOOPBACK, free_port, http_url

_KEY = "demo page"
_PAGE = Path(__file__).parents[2] / "sdk_js" / "demo" / "index.html"


@asynccontextmanager
async def publisher_page(stores: Stores, progress: Progress) -> AsyncIterator[str]:
    """Gives the page's URL. It keeps its port if it can, since a subscription belongs to an origin."""
    source, port = await _source_and_port(stores, progress)

    async def current() -> Installation:
        async with stores.session() as session:
            return installation_of(stores.settings, await SOURCES.get(session, source.id))

    async def serve(request: web.BaseRequest) -> web.Response:
        given = await current()
        if request.path == given.worker_path:
            return web.Response(text=given.worker_file, content_type="text/javascript")
        page = Template(_PAGE.read_text("utf-8")).substitute(
            snippet=given.snippet, source_url=f"{stores.settings.admin_url}/sources/{source.id}"
        )
        return web.Response(text=page, content_type="text/html")

    runner = web.ServerRunner(web.Server(serve, access_log=None), shutdown_timeout=0.1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, LOOPBACK, port).start()
        except OSError:
            await web.TCPSite(runner, LOOPBACK, port := free_port()).start()
        yield f"{http_url(LOOPBACK, port)}/?subid=my-browser"
    finally:
        await runner.cleanup()


async def _source_and_port(stores: Stores, progress: Progress) -> tuple[SourceView, int]:
    async with stores.session() as session, session.begin():
        if saved := await session.get(SystemSetting, _KEY):
            return await SOURCES.get(session, UUID(saved.value["source_id"])), saved.value["port"]
        sibling = await SOURCES.get(session, next(iter(progress.source_ids.values())))
        fields = SourceCreate(
            name="Demo page",
            publisher_id=sibling.publisher_id,
            domain_allowlist=[LOOPBACK, "localhost"],
            sdk_config=SdkSettings(title="Get notifications from The Sample Times?"),
        )
        source, port = await SOURCES.create(Context(session, stores.settings), fields), free_port()
        session.add(SystemSetting(key=_KEY, value={"source_id": str(source.id), "port": port}))
        return source, port
