"""Postback configs, postbacks that wait for their click, and exchange rates."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0005"
down_revision = "0006"


def _record_columns() -> list[sa.Column[Any]]:
    return [
        sa.Column("id", sa.Uuid(), primary_key=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
    ]


def upgrade() -> None:
    op.create_table(
        "postback_configs",
        *_record_columns(),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("preset", sa.String(), nullable=False),
        sa.Column("method", sa.String(), nullable=False),
        sa.Column("publisher_id", sa.Uuid(), sa.ForeignKey("publishers.id"), nullable=True),
        sa.Column("campaign_ids", JSONB(), nullable=False),
        sa.Column("currency", sa.String(), nullable=False),
        sa.Column("default_status", sa.String(), nullable=True),
        sa.Column("parameter_mapping", JSONB(), nullable=False),
        sa.Column("status_mapping", JSONB(), nullable=False),
        sa.Column("macros", JSONB(), nullable=False),
        sa.Column("sealed_token", sa.String(), nullable=False),
        sa.Column("sealed_signature_secret", sa.String(), nullable=True),
    )
    op.create_table(
        "awaited_clicks",
        sa.Column("postback_id", sa.Uuid(), primary_key=True),
        sa.Column("config_id", sa.Uuid(), nullable=False),
        sa.Column("since", sa.DateTime(timezone=True), nullable=False),
        sa.Column("look_at", sa.DateTime(timezone=True), nullable=False, index=True),
    )
    op.create_table(
        "exchange_rates",
        *_record_columns(),
        sa.Column("base", sa.String(), nullable=False),
        sa.Column("currency", sa.String(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("rate", sa.Numeric(24, 12), nullable=False),
        sa.UniqueConstraint("base", "currency", "day"),
    )
