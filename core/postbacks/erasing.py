"""Taking an erased subscriber's id out of the requests that named it."""

from uuid import UUID

from core.stores import Stores
from core.stores.clickhouse import execute, select
from models.conversions import RawRequest, Reading


async def disguise_in_postbacks(stores: Stores, id: UUID, stand_in: UUID) -> None:
    """Request and reading change alike, so reprocessing leaves such a postback where it is."""
    pattern = f"(?i){str(id).replace('-', '-?')}"
    naming = f"match(concat(tupleElement(request, 'query'), tupleElement(request, 'body')), '{pattern}')"
    if not await select(stores, tuple[int], f"SELECT 1 FROM postbacks WHERE {naming} LIMIT 1", {}):
        return

    def rewritten(column: str, names: tuple[str, ...]) -> str:
        parts = {name: f"tupleElement({column}, '{name}')" for name in names}
        for name in parts.keys() & {"query", "body", "subscriber_id"}:
            parts[name] = f"replaceRegexpAll({parts[name]}, '{pattern}', '{stand_in}')"
        return f"{column} = tuple({', '.join(parts.values())})"

    changes = (
        rewritten("request", RawRequest.__struct_fields__),
        rewritten("reading", Reading.__struct_fields__),
        f"explanation = replaceRegexpAll(explanation, '{pattern}', '{stand_in}')",
    )
    sql = f"ALTER TABLE postbacks UPDATE {', '.join(changes)} WHERE {naming} SETTINGS mutations_sync = 2"
    await execute(stores, sql, {})
