"""The demo's postbacks: a month of them through the writer's own code, then live ones through the route."""

import asyncio
import hashlib
import math
from collections.abc import AsyncIterator
from datetime import datetime, timedelta
from decimal import Decimal
from urllib.parse import urlencode
from uuid import UUID

import aiohttp
import structlog

from core.conversions.writing import write_postbacks
from core.currencies.resource import EXCHANGE_RATES, ExchangeRateCreate
from core.delivery.identity import identity_of
from core.postbacks.configs import POSTBACK_CONFIGS, PostbackConfigCreate
from core.postbacks.installation import describe_config
from core.postbacks.intake import PATH
from core.postbacks.parameters import MASK
from core.postbacks.records import Received, microseconds, new_postback_id
from core.resources.context import Context
from core.stores import Stores
from core.stores.clickhouse import select
from core.stores.outages import is_outage
from models.base import utc_now
from models.conversions import RawRequest
from pushbooster.demo.networks import LONGEST_WAIT, NETWORKS, OFFERS, reports_of
from pushbooster.demo.records import Progress
from pushbooster.demo.schedule import HISTORY_DAYS

log = structlog.get_logger(__name__)

_TICK_SECONDS = 3
# A click is stored a moment after it is made, and its first postback must not be passed over meanwhile.
_LAG = timedelta(seconds=5)
_CLICKS = """
SELECT launch, row, campaign_id, at FROM tracking_events FINAL
WHERE kind = 'click' AND at >= fromUnixTimestamp64Micro({since:Int64})
"""


async def ensure_networks(context: Context, progress: Progress) -> None:
    if progress.postback_config_ids:
        return
    for key, network in NETWORKS.items():
        campaign_ids = [progress.campaign_ids[name] for name, offer in OFFERS.items() if offer.network == key]
        fields = PostbackConfigCreate(
            name=network.name, preset=network.preset, currency=network.currency, campaign_ids=campaign_ids
        )
        progress.postback_config_ids[key] = (await POSTBACK_CONFIGS.create(context, fields)).id
    for days in range(0, HISTORY_DAYS, 7):
        day = progress.history_begins.date() + timedelta(days=days)
        rate = Decimal(10_850 + round(120 * math.sin(days))).scaleb(-4)
        await EXCHANGE_RATES.create(context, ExchangeRateCreate(currency="EUR", day=day, rate=rate))
    await progress.save(context.session)


async def add_past_postbacks(stores: Stores, progress: Progress) -> None:
    records = []
    async for at, config_id, parameters in _due(
        stores, progress, progress.history_begins, progress.history_ends
    ):
        query = f"token={MASK}&{urlencode(parameters)}"
        # The same id every time, so that a load which was broken off adds none twice.
        id = new_postback_id(at, int.from_bytes(hashlib.sha256(query.encode()).digest()[:8]))
        records.append(Received(str(config_id), id, RawRequest("GET", query, address="198.51.100.20")))
    await write_postbacks(stores, records)


async def keep_posting_back(stores: Stores, http: aiohttp.ClientSession, progress: Progress) -> None:
    """After a restart it goes on from the latest stored postback, as a network would retry."""
    [(latest,)] = await select(stores, tuple[datetime], "SELECT max(at) FROM postbacks WHERE NOT test", {})
    since = max(progress.history_ends, latest - _LAG)
    while True:
        await asyncio.sleep(_TICK_SECONDS)
        until = utc_now() - _LAG
        try:
            async for _, config_id, parameters in _due(stores, progress, since, until):
                await _post_back(stores, http, config_id, parameters)
            since = max(since, until)
        except Exception as error:
            if not (is_outage(error) or isinstance(error, aiohttp.ClientError)):
                raise
            log.warning("postbacks_put_off", error=type(error).__name__)


async def _post_back(
    stores: Stores, http: aiohttp.ClientSession, config_id: UUID, parameters: dict[str, str]
) -> None:
    # Read each time, since a visitor may regenerate it.
    async with stores.session() as session:
        token = (await describe_config(stores.settings, session, config_id)).token or ""
    url = f"{stores.settings.public_url}{PATH}/{config_id}"
    async with http.get(url, params={"token": token, **parameters}) as answer:
        if answer.status >= 500:
            answer.raise_for_status()


async def _due(
    stores: Stores, progress: Progress, since: datetime, until: datetime
) -> AsyncIterator[tuple[datetime, UUID, dict[str, str]]]:
    identity = identity_of(stores.settings.identity_key)
    keys = {id: key for key, id in progress.campaign_ids.items()}
    clicks = await select(
        stores, tuple[int, int, UUID, datetime], _CLICKS, {"since": microseconds(since - LONGEST_WAIT)}
    )
    due = [
        (at, progress.postback_config_ids[OFFERS[key].network], parameters)
        for launch, row, campaign_id, clicked_at in clicks
        if (key := keys.get(campaign_id))
        for at, parameters in reports_of(
            key, identity.click_id(launch, row), clicked_at, clicked_at > progress.history_ends
        )
        if since <= at < until
    ]
    for report in sorted(due, key=lambda report: report[0]):
        yield report
