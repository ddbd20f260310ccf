from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from models.base import TIMESTAMP, utc_now


class AuditEntry(SQLModel, table=True):
    """Has no foreign keys and copies names, because it outlives what it describes."""

    __tablename__ = "audit_log"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    created_at: datetime = Field(default_factory=utc_now, sa_type=TIMESTAMP, index=True)
    actor_id: UUID | None = Field(default=None, index=True)
    actor_email: str | None = None
    actor_address: str | None = None
    action: str
    resource_type: str
    resource_id: str | None = Field(default=None, index=True)
    resource_name: str = ""
    before: dict[str, Any] | None = Field(default=None, sa_type=JSONB)
    after: dict[str, Any] | None = Field(default=None, sa_type=JSONB)
