"""Sending a custom campaign on request."""

from uuid import UUID

from pydantic import Field
from sqlmodel import select

from core.campaigns.resource import CAMPAIGNS
from core.errors import Conflict
from core.launches.chosen import ChosenSubscribers
from core.launches.starting import start_launch
from core.resources.context import Context
from core.resources.fields import Input
from core.stores import Stores
from models.launches import Launch


class CustomSend(Input):
    subscriber_ids: list[UUID] = Field(min_length=1, max_length=10_000)


async def send_custom(
    stores: Stores, context: Context, campaign_id: UUID, send: CustomSend, key: str
) -> UUID:
    [campaign] = await CAMPAIGNS.lock(context, [campaign_id])
    if campaign.type != "custom":
        raise Conflict("Only a custom campaign is sent to chosen subscribers.", code="not_custom")
    chosen = ChosenSubscribers.of(send.subscriber_ids)
    id = await start_launch(stores, context, campaign_id, key, narrowing=chosen)
    stored = await context.session.scalar(select(Launch.narrowing).filter_by(id=id))
    if (stored or {}).get("fingerprint") != chosen.fingerprint:
        raise Conflict("This Idempotency-Key was used for other subscribers.", code="idempotency_key_reused")
    return id
