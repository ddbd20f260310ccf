"""Outgoing postbacks, their rules, and click domains."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0006"
down_revision = "0002"

_TIME = sa.DateTime(timezone=True)


def _record_columns() -> list[sa.Column[Any]]:
    return [sa.Column("id", sa.Uuid(), primary_key=True), *_required(_TIME, "created_at", "updated_at")]


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "outgoing_rules",
        *_record_columns(),
        *_required(sa.String(), "name", "status", "trigger", "method", "url"),
        sa.Column("publisher_id", sa.Uuid(), sa.ForeignKey("publishers.id")),
        sa.Column("source_id", sa.Uuid(), sa.ForeignKey("sources.id")),
        sa.Column("campaign_id", sa.Uuid(), sa.ForeignKey("campaigns.id")),
        *_required(JSONB(), "channels", "event_types", "statuses"),
        *_required(sa.Integer(), "url_revision"),
        *_required(_TIME, "active_since"),
    )
    op.create_table(
        "outgoing_postbacks",
        *_record_columns(),
        *_required(sa.Uuid(), "rule_id", "thread_id"),
        *_required(sa.BigInteger(), "version"),
        sa.Column("subscriber_id", sa.Uuid(), index=True),
        sa.Column("conversion_id", sa.Uuid()),
        *_required(sa.String(), "event", "status", "reason", "traffic_click_id"),
        *_required(sa.JSON(), "facts", "attempts"),
        *_required(sa.Integer(), "attempt_count", "failures"),
        sa.Column("next_attempt_at", _TIME),
        sa.Column("wake_at", _TIME, index=True),
        sa.ForeignKeyConstraint(["rule_id"], ["outgoing_rules.id"], ondelete="CASCADE"),
        sa.UniqueConstraint("thread_id", "version"),
        sa.Index("ix_outgoing_postbacks_rule_id", "rule_id"),
        sa.Index("ix_outgoing_postbacks_created_at", "created_at"),
        sa.Index("ix_outgoing_postbacks_status_rule_id", "status", "rule_id"),
    )
    op.create_table(
        "click_domains",
        *_record_columns(),
        sa.Column("url", sa.String(), nullable=False, unique=True),
        *_required(sa.Boolean(), "is_default"),
        *_required(JSONB(), "campaign_ids"),
        *_required(sa.String(), "problem"),
        *_required(_TIME, "checked_at"),
    )
