from collections.abc import Mapping
from typing import Any

from sqlalchemy import BigInteger, Text, cast, func, literal_column, select
from sqlmodel.ext.asyncio.session import AsyncSession

# PostgreSQL notes in each row which transaction wrote it.
_WRITER = cast(cast(literal_column("xmin"), Text), BigInteger)


async def version_of(session: AsyncSession, rows: Mapping[Any, Any]) -> object:
    """Something that changes whenever a row does that meets its model's condition, however it is written."""
    summary = select(func.concat_ws(" ", func.count(), func.sum(_WRITER)))
    parts = (
        summary.select_from(model).where(condition).scalar_subquery() for model, condition in rows.items()
    )
    return (await (await session.connection()).execute(select(*parts))).one()
