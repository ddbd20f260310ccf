"""Narrowed launches, sequences, best-time sending and expiry."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0013"
down_revision = "0012"

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("launches", sa.Column("kind", sa.String(), nullable=False, server_default="broadcast"))
    op.add_column("launches", sa.Column("narrowing", JSONB(), nullable=True))
    op.add_column("launches", sa.Column("routine", sa.Boolean(), nullable=False, server_default="false"))
    op.create_index("ix_launches_routine", "launches", ["routine"])
    op.create_table(
        "sequences",
        sa.Column("id", sa.Uuid(), primary_key=True),
        *(sa.Column(name, _TIME, nullable=False) for name in ("created_at", "updated_at")),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("filters", JSONB(), nullable=False),
        sa.Column("exit_on_click", sa.Boolean(), nullable=False),
        sa.Column("exit_on_conversion", sa.Boolean(), nullable=False),
        sa.Column("quiet_hours", JSONB(), nullable=True),
        sa.Column("switched", JSONB(), nullable=False),
    )
    op.create_table(
        "sequence_steps",
        sa.Column("id", sa.Uuid(), primary_key=True),
        *(sa.Column(name, _TIME, nullable=False) for name in ("created_at", "updated_at", "counts_from")),
        sa.Column("sequence_id", sa.Uuid(), sa.ForeignKey("sequences.id"), nullable=False, index=True),
        sa.Column("campaign_id", sa.Uuid(), sa.ForeignKey("campaigns.id"), nullable=False, unique=True),
        sa.Column("trigger", sa.String(), nullable=False),
        sa.Column("after_seconds", sa.Integer(), nullable=False),
        sa.Column("late_seconds", sa.Integer(), nullable=False),
        sa.Column("catch_up_from", _TIME, nullable=True),
        sa.Column("catch_up_until", _TIME, nullable=True),
    )
    op.add_column("campaigns", sa.Column("sequence_id", sa.Uuid(), sa.ForeignKey("sequences.id")))
    op.add_column("campaigns", sa.Column("best_time", JSONB(), nullable=True))
    op.add_column("campaigns", sa.Column("best_time_since", _TIME, nullable=True))
    op.add_column("campaigns", sa.Column("expires_at", _TIME, nullable=True))
