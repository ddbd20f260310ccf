from datetime import datetime

from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import TIMESTAMP, Record, utc_now


class ClickDomain(Record, table=True):
    __tablename__ = "click_domains"

    url: str = Field(unique=True)
    is_default: bool = False
    campaign_ids: list[str] = Field(default_factory=list, sa_type=JSONB)
    # Why the latest check failed. Empty if it passed.
    problem: str = ""
    checked_at: datetime = Field(default_factory=utc_now, sa_type=TIMESTAMP)
