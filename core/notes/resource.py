"""Operators' notes on sources, campaigns, creatives, launches and providers."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field, StringConstraints
from sqlalchemy import String, case, func, select
from sqlmodel import SQLModel

from core.errors import Forbidden, Invalid
from core.resources.context import Context
from core.resources.fields import Input, RecordView, Text
from core.resources.listing import Expression, Filters, any_of, name_of, table_of
from core.resources.resource import Resource
from models.campaigns import Campaign, Creative
from models.launches import Launch
from models.notes import Note
from models.providers import ProviderConfig
from models.sources import Source
from models.users import User

SubjectType = Literal["source", "campaign", "creative", "launch", "provider"]

_NAMED: dict[str, type[SQLModel]] = {
    "source": Source,
    "campaign": Campaign,
    "creative": Creative,
    "provider": ProviderConfig,
}
_SUBJECTS = (*_NAMED, "launch")


class NoteUpdate(Input):
    text: Annotated[Text, StringConstraints(min_length=1)]


class NoteCreate(NoteUpdate):
    """Give exactly one of the ids."""

    source_id: UUID | None = None
    campaign_id: UUID | None = None
    creative_id: UUID | None = None
    launch_id: UUID | None = None
    provider_id: UUID | None = None


class NoteView(RecordView):
    text: str
    author_id: UUID | None = Field(description="Null when the system wrote it.")
    author_email: str | None
    subject_type: SubjectType
    subject_id: UUID
    subject_name: str


class NoteFilters(Filters):
    subject_type: list[SubjectType] = any_of()
    subject_id: list[UUID] = any_of()
    author_id: list[UUID] = any_of()


class Notes(Resource[Note, NoteView]):
    noun = "note"
    model = Note
    view = NoteView
    filters = NoteFilters
    searched = ("text", "author_email", "subject_name")
    create_input = NoteCreate
    update_input = NoteUpdate
    deletable = True
    labelled_by = "excerpt"

    def computed(self) -> Mapping[str, Expression]:
        ids = {noun: self.table.c[f"{noun}_id"] for noun in _SUBJECTS}
        launches = table_of(Launch).c
        number = select(func.concat("Launch #", launches.number)).where(launches.id == ids["launch"])
        names = [name_of(model, ids[noun]) for noun, model in _NAMED.items()]
        return {
            "subject_type": case(*((id.is_not(None), noun) for noun, id in ids.items())),
            "subject_id": func.coalesce(*ids.values()),
            "subject_name": func.coalesce(*names, number.scalar_subquery(), type_=String),
        }

    async def build(self, context: Context, values: dict[str, Any]) -> Note:
        if sum(bool(values[f"{noun}_id"]) for noun in _SUBJECTS) != 1:
            raise Invalid("A note is about exactly one source, campaign, creative, launch or provider.")
        return Note(**values, author_id=context.actor.user_id, author_email=context.actor.email)

    async def check(self, context: Context, record: Note, previous: Mapping[str, Any]) -> None:
        if record.author_id != context.actor.user_id:
            raise Forbidden("Only its author can edit a note.")

    async def dependants(self, context: Context, record: Note) -> list[str]:
        actor = context.actor.user_id
        if (
            actor
            and actor != record.author_id
            and (await context.session.get_one(User, actor)).role != "admin"
        ):
            raise Forbidden("Only its author or an admin can delete a note.")
        return []


NOTES = Notes()
