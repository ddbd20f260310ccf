"""A simulated traffic source that is told of subscriptions and conversions, and a spare click domain."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from random import Random
from typing import Any

from aiohttp import web
from sqlmodel import select

from core.click_domains.resource import CLICK_DOMAINS, ClickDomainCreate
from core.outgoing.rules import OUTGOING_RULES, OutgoingRuleCreate
from core.resources.context import Context
from core.stores import Stores
from models.outgoing import OutgoingRule
from models.system import SystemSetting
from pushbooster.demo.records import Progress
from pushbooster.simulator import partners
from pushbooster.stack.ports import LOOPBACK, http_url

_KEY = "demo traffic source"
_SUBSCRIBED = "/postback?key=demo-key&click={traffic_click_id}&zone={subid}"
_CONVERTED = "/postback?key=demo-key&click={traffic_click_id}&id={conversion_id}&status={status}&sum={payout}"
_WORDS = {"pending": "hold", "approved": "sale", "rejected": "trash"}
# Each is a name, a sample source, and the rest of the rule.
_RULES: list[tuple[str, str, dict[str, Any]]] = [
    ("Popunder network: subscriptions", "clip-vault", {"url": _SUBSCRIBED}),
    (
        "Popunder network: sales",
        "clip-vault",
        {"url": _CONVERTED, "trigger": "conversion", "statuses": _WORDS},
    ),
    ("Native ads: subscriptions", "morning-brief", {"url": _SUBSCRIBED}),
    ("Native ads: sales", "morning-brief", {"url": _CONVERTED, "trigger": "conversion", "statuses": _WORDS}),
]


@asynccontextmanager
async def traffic_source(stores: Stores, progress: Progress) -> AsyncIterator[None]:
    """It listens where `pushbooster demo` lets the address guard through."""
    _, port = stores.settings.allowed_private_addresses[0]
    runner = web.ServerRunner(web.Server(_answer, access_log=None), shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, LOOPBACK, port).start()
        await _ensure_records(stores, progress, http_url(LOOPBACK, port))
        yield
    finally:
        await runner.cleanup()


async def _answer(request: web.BaseRequest) -> web.Response:
    """Some clicks are refused for good, and now and then it is too busy."""
    # The address guard lets only this port through, so the providers and DSPs share it.
    if partner := partners.ROUTES.get(request.path):
        return await partner(request)
    if Random(request.query.get("click")).random() < 0.06:
        return web.json_response({"error": "This click has expired."}, status=400)
    if Random().random() < 0.1:
        return web.json_response({"error": "Try again later."}, status=503)
    return web.json_response({"ok": True})


async def _ensure_records(stores: Stores, progress: Progress, origin: str) -> None:
    async with stores.session() as session, session.begin():
        context = Context(session, stores.settings)
        if earlier := await session.get(SystemSetting, _KEY):
            # Something else has taken the port since the last start.
            for rule in await session.exec(select(OutgoingRule)):
                rule.url = rule.url.replace(f"{earlier.value}/", f"{origin}/")
        else:
            for name, source, fields in _RULES:
                own = {"name": name, "source_id": progress.source_ids[source], "url": origin + fields["url"]}
                await OUTGOING_RULES.create(context, OutgoingRuleCreate(**fields | own))
            _, public_port = stores.settings.allowed_private_addresses[1]
            await CLICK_DOMAINS.create(context, ClickDomainCreate(url=f"http://localhost:{public_port}"))
        await session.merge(SystemSetting(key=_KEY, value=origin))
