import asyncio

from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from core.stores.postgres_schema import is_current, upgrade
from models.tables import all_tables


async def test_the_migrated_schema_equals_the_models(empty_system):
    async with empty_system.postgres.connect() as connection:
        differences = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), all_tables())
        )
    assert differences == []


async def test_migrations_that_start_together_all_succeed(blank_database):
    assert not await is_current(blank_database.postgres)
    await asyncio.gather(*(upgrade(blank_database.postgres) for _ in range(3)))
    assert await is_current(blank_database.postgres)
