"""Campaigns that the simulated providers fill and the simulated DSPs bid on, and a custom one."""

import logging
from typing import Any
from uuid import UUID

from sqlmodel import select

from core.campaigns.creatives import CREATIVES, CreativeCreate
from core.campaigns.resource import CAMPAIGNS, CampaignCreate
from core.dsp.configs import DSP_CONFIGS, DspConfigCreate
from core.errors import ProductError
from core.launches.starting import start_launch
from core.providers.configs import PROVIDER_CONFIGS, ProviderConfigCreate
from core.resources.context import Context
from core.stores import Stores
from models.base import utc_now
from models.dsp import DspConfig
from models.providers import ProviderConfig
from models.system import SystemSetting
from pushbooster.demo.records import Progress
from pushbooster.simulator.partners import KEY
from pushbooster.stack.ports import LOOPBACK, http_url

log = logging.getLogger(__name__)

_SETTING = "demo supply"
_SHOP_MAPPING = {
    "items": "offers",
    "external_id": "sku",
    "title": "headline",
    "body": "text",
    "target_url": "link",
    "status": "state",
    "url_replacements": {"[clickid]": "{click_id}"},
}
_VISITOR = "?ip={ip}&ua={user_agent}&lang={language}&age={days}"


async def ensure_supply(stores: Stores, progress: Progress) -> None:
    """Call this once the simulated partners listen. It launches the DSP campaign, once a day at most."""
    base = http_url(LOOPBACK, stores.settings.allowed_private_addresses[0][1]) + "/partners"
    async with stores.session() as session, session.begin():
        context = Context(session, stores.settings)
        if earlier := await session.get(SystemSetting, _SETTING):
            auction_id = earlier.value["auction_id"]
            # Something else may have taken the port since the last start.
            for config in [
                *await session.exec(select(ProviderConfig)),
                *await session.exec(select(DspConfig)),
            ]:
                url = config.endpoint_config["url"].replace(earlier.value["base"], base)
                config.endpoint_config = config.endpoint_config | {"url": url}
        else:
            auction_id = str(await _create(context, progress, base))
        await session.merge(SystemSetting(key=_SETTING, value={"base": base, "auction_id": auction_id}))
    try:
        async with stores.session() as session, session.begin():
            await start_launch(
                stores, Context(session, stores.settings), UUID(auction_id), str(utc_now().date())
            )
    except ProductError as error:
        # Whoever explores the demo may have paused it.
        log.warning("The DSP campaign was not launched: %s", error.message)


async def _create(context: Context, progress: Progress, base: str) -> UUID:
    async def provider(name: str, endpoint: dict[str, Any], **fields: Any) -> UUID:
        given = ProviderConfigCreate(name=name, endpoint_config=endpoint, **fields)
        return (await PROVIDER_CONFIGS.create(context, given)).id

    async def dsp(name: str, path: str, **fields: Any) -> UUID:
        given = DspConfigCreate(name=name, endpoint_config={"url": base + path}, **fields)
        return (await DSP_CONFIGS.create(context, given)).id

    async def campaign(name: str, description: str, source: str, title: str = "", **fields: Any) -> UUID:
        filters = {"source_ids": [progress.source_ids[source]]}
        made = await CAMPAIGNS.create(
            context, CampaignCreate(name=name, description=description, filters=filters, **fields)
        )
        if title:
            url = "https://offers.example/house?click_id={click_id}"
            await CREATIVES.create(context, CreativeCreate(campaign_id=made.id, title=title, target_url=url))
        return made.id

    stories = await provider("Story feed", {"url": f"{base}/news"}, provider_type="rss", grace_seconds=1800)
    shop = await provider(
        "Shopline offers",
        {"url": f"{base}/shop", "auth": {"kind": "header", "name": "X-Api-Key"}},
        secret=KEY,
        request_mapping={"paging": {"kind": "page", "total": "total"}},
        response_mapping=_SHOP_MAPPING,
        default_sync_interval=900,
    )
    dsp_ids = [
        await dsp("Wobbly Feeds", f"/unsteady{_VISITOR}", protocol="feed", assumed_ctr=0.015),
        await dsp("ClickYard", f"/listings{_VISITOR}", protocol="feed", assumed_ctr=0.02, floor="0.05"),
        await dsp("Northbid Exchange", "/openrtb"),
    ]
    await campaign(
        "Order updates", "Sent by API call.", "pantry-notes", "Your order is on its way", type="custom"
    )
    await campaign(
        "Stories from a feed", "Follows an RSS feed.", "tagesblick", creative_provider_config_id=stories
    )
    await campaign(
        "Shop deals, synced", "Follows a shop's API.", "pantry-notes", creative_provider_config_id=shop
    )
    return await campaign(
        "Live auction",
        "Three simulated DSPs bid on each push.",
        "daily-ledger",
        "Today's markets in one chart",
        type="dsp",
        dsp_config_ids=dsp_ids,
        dsp_floor_cpm="1",
        caps={"daily": 1200},
        rate_per_second=10,
    )
