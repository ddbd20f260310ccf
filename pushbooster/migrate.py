"""Brings every store up to date. Safe to repeat, and to run twice at once."""

import asyncio

from core.resources.context import Context
from core.settings import Settings
from core.stores import Stores, clickhouse_schema, postgres_schema
from core.stores.topics import create_topics
from temporal.setup import ensure_namespace


async def migrate(settings: Settings) -> None:
    async with Stores(settings) as stores, stores.session() as session, session.begin():
        await Context(session, settings).take_turn("migrating the stores")
        await asyncio.gather(
            postgres_schema.upgrade(stores.postgres),
            clickhouse_schema.upgrade(stores),
            create_topics(await stores.kafka_admin()),
            ensure_namespace(await stores.temporal(), settings.temporal_namespace),
        )
