from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import Column, Identity, Integer
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import TIMESTAMP, Record

# The kind of a launch that is not narrowed.
BROADCAST = "broadcast"


class Launch(Record, table=True):
    __tablename__ = "launches"

    # Stands for the launch in Redis, ClickHouse and delivery ids, where sixteen bytes a row would tell.
    number: int = Field(default=None, sa_column=Column(Integer, Identity(), unique=True, nullable=False))
    campaign_id: UUID = Field(foreign_key="campaigns.id", index=True)
    status: str = Field(default="pending", index=True)
    status_reason: str = ""
    # The campaign's filters at the moment of launch.
    filters: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
    # The filters of each segment that those use, by id, at the same moment.
    segments: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
    # When set, only the subscribers in these time zones are reached.
    zones: list[str] | None = Field(default=None, sa_type=JSONB)
    # These three come from a `core.launches.narrowing.Narrowing`.
    kind: str = BROADCAST
    narrowing: dict[str, Any] | None = Field(default=None, sa_type=JSONB)
    routine: bool = Field(default=False, index=True)
    idempotency_key: str | None = Field(default=None, unique=True)
    snapshot_id: UUID | None = None
    audience_total: int | None = None
    started_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
    finished_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
