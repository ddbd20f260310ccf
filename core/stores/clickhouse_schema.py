"""Bringing ClickHouse to the schema that this version expects."""

import re
from importlib.resources import files

from core.stores import Stores

_LEDGER = """
CREATE TABLE IF NOT EXISTS schema_migrations (name String, applied_at DateTime DEFAULT now())
ENGINE = MergeTree ORDER BY name
"""


async def upgrade(stores: Stores) -> None:
    """ClickHouse has no transactions, so every statement of a migration must be safe to repeat."""
    client = await stores.clickhouse()
    await client.command(_LEDGER)
    applied = {name for (name,) in (await client.query("SELECT name FROM schema_migrations")).result_rows}
    for migration in sorted(files("ch_schema").joinpath("migrations").iterdir(), key=lambda file: file.name):
        if migration.name.endswith(".sql") and migration.name not in applied:
            for statement in re.split(r";\s*$", migration.read_text(), flags=re.MULTILINE):
                if statement.strip():
                    await client.raw_query(statement)
            await client.insert("schema_migrations", [[migration.name]], ["name"])
