from uuid import UUID

from sqlalchemy import UniqueConstraint
from sqlmodel import Field

from models.base import Record


class ComplianceRule(Record, table=True):
    __tablename__ = "compliance_rules"
    __table_args__ = (UniqueConstraint("kind", "value", "campaign_id", postgresql_nulls_not_distinct=True),)

    # word or domain.
    kind: str
    value: str
    # None stands for every campaign.
    campaign_id: UUID | None = Field(default=None, foreign_key="campaigns.id", ondelete="CASCADE")
    note: str = ""


class Suppression(Record, table=True):
    __tablename__ = "suppressions"
    __table_args__ = (UniqueConstraint("kind", "value", "source_id", postgresql_nulls_not_distinct=True),)

    # subscriber, subid or ip_range.
    kind: str
    value: str
    # Only for a subid. None stands for every source.
    source_id: UUID | None = Field(default=None, foreign_key="sources.id", ondelete="CASCADE")
    note: str = ""


class Image(Record, table=True):
    """Kept here, where every replica finds it."""

    __tablename__ = "images"

    name: str
    # The hash of the content, and the ending of its type.
    file: str = Field(unique=True)
    width: int
    height: int
    size: int
    content: bytes
