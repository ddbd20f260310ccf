"""Taking a postback in. It needs only the broker: the request is read later, by the writer."""

import asyncio
from datetime import datetime
from uuid import UUID

import structlog
from pydantic import BaseModel
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.delivery.catalog import Shelf
from core.errors import Forbidden, NotFound
from core.postbacks.configs import POSTBACK_CONFIGS, PostbackConfigView
from core.postbacks.credentials import is_same, open_secret, signature_of
from core.postbacks.parameters import masked, readable_pairs
from core.postbacks.records import Received, new_postback_id, postback_record
from core.stores import Stores
from core.stores.publishing import publish_for_caller
from models.base import utc_now
from models.conversions import RawRequest
from models.postbacks import PostbackConfig

log = structlog.get_logger(__name__)

PATH = "/v1/postbacks"
MAX_BODY_BYTES = 32 * 1024
MAX_QUERY_CHARACTERS = 8 * 1024
TEST_PARAMETER = "pb_test"

_WATCH_SECONDS = 2


class PostbackEntry(BaseModel):
    config: PostbackConfigView
    sealed_token: str
    sealed_signature_secret: str | None


async def load_entry(session: AsyncSession, id: str) -> PostbackEntry:
    config = await POSTBACK_CONFIGS.get(session, UUID(id))
    row = await session.get_one(PostbackConfig, config.id)
    return PostbackEntry(
        config=config, sealed_token=row.sealed_token, sealed_signature_secret=row.sealed_signature_secret
    )


class Intake:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._entries = Shelf(stores, load_entry, PostbackEntry)

    async def accept(self, config_id: UUID, request: RawRequest, body: bytes, signature: str) -> str:
        """Returns the postback's id once the broker has it. `body` is as it was sent and signed."""
        at = utc_now()
        entry = await self._entries.get(str(config_id))
        if entry is None or entry.config.status == "archived":
            raise NotFound("There is no such postback config, or it is archived.", code="unknown_config")
        pairs = dict(readable_pairs(request))
        signature = (signature or pairs.get("signature", "")).lower().removeprefix("sha256=")
        token, secret = self._secrets(entry)
        signed = bool(secret) and is_same(signature, signature_of(secret, request, body))
        if not (signed or is_same(pairs.get("token", ""), token)):
            proof = "signature" if secret else "token"
            raise Forbidden(f"The {proof} is missing or wrong.", code=f"wrong_{proof}")
        if entry.config.method not in ("any", request.method):
            raise Forbidden(f"This config takes {entry.config.method} requests only.", code="wrong_method")
        return await self._store(entry, request, at, test=pairs.get(TEST_PARAMETER, "0") not in ("", "0"))

    async def accept_test(self, entry: PostbackEntry, request: RawRequest) -> str:
        return await self._store(entry, request, utc_now(), test=True)

    async def remember(self, config_id: UUID) -> None:
        """So that the config's first postback is accepted even if PostgreSQL is down by then."""
        await self._entries.get(str(config_id))

    async def keep_remembering(self) -> None:
        seen: set[tuple[UUID, datetime]] = set()
        while True:
            try:
                async with self._stores.session() as session:
                    current = set(await session.exec(select(PostbackConfig.id, PostbackConfig.updated_at)))
                for id, _ in current - seen:
                    await self.remember(id)
                seen = current
            except Exception as error:
                # Accepting postbacks matters more than anything that can go wrong here.
                log.warning("store_unavailable", error=repr(error))
            await asyncio.sleep(_WATCH_SECONDS)

    async def _store(self, entry: PostbackEntry, request: RawRequest, at: datetime, test: bool) -> str:
        safe = masked(request, filter(None, self._secrets(entry)))
        paused = entry.config.status == "paused" and not test
        record = Received(str(entry.config.id), new_postback_id(at), safe, test, paused)
        await publish_for_caller(self._stores, postback_record(record))
        return record.postback_id

    def _secrets(self, entry: PostbackEntry) -> tuple[str, str]:
        settings, secret = self._stores.settings, entry.sealed_signature_secret
        return open_secret(settings, entry.sealed_token), open_secret(settings, secret) if secret else ""
