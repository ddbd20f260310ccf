"""Which domain a new notification's links get. A link works on any domain that reaches the public API."""

from pydantic import BaseModel
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from models.click_domains import ClickDomain


class ClickRouting(BaseModel):
    default: str | None = None
    by_campaign: dict[str, str] = {}

    def url_for(self, campaign_id: str) -> str | None:
        return self.by_campaign.get(campaign_id, self.default)


async def load_routing(session: AsyncSession) -> ClickRouting:
    """A domain that failed its latest check is left out."""
    domains = (await session.exec(select(ClickDomain).filter_by(problem=""))).all()
    return ClickRouting(
        default=next((domain.url for domain in domains if domain.is_default), None),
        by_campaign={id: domain.url for domain in domains for id in domain.campaign_ids},
    )
