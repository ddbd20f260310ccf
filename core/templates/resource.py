"""Templates: starting points for new records. A record keeps no tie to the one that it was made from."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from pydantic import Field

from core.errors import Invalid
from core.resources.context import Context
from core.resources.fields import Input, Name, RecordView, Text, patch_of
from core.resources.listing import Filters, any_of
from core.resources.resource import Resource
from core.templates.kinds import KINDS, KindName
from models.templates import Template


class TemplateCreate(Input):
    name: Name
    kind: KindName
    description: Text = ""
    values: dict[str, Any] = Field(
        {}, description="Fields that create its kind of record. Replaced as a whole."
    )
    from_id: UUID | None = Field(None, description="A record to copy the values of. `values` go over them.")


class TemplateView(RecordView):
    name: str
    kind: KindName
    description: str
    values: dict[str, Any]


class TemplateFilters(Filters):
    kind: list[KindName] = any_of()


class Templates(Resource[Template, TemplateView]):
    noun = "template"
    model = Template
    view = TemplateView
    filters = TemplateFilters
    searched = ("name", "description", "kind")
    create_input = TemplateCreate
    update_input = patch_of(TemplateCreate, without=["kind", "from_id"])
    deletable = True

    async def build(self, context: Context, values: dict[str, Any]) -> Template:
        kind, copied = KINDS[values["kind"]], {}
        if id := values.pop("from_id"):
            copied = (await kind.resource.get(context.session, id)).model_dump(
                mode="json", include=kind.fields
            )
        values["values"] = kind.read(copied | values["values"])
        return Template(**values)

    async def change(
        self, context: Context, record: Template, values: Mapping[str, Any], action: str = "update"
    ) -> TemplateView:
        if "values" in values:
            values = {**values, "values": KINDS[record.kind].read(values["values"])}
        return await super().change(context, record, values, action)

    async def check(self, context: Context, record: Template, previous: Mapping[str, Any]) -> None:
        if not record.values:
            raise Invalid("A template needs at least one value.", field="values")


TEMPLATES = Templates()
