"""Alembic's entry point. `store.schema.migrate` supplies the connection and its transaction."""

from alembic import context

from store.schema import all_tables

context.configure(connection=context.config.attributes["connection"], target_metadata=all_tables())
context.run_migrations()
