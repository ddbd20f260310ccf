from typing import Any

from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import Record


class Segment(Record, table=True):
    __tablename__ = "segments"

    name: str = Field(unique=True)
    description: str = ""
    # A `core.audiences.filters.AudienceFilters`.
    filters: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
