"""Asking for a sync, and the record of past ones."""

import math
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from pydantic import Field
from sqlalchemy import func
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audit.recording import record_audit
from core.campaigns.resource import CAMPAIGNS
from core.errors import Conflict, NotFound
from core.providers.merging import Changes
from core.providers.supply import latest_sync
from core.resources.context import Context
from core.resources.fields import RecordView
from core.resources.listing import Expression, Filters, Listing, any_of, name_of
from core.schedules.recurring import Recurring
from core.stores import Stores
from core.stores.workflows import ensure_workflow
from core.system.settings import read_settings
from models.base import utc_now
from models.campaigns import Campaign
from models.providers import (
    SYNC_DUE_WORKFLOW,
    SYNC_WORKFLOW,
    UNFINISHED,
    ProviderConfig,
    ProviderSync,
    RunStatus,
)

Trigger = Literal["schedule", "manual"]

_SYNCED_STATUSES = ("draft", "active", "paused")
# The interval until a campaign's first sync, so that it does not wait an hour for its creatives.
_FIRST_SYNC_SECONDS = 5


class ProviderSyncView(RecordView):
    campaign_id: UUID
    campaign_name: str
    config_id: UUID
    config_name: str
    trigger: Trigger
    status: RunStatus
    error: str
    starts_at: datetime = Field(
        description="Later than `created_at` when the minimum interval holds it back."
    )
    finished_at: datetime | None
    changes: Changes


class ProviderSyncFilters(Filters):
    campaign_id: list[UUID] = any_of()
    config_id: list[UUID] = any_of()
    status: list[RunStatus] = any_of()


class ProviderSyncs(Listing[ProviderSyncView]):
    noun = "provider sync"
    model = ProviderSync
    view = ProviderSyncView
    filters = ProviderSyncFilters
    searched = ("campaign_name", "config_name", "error")

    def computed(self) -> Mapping[str, Expression]:
        return {
            "campaign_name": name_of(Campaign, ProviderSync.campaign_id),
            "config_name": name_of(ProviderConfig, ProviderSync.config_id),
        }


PROVIDER_SYNCS = ProviderSyncs()


async def request_sync(
    stores: Stores, context: Context, campaign_id: UUID, trigger: Trigger
) -> ProviderSyncView:
    """A campaign has one unfinished sync at most. Asking again gives that one."""
    session = context.session
    [campaign] = await CAMPAIGNS.lock(context, [campaign_id])
    config = await config_to_sync(session, campaign)
    own = (
        select(ProviderSync).filter_by(campaign_id=campaign_id).order_by(col(ProviderSync.created_at).desc())
    )
    sync, now = (await session.exec(own.limit(1))).first(), utc_now()
    if sync is None or sync.status not in UNFINISHED:
        gap = timedelta(seconds=(await read_settings(session)).min_sync_interval)
        starts_at = max(now, sync.starts_at + gap) if sync and sync.config_id == config.id else now
        sync = ProviderSync(
            campaign_id=campaign_id, config_id=config.id, trigger=trigger, starts_at=starts_at
        )
        session.add(sync)
    if trigger == "manual":
        record_audit(context, "sync", "campaign", campaign_id, campaign.name)
    # For an unfinished one this does nothing, unless somebody has terminated its workflow.
    wait = math.ceil(max(0, (sync.starts_at - now).total_seconds()))
    await ensure_workflow(stores, SYNC_WORKFLOW, sync.id, str(campaign_id), wait)
    return await PROVIDER_SYNCS.get(session, sync.id)


async def request_due_sync(stores: Stores, campaign_id: UUID) -> None:
    """The Schedule may be a moment behind the campaign."""
    try:
        async with stores.session() as session, session.begin():
            await request_sync(stores, Context(session, stores.settings), campaign_id, "schedule")
    except (Conflict, NotFound):
        return


async def config_to_sync(session: AsyncSession, campaign: Campaign) -> ProviderConfig:
    if campaign.creative_source_type != "provider_api":
        raise Conflict("This campaign takes no creatives from a provider.", code="no_provider")
    if campaign.status not in _SYNCED_STATUSES:
        raise Conflict(f"This campaign is {campaign.status}.", code="campaign_inactive")
    config = await session.get_one(ProviderConfig, campaign.creative_provider_config_id)
    if config.status != "active":
        raise Conflict(f"The provider {config.name} is {config.status}.", code="provider_inactive")
    return config


async def recurring_syncs(session: AsyncSession) -> list[Recurring]:
    interval = func.coalesce(Campaign.creative_sync_interval, ProviderConfig.default_sync_interval)
    synced = (
        select(Campaign.id, interval, latest_sync(ProviderSync.id))
        .join(ProviderConfig)
        .where(
            Campaign.creative_source_type == "provider_api",
            col(Campaign.status).in_(_SYNCED_STATUSES),
            ProviderConfig.status == "active",
        )
    )
    rows = (await session.exec(synced)).all()
    least = (await read_settings(session)).min_sync_interval if rows else 0
    return [
        Recurring(
            SYNC_DUE_WORKFLOW,
            timedelta(seconds=max(seconds, least) if last else _FIRST_SYNC_SECONDS),
            str(id),
        )
        for id, seconds, last in rows
    ]
