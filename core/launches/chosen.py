"""A custom campaign's launch, which goes to the subscribers that an API call named."""

from hashlib import sha256
from typing import Self
from uuid import UUID

from sqlalchemy import update
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.sql import Condition
from core.launches.narrowing import Narrowing
from core.stores import Stores
from models.launches import Launch

# ClickHouse takes 128 KB in one parameter.
_IDS_PER_PARAMETER = 2500


class ChosenSubscribers(Narrowing):
    kind = "custom"

    subscriber_ids: list[UUID]
    # Tells a repeated call from another one under the same key, after the ids have been dropped.
    fingerprint: str

    @classmethod
    def of(cls, ids: list[UUID]) -> Self:
        ids = sorted(set(ids))
        return cls(subscriber_ids=ids, fingerprint=sha256(b"".join(id.bytes for id in ids)).hexdigest())

    async def condition(self, stores: Stores, session: AsyncSession, launch: Launch) -> Condition:
        ids, size = self.subscriber_ids, _IDS_PER_PARAMETER
        parts = {f"chosen{start}": ids[start : start + size] for start in range(0, len(ids), size)}
        listed = " OR ".join(f"subscriber_id IN {{{name}:Array(UUID)}}" for name in parts)
        return Condition(f"({listed or 'false'})", parts)

    async def launch_ended(self, stores: Stores, launch: Launch) -> None:
        """The list would otherwise outlive a subscriber's erasure."""
        emptied = self.model_copy(update={"subscriber_ids": []}).model_dump(mode="json")
        async with stores.postgres.begin() as connection:
            await connection.execute(update(Launch).filter_by(id=launch.id).values(narrowing=emptied))
