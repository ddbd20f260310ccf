from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import UniqueConstraint
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import TIMESTAMP, Record, utc_now


class Schedule(Record, table=True):
    __tablename__ = "schedules"

    campaign_id: UUID = Field(foreign_key="campaigns.id", ondelete="CASCADE", unique=True)
    enabled: bool = True
    # A `core.schedules.timing.Timing`.
    timing: dict[str, Any] = Field(sa_type=JSONB)
    # Every slot up to here has been launched or skipped, or came while the schedule was off.
    settled_until: datetime = Field(default_factory=utc_now, sa_type=TIMESTAMP)
    # When Temporal's copy is next compared with this row. None while there is nothing to run.
    check_at: datetime | None = Field(default_factory=utc_now, sa_type=TIMESTAMP, index=True)


class ScheduleRun(Record, table=True):
    __tablename__ = "schedule_runs"
    __table_args__ = (UniqueConstraint("campaign_id", "due_at"),)

    campaign_id: UUID = Field(foreign_key="campaigns.id", ondelete="CASCADE")
    due_at: datetime = Field(sa_type=TIMESTAMP)
    # The audience's zones in which it was time. Empty for a schedule in a fixed zone.
    zones: list[str] = Field(default_factory=list, sa_type=JSONB)
    # launched or skipped.
    outcome: str
    reason: str = ""
    launch_id: UUID | None = Field(default=None, foreign_key="launches.id")
