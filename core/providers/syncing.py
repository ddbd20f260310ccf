"""One sync, from the first request to the stored creatives."""

import asyncio
from uuid import UUID

from sqlalchemy import delete, update
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.campaigns.resource import CAMPAIGNS
from core.creatives.compliance import hold_rules, load_rules
from core.errors import Conflict, NotFound
from core.partners.resource import secret_of
from core.providers.client import ProviderClient
from core.providers.configs import ProviderSettings
from core.providers.fetching import Catalogue, fetch_creatives
from core.providers.images import IMAGE_FIELDS, check_images
from core.providers.merging import merge
from core.providers.syncs import config_to_sync
from core.resources.context import Context
from core.stores import Stores
from models.base import utc_now
from models.campaigns import Campaign, Creative
from models.providers import UNFINISHED, ProviderConfig, ProviderSync

_IMAGE_SECONDS = 240
_SYNCS_KEPT = 500
_CHANGED = "The campaign or its provider was changed meanwhile, so this sync was dropped."


async def run_sync(stores: Stores, id: UUID, campaign_id: UUID) -> None:
    """Safe to repeat: creatives are written in one transaction, which also finishes the sync."""
    try:
        async with stores.session() as session, session.begin():
            sync, campaign = await _open(Context(session, stores.settings), id, campaign_id)
            config = await config_to_sync(session, campaign)
            sync.status, sync.config_id, sync.starts_at = "running", config.id, utc_now()
            given = await session.exec(select(Creative.provider_values).filter_by(campaign_id=campaign_id))
            known_images = {values.get(name, "") for values in given for name in IMAGE_FIELDS}
        settings = ProviderSettings(**config.model_dump(include=set(ProviderSettings.model_fields)))
        secret = secret_of(stores.settings, config)
        client = ProviderClient(stores, settings.endpoint_config, secret, str(config.id), patient=True)
        catalogue = await fetch_creatives(client, settings, campaign.creative_provider_feed)
        if config.check_images:
            await check_images(stores.settings, catalogue.items.values(), known_images, _IMAGE_SECONDS)
        async with stores.session() as session, session.begin():
            await _store(Context(session, stores.settings), id, campaign, config.id, catalogue)
    except NotFound:
        return
    except Conflict as refusal:
        await fail_sync(stores, id, refusal.message)


async def fail_sync(stores: Stores, id: UUID, error: str) -> None:
    unfinished = update(ProviderSync).filter_by(id=id).where(col(ProviderSync.status).in_(UNFINISHED))
    async with stores.postgres.begin() as connection:
        await connection.execute(unfinished.values(status="failed", error=error, finished_at=utc_now()))


async def _open(context: Context, id: UUID, campaign_id: UUID) -> tuple[ProviderSync, Campaign]:
    """The lock also waits for the request that made the sync, which may yet be rolled back."""
    [campaign] = await CAMPAIGNS.lock(context, [campaign_id])
    sync = await context.session.get(ProviderSync, id)
    if sync is None or sync.status not in UNFINISHED:
        raise NotFound("This sync is over.")
    return sync, campaign


async def _store(
    context: Context, id: UUID, asked_for: Campaign, config_id: UUID, catalogue: Catalogue
) -> None:
    session, now = context.session, utc_now()
    # Renaming a config locks it and then its creatives.
    await session.get(ProviderConfig, config_id, with_for_update={"key_share": True})
    await hold_rules(session)
    sync, campaign = await _open(context, id, asked_for.id)
    config = await config_to_sync(session, campaign)
    if (config.id, campaign.creative_provider_feed) != (config_id, asked_for.creative_provider_feed):
        raise Conflict(_CHANGED)
    provided = select(Creative).filter_by(campaign_id=campaign.id, source_type="provider_api")
    wanted = (col(Creative.sync_status) != "retired") | col(Creative.external_id).in_(catalogue.items)
    locked = provided.where(wanted).order_by(col(Creative.id)).with_for_update(key_share=True)
    creatives = (await session.exec(locked)).all()
    rules = await load_rules(session, campaign.id)
    # A thousand items take about a second, which the launches in this worker must not wait for.
    merged = await asyncio.to_thread(merge, campaign.id, config, creatives, catalogue, rules, now)
    session.add_all(merged.added)
    sync.status, sync.error, sync.finished_at = merged.status, merged.error, now
    sync.changes = merged.changes.model_dump(mode="json")
    await session.flush()
    # Neither is an edit, so `updated_at` stays.
    listed = update(Creative).where(col(Creative.id).in_(merged.listed))
    await session.exec(listed.values(last_synced_at=now, updated_at=Creative.updated_at))
    success_at = now if merged.status == "succeeded" else config.last_success_at
    own = update(ProviderConfig).filter_by(id=config.id)
    await session.exec(own.values(last_sync_at=now, last_success_at=success_at, updated_at=config.updated_at))
    await _forget_old_syncs(session, campaign.id)


async def _forget_old_syncs(session: AsyncSession, campaign_id: UUID) -> None:
    own = select(ProviderSync.id).filter_by(campaign_id=campaign_id)
    old = own.order_by(col(ProviderSync.created_at).desc()).offset(_SYNCS_KEPT)
    await session.exec(delete(ProviderSync).where(col(ProviderSync.id).in_(old)))
