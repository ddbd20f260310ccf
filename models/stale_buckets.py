from datetime import date, datetime
from uuid import UUID

from sqlalchemy import BigInteger, Column
from sqlmodel import Field, SQLModel

from models.base import TIMESTAMP


class StaleBucket(SQLModel, table=True):
    """A quarter hour whose aggregates are behind its facts."""

    __tablename__ = "stale_buckets"

    # Its start, in Unix seconds.
    bucket: int = Field(sa_column=Column(BigInteger, primary_key=True, autoincrement=False))
    # New with each marking, so that facts which arrive during a refresh are not taken as counted.
    mark: UUID


class RefreshMark(SQLModel, table=True):
    """A quarter hour or a day in which one of the other aggregates is behind."""

    __tablename__ = "refresh_marks"

    aggregate: str = Field(primary_key=True)
    # Its start, in Unix seconds.
    moment: int = Field(sa_column=Column(BigInteger, primary_key=True, autoincrement=False))
    mark: UUID
    marked_at: datetime = Field(sa_type=TIMESTAMP)


class ReportFreeze(SQLModel, table=True):
    """Facts from before this day of UTC may have expired. The latest row counts."""

    __tablename__ = "report_freezes"

    before: date = Field(primary_key=True)
