"""Rules, as the admin reads and changes them. No list, export or audit entry holds a rule's URL."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AfterValidator, Field
from sqlalchemy import String, func
from sqlmodel.ext.asyncio.session import AsyncSession

from core.campaigns.target_urls import check_macros
from core.errors import Invalid
from core.outgoing.macros import MACROS_OF_TRIGGER
from core.resources.context import Context
from core.resources.fields import Input, Name, RecordView, patch_of
from core.resources.listing import Expression, Filters, any_of, count_of, name_of
from core.resources.resource import Resource
from core.resources.urls import UrlText, check_web_url
from models.base import utc_now
from models.campaigns import Campaign
from models.conversions import Status
from models.outgoing import OutgoingPostback, OutgoingRule
from models.publishers import Publisher
from models.sources import Source

RuleStatus = Literal["active", "paused"]
Trigger = Literal["subscribe", "conversion"]
Method = Literal["GET", "POST"]


class OutgoingRuleCreate(Input):
    name: Name
    status: RuleStatus = "active"
    trigger: Trigger = "subscribe"
    publisher_id: UUID | None = None
    source_id: UUID | None = None
    campaign_id: UUID | None = Field(None, description="For conversions only.")
    channels: list[Name] = Field([], max_length=100, description="Empty is any.")
    event_types: list[Name] = Field([], max_length=100, description="Of conversions. Empty is any.")
    statuses: dict[Status, Name] = Field(
        {"approved": "approved"}, description="The `{status}` to send for each. One left out is not sent."
    )
    method: Method = Field("GET", description="POST sends the URL's query as a form.")
    url: Annotated[UrlText, AfterValidator(check_web_url)]


class OutgoingRuleView(RecordView):
    name: str
    status: RuleStatus
    trigger: Trigger
    publisher_id: UUID | None
    publisher_name: str | None
    source_id: UUID | None
    source_name: str | None
    campaign_id: UUID | None
    campaign_name: str | None
    channels: list[str]
    event_types: list[str]
    statuses: dict[Status, str]
    method: Method
    host: str
    url_revision: int = Field(description="Rises each time that the URL changes.")
    retrying_count: int
    dead_count: int


class OutgoingRuleDetail(OutgoingRuleView):
    url: str | None = Field(description="Null for a role that cannot edit it.")


class OutgoingRuleFilters(Filters):
    status: list[RuleStatus] = any_of()
    trigger: list[Trigger] = any_of()
    publisher_id: list[UUID] = any_of()
    source_id: list[UUID] = any_of()
    campaign_id: list[UUID] = any_of()


class OutgoingRules(Resource[OutgoingRule, OutgoingRuleView]):
    noun = "outgoing rule"
    model = OutgoingRule
    view = OutgoingRuleView
    filters = OutgoingRuleFilters
    searched = ("name", "host", "publisher_name", "source_name", "campaign_name")
    create_input = OutgoingRuleCreate
    update_input = patch_of(OutgoingRuleCreate, without=["trigger"])
    deletable = True

    def computed(self) -> Mapping[str, Expression]:
        own = OutgoingPostback.rule_id == OutgoingRule.id
        return {
            "publisher_name": name_of(Publisher, OutgoingRule.publisher_id),
            "source_name": name_of(Source, OutgoingRule.source_id),
            "campaign_name": name_of(Campaign, OutgoingRule.campaign_id),
            "host": func.substring(OutgoingRule.url, "//([^/?#]+)", type_=String),
            "retrying_count": count_of(OutgoingPostback, own, OutgoingPostback.status == "retrying"),
            "dead_count": count_of(OutgoingPostback, own, OutgoingPostback.status == "dead"),
        }

    async def detail(self, session: AsyncSession, id: UUID, with_url: bool) -> OutgoingRuleDetail:
        view = await self.get(session, id)
        url = (await session.get_one(OutgoingRule, id)).url if with_url else None
        return OutgoingRuleDetail(**view.model_dump(), url=url)

    async def check(self, context: Context, record: OutgoingRule, previous: Mapping[str, Any]) -> None:
        _check_scope(record)
        _check_url(record)
        if record.source_id and record.publisher_id:
            source = await context.session.get_one(Source, record.source_id)
            if source.publisher_id != record.publisher_id:
                raise Invalid("This source belongs to another publisher.", field="source_id")
        if previous.get("url"):
            record.url_revision += 1
        if previous.get("status") == "paused":
            record.active_since = utc_now()


def _check_scope(rule: OutgoingRule) -> None:
    if rule.trigger == "subscribe" and rule.campaign_id:
        raise Invalid("A subscription belongs to no campaign.", field="campaign_id")
    if rule.trigger == "subscribe" and rule.event_types:
        raise Invalid("Only conversions have an event type.", field="event_types")
    if not (rule.publisher_id or rule.source_id or rule.campaign_id):
        choices = (
            "a publisher or a source" if rule.trigger == "subscribe" else "a publisher, source or campaign"
        )
        raise Invalid(f"Choose {choices}, so that the receiver hears only of its own.", field="source_id")
    if rule.trigger == "conversion" and not rule.statuses:
        raise Invalid("Choose at least one status to send.", field="statuses")


def _check_url(rule: OutgoingRule) -> None:
    if "#" in rule.url:
        raise Invalid("What follows a # is never sent. Write a macro as {name}, or a # as %23.", field="url")
    if "${" in rule.url:
        raise Invalid("Write a macro as {name}, with no $ before it.", field="url")
    if rule.trigger == "subscribe" and "{click_id}" in rule.url:
        raise Invalid("The traffic source's own click id is {traffic_click_id}.", field="url")
    try:
        check_macros(rule.url, MACROS_OF_TRIGGER[rule.trigger])
    except ValueError as error:
        raise Invalid(str(error), field="url") from None
    if rule.trigger == "conversion" and "{status}" not in rule.url and len(set(rule.statuses.values())) > 1:
        message = "With several statuses the URL needs {status}, or the receiver would count each as a sale."
        raise Invalid(message, field="url")


OUTGOING_RULES = OutgoingRules()
