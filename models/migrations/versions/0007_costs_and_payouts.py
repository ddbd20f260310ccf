"""Traffic costs, and publishers' rates, ledger, payments and API keys."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0007"
down_revision = "0005"

_MONEY = sa.Numeric(18, 6)
_TIMESTAMP = sa.DateTime(timezone=True)


def _create(name: str, *parts: Any, texts: str) -> None:
    op.create_table(
        name,
        sa.Column("id", sa.Uuid(), primary_key=True),
        sa.Column("created_at", _TIMESTAMP, nullable=False),
        sa.Column("updated_at", _TIMESTAMP, nullable=False),
        *(sa.Column(text, sa.String(), nullable=False) for text in texts.split()),
        *parts,
    )


def _publisher() -> sa.Column[Any]:
    return sa.Column("publisher_id", sa.Uuid(), sa.ForeignKey("publishers.id"), nullable=False, index=True)


def upgrade() -> None:
    _create(
        "cost_imports",
        sa.Column("number", sa.Integer(), nullable=False, unique=True),
        sa.Column("accounts", JSONB(), nullable=False),
        sa.Column("first_day", sa.Date(), nullable=False),
        sa.Column("last_day", sa.Date(), nullable=False),
        sa.Column("row_count", sa.Integer(), nullable=False),
        sa.Column("totals", JSONB(), nullable=False),
        sa.Column("undone_at", _TIMESTAMP),
        texts="name origin status created_by",
    )
    _create(
        "costs",
        sa.Column("import_id", sa.Uuid(), sa.ForeignKey("cost_imports.id"), nullable=False, index=True),
        sa.Column("in_force", sa.Boolean(), nullable=False),
        sa.Column("source_id", sa.Uuid(), sa.ForeignKey("sources.id"), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("campaign_id", sa.Uuid(), sa.ForeignKey("campaigns.id"), index=True),
        sa.Column("amount", _MONEY, nullable=False),
        sa.Index("ix_costs_statement", "source_id", "day", "account"),
        sa.Index("ix_costs_in_force", "day", postgresql_where=sa.text("in_force")),
        texts="account timezone subid country currency",
    )
    _create(
        "cost_mappings",
        sa.Column("reading", JSONB(), nullable=False),
        sa.UniqueConstraint("name"),
        texts="name",
    )
    _create(
        "payout_rates",
        _publisher(),
        sa.Column("source_id", sa.Uuid(), sa.ForeignKey("sources.id")),
        sa.Column("amount", _MONEY, nullable=False),
        sa.Column("effective_from", sa.Date(), nullable=False),
        sa.Column("effective_to", sa.Date()),
        texts="country model currency",
    )
    _create(
        "payments",
        _publisher(),
        sa.Column("amount", _MONEY, nullable=False),
        sa.Column("paid_on", sa.Date(), nullable=False),
        texts="currency method reference note status recorded_by",
    )
    _create(
        "ledger_entries",
        _publisher(),
        sa.Column("source_id", sa.Uuid(), sa.ForeignKey("sources.id")),
        sa.Column("payment_id", sa.Uuid(), sa.ForeignKey("payments.id")),
        sa.Column("day", sa.Date(), nullable=False, index=True),
        sa.Column("amount", _MONEY, nullable=False),
        texts="kind currency note",
    )
    _create(
        "publisher_keys",
        _publisher(),
        sa.Column("requests_per_minute", sa.Integer(), nullable=False),
        sa.Column("last_used_at", _TIMESTAMP),
        sa.UniqueConstraint("key_hash"),
        texts="name prefix key_hash status",
    )
    _create("former_currencies", texts="currency")
    op.create_table(
        "accrued_days",
        sa.Column("day", sa.Date(), primary_key=True),
        sa.Column("fingerprint", sa.String(), nullable=False),
    )
