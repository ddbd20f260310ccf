from sqlmodel import Field

from models.base import Record


class Publisher(Record, table=True):
    __tablename__ = "publishers"

    name: str
    email: str | None = None
    status: str = Field(default="active")
