from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import Field

from core.resources.fields import Line, View
from core.resources.listing import Filters, Listing, any_of
from models.audit import AuditEntry


class AuditEntryView(View):
    id: UUID
    created_at: datetime
    actor_id: UUID | None = Field(description="Null when the system or the command line acted.")
    actor_email: str | None
    actor_address: str | None
    action: str
    resource_type: str
    resource_id: str | None
    resource_name: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None


class AuditFilters(Filters):
    actor_id: list[UUID] = any_of()
    action: list[Line] = any_of()
    resource_type: list[Line] = any_of()
    resource_id: list[Line] = any_of()


class AuditLog(Listing[AuditEntryView]):
    noun = "audit entry"
    model = AuditEntry
    view = AuditEntryView
    filters = AuditFilters
    searched = ("actor_email", "action", "resource_type", "resource_id", "resource_name")


AUDIT_LOG = AuditLog()
