"""Saved filters, which campaigns and other segments include or exclude."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any
from uuid import UUID

from pydantic import Field
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.filters import AudienceFilters, AudienceFiltersView
from core.audiences.references import check_filters, describe_filters_naming
from core.errors import Conflict, Invalid
from core.resources.context import Context
from core.resources.fields import Input, Name, RecordView, Text, patch_of
from core.resources.resource import Resource
from models.segments import Segment

MAX_DEPTH = 3


class SegmentCreate(Input):
    name: Name
    description: Text = ""
    filters: AudienceFilters = Field(default_factory=AudienceFilters, description="Replaced as a whole.")


class SegmentView(RecordView):
    name: str
    description: str
    filters: AudienceFiltersView


class Segments(Resource[Segment, SegmentView]):
    noun = "segment"
    model = Segment
    view = SegmentView
    searched = ("name", "description")
    create_input = SegmentCreate
    update_input = patch_of(SegmentCreate)
    deletable = True

    async def check(self, context: Context, record: Segment, previous: Mapping[str, Any]) -> None:
        if "filters" in previous:
            # Two edits that are each harmless could close a circle together.
            await context.take_turn("nesting segments")
            await _check_nesting(context.session)
            await check_filters(context.session, AudienceFilters.model_validate(record.filters))

    async def dependants(self, context: Context, record: Segment) -> list[str]:
        # The usual refusal advises archiving, which segments do not have.
        if users := await describe_filters_naming(context.session, record.id):
            message = f"This segment is in use by {' and '.join(users)}. Take it out of them first."
            raise Conflict(message, code="in_use")
        return []


async def _check_nesting(session: AsyncSession) -> None:
    """Looks at all of them, since an edit also deepens the segments that use the edited one."""
    filters = col(Segment.filters)
    lists = select(Segment.id, Segment.name, filters["segment_ids"], filters["exclude"]["segment_ids"])
    rows = (await session.exec(lists)).all()
    names = {id: name for id, name, _, _ in rows}
    inner = {id: [UUID(it) for it in (*included, *excluded)] for id, _, included, excluded in rows}
    chains: dict[UUID, list[str]] = {}
    try:
        for id in TopologicalSorter(inner).static_order():
            longest = max((chains[it] for it in inner.get(id, [])), key=len, default=[])
            chains[id] = [names[id], *longest] if id in names else []
    except CycleError as error:
        circle = " uses ".join(names[id] for id in reversed(error.args[1]))
        raise Invalid(f"A segment cannot contain itself: {circle}.", field="filters") from error
    if len(chain := max(chains.values(), key=len)) > MAX_DEPTH:
        message = f"Segments nest at most {MAX_DEPTH} deep, but {' uses '.join(chain)}."
        raise Invalid(message, field="filters")


SEGMENTS = Segments()
