"""Rotation, provided creatives, compliance rules, suppressions and images."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0009"
down_revision = "0008"

_TIME = sa.DateTime(timezone=True)

# The type of each new column, and its value in the rows that exist. Without one it may be null.
_ADDED: dict[str, dict[str, tuple[Any, str | None]]] = {
    "campaigns": {"creative_selection_mode": (sa.String(), "weighted_random"), "rotation": (JSONB(), "{}")},
    "creatives": {
        **dict.fromkeys(
            ("priority", "daily_cap_per_subscription", "total_cap_per_subscription"), (sa.Integer(), "0")
        ),
        **dict.fromkeys(("targeting_overrides", "provider_values"), (JSONB(), "{}")),
        **dict.fromkeys(("variants", "overridden_fields"), (JSONB(), "[]")),
        **dict.fromkeys(("compliance_problem", "sync_problem", "provider_status"), (sa.String(), "")),
        **dict.fromkeys(("provider_name", "external_id"), (sa.String(), None)),
        **dict.fromkeys(("provider_updated_at", "last_synced_at", "missing_since"), (_TIME, None)),
        "language": (sa.String(), "en"),
        "source_type": (sa.String(), "manual"),
        "sync_status": (sa.String(), "ok"),
        "provider_config_id": (sa.Uuid(), None),
        "raw_provider_payload": (JSONB(), None),
    },
}


def _create_records(table: str, *parts: Any, **required: Any) -> None:
    kinds = {"created_at": _TIME, "updated_at": _TIME} | required
    columns = (sa.Column(name, kind, nullable=False) for name, kind in kinds.items())
    op.create_table(table, sa.Column("id", sa.Uuid(), primary_key=True), *columns, *parts)


def upgrade() -> None:
    for table, columns in _ADDED.items():
        for name, (kind, value) in columns.items():
            op.add_column(table, sa.Column(name, kind, nullable=value is None, server_default=value))
    op.create_index("ix_creatives_provider_config_id", "creatives", ["provider_config_id"])
    op.create_unique_constraint(None, "creatives", ["campaign_id", "provider_name", "external_id"])
    text, number = sa.String(), sa.Integer()
    for table, scope in (("compliance_rules", "campaign"), ("suppressions", "source")):
        _create_records(
            table,
            sa.Column(f"{scope}_id", sa.Uuid(), sa.ForeignKey(f"{scope}s.id", ondelete="CASCADE")),
            sa.UniqueConstraint("kind", "value", f"{scope}_id", postgresql_nulls_not_distinct=True),
            kind=text,
            value=text,
            note=text,
        )
    _create_records(
        "images",
        sa.UniqueConstraint("file"),
        name=text,
        file=text,
        width=number,
        height=number,
        size=number,
        content=sa.LargeBinary(),
    )
