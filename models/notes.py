from typing import Any
from uuid import UUID

from sqlmodel import Field

from models.base import Record


def _about(table: str) -> Any:
    return Field(default=None, foreign_key=f"{table}.id", ondelete="CASCADE", index=True)


class Note(Record, table=True):
    """Exactly one of the ids says what it is about."""

    __tablename__ = "notes"

    text: str
    author_id: UUID | None = None
    author_email: str | None = None
    source_id: UUID | None = _about("sources")
    campaign_id: UUID | None = _about("campaigns")
    creative_id: UUID | None = _about("creatives")
    launch_id: UUID | None = _about("launches")
    provider_id: UUID | None = _about("provider_configs")

    @property
    def excerpt(self) -> str:
        return " ".join(self.text.split())[:80]
