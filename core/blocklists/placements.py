"""The placements that a source should no longer buy.

Only the ad network can stop the buying. A visitor who still comes has been paid for, and is not turned away.
"""

from collections.abc import Collection, Mapping
from typing import Annotated, Literal
from uuid import UUID, uuid4

from pydantic import Field
from sqlalchemy import delete, func
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audit.recording import record_audit
from core.errors import TooLarge
from core.resources.context import Context
from core.resources.fields import Input, Line, Name, RecordView, View
from core.resources.listing import Expression, Filters, Listing, any_of, name_of
from core.sources.resource import SOURCES
from models.base import utc_now
from models.blocklists import BlockedPlacement
from models.sources import Source

MAX_AT_ONCE = 4000
MAX_PER_SOURCE = 50_000

PlacementDimension = Literal["subid", "channel", "token1", "token2", "token3", "token4", "token5"]


class Placements(Input):
    dimension: PlacementDimension = Field("subid", description="Where the source keeps the network's zone.")
    values: Annotated[list[Name], Field(min_length=1, max_length=MAX_AT_ONCE)]


class Blocking(Placements):
    reason: Line = ""


class BlocklistChange(View):
    changed: list[str] = Field(description="The values that were not already as asked.")


class Blocklist(View):
    values: dict[PlacementDimension, list[str]] = Field(
        description="In the order in which they were blocked."
    )


class BlockedPlacementView(RecordView):
    source_id: UUID
    source_name: str
    dimension: PlacementDimension
    value: str
    reason: str


class BlockedPlacementFilters(Filters):
    source_id: list[UUID] = any_of()
    dimension: list[PlacementDimension] = any_of()
    value: list[Line] = any_of()


class BlockedPlacements(Listing[BlockedPlacementView]):
    noun = "blocked placement"
    model = BlockedPlacement
    view = BlockedPlacementView
    filters = BlockedPlacementFilters
    searched = ("value", "reason", "source_name")

    def computed(self) -> Mapping[str, Expression]:
        return {"source_name": name_of(Source, BlockedPlacement.source_id)}


BLOCKED_PLACEMENTS = BlockedPlacements()


async def block(
    context: Context,
    source_id: UUID,
    values: Collection[str],
    dimension: PlacementDimension = "subid",
    reason: str = "",
) -> list[str]:
    """Returns the values that were not on the list yet, which are what an undo has to take off."""
    [source] = await SOURCES.lock(context, [source_id])
    now = utc_now()
    shared = {"source_id": source_id, "dimension": dimension, "reason": reason}
    rows = [
        {"id": uuid4(), "created_at": now, "updated_at": now, "value": value, **shared}
        for value in sorted(set(values) - {""})
    ]
    if not rows:
        return []
    adding = insert(BlockedPlacement).on_conflict_do_nothing().returning(col(BlockedPlacement.value))
    added = sorted(await (await context.session.connection()).scalars(adding, rows))
    length = await context.session.scalar(select(func.count()).where(BlockedPlacement.source_id == source_id))
    if (length or 0) > MAX_PER_SOURCE:
        raise TooLarge(f"A source's blocklist holds {MAX_PER_SOURCE:,} placements. Take some off first.")
    if added:
        after = {dimension: added, "reason": reason}
        record_audit(context, "block", "source", source_id, source.name, after=after)
    return added


async def unblock(
    context: Context, source_id: UUID, values: Collection[str], dimension: PlacementDimension = "subid"
) -> list[str]:
    """Returns the values that were on the list."""
    [source] = await SOURCES.lock(context, [source_id])
    removing = delete(BlockedPlacement).where(
        col(BlockedPlacement.source_id) == source_id,
        col(BlockedPlacement.dimension) == dimension,
        col(BlockedPlacement.value).in_(set(values)),
    )
    connection = await context.session.connection()
    removed = sorted(await connection.scalars(removing.returning(col(BlockedPlacement.value))))
    if removed:
        record_audit(context, "unblock", "source", source_id, source.name, before={dimension: removed})
    return removed


async def blocklist_of(session: AsyncSession, source_id: UUID) -> Blocklist:
    await SOURCES.get(session, source_id)
    listed = (
        select(BlockedPlacement.dimension, BlockedPlacement.value)
        .where(BlockedPlacement.source_id == source_id)
        .order_by(col(BlockedPlacement.created_at), col(BlockedPlacement.value))
    )
    values: dict[str, list[str]] = {}
    for dimension, value in await session.exec(listed):
        values.setdefault(dimension, []).append(value)
    return Blocklist.model_validate({"values": values})
