"""Click domains, as the admin reads and changes them."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from pydantic import AfterValidator, Field, HttpUrl
from sqlmodel import select

from core.click_domains.checking import find_problem
from core.errors import Invalid
from core.resources.context import Context
from core.resources.fields import Input, RecordView, patch_of
from core.resources.listing import table_of
from core.resources.references import require_existing
from core.resources.resource import Resource
from core.resources.urls import UrlText, check_web_url
from models.base import utc_now
from models.campaigns import Campaign
from models.click_domains import ClickDomain

_TURN = "click domains"


def _origin(pasted: str) -> str:
    url = HttpUrl(check_web_url(pasted if "://" in pasted else f"https://{pasted}"))
    if url.path != "/" or url.query or url.fragment or "*" in (url.host or ""):
        raise ValueError("Give one domain with no path, like go.example.com.")
    return str(url).rstrip("/?#")


class ClickDomainCreate(Input):
    url: Annotated[UrlText, AfterValidator(_origin)] = Field(description="With no scheme, it is https.")
    is_default: bool = Field(False, description="For every campaign that has no domain of its own.")
    campaign_ids: list[UUID] = Field([], max_length=1000, description="Taken from any other domain.")


class ClickDomainView(RecordView):
    url: str
    is_default: bool
    campaign_ids: list[UUID]
    problem: str = Field(description="Why its latest check failed. While there is one, it is not used.")
    checked_at: datetime


class ClickDomains(Resource[ClickDomain, ClickDomainView]):
    noun = "click domain"
    model = ClickDomain
    view = ClickDomainView
    searched = ("url",)
    labelled_by = "url"
    create_input = ClickDomainCreate
    update_input = patch_of(ClickDomainCreate, without=["url"])
    deletable = True

    async def build(self, context: Context, values: dict[str, Any]) -> ClickDomain:
        await context.take_turn(_TURN)
        return await super().build(context, values)

    async def lock(
        self, context: Context, ids: Collection[UUID], *, to_delete: bool = False
    ) -> list[ClickDomain]:
        """A change to one domain can change the others, so changes take turns."""
        await context.take_turn(_TURN)
        return await super().lock(context, ids, to_delete=to_delete)

    async def check(self, context: Context, record: ClickDomain, previous: Mapping[str, Any]) -> None:
        added = set(record.campaign_ids) - set(previous.get("campaign_ids", record.campaign_ids) or [])
        await require_existing(context.session, table_of(Campaign), list(map(UUID, added)), "campaign_ids")
        gains_use = added or ("is_default" in previous and record.is_default)
        if gains_use or "url" in previous:
            record.problem, record.checked_at = await find_problem(context.settings, record.url), utc_now()
        if not gains_use:
            return
        if record.problem:
            message = f"{record.url} does not reach this installation. {record.problem}"
            raise Invalid(message, code="domain_unreachable")
        for other in (
            await context.session.exec(select(ClickDomain).where(ClickDomain.id != record.id))
        ).all():
            left = {
                "is_default": other.is_default and not record.is_default,
                "campaign_ids": [id for id in other.campaign_ids if id not in added],
            }
            await self.change(context, other, left)

    async def check_now(self, context: Context, id: UUID) -> ClickDomainView:
        domain = await self.get(context.session, id)
        return await self.note_check(context, id, await find_problem(context.settings, domain.url))

    async def note_check(self, context: Context, id: UUID, problem: str) -> ClickDomainView:
        """Only a changed result is audited."""
        [record] = await self.lock(context, [id])
        record.checked_at = utc_now()
        return await self.change(context, record, {"problem": problem}, "check")


CLICK_DOMAINS = ClickDomains()
