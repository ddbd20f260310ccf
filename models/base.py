"""Columns that every PostgreSQL table shares."""

from datetime import UTC, datetime
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import DateTime
from sqlmodel import Field, SQLModel

# `Field(sa_type=...)` is annotated to take a class, but a configured instance is what it needs.
TIMESTAMP: Any = DateTime(timezone=True)


def utc_now() -> datetime:
    return datetime.now(UTC)


class Record(SQLModel):
    id: UUID = Field(default_factory=uuid4, primary_key=True)
    created_at: datetime = Field(default_factory=utc_now, sa_type=TIMESTAMP)
    updated_at: datetime = Field(
        default_factory=utc_now, sa_type=TIMESTAMP, sa_column_kwargs={"onupdate": utc_now}
    )
