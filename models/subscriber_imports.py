from datetime import datetime
from typing import Literal
from uuid import UUID

from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from models.base import TIMESTAMP, Record

ImportStatus = Literal["draft", "importing", "cancelling", "completed", "cancelled", "failed", "expired"]
ChunkKind = Literal["waiting", "rejected"]


class SubscriberImport(Record, table=True):
    __tablename__ = "subscriber_imports"

    name: str
    source_id: UUID = Field(foreign_key="sources.id", index=True)
    vapid_key_id: UUID | None = Field(default=None, foreign_key="vapid_keys.id")
    status: str = "draft"
    status_reason: str = ""
    format: str
    columns: list[str] = Field(sa_type=JSONB)
    # From a subscriber's field to the column that holds it.
    mapping: dict[str, str] = Field(sa_type=JSONB)
    date_order: str | None = None
    timezone: str = "UTC"
    total_rows: int = 0
    processed_rows: int = 0
    rejected_rows: int = 0
    added_rows: int | None = None
    rejections: dict[str, int] = Field(default_factory=dict, sa_type=JSONB)
    started_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
    finished_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
    confirmed_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
    # Null once no chunk is left.
    rows_kept_until: datetime | None = Field(default=None, sa_type=TIMESTAMP)


class ImportChunk(SQLModel, table=True):
    """Rows of an uploaded file, encrypted. They are here so that every machine can reach them."""

    __tablename__ = "subscriber_import_chunks"

    import_id: UUID = Field(foreign_key="subscriber_imports.id", ondelete="CASCADE", primary_key=True)
    kind: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    sealed_rows: bytes
