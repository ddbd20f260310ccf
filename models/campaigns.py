from datetime import datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from sqlalchemy import UniqueConstraint
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import TIMESTAMP, Record
from models.providers import ProviderConfig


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
    # These seven are described in `core.providers.supply`.
    type: str = "self_served"
    creative_source_type: str = "manual"
    creative_provider_config_id: UUID | None = Field(
        default=None, foreign_key=f"{ProviderConfig.__tablename__}.id"
    )
    creative_provider_feed: str = ""
    creative_sync_interval: int | None = None
    dsp_config_ids: list[str] = Field(default_factory=list, sa_type=JSONB)
    dsp_floor_cpm: Decimal = Field(default=Decimal(0), max_digits=18, decimal_places=6)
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
    expires_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
    # A `core.best_time.settings.BestTime`, and since when it has been both set and active.
    best_time: dict[str, Any] | None = Field(default=None, sa_type=JSONB)
    best_time_since: datetime | None = Field(default=None, sa_type=TIMESTAMP)
    # Set for good on the campaign of a sequence's step.
    sequence_id: UUID | None = Field(default=None, foreign_key="sequences.id")
    creative_selection_mode: str = "weighted_random"
    # A `core.rotation.settings.RotationSettings`.
    rotation: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)


class Creative(Record, table=True):
    __tablename__ = "creatives"
    __table_args__ = (UniqueConstraint("campaign_id", "provider_name", "external_id"),)

    campaign_id: UUID = Field(foreign_key="campaigns.id", index=True)
    name: str
    # active, paused or archived. It is the operator's, and no sync changes it.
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
    priority: int = 0
    daily_cap_per_subscription: int = 0
    total_cap_per_subscription: int = 0
    # A `core.creatives.targeting.Targeting`.
    targeting_overrides: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
    language: str = "en"
    # Each is a `core.creatives.texts.Variant`.
    variants: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSONB)
    # Why the compliance rules keep it from being shown. Kept current whenever it or a rule changes.
    compliance_problem: str = ""

    # manual or provider_api. The rest is for the latter.
    source_type: str = "manual"
    provider_config_id: UUID | None = Field(default=None, index=True)
    provider_name: str | None = None
    external_id: str | None = None
    # ok, invalid, inactive (the provider says so) or retired (the provider no longer lists it).
    sync_status: str = "ok"
    sync_problem: str = ""
    provider_status: str = ""
    raw_provider_payload: Any = Field(default=None, nullable=True, sa_type=JSONB)
    # What the provider last gave for each field, so that an override can be undone.
    provider_values: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
    overridden_fields: list[str] = Field(default_factory=list, sa_type=JSONB)
    provider_updated_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
    last_synced_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
    missing_since: datetime | None = Field(default=None, sa_type=TIMESTAMP)
