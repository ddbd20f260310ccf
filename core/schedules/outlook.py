"""The runs that lie ahead of a timing, for the audience as it is now."""

from collections import Counter
from datetime import datetime
from itertools import islice
from uuid import UUID

from pydantic import Field
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.selection import Selection
from core.campaigns.resource import CAMPAIGNS
from core.resources.fields import View
from core.schedules.slots import slots_after
from core.schedules.timing import OWN_ZONES, Timing
from core.stores import Stores, clickhouse
from core.subscribers.zones import all_zones
from models.base import utc_now

_RUNS_SHOWN = 10


class NextRun(View):
    at: datetime
    zones: list[str] = Field(description="Largest first. Empty for a schedule in a fixed zone.")
    subscribers: int | None = Field(description="The audience in those zones today.")


async def audience_zones(stores: Stores, session: AsyncSession, campaign_id: UUID) -> Counter[str]:
    campaign = await CAMPAIGNS.get(session, campaign_id)
    condition = await Selection(campaign.filters, campaign.id, campaign.publisher_id).condition(session)
    sql = f"SELECT timezone, count() FROM subscribers_current FINAL WHERE {condition.sql} GROUP BY timezone"
    sizes: Counter[str] = Counter()
    for zone, size in await clickhouse.select(stores, tuple[str, int], sql, condition.parameters):
        sizes[zone if zone in all_zones() else "UTC"] += size
    return sizes


def largest_first(zones: list[str], sizes: Counter[str]) -> list[str]:
    """Without the zones that hold nobody."""
    return sorted((zone for zone in zones if sizes[zone]), key=lambda zone: -sizes[zone])


async def next_runs(
    stores: Stores, session: AsyncSession, campaign_id: UUID, timing: Timing
) -> list[NextRun]:
    sizes = await audience_zones(stores, session, campaign_id) if timing.timezone == OWN_ZONES else Counter()
    return [
        NextRun(at=at, zones=largest_first(zones, sizes), subscribers=sum(sizes[zone] for zone in zones))
        if zones
        else NextRun(at=at, zones=[], subscribers=None)
        for at, zones in islice(slots_after(timing, utc_now(), sizes), _RUNS_SHOWN)
    ]
