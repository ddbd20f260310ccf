"""A resource that is a list of values of a few kinds, which operators paste in by the hundred."""

from collections.abc import Mapping
from typing import Annotated, Any, Generic, TypeVar

from pydantic import Field, StringConstraints
from sqlalchemy import func
from sqlmodel import select

from core.audit.recording import record_audit
from core.errors import Conflict, Invalid
from core.resources.context import Context
from core.resources.fields import Input, Line, View, omittable
from core.resources.listing import ViewT
from core.resources.resource import Resource
from models.creatives import ComplianceRule, Suppression

EntryT = TypeVar("EntryT", ComplianceRule, Suppression)

Value = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2048, pattern=r"^[^\x00-\x1f]*$")]
Values = Annotated[list[Value], Field(min_length=1, max_length=10_000, description="Blank ones are ignored.")]


class NoteUpdate(Input):
    note: Line = omittable()


class Added(View):
    added: int
    already_listed: int


class ValueList(Resource[EntryT, ViewT], Generic[EntryT, ViewT]):
    """`scope` names the column that narrows an entry, and `most` is how many entries there may be."""

    scope: str
    most: int
    searched = ("value", "note")
    update_input = NoteUpdate
    deletable = True
    labelled_by = "value"

    def normalise(self, fields: Mapping[str, Any], value: str) -> str:
        """The spelling that is stored. Raises ValueError with the cause."""
        raise NotImplementedError

    async def take_turn(self, context: Context) -> None:
        await context.take_turn(self.table.name)

    async def changed(self, context: Context) -> None:
        """Runs after entries were added or deleted."""

    async def create(self, context: Context, data: Input, action: str = "create") -> ViewT:
        fields = data.model_dump()
        new, _ = await self._unlisted(context, fields, [fields["value"]], "value")
        if not new:
            raise Conflict("This is on the list already.", code="duplicate", field="value")
        view = await super().create(context, data.model_copy(update={"value": new[0]}), action)
        await self.changed(context)
        return view

    async def add_many(self, context: Context, data: Input) -> Added:
        """`data` has `values` in place of `value`. All are added, or none."""
        fields = data.model_dump()
        new, given = await self._unlisted(context, fields, fields.pop("values"), "values")
        await self._require_references(context, fields)
        if new:
            context.session.add_all(self.model(**fields, value=value) for value in new)
            await context.session.flush()
            kind, name = self.noun.replace(" ", "_"), f"{len(new)} added"
            record_audit(context, "import", kind, resource_name=name, after=fields | {"values": new})
            await self.changed(context)
        return Added(added=len(new), already_listed=given - len(new))

    async def delete(self, context: Context, id: Any) -> None:
        await self.take_turn(context)
        await super().delete(context, id)
        await self.changed(context)

    async def _unlisted(
        self, context: Context, fields: Mapping[str, Any], values: list[str], field: str
    ) -> tuple[list[str], int]:
        """Those of the values that are not listed yet, and how many different ones were given."""
        spellings: dict[str, None] = {}
        for value in filter(None, values):
            try:
                spellings[self.normalise(fields, value)] = None
            except ValueError as error:
                raise Invalid(f"“{value[:80]}”: {error}", field=field) from error
        if not spellings:
            raise Invalid("Give a value.", field=field)
        await self.take_turn(context)
        alike = select(self.table.c.value).filter_by(kind=fields["kind"], **{self.scope: fields[self.scope]})
        listed = set(await context.session.exec(alike))
        new = [value for value in spellings if value not in listed]
        if (
            len(new) + (await context.session.scalar(select(func.count()).select_from(self.table)) or 0)
            > self.most
        ):
            raise Conflict(f"There can be {self.most:,} {self.noun}s at most.", code="too_many", field=field)
        return new, len(spellings)
