"""The samples as rows in PostgreSQL, and a note there of how far the demo has come."""

from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from pydantic import BaseModel
from sqlmodel.ext.asyncio.session import AsyncSession

from core.campaigns.creatives import CREATIVES, CreativeCreate
from core.campaigns.resource import CAMPAIGNS, CampaignCreate
from core.publishers.resource import PUBLISHERS, PublisherCreate
from core.resources.context import Context
from core.resources.fields import Input
from core.resources.resource import Resource
from core.sources.resource import SOURCES, SourceCreate
from core.system.settings import mark_simulated
from models.base import utc_now
from models.launches import Launch
from models.system import SystemSetting
from models.users import User
from pushbooster.demo import samples
from pushbooster.demo.samples import SampleCampaign
from pushbooster.demo.schedule import HISTORY_DAYS, launches_between

_KEY = "demo"
_MACROS = "click_id={click_id}&source={source_id}&subid={subid}&country={country}"


class Progress(BaseModel):
    """The ids are by the samples' keys, since anybody may rename the rows."""

    history_ends: datetime
    source_ids: dict[str, UUID] = {}
    campaign_ids: dict[str, UUID] = {}
    postback_config_ids: dict[str, UUID] = {}
    subscriber_prices: dict[str, Decimal] = {}
    history_loaded: bool = False
    controls_added: bool = False
    autopilot_added: bool = False
    first_launch_done: bool = False

    @property
    def history_begins(self) -> datetime:
        return self.history_ends - timedelta(days=HISTORY_DAYS)

    async def save(self, session: AsyncSession) -> None:
        await session.merge(SystemSetting(key=_KEY, value=self.model_dump(mode="json")))


async def ensure_records(context: Context) -> Progress:
    await context.take_turn("demo records")
    if saved := await context.session.get(SystemSetting, _KEY):
        return Progress.model_validate(saved.value)
    progress = Progress(history_ends=utc_now())
    await mark_simulated(context)
    await _create_sources(context, progress)
    for campaign in samples.CAMPAIGNS:
        await _create_campaign(context, progress, campaign)
    await _create_launches(context, progress)
    context.session.add_all(
        User(email=email, role=role, status=status) for email, role, status in samples.USERS
    )
    await progress.save(context.session)
    return progress


async def _create_sources(context: Context, progress: Progress) -> None:
    publisher_ids = {
        name: await _create(context, PUBLISHERS, PublisherCreate(name=name), progress.history_begins)
        for name in dict.fromkeys(source.publisher for source in samples.SOURCES)
    }
    for source in samples.SOURCES:
        fields = SourceCreate(
            name=source.name,
            publisher_id=publisher_ids[source.publisher],
            channel=source.channel,
            domain_allowlist=[source.host],
        )
        created_at = progress.history_begins if source.joins else progress.history_ends
        progress.source_ids[source.key] = await _create(context, SOURCES, fields, created_at)


async def _create_campaign(context: Context, progress: Progress, campaign: SampleCampaign) -> None:
    created_at = progress.history_ends - timedelta(days=campaign.first_day if campaign.weekdays else 0)
    fields = CampaignCreate.model_validate(
        {
            "name": campaign.name,
            "description": campaign.description,
            "status": campaign.status,
            "filters": _filters(progress, campaign),
        }
    )
    id = progress.campaign_ids[campaign.key] = await _create(context, CAMPAIGNS, fields, created_at)
    for creative in campaign.creatives:
        creative_fields = CreativeCreate.model_validate(
            {
                "campaign_id": id,
                "title": creative.title,
                "body": creative.body,
                "weight": creative.weight,
                "target_url": f"https://offers.example/{campaign.key}?{_MACROS}",
                "buttons": [{"title": creative.button}] if creative.button else [],
            }
        )
        await _create(context, CREATIVES, creative_fields, created_at)


async def _create_launches(context: Context, progress: Progress) -> None:
    """Oldest first, so that their numbers rise with time."""
    # The margin keeps the last launch's retries from lying in the future.
    until = progress.history_ends - timedelta(minutes=5)
    for at, campaign in launches_between(progress.history_begins, until, progress.history_ends):
        filters = CampaignCreate(name=campaign.name, filters=_filters(progress, campaign)).filters
        context.session.add(
            Launch(
                campaign_id=progress.campaign_ids[campaign.key],
                status="completed",
                filters=filters.model_dump(mode="json"),
                created_at=at,
                started_at=at,
            )
        )
        await context.session.flush()


def _filters(progress: Progress, campaign: SampleCampaign) -> Any:
    return {
        "source_ids": [progress.source_ids[key] for key in campaign.sources],
        "countries": campaign.countries,
        "device_types": campaign.devices,
    }


async def _create(context: Context, resource: Resource[Any, Any], fields: Input, at: datetime) -> UUID:
    id: UUID = (await resource.create(context, fields)).id
    backdating = resource.table.update().where(resource.table.c.id == id)
    await context.session.exec(backdating.values(created_at=at, updated_at=at))
    return id
