from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import TIMESTAMP, Record


class Campaign(Record, table=True):
    __tablename__ = "campaigns"

    name: str
    description: str = ""
    # draft, active, paused, completed or archived.
    status: str = Field(default="draft")
    # When set, only this publisher's subscribers are reached.
    publisher_id: UUID | None = Field(default=None, foreign_key="publishers.id", index=True)
    # A `core.audiences.filters.AudienceFilters`.
    filters: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
    ttl_seconds: int = 86_400
    urgency: str = "normal"
    # None stands for the system's default time zone.
    timezone: str | None = None
    # These three hold the types of `core.caps.limits`.
    caps: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
    frequency_caps: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
    quiet_hours: dict[str, Any] | None = Field(default=None, sa_type=JSONB)
    rate_per_second: int = 0
    spread_seconds: int = 0


class Creative(Record, table=True):
    __tablename__ = "creatives"

    campaign_id: UUID = Field(foreign_key="campaigns.id", index=True)
    name: str
    # active, paused or archived.
    status: str = Field(default="active")
    title: str
    body: str = ""
    icon_url: str | None = None
    image_url: str | None = None
    badge_url: str | None = None
    target_url: str
    # Each is {"title": ..., "url": ...}; a button without a URL opens `target_url`.
    buttons: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSONB)
    vibration: list[int] = Field(default_factory=list, sa_type=JSONB)
    weight: int = 1
    total_cap: int = 0
    daily_cap: int = 0
    valid_from: datetime | None = Field(default=None, sa_type=TIMESTAMP)
    valid_to: datetime | None = Field(default=None, sa_type=TIMESTAMP)
