from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import Index
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import TIMESTAMP, Record, utc_now

ALERT_WORKFLOW = "alert-messages"
WAITING_STATUSES = ("queued", "retrying")


class AlertSubscription(Record, table=True):
    __tablename__ = "alert_subscriptions"

    name: str
    status: str
    channel: str
    topics: list[str] = Field(sa_type=JSONB)
    # Empty is every rule.
    rule_ids: list[str] = Field(sa_type=JSONB)
    email: str | None = None
    chat_id: str | None = None
    # Of the webhook. The rest of its URL may be a credential, so that is sealed.
    host: str | None = None
    sealed_url: str | None = None
    sealed_bot_token: str | None = None
    sealed_signing_key: str | None = None
    # Shows in the audit log that something sealed changed.
    secret_revision: int = 1


class AlertMessage(Record, table=True):
    """One thing to tell one subscription."""

    __tablename__ = "alert_messages"
    __table_args__ = (Index("ix_alert_messages_subscription_id_created_at", "subscription_id", "created_at"),)

    subscription_id: UUID = Field(foreign_key="alert_subscriptions.id", ondelete="CASCADE")
    event: str
    title: str
    text: str
    # What a webhook gets beside the words.
    details: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
    status: str = Field(default="queued", index=True)
    problem: str = ""
    attempt_count: int = 0
    next_attempt_at: datetime | None = Field(default_factory=utc_now, sa_type=TIMESTAMP)
