from typing import Any

from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import Record


class Template(Record, table=True):
    __tablename__ = "templates"

    name: str
    description: str = ""
    kind: str
    # Some of the fields that create a record of its kind.
    values: dict[str, Any] = Field(sa_type=JSONB)
