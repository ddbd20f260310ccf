from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import TIMESTAMP, Record


class Sequence(Record, table=True):
    __tablename__ = "sequences"

    name: str
    # draft, active, paused or archived.
    status: str = "draft"
    # A `core.audiences.filters.AudienceFilters`.
    filters: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
    exit_on_click: bool = False
    exit_on_conversion: bool = False
    # Handed to the steps' campaigns whenever it changes.
    quiet_hours: dict[str, Any] | None = Field(default=None, sa_type=JSONB)
    # The Unix times at which it was switched on, off, on again and so forth.
    switched: list[float] = Field(default_factory=list, sa_type=JSONB)


class SequenceStep(Record, table=True):
    __tablename__ = "sequence_steps"

    sequence_id: UUID = Field(foreign_key="sequences.id", index=True)
    campaign_id: UUID = Field(foreign_key="campaigns.id", unique=True)
    # age or inactivity.
    trigger: str
    after_seconds: int
    late_seconds: int
    # The wait runs from a subscription or a last click. Earlier ones were over before the step was made.
    counts_from: datetime = Field(sa_type=TIMESTAMP)
    # After the wait is shortened, those it would have skipped count as due from this far back, for a while.
    catch_up_from: datetime | None = Field(default=None, sa_type=TIMESTAMP)
    catch_up_until: datetime | None = Field(default=None, sa_type=TIMESTAMP)
