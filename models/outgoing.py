from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from sqlalchemy import JSON, BigInteger, Index, UniqueConstraint
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import TIMESTAMP, Record, utc_now

OUTGOING_WORKFLOW = "outgoing-postback"
# A queue of its own, so that a slow receiver takes no slot from a launch.
OUTGOING_TASK_QUEUE = "outgoing-postbacks"

PostbackStatus = Literal["queued", "sending", "retrying", "delivered", "dead", "superseded", "cancelled"]
OPEN_STATUSES = ("queued", "sending", "retrying")


class OutgoingRule(Record, table=True):
    __tablename__ = "outgoing_rules"

    name: str
    status: str
    trigger: str
    publisher_id: UUID | None = Field(default=None, foreign_key="publishers.id")
    source_id: UUID | None = Field(default=None, foreign_key="sources.id")
    campaign_id: UUID | None = Field(default=None, foreign_key="campaigns.id")
    channels: list[str] = Field(sa_type=JSONB)
    event_types: list[str] = Field(sa_type=JSONB)
    # The receiver's word for each status of a conversion that it is told of.
    statuses: dict[str, str] = Field(sa_type=JSONB)
    method: str
    url: str
    # Shows in the audit log that the URL changed, without showing the URL.
    url_revision: int = 1
    active_since: datetime = Field(default_factory=utc_now, sa_type=TIMESTAMP)


class OutgoingPostback(Record, table=True):
    """One thing to tell one receiver. A thread is all that a rule says of one subscriber or conversion."""

    __tablename__ = "outgoing_postbacks"
    __table_args__ = (
        UniqueConstraint("thread_id", "version"),
        Index("ix_outgoing_postbacks_created_at", "created_at"),
        Index("ix_outgoing_postbacks_status_rule_id", "status", "rule_id"),
    )

    rule_id: UUID = Field(foreign_key="outgoing_rules.id", ondelete="CASCADE", index=True)
    thread_id: UUID
    version: int = Field(default=0, sa_type=BigInteger)
    # None once the subscriber is erased.
    subscriber_id: UUID | None = Field(index=True)
    conversion_id: UUID | None = None
    # `subscribed`, or the conversion's status.
    event: str
    # The event's own macros. Unlike JSONB, JSON takes any text that a network or a receiver sends.
    facts: dict[str, str] = Field(sa_type=JSON)
    status: str = "queued"
    reason: str = ""
    traffic_click_id: str = ""
    attempts: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    attempt_count: int = 0
    # Since it was last queued. It is the place in the retry schedule.
    failures: int = 0
    next_attempt_at: datetime | None = Field(default_factory=utc_now, sa_type=TIMESTAMP)
    # When a worker takes it up, unless its workflow has done so. None once it has ended.
    wake_at: datetime | None = Field(default_factory=utc_now, sa_type=TIMESTAMP, index=True)
