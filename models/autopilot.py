from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import Index
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import TIMESTAMP, Record

RULES_WORKFLOW = "check-rules"


class AutomationRule(Record, table=True):
    __tablename__ = "automation_rules"

    name: str
    status: str = "dry_run"
    # From here to `interval_seconds` it is a `core.autopilot.definition.Definition`.
    level: str
    scope: dict[str, Any] = Field(sa_type=JSONB)
    conditions: list[dict[str, Any]] = Field(sa_type=JSONB)
    samples: list[dict[str, Any]] = Field(sa_type=JSONB)
    action: dict[str, Any] = Field(sa_type=JSONB)
    free_source_ids: list[str] = Field(sa_type=JSONB)
    cooldown_seconds: int
    interval_seconds: int
    checked_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
    # Why the last check left something unjudged or undone.
    problem: str = ""
    problem_told: bool = False


class RuleFiring(Record, table=True):
    """Copies names, and outlives its rule so that it can still be undone."""

    __tablename__ = "rule_firings"
    __table_args__ = (
        Index("ix_rule_firings_created_at", "created_at"),
        Index("ix_rule_firings_rule_id_created_at", "rule_id", "created_at"),
    )

    rule_id: UUID | None = Field(foreign_key="automation_rules.id", ondelete="SET NULL")
    rule_name: str
    level: str
    # None for the whole account. For a subid, its source.
    subject_id: UUID | None = Field(index=True)
    subid: str = ""
    subject_name: str
    action: str
    status: str
    summary: str
    # A `core.autopilot.deciding.Change`, unless it is an alert.
    change: dict[str, Any] | None = Field(default=None, sa_type=JSONB)
    figures: list[dict[str, Any]] = Field(sa_type=JSONB)
    # How long rules leave the subject alone once somebody reverses this.
    hold_seconds: int
    # When it cleared, or was undone or overridden.
    ended_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
    held_until: datetime | None = Field(default=None, sa_type=TIMESTAMP, index=True)
