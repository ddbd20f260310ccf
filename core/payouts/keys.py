"""Keys to the publisher API. A key is shown once, and only its hash is kept."""

import hashlib
import secrets
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from pydantic import Field
from sqlmodel import col, select, update

from core.errors import Forbidden, Unauthenticated
from core.resources.context import Context
from core.resources.fields import Input, Name, RecordView, patch_of
from core.resources.listing import Expression, Filters, any_of, name_of
from core.resources.resource import Resource
from core.security.rate_limit import enforce_rate_limit
from core.stores import Stores
from models.base import utc_now
from models.payouts import PublisherKey
from models.publishers import Publisher

KeyStatus = Literal["active", "revoked"]

_PREFIX = "pbk_"
_SHOWN_CHARACTERS = 10
_USE_NOTED_EVERY = timedelta(minutes=1)


class PublisherKeyCreate(Input):
    publisher_id: UUID
    name: Name = "API key"
    requests_per_minute: int = Field(60, ge=1, le=6000)


class _KeyToStore(PublisherKeyCreate):
    prefix: str
    key_hash: str


class PublisherKeyView(RecordView):
    publisher_id: UUID
    publisher_name: str
    name: str
    prefix: str
    requests_per_minute: int
    status: KeyStatus
    last_used_at: datetime | None = Field(description="To the minute.")


class IssuedKey(PublisherKeyView):
    key: str = Field(description="No other answer has it.")


class PublisherKeyFilters(Filters):
    publisher_id: list[UUID] = any_of()
    status: list[KeyStatus] = any_of()


class PublisherKeys(Resource[PublisherKey, PublisherKeyView]):
    noun = "publisher key"
    model = PublisherKey
    view = PublisherKeyView
    filters = PublisherKeyFilters
    searched = ("name", "publisher_name", "prefix")
    create_input = PublisherKeyCreate
    update_input = patch_of(PublisherKeyCreate, without=("publisher_id",))

    def computed(self) -> Mapping[str, Expression]:
        return {"publisher_name": name_of(Publisher, PublisherKey.publisher_id)}

    async def issue(self, context: Context, data: PublisherKeyCreate) -> IssuedKey:
        key = _PREFIX + secrets.token_hex(32)
        fields = _KeyToStore(**dict(data), prefix=key[:_SHOWN_CHARACTERS], key_hash=_hashed(key))
        return IssuedKey(**dict(await self.create(context, fields)), key=key)

    async def revoke(self, context: Context, id: UUID) -> PublisherKeyView:
        [record] = await self.lock(context, [id])
        return await self.change(context, record, {"status": "revoked"}, "revoke")


PUBLISHER_KEYS = PublisherKeys()


async def publisher_of_key(stores: Stores, key: str) -> Publisher:
    """Reads PostgreSQL every time, so a revoked key fails on its next request."""
    async with stores.session() as session:
        both = select(PublisherKey, Publisher).join(Publisher)
        found = (await session.exec(both.where(PublisherKey.key_hash == _hashed(key)))).first()
        if found is None or found[0].status != "active":
            raise Unauthenticated("This API key is unknown or has been revoked.")
        record, publisher = found
        if publisher.status == "archived":
            raise Forbidden("This publisher's account has been closed.")
        await enforce_rate_limit(
            stores.redis, "API requests", str(record.id), limit=record.requests_per_minute, seconds=60
        )
        now = utc_now()
        if not record.last_used_at or now - record.last_used_at > _USE_NOTED_EVERY:
            used = update(PublisherKey).where(col(PublisherKey.id) == record.id)
            await session.exec(used.values(last_used_at=now, updated_at=record.updated_at))
            await session.commit()
        return publisher


def _hashed(key: str) -> str:
    # With 256 random bits in a key, a slow hash would add nothing.
    return hashlib.sha256(key.encode()).hexdigest()
