from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from sqlalchemy import BigInteger
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import TIMESTAMP, Record

ReplayKind = Literal["requeue", "audience", "postbacks", "aggregates", "invalidations", "reactivation"]
ReplayStatus = Literal["pending", "running", "cancelling", "completed", "cancelled", "failed"]


class ReplayJob(Record, table=True):
    __tablename__ = "replay_jobs"

    kind: str
    summary: str
    parameters: dict[str, Any] = Field(sa_type=JSONB)
    requested_by: str
    status: str = "pending"
    status_reason: str = ""
    total: int = Field(sa_type=BigInteger)
    done: int = Field(default=0, sa_type=BigInteger)
    # Where the next step begins. Each kind has its own spelling, and all begin empty.
    cursor: str = ""
    # The launch that does the sending, for the kinds that push.
    launch_id: UUID | None = Field(default=None, foreign_key="launches.id")
    finished_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
