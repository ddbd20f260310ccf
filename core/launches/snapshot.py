"""Fixing who a launch goes to. A snapshot holds ids only; credentials are read afresh for each page."""

from itertools import pairwise
from uuid import UUID, uuid4

from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.selection import launch_condition
from core.audiences.sql import Condition
from core.caps.per_subscriber import under_frequency_caps
from core.caps.rebuilding import ensure_counters
from core.delivery.catalog import CampaignEntry, load_campaign
from core.launches.live_state import LiveState
from core.launches.narrowings import narrowing_of
from core.resources.context import Context
from core.stores import Stores, clickhouse, topics
from core.stores.offsets import wait_until_written
from core.suppressions.matching import load_suppressed
from core.system.settings import SystemSettings, read_settings
from models.base import utc_now
from models.launch_status import ENDED_STATUSES
from models.launches import Launch
from models.workflows import Audience, Snapshot, Stream

SHARDS = 256
_ROWS_PER_STREAM = 2_000_000
_MAX_STREAMS_PER_SERVICE = 8

_SERVICES = """
SELECT service, min(row), max(row) + 1 FROM campaign_audience
WHERE snapshot_id = {snapshot:UUID} GROUP BY service ORDER BY service
"""


def service_name(origin: str, provider: str) -> str:
    """Each service is fanned out at its own pace. `_fill` says the same in SQL."""
    return origin if provider == "other" else provider


async def take_snapshot(stores: Stores, launch_id: UUID) -> Audience | None:
    """None if the launch has ended, or if the request that started it was rolled back."""
    async with stores.session() as session:
        # Waits for that request's transaction, which holds the same lock.
        await Context(session, stores.settings).take_turn(f"launch {launch_id}")
        launch = await session.get(Launch, launch_id)
        if launch is None or launch.status in ENDED_STATUSES:
            return None
        if launch.snapshot_id:
            return await _audience(stores, launch, launch.snapshot_id)
        entry, settings = await load_campaign(session, str(launch.campaign_id)), await read_settings(session)
    # Whoever was told that they are subscribed before the launch began is in it.
    await wait_until_written(stores, topics.SUBSCRIBER_CHANGES)
    await ensure_counters(stores, entry, settings)
    async with stores.session() as session, session.begin():
        # If this lock is lost, so is the transaction, and nothing is sent from the snapshot.
        await Context(session, stores.settings).take_turn(f"snapshots of {launch.campaign_id}")
        launch = await session.get_one(Launch, launch_id)
        # An earlier attempt that was given up for dead may have finished after all.
        if launch.snapshot_id:
            return await _audience(stores, launch, launch.snapshot_id)
        condition = await campaign_condition(session, launch, entry, settings)
        if narrowing := narrowing_of(launch):
            condition &= await narrowing.condition(stores, session, launch)
        snapshot_id = uuid4()
        await _fill(stores, launch.number, snapshot_id, condition)
        if narrowing:
            await narrowing.snapshot_taken(stores, launch, snapshot_id)
        audience = await _audience(stores, launch, snapshot_id)
        shares = dict.fromkeys((stream.service for stream in audience.streams), 0.0)
        for stream in audience.streams:
            shares[stream.service] += (stream.end - stream.start) / audience.snapshot.total
        await LiveState(stores.redis, launch.number).open(shares)
        launch.snapshot_id, launch.audience_total = snapshot_id, audience.snapshot.total
        launch.started_at = utc_now()
    return audience


async def campaign_condition(
    session: AsyncSession, launch: Launch, entry: CampaignEntry, settings: SystemSettings
) -> Condition:
    """The launch's filters, the suppression lists and the campaign's frequency caps."""
    narrowing = narrowing_of(launch)
    uncounted = narrowing.makes_up_for() if narrowing else []
    condition = await launch_condition(session, launch, entry.campaign.publisher_id, uncounted)
    condition &= ~(await load_suppressed(session)).condition()
    capped = await under_frequency_caps(session, entry.campaign, settings, utc_now(), launch.id, uncounted)
    return condition & capped


async def drop_snapshots(stores: Stores, number: int) -> None:
    await clickhouse.execute(stores, f"ALTER TABLE campaign_audience DROP PARTITION {number:d}", {})


async def _fill(stores: Stores, number: int, snapshot_id: UUID, condition: Condition) -> None:
    # Each launch starts at another shard, or a cap would always be spent on the same subscribers.
    first_shard = number * 157 % SHARDS
    sql = f"""
        INSERT INTO campaign_audience (snapshot_id, launch, row, service, shard, subscriber_id)
        SELECT {{snapshot:UUID}}, {number:d}, rowNumberInAllBlocks(), service, shard, subscriber_id FROM (
            SELECT if(provider = 'other', origin, provider) AS service, shard, subscriber_id
            FROM subscribers_current FINAL WHERE {condition.sql}
            ORDER BY service, shard < {first_shard}, shard, subscriber_id
        )
    """
    await clickhouse.execute(stores, sql, condition.parameters | {"snapshot": snapshot_id})


async def _audience(stores: Stores, launch: Launch, snapshot_id: UUID) -> Audience:
    services = await clickhouse.select(stores, tuple[str, int, int], _SERVICES, {"snapshot": snapshot_id})
    streams = []
    for service, start, end in services:
        count = min(1 + (end - start) // _ROWS_PER_STREAM, _MAX_STREAMS_PER_SERVICE)
        bounds = [start + (end - start) * part // count for part in range(count + 1)]
        streams += [Stream(service, low, high, low) for low, high in pairwise(bounds)]
    narrowing = narrowing_of(launch)
    deadline = narrowing.send_until() if narrowing else None
    snapshot = Snapshot(
        launch_id=str(launch.id),
        number=launch.number,
        campaign_id=str(launch.campaign_id),
        snapshot_id=str(snapshot_id),
        launched_at=int(launch.created_at.timestamp()),
        total=sum(end - start for _, start, end in services),
        send_until=int(deadline.timestamp()) if deadline else 0,
    )
    return Audience(snapshot, streams)
