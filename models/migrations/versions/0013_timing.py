"""Narrowed launches."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("launches", sa.Column("kind", sa.String(), nullable=False, server_default="broadcast"))
    op.add_column("launches", sa.Column("narrowing", JSONB(), nullable=True))
    op.add_column("launches", sa.Column("routine", sa.Boolean(), nullable=False, server_default="false"))
    op.create_index("ix_launches_routine", "launches", ["routine"])
