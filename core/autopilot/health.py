"""A rule's figures about the system itself."""

from datetime import datetime, timedelta
from decimal import Decimal
from typing import cast

from sqlalchemy import exists, func, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.autopilot.deciding import Key
from core.autopilot.measures import as_decimal
from core.autopilot.tables import Table
from core.resources.listing import table_of
from core.stores import Stores
from core.system.lag import read_lag
from core.system.pulse import read_insert_latency
from models.campaigns import Campaign
from models.providers import ProviderSync

_LAG_KEPT = timedelta(days=8)


async def lag_now(stores: Stores, at: datetime) -> Table:
    """Also keeps each hour's highest, since the broker has no history for a backtest to read."""
    groups = [it for it in await read_lag(stores) if not it.by_design]
    highest = {
        "broker_lag": max(it.records for it in groups),
        "broker_wait": max(it.waiting_seconds for it in groups),
    }
    key = _lag_key(at)
    pipeline = stores.redis.pipeline()
    pipeline.zadd(key, highest, gt=True)
    pipeline.expire(key, _LAG_KEPT)
    await pipeline.execute()
    return Table({Key(): {name: Decimal(value) for name, value in highest.items()}})


async def lag_before(stores: Stores, at: datetime) -> Table:
    """The highest in the hour of the clock that runs up to `at`."""
    key = _lag_key(at - timedelta(microseconds=1))
    kept = cast(list[tuple[bytes, float]], await stores.redis.zrange(key, 0, -1, withscores=True))
    if not kept:
        return Table(missing="Broker lag is recorded only while some rule is not paused.")
    return Table({Key(): {name.decode(): Decimal(int(value)) for name, value in kept}})


async def insert_latency(stores: Stores, at: datetime, seconds: int) -> Table:
    latency = await read_insert_latency(stores, seconds // 60, at.timestamp())
    return Table({Key(): {"insert_latency": as_decimal(latency.mean_ms)}})


async def failed_syncs(session: AsyncSession, at: datetime) -> Table:
    """Campaigns that have stopped using the provider will never sync again, and so do not count."""
    syncs, campaigns = table_of(ProviderSync).c, table_of(Campaign).c
    later = table_of(ProviderSync).alias().c
    mended = exists().where(
        later.campaign_id == syncs.campaign_id,
        later.status == "succeeded",
        later.finished_at > syncs.finished_at,
        later.finished_at <= at,
    )
    streaks = (
        select(syncs.config_id, func.count())
        .where(syncs.status.in_(("failed", "partial", "held")), syncs.finished_at <= at, ~mended)
        .where(campaigns.id == syncs.campaign_id, campaigns.creative_provider_config_id == syncs.config_id)
        .where(campaigns.creative_source_type == "provider_api", campaigns.status != "archived")
        .group_by(syncs.config_id, syncs.campaign_id)
        .order_by(func.count())
    )
    longest_last = await (await session.connection()).execute(streaks)
    return Table({Key(id): {"failed_syncs": Decimal(count)} for id, count in longest_last})


def _lag_key(at: datetime) -> str:
    return f"rules:lag:{int(at.timestamp() // 3600)}"
