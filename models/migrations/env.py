"""Alembic runs this file, on the connection that `core.stores.postgres_schema` hands it."""

from alembic import context

from models.tables import all_tables

context.configure(connection=context.config.attributes["connection"], target_metadata=all_tables())
with context.begin_transaction():
    context.run_migrations()
