"""Foreign keys, checked ahead of PostgreSQL so that a refusal can name its cause."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from sqlalchemy import Table, func
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.errors import Invalid
from models.tables import all_tables

_NAMES_SHOWN = 3


async def require_existing(session: AsyncSession, table: Table, ids: Collection[UUID], field: str) -> None:
    """Also keeps the rows from being deleted until the transaction ends."""
    if not ids:
        return
    rows = select(table.c.id).where(table.c.id.in_(ids)).with_for_update(read=True, key_share=True)
    if missing := set(ids) - set(await session.exec(rows)):
        raise Invalid(f"None of the {_plural(table)} has the id {min(missing)}.", field=field)


async def describe_rows(session: AsyncSession, table: Table, condition: Any) -> list[str]:
    """A phrase such as `sources (5: Blog, News, Shop, ...)`, or none if no row matches."""
    label = table.c.get("name", table.c.id)
    matches = select(label, func.count().over()).where(condition).order_by(label).limit(_NAMES_SHOWN)
    rows = (await session.exec(matches)).all()
    if not rows:
        return []
    count = rows[0][1]
    names = ", ".join(str(name) for name, _ in rows) + (", ..." if count > len(rows) else "")
    return [f"{_plural(table)} ({count}: {names})"]


async def describe_referrers(session: AsyncSession, table: Table, id: UUID) -> list[str]:
    """The rows whose foreign keys would block deleting this one."""
    phrases = []
    for other in all_tables().sorted_tables:
        for key in other.foreign_keys:
            if key.references(table) and not key.ondelete:
                phrases += await describe_rows(session, other, key.parent == id)
    return phrases


def _plural(table: Table) -> str:
    return table.name.replace("_", " ")
