"""Filters as a condition on `subscribers_current`. Users' values travel only as parameters."""

from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.filters import AudienceFilters
from models.sources import Source

_COLUMNS = {
    "source_ids": ("source_id", "UUID"),
    "publisher_ids": ("publisher_id", "UUID"),
    "countries": ("country", "String"),
    "channels": ("channel", "String"),
    "subids": ("subid", "String"),
    "device_types": ("device", "String"),
    "platforms": ("platform", "String"),
    "browsers": ("browser", "String"),
}


@dataclass(frozen=True)
class Condition:
    sql: str = "1"
    parameters: dict[str, Any] = field(default_factory=dict)

    def __and__(self, other: "Condition") -> "Condition":
        return Condition(f"({self.sql}) AND ({other.sql})", self.parameters | other.parameters)


async def audience_condition(
    session: AsyncSession, filters: AudienceFilters, publisher_id: UUID | None
) -> Condition:
    archived = list(await session.exec(select(Source.id).where(Source.status == "archived")))
    clauses = ["status = 'active'", "source_id NOT IN {archived:Array(UUID)}"]
    parameters: dict[str, Any] = {"archived": archived}
    for name, (column, kind) in _COLUMNS.items():
        if values := getattr(filters, name):
            clauses.append(f"{column} IN {{{name}:Array({kind})}}")
            parameters[name] = values
    if filters.languages:
        clauses.append(
            "arrayExists(tag -> startsWith(lower(language) || '-', tag), {languages:Array(String)})"
        )
        parameters["languages"] = [f"{tag.lower()}-" for tag in filters.languages]
    if publisher_id:
        clauses.append("publisher_id = {owner:UUID}")
        parameters["owner"] = publisher_id
    return Condition(" AND ".join(clauses), parameters)
