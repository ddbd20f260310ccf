from datetime import datetime

from sqlmodel import Field, SQLModel

from models.base import TIMESTAMP


class MaintenanceRun(SQLModel, table=True):
    """The latest run of one task."""

    __tablename__ = "maintenance_runs"

    task: str = Field(primary_key=True)
    finished_at: datetime = Field(sa_type=TIMESTAMP)
    failed: bool
    result: str
