"""Providers and their syncs, DSPs, and where a campaign's ads come from."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0010"
down_revision = "0009"

_TIME, _TEXT, _NUMBER, _PRICE = sa.DateTime(timezone=True), sa.String(), sa.Integer(), sa.Numeric(18, 6)


def _columns(times: str, **required: Any) -> list[sa.Column[Any]]:
    """`times` names those that may be null."""
    required |= {"created_at": _TIME, "updated_at": _TIME}
    return [
        sa.Column("id", sa.Uuid(), primary_key=True),
        *(sa.Column(name, kind, nullable=False) for name, kind in required.items()),
        *(sa.Column(name, _TIME) for name in times.split()),
    ]


def upgrade() -> None:
    partner = dict.fromkeys(("name", "status", "sealed_secret"), _TEXT)
    documents = dict.fromkeys(("endpoint_config", "response_mapping"), JSONB())
    provider = _columns(
        "secret_set_at last_sync_at last_success_at",
        **partner,
        **documents,
        provider_type=_TEXT,
        request_mapping=JSONB(),
        **dict.fromkeys(("default_sync_interval", "grace_seconds"), _NUMBER),
        **dict.fromkeys(("require_body", "check_images"), sa.Boolean()),
    )
    op.create_table("provider_configs", *provider, sa.UniqueConstraint("name"))
    dsp = _columns(
        "secret_set_at",
        **partner,
        **documents,
        **dict.fromkeys(("protocol", "pricing", "currency"), _TEXT),
        **dict.fromkeys(("floor", "ceiling"), _PRICE),
        assumed_ctr=sa.Float(),
        countries=JSONB(),
        max_requests_per_second=_NUMBER,
    )
    op.create_table("dsp_configs", *dsp, sa.UniqueConstraint("name"))
    op.create_table(
        "provider_syncs",
        *_columns(
            "finished_at",
            **dict.fromkeys(("campaign_id", "config_id"), sa.Uuid()),
            **dict.fromkeys(("trigger", "status", "error"), _TEXT),
            starts_at=_TIME,
            changes=JSONB(),
        ),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaigns.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["config_id"], ["provider_configs.id"], ondelete="CASCADE"),
        sa.Index("ix_provider_syncs_campaign_id_created_at", "campaign_id", "created_at"),
        sa.Index("ix_provider_syncs_config_id", "config_id"),
    )
    for column in (
        sa.Column("type", _TEXT, nullable=False, server_default="self_served"),
        sa.Column("creative_source_type", _TEXT, nullable=False, server_default="manual"),
        sa.Column("creative_provider_config_id", sa.Uuid(), sa.ForeignKey("provider_configs.id")),
        sa.Column("creative_provider_feed", _TEXT, nullable=False, server_default=""),
        sa.Column("creative_sync_interval", _NUMBER),
        sa.Column("dsp_config_ids", JSONB(), nullable=False, server_default="[]"),
        sa.Column("dsp_floor_cpm", _PRICE, nullable=False, server_default="0"),
    ):
        op.add_column("campaigns", column)
