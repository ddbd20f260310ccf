"""Names for the ids in rows that come from ClickHouse."""

from collections.abc import Iterable, Sequence
from typing import Any
from uuid import UUID

from sqlalchemy import select
from sqlmodel import SQLModel
from sqlmodel.ext.asyncio.session import AsyncSession

from core.resources.listing import table_of
from models.campaigns import Creative
from models.dsp import DspConfig


async def look_up(
    session: AsyncSession, model: type[SQLModel], by: str, column: str, keys: Iterable[Any]
) -> dict[Any, Any]:
    columns = table_of(model).c
    statement = select(columns[by], columns[column]).where(columns[by].in_(set(keys) - {None}))
    return {row[0]: row[1] for row in await (await session.connection()).execute(statement)}


async def add_names(session: AsyncSession, rows: Sequence[dict[str, Any]], **models: type[SQLModel]) -> None:
    """With `source=Source`, each row gets the `source_name` of its `source_id`."""
    for noun, model in models.items():
        ids = [row[f"{noun}_id"] and UUID(row[f"{noun}_id"]) for row in rows]
        names = await look_up(session, model, "id", "name", ids)
        if model is Creative:
            # A won bid is reported as a creative that has its DSP's id.
            dsps = await look_up(session, DspConfig, "id", "name", set(ids) - names.keys())
            names |= {id: f"DSP: {name}" for id, name in dsps.items()}
        for row, id in zip(rows, ids, strict=True):
            row[f"{noun}_name"] = names.get(id)
