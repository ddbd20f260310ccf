"""Changing a table: each change is checked and audited in the caller's transaction."""

from collections.abc import Collection, Mapping
from typing import Any, Generic, TypeVar
from uuid import UUID

from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.exc import IntegrityError
from sqlmodel import select

from core.audit.recording import record_audit
from core.errors import Conflict, ProductError
from core.resources.context import Context
from core.resources.fields import Input
from core.resources.listing import Listing, ViewT
from core.resources.references import describe_referrers, require_existing
from models.base import Record

RecordT = TypeVar("RecordT", bound=Record)


class Resource(Listing[ViewT], Generic[RecordT, ViewT]):
    """A subclass names its parts and puts its rules in `build`, `check` and `dependants`."""

    model: type[RecordT]
    create_input: type[Input]
    update_input: type[Input]
    deletable = False
    labelled_by = "name"

    async def build(self, context: Context, values: dict[str, Any]) -> RecordT:
        """A new row from the fields of `create_input`. Extend this to work out defaults."""
        return self.model(**values)

    async def check(self, context: Context, record: RecordT, previous: Mapping[str, Any]) -> None:
        """Raise to refuse a new or changed row, which is written but not committed.

        `previous` has the old value of each changed field; for a new row, None for every field.
        """

    async def dependants(self, context: Context, record: RecordT) -> list[str]:
        """What keeps the row from being deleted. Extend this for uses that no foreign key shows."""
        return await describe_referrers(context.session, self.table, record.id)

    async def create(self, context: Context, data: Input, action: str = "create") -> ViewT:
        record = await self.build(context, self._values(data))
        await self._require_references(context, record.model_dump())
        await self._save(context, record, dict.fromkeys(self.table.c.keys()))
        after = await self.get(context.session, record.id)
        self._audit(context, action, record, None, after)
        return after

    async def update(self, context: Context, id: UUID, data: Input, action: str = "update") -> ViewT:
        """Apply the fields that were given in `data`."""
        values = {name: value for name, value in self._values(data).items() if name in data.model_fields_set}
        [record] = await self.lock(context, [id])
        return await self.change(context, record, values, action)

    async def set_status(self, context: Context, ids: Collection[UUID], status: str) -> list[ViewT]:
        views = []
        for record in await self.lock(context, ids):
            label = getattr(record, self.labelled_by)
            try:
                views.append(await self.change(context, record, {"status": status}))
            except ProductError as error:
                message = f"Nothing was changed, because of {label}: {error.message}"
                raise type(error)(message, code=error.code, field=error.field) from error
        return views

    async def delete(self, context: Context, id: UUID) -> None:
        [record] = await self.lock(context, [id], to_delete=True)
        if dependants := await self.dependants(context, record):
            message = f"This {self.noun} is in use by {' and '.join(dependants)}. Archive it instead."
            raise Conflict(message, code="in_use")
        self._audit(context, "delete", record, await self.get(context.session, id), None)
        await context.session.delete(record)
        await context.session.flush()

    async def lock(
        self, context: Context, ids: Collection[UUID], *, to_delete: bool = False
    ) -> list[RecordT]:
        """Locks in id order, so that two bulk changes cannot deadlock."""
        rows = select(self.model).where(self.table.c.id.in_(ids)).order_by(self.table.c.id)
        locked = rows.with_for_update(key_share=not to_delete).execution_options(populate_existing=True)
        records = list(await context.session.exec(locked))
        if missing := set(ids) - {record.id for record in records}:
            raise self.not_found(min(missing))
        return records

    async def change(
        self, context: Context, record: RecordT, values: Mapping[str, Any], action: str = "update"
    ) -> ViewT:
        """Set validated values on a row from `lock`. Changing nothing leaves no audit entry."""
        before = await self.get(context.session, record.id)
        changes = {name: value for name, value in values.items() if value != getattr(record, name)}
        if not changes:
            return before
        await self._require_references(context, changes)
        previous = {name: getattr(record, name) for name in changes}
        record.sqlmodel_update(changes)
        await self._save(context, record, previous)
        after = await self.get(context.session, record.id)
        self._audit(context, action, record, before, after)
        return after

    def _values(self, data: Input) -> dict[str, Any]:
        documents = {column.name for column in self.table.c if isinstance(column.type, JSONB)}
        return data.model_dump(exclude=documents) | data.model_dump(mode="json", include=documents)

    async def _require_references(self, context: Context, values: Mapping[str, Any]) -> None:
        for key in self.table.foreign_keys:
            if id := values.get(key.parent.name):
                await require_existing(context.session, key.column.table, [id], key.parent.name)

    async def _save(self, context: Context, record: RecordT, previous: Mapping[str, Any]) -> None:
        context.session.add(record)
        try:
            await context.session.flush()
        except IntegrityError as error:
            for name in previous:
                # PostgreSQL's own name for the unique constraint of one column.
                if f"{self.table.name}_{name}_key" in str(error.orig):
                    message = f"Another {self.noun} already has this {name}."
                    raise Conflict(message, code="duplicate", field=name) from error
            raise
        await self.check(context, record, previous)

    def _audit(
        self, context: Context, action: str, record: RecordT, before: ViewT | None, after: ViewT | None
    ) -> None:
        kind = self.noun.lower().replace(" ", "_")
        name = getattr(record, self.labelled_by)
        record_audit(context, action, kind, record.id, name, before=before, after=after)
