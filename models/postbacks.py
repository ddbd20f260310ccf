from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from models.base import TIMESTAMP, Record

REPROCESSING_WORKFLOW = "postback-reprocessing"


class PostbackConfig(Record, table=True):
    __tablename__ = "postback_configs"

    name: str
    status: str = "active"
    preset: str
    method: str
    publisher_id: UUID | None = Field(None, foreign_key="publishers.id")
    campaign_ids: list[str] = Field(default_factory=list, sa_type=JSONB)
    currency: str
    default_status: str | None = None
    # These three hold only what differs from the preset.
    parameter_mapping: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
    status_mapping: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
    macros: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
    sealed_token: str
    sealed_signature_secret: str | None = None


class AwaitedClick(SQLModel, table=True):
    """A postback that names a push of ours whose click or result is not stored yet."""

    __tablename__ = "awaited_clicks"

    postback_id: UUID = Field(primary_key=True)
    config_id: UUID
    since: datetime = Field(sa_type=TIMESTAMP)
    look_at: datetime = Field(sa_type=TIMESTAMP, index=True)
