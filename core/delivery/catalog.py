"""PostgreSQL's rows as the hot paths see them: at most a moment old, and still there while it is down."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Generic, TypeVar
from uuid import UUID

from pydantic import BaseModel, TypeAdapter
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.campaigns.creatives import CREATIVES, CreativeView, unretired_in
from core.campaigns.resource import CAMPAIGNS, CampaignView
from core.click_domains.routing import ClickRouting, load_routing
from core.creatives.compliance import Banned, Rules, banned_for
from core.errors import NotFound
from core.rotation.offer import is_showable, on_offer
from core.sources.resource import SOURCES, SourceView
from core.stores import Stores
from core.stores.optional_redis import unless_away
from core.stores.outages import is_outage
from core.stores.row_versions import version_of
from core.suppressions.matching import Suppressed, load_suppressed
from core.system.settings import StoredSettings, read_settings
from models.campaigns import Campaign, Creative
from models.creatives import ComplianceRule, Suppression
from models.publishers import Publisher
from models.sources import Source
from models.vapid_keys import VapidKey

T = TypeVar("T")

_FRESH_SECONDS = 0.5
_PATIENCE_SECONDS = 0.5
_COPY_SECONDS = 30 * 86_400
_MAX_ENTRIES = 20_000


class CampaignEntry(BaseModel):
    campaign: CampaignView
    # Without the retired ones, of which a feed can leave thousands.
    creatives: dict[str, CreativeView]
    # Loaded only for a campaign that asks bidders. Its own creatives were judged when they were saved.
    banned: Banned = ((), ())

    @cached_property
    def rules(self) -> Rules:
        return Rules(*self.banned)

    def offered(self, now: datetime) -> list[CreativeView]:
        return on_offer(self.campaign, self.creatives.values(), now)

    def has_something_to_show(self, now: datetime) -> bool:
        if self.asks_bidders or self.campaign.creative_selection_mode == "fixed":
            return self.asks_bidders or bool(self.offered(now))
        # Senders ask for every batch, so this stops at the first.
        return any(is_showable(creative, now) for creative in self.creatives.values())

    @property
    def asks_bidders(self) -> bool:
        """Such a campaign needs no creative of its own: an auction comes first, at display time."""
        return self.campaign.type == "dsp"


class SourceEntry(BaseModel):
    source: SourceView
    vapid_public_key: str


@dataclass
class _Slot(Generic[T]):
    loading: asyncio.Task[None] | None = None
    started: float = 0
    known: bool = False
    value: T | None = None
    version: object = None


class Shelf(Generic[T]):
    """With `copied_as`, values are also kept in Redis, for a process that starts during an outage.

    With `version`, a value is loaded again only when what that returns has changed.
    """

    def __init__(
        self,
        stores: Stores,
        load: Callable[[AsyncSession, str], Awaitable[T | None]],
        copied_as: type[T] | None = None,
        version: Callable[[AsyncSession, str], Awaitable[object]] | None = None,
    ) -> None:
        self._version = version
        self._stores = stores
        self._load = load
        self._copies = TypeAdapter(copied_as) if copied_as else None
        self._prefix = f"catalog:{copied_as.__name__}:" if copied_as else ""
        self._slots: dict[str, _Slot[T]] = {}

    async def get(self, key: str) -> T | None:
        slot = self._slots.get(key)
        if slot is None:
            if len(self._slots) >= _MAX_ENTRIES:
                # Strangers can ask for any number of ids that do not exist.
                self._slots = {name: kept for name, kept in self._slots.items() if kept.value is not None}
            slot = self._slots[key] = _Slot()
        age = time.monotonic() - slot.started
        if slot.loading is None or (slot.loading.done() and age > _FRESH_SECONDS):
            slot.loading, slot.started, age = (
                asyncio.create_task(self._refresh(key, slot)),
                time.monotonic(),
                0,
            )
        if not slot.known:
            await asyncio.shield(slot.loading)
        elif not slot.loading.done() and age < _PATIENCE_SECONDS:
            await asyncio.wait([slot.loading], timeout=_PATIENCE_SECONDS - age)
        return slot.value

    async def _refresh(self, key: str, slot: _Slot[T]) -> None:
        try:
            async with self._stores.session() as session:
                version = await self._version(session, key) if self._version else None
                if version is not None and version == slot.version:
                    return
                value = await self._load(session, key)
                slot.version = version
        except NotFound:
            value = None
        except Exception as error:
            if not is_outage(error):
                raise
            if slot.known:
                return
            copy = await self._stores.redis.get(self._prefix + key) if self._copies else None
            if not (copy and self._copies):
                raise
            slot.value, slot.known = self._copies.validate_json(copy), True
            return
        changed, slot.value, slot.known = value != slot.value, value, True
        if changed and value is not None and self._copies:
            await unless_away(
                self._stores.redis.set(self._prefix + key, self._copies.dump_json(value), ex=_COPY_SECONDS)
            )


class Catalog:
    def __init__(self, stores: Stores) -> None:
        self.campaigns = Shelf(stores, load_campaign, CampaignEntry, _campaign_version)
        self._retired = Shelf(stores, lambda session, id: CREATIVES.get(session, UUID(id)))
        self.sources = Shelf(stores, _load_source, SourceEntry)
        self.source_ids_by_key = Shelf(stores, _load_source_id, UUID)
        self.vapid_keys = Shelf(stores, _load_vapid_key)
        self.vapid_key_ids_by_public_key = Shelf(stores, _load_vapid_key_id, UUID)
        self.click_routing = Shelf(stores, lambda session, _: load_routing(session), ClickRouting)
        self._settings = Shelf(stores, lambda session, _: read_settings(session), StoredSettings)
        self._suppressed = Shelf(
            stores,
            lambda session, _: load_suppressed(session),
            Suppressed,
            lambda session, _: version_of(session, {Suppression: True}),
        )

    async def creative(self, campaign_id: str, id: str) -> CreativeView | None:
        entry = await self.campaigns.get(campaign_id)
        return entry.creatives.get(id) or await self._retired.get(id) if entry else None

    async def suppressed(self) -> Suppressed:
        return await self._suppressed.get("") or Suppressed()

    async def settings(self) -> StoredSettings:
        return await self._settings.get("") or StoredSettings()


async def load_campaign(session: AsyncSession, id: str) -> CampaignEntry:
    campaign = await CAMPAIGNS.get(session, UUID(id))
    creatives = {str(creative.id): creative for creative in await CREATIVES.of_campaign(session, campaign.id)}
    entry = CampaignEntry(campaign=campaign, creatives=creatives)
    if entry.asks_bidders:
        entry.banned = await banned_for(session, campaign.id)
    return entry


async def _campaign_version(session: AsyncSession, id: str) -> object:
    """Of every row that `load_campaign` reads for the hot paths."""
    own = UUID(id)
    rows = {Campaign: Campaign.id == own, Creative: unretired_in(own), ComplianceRule: True}
    return await version_of(session, rows)


async def _load_source(session: AsyncSession, id: str) -> SourceEntry:
    source = await SOURCES.get(session, UUID(id))
    key = await session.get_one(VapidKey, source.vapid_key_id)
    publisher = await session.get_one(Publisher, source.publisher_id)
    if source.status == "active":
        # A publisher's pause or archiving counts for each of its sources.
        source = source.model_copy(update={"status": publisher.status})
    return SourceEntry(source=source, vapid_public_key=key.public_key)


async def _load_source_id(session: AsyncSession, public_key: str) -> UUID | None:
    return (await session.exec(select(Source.id).where(Source.public_key == public_key))).first()


async def _load_vapid_key(session: AsyncSession, id: str) -> VapidKey | None:
    return await session.get(VapidKey, UUID(id))


async def _load_vapid_key_id(session: AsyncSession, public_key: str) -> UUID | None:
    usable = select(VapidKey.id).where(VapidKey.public_key == public_key, VapidKey.status != "revoked")
    return (await session.exec(usable)).first()
