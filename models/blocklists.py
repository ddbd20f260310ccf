from uuid import UUID

from sqlalchemy import UniqueConstraint
from sqlmodel import Field

from models.base import Record


class BlockedPlacement(Record, table=True):
    __tablename__ = "blocked_placements"
    __table_args__ = (UniqueConstraint("source_id", "dimension", "value"),)

    source_id: UUID = Field(foreign_key="sources.id")
    # The report dimension that holds the ad network's placement: subid, channel or a token.
    dimension: str
    value: str
    reason: str = ""
