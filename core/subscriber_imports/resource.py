"""Imports as the admin lists them, and the choices that a draft takes."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import Field
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.sql import Condition
from core.errors import Conflict, Invalid
from core.resources.context import Context
from core.resources.fields import Input, Line, RecordView, TimeZone, omittable
from core.resources.listing import Expression, Filters, any_of, name_of
from core.resources.resource import Resource
from core.stores import Stores
from core.subscriber_imports.columns import FileFormat, ImportField
from core.subscribers.store import count_subscribers
from core.tabular.values import DateOrder
from models.sources import Source
from models.subscriber_imports import ImportStatus, SubscriberImport
from models.vapid_keys import VapidKey

RUNNING = ("importing", "cancelling")


class SubscriberImportUpdate(Input):
    source_id: UUID = omittable()
    vapid_key_id: UUID | None = omittable("The key that they subscribed under, for rows that name none.")
    mapping: dict[ImportField, Line] = omittable("From a field to its column. Replaced as a whole.")
    date_order: DateOrder | None = omittable("For dates such as 01/02/2025. Null: as the first rows prove.")
    timezone: TimeZone = omittable("For dates that name no zone.")


class SubscriberImportView(RecordView):
    name: str
    status: ImportStatus
    status_reason: str
    source_id: UUID
    source_name: str
    vapid_key_id: UUID | None
    vapid_key_name: str | None
    format: FileFormat
    columns: list[str]
    mapping: dict[ImportField, str]
    date_order: DateOrder | None
    timezone: str
    total_rows: int
    processed_rows: int
    rejected_rows: int
    added_rows: int | None = Field(description="Null until the import is completed or cancelled.")
    unchanged_rows: int | None = Field(
        description="Rows that were here already, erased, or in the file twice."
    )
    rejections: dict[str, int] = Field(description="Rejected rows by cause.")
    started_at: datetime | None
    finished_at: datetime | None
    confirmed_at: datetime | None = Field(description="When the site was confirmed to serve our worker.")
    rows_kept_until: datetime | None = Field(description="Null once nothing of the file is stored.")


class SubscriberImportDetail(SubscriberImportView):
    held_subscribers: int | None = Field(description="Still out of launches. Null until the import ends.")


class SubscriberImportFilters(Filters):
    status: list[ImportStatus] = any_of()
    source_id: list[UUID] = any_of()


class SubscriberImports(Resource[SubscriberImport, SubscriberImportView]):
    """Never deleted: subscribers name their import."""

    noun = "subscriber import"
    model = SubscriberImport
    view = SubscriberImportView
    filters = SubscriberImportFilters
    searched = ("name", "source_name")
    update_input = SubscriberImportUpdate

    def computed(self) -> Mapping[str, Expression]:
        own = self.table.c
        return {
            "source_name": name_of(Source, own.source_id),
            "vapid_key_name": name_of(VapidKey, own.vapid_key_id),
            "unchanged_rows": own.processed_rows - own.rejected_rows - own.added_rows,
        }

    async def check(self, context: Context, record: SubscriberImport, previous: Mapping[str, Any]) -> None:
        was_draft = previous.get("status", record.status) == "draft"
        if not was_draft and previous.keys() & SubscriberImportUpdate.model_fields.keys():
            raise Conflict(
                f"This import is {record.status}. Only a draft can be changed.", code="not_a_draft"
            )
        for field, column in record.mapping.items():
            if column not in record.columns:
                raise Invalid(f"The file has no column {column!r}.", field=f"mapping.{field}")


IMPORTS = SubscriberImports()


def from_import(id: UUID) -> Condition:
    return Condition("import_id = {import:String}", {"import": str(id)})


def held_by(id: UUID) -> Condition:
    return from_import(id) & Condition("status = 'imported'")


async def describe_import(stores: Stores, session: AsyncSession, id: UUID) -> SubscriberImportDetail:
    view = await IMPORTS.get(session, id)
    has_run = view.started_at and view.status not in RUNNING
    held = await count_subscribers(stores, held_by(id)) if has_run else None
    return SubscriberImportDetail(**view.model_dump(), held_subscribers=held)
