from typing import Any
from uuid import UUID

from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field

from models.base import Record


class Source(Record, table=True):
    __tablename__ = "sources"

    publisher_id: UUID = Field(foreign_key="publishers.id", index=True)
    vapid_key_id: UUID = Field(foreign_key="vapid_keys.id", index=True)
    name: str
    slug: str = Field(unique=True)
    # active, paused or archived.
    status: str = Field(default="active")
    public_key: str = Field(unique=True)
    channel: str = ""
    subid_template: str = ""
    # Lower-case ASCII hosts. `*.example.com` covers the subdomains; an empty list admits no site.
    domain_allowlist: list[str] = Field(default_factory=list, sa_type=JSONB)
    default_language: str = ""
    default_timezone: str = "UTC"
    post_subscribe_redirect_url: str | None = None
    post_denied_redirect_url: str | None = None
    post_error_redirect_url: str | None = None
    # The documents of `core.sources.behaviour`.
    sdk_config: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
    service_worker_config: dict[str, Any] = Field(default_factory=dict, sa_type=JSONB)
