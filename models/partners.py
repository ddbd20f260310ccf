from datetime import datetime
from typing import Any

from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import TIMESTAMP, Record


class Partner(Record):
    """What a provider's config and a DSP's have in common."""

    name: str = Field(unique=True)
    # active, paused or archived.
    status: str = "active"
    # A `core.partners.endpoints.Endpoint`.
    endpoint_config: dict[str, Any] = Field(sa_type=JSONB)
    response_mapping: dict[str, Any] = Field(sa_type=JSONB)
    sealed_secret: str = ""
    secret_set_at: datetime | None = Field(default=None, sa_type=TIMESTAMP)
