"""A launch to part of a campaign's audience, which may run beside the campaign's other launches."""

from datetime import datetime
from typing import ClassVar
from uuid import UUID

from pydantic import BaseModel
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.sql import Condition
from core.stores import Stores
from models.launches import Launch


class Narrowing(BaseModel):
    """A subclass is listed in `narrowings.KINDS`. Its fields are stored with the launch, as JSON."""

    kind: ClassVar[str]
    # Routine launches come many times a day. They are not audited, and are listed only on request.
    routine: ClassVar[bool] = False

    async def condition(self, stores: Stores, session: AsyncSession, launch: Launch) -> Condition:
        """What a subscriber must meet besides the campaign's filters.

        A campaign's snapshots are taken one at a time, and this is asked once the earlier ones are whole.
        """
        raise NotImplementedError

    def makes_up_for(self) -> list[int]:
        """Launches whose pushes this one replaces. Frequency caps and filters do not count those as sent."""
        return []

    def send_until(self) -> datetime | None:
        """What has not been pushed by then is dropped as expired, retries included."""
        return None

    async def snapshot_taken(self, stores: Stores, launch: Launch, snapshot_id: UUID) -> None:
        """Runs before anything is sent and before the campaign's next snapshot. It may run again."""

    async def launch_ended(self, stores: Stores, launch: Launch) -> None:
        """Runs once every result is in ClickHouse, before the launch shows as ended. It may run again."""
