from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from sqlalchemy import Index
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import TIMESTAMP, Record
from models.partners import Partner

SYNC_WORKFLOW = "provider-sync"
SYNC_DUE_WORKFLOW = "provider-sync-due"

# `held` is a whole answer that was not believed, because it would have left no usable item.
RunStatus = Literal["queued", "running", "succeeded", "partial", "held", "failed"]
UNFINISHED = ("queued", "running")


class ProviderConfig(Partner, table=True):
    __tablename__ = "provider_configs"

    provider_type: str
    request_mapping: dict[str, Any] = Field(sa_type=JSONB)
    default_sync_interval: int
    grace_seconds: int
    require_body: bool
    check_images: bool
    last_sync_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
    last_success_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)


class ProviderSync(Record, table=True):
    __tablename__ = "provider_syncs"
    __table_args__ = (Index("ix_provider_syncs_campaign_id_created_at", "campaign_id", "created_at"),)

    campaign_id: UUID = Field(foreign_key="campaigns.id", ondelete="CASCADE")
    config_id: UUID = Field(foreign_key="provider_configs.id", ondelete="CASCADE", index=True)
    # schedule or manual.
    trigger: str
    status: str = "queued"
    error: str = ""
    starts_at: datetime = Field(sa_type=TIMESTAMP)
    finished_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
    # A `core.providers.merging.Changes`.
    changes: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
