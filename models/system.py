from typing import Any

from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel


class SystemSetting(SQLModel, table=True):
    """A setting that somebody has changed. `core.system.settings` has the types and the defaults."""

    __tablename__ = "system_settings"

    key: str = Field(primary_key=True)
    value: Any = Field(sa_type=JSONB)
