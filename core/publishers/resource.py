from collections.abc import Mapping
from typing import Literal

from core.audiences.references import describe_filters_naming
from core.resources.context import Context
from core.resources.fields import Email, Input, Name, RecordView, patch_of
from core.resources.listing import Expression, Filters, any_of, count_of
from core.resources.resource import Resource
from models.publishers import Publisher
from models.sources import Source

PublisherStatus = Literal["active", "paused", "archived"]


class PublisherCreate(Input):
    name: Name
    email: Email | None = None
    status: PublisherStatus = "active"


class PublisherView(RecordView):
    name: str
    email: str | None
    status: PublisherStatus
    source_count: int


class PublisherFilters(Filters):
    status: list[PublisherStatus] = any_of()


class Publishers(Resource[Publisher, PublisherView]):
    noun = "publisher"
    model = Publisher
    view = PublisherView
    filters = PublisherFilters
    searched = ("name", "email")
    create_input = PublisherCreate
    update_input = patch_of(PublisherCreate)
    deletable = True

    def computed(self) -> Mapping[str, Expression]:
        return {"source_count": count_of(Source, Source.publisher_id == Publisher.id)}

    async def dependants(self, context: Context, record: Publisher) -> list[str]:
        naming = await describe_filters_naming(context.session, record.id)
        return await super().dependants(context, record) + naming


PUBLISHERS = Publishers()
