from uuid import UUID

from sqlalchemy import BigInteger, Column
from sqlmodel import Field, SQLModel


class StaleBucket(SQLModel, table=True):
    """A quarter hour whose aggregates are behind its facts."""

    __tablename__ = "stale_buckets"

    # Its start, in Unix seconds.
    bucket: int = Field(sa_column=Column(BigInteger, primary_key=True, autoincrement=False))
    # New with each marking, so that facts which arrive during a refresh are not taken as counted.
    mark: UUID
