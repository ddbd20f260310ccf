"""Who is making a change, and in which transaction."""

from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import func
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.settings import Settings


@dataclass(frozen=True)
class Actor:
    user_id: UUID | None = None
    email: str | None = None
    address: str | None = None


SYSTEM = Actor()


@dataclass(frozen=True)
class Context:
    """Whoever opened the session commits it, or rolls it back after an error."""

    session: AsyncSession
    settings: Settings
    actor: Actor = SYSTEM

    async def take_turn(self, name: str) -> None:
        """Wait until no other transaction holds `name`, and hold it until this one ends."""
        await self.session.exec(select(func.pg_advisory_xact_lock(func.hashtext(name))))
