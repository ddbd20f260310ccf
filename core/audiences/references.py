"""The records that filters name. No foreign key sees into them."""

from uuid import UUID

from sqlalchemy import cast, func
from sqlalchemy.dialects.postgresql import JSONPATH
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.filters import AudienceFilters
from core.audiences.selection import Selection
from core.resources.listing import table_of
from core.resources.references import describe_rows, require_existing
from models.base import Record
from models.campaigns import Campaign
from models.publishers import Publisher
from models.segments import Segment
from models.sequences import Sequence
from models.sources import Source

_LISTS: dict[str, type[Record]] = {"source_ids": Source, "publisher_ids": Publisher, "segment_ids": Segment}


async def check_filters(session: AsyncSession, filters: AudienceFilters) -> None:
    """Refuses ids that do not exist, and an audience too large to select."""
    for path, criteria in {"filters": filters, "filters.exclude": filters.exclude}.items():
        for name, model in _LISTS.items():
            await require_existing(session, table_of(model), getattr(criteria, name), f"{path}.{name}")
        for index, past in enumerate(criteria.history):
            field = f"{path}.history.{index}.campaign_ids"
            await require_existing(session, table_of(Campaign), past.campaign_ids, field)
    await Selection(filters).compile(session)


async def describe_filters_naming(session: AsyncSession, id: UUID) -> list[str]:
    """Phrases for the other campaigns, segments and sequences whose filters name this record."""
    anywhere = cast(f'$.** ? (@ == "{id}")', JSONPATH)
    phrases = []
    for table in (table_of(Campaign), table_of(Segment), table_of(Sequence)):
        naming = func.jsonb_path_exists(table.c.filters, anywhere) & (table.c.id != id)
        phrases += await describe_rows(session, table, naming)
    return [f"the filters of {some}" for some in phrases]
