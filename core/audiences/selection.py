"""Filters together with what PostgreSQL knows: segments, archived sources and the campaign's publisher."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from sqlmodel import col, or_, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.compiler import Compiled, compile_filters
from core.audiences.filters import AudienceFilters
from core.audiences.sql import Condition
from core.errors import Invalid
from core.subscribers.zones import all_zones
from models.base import utc_now
from models.launch_status import BUSY_STATUSES
from models.launches import BROADCAST, Launch
from models.publishers import Publisher
from models.segments import Segment
from models.sources import Source


@dataclass(frozen=True)
class Selection:
    """With `segments`, they are used as given. Otherwise they are read as they stand now."""

    filters: AudienceFilters
    campaign_id: UUID | None = None
    publisher_id: UUID | None = None
    segments: Mapping[UUID, AudienceFilters] = field(default_factory=dict)
    # Launches whose pushes do not count as sent.
    uncounted: Sequence[int] = ()

    async def compile(self, session: AsyncSession) -> Compiled:
        segments = self.segments or await load_segments(session, self.filters)
        compiled = compile_filters(self.filters, segments, self.campaign_id, utc_now(), self.uncounted)
        is_archived = or_(Source.status == "archived", Publisher.status == "archived")
        archived = list(await session.exec(select(Source.id).join(Publisher).where(is_archived)))
        reachable = Condition(
            "status = 'active' AND source_id NOT IN {archived:Array(UUID)}", {"archived": archived}
        )
        if self.publisher_id:
            reachable &= Condition("publisher_id = {owner:UUID}", {"owner": self.publisher_id})
        return Compiled(reachable & compiled.included, compiled.exclusions)

    async def condition(self, session: AsyncSession) -> Condition:
        return (await self.compile(session)).condition()


async def load_segments(session: AsyncSession, filters: AudienceFilters) -> dict[UUID, AudienceFilters]:
    """Those that the filters name, directly or through another."""
    found: dict[UUID, AudienceFilters] = {}
    wanted = set(filters.named_segments())
    while wanted:
        rows = await session.exec(select(Segment.id, Segment.filters).where(col(Segment.id).in_(wanted)))
        found |= {id: AudienceFilters.model_validate(stored) for id, stored in rows}
        if missing := wanted - found.keys():
            raise Invalid(f"None of the segments has the id {min(missing)}.", field="filters.segment_ids")
        wanted = {id for segment in found.values() for id in segment.named_segments()} - found.keys()
    return found


async def freeze_segments(session: AsyncSession, filters: AudienceFilters) -> dict[str, Any]:
    """What a launch keeps of its segments, so that later edits do not reach it."""
    segments = await load_segments(session, filters)
    # Refuses an audience that edits to its segments have made too large.
    compile_filters(filters, segments, None, utc_now())
    return {str(id): it.model_dump(mode="json", exclude_defaults=True) for id, it in segments.items()}


async def launch_condition(
    session: AsyncSession, launch: Launch, publisher_id: UUID | None, uncounted: Sequence[int] = ()
) -> Condition:
    segments = {UUID(id): AudienceFilters.model_validate(stored) for id, stored in launch.segments.items()}
    selection = Selection(
        AudienceFilters.model_validate(launch.filters), launch.campaign_id, publisher_id, segments, uncounted
    )
    condition = await selection.condition(session)
    if launch.zones is None:
        return condition
    return condition & in_zones(launch.zones) & await _in_no_other_launch(session, launch)


def in_zones(zones: Collection[str]) -> Condition:
    """A zone that this machine does not know counts as UTC, as it does for quiet hours."""
    if "UTC" in zones:
        return Condition("timezone NOT IN {zones:Array(String)}", {"zones": sorted(all_zones() - {*zones})})
    return Condition("timezone IN {zones:Array(String)}", {"zones": sorted(zones)})


async def _in_no_other_launch(session: AsyncSession, launch: Launch) -> Condition:
    """Launches to different zones overlap, and a subscriber may have moved from one zone to the other."""
    others = select(Launch.number).where(
        Launch.campaign_id == launch.campaign_id,
        Launch.id != launch.id,
        Launch.kind == BROADCAST,
        col(Launch.status).in_(BUSY_STATUSES),
    )
    theirs = "SELECT subscriber_id FROM campaign_audience WHERE launch IN {others:Array(UInt32)}"
    return Condition(f"subscriber_id NOT IN ({theirs})", {"others": list(await session.exec(others))})
