"""What a publisher's pages report: the steps of opting in, and the site's own events."""

import hmac
from uuid import UUID

from pydantic import Field

from core.delivery.catalog import Catalog
from core.errors import NotFound
from core.sources.origins import require_own_site
from core.stores import Stores, topics
from core.stores.publishing import Outgoing, publish_for_caller
from core.subscribers.attributes import Key
from core.subscribers.ingestion import HeldSubscription
from core.subscribers.store import find_subscribers, profile_of
from core.subscribers.validation import read_auth
from core.subscribers.visitors import VisitDetails, Visitor, describe_visit, find_source, wrong_key
from models.base import utc_now
from models.messages import CustomEvent, FunnelEvent, FunnelStep


class FunnelReport(VisitDetails):
    visit_id: UUID = Field(description="Random, and the same for all pages of one visit.")
    steps: list[FunnelStep] = Field(min_length=1, max_length=5)


class CustomReport(HeldSubscription):
    event_id: UUID = Field(description="Random. A repeat with the same id counts once.")
    name: Key


async def note_steps(stores: Stores, catalog: Catalog, report: FunnelReport, visitor: Visitor) -> None:
    """A paused source's visits count too: they show traffic that is still being paid for."""
    source = (await find_source(catalog, report.source_id, report.publisher_key)).source
    require_own_site(source, visitor.origin)
    if report.publisher_key != source.public_key:
        raise wrong_key()
    (profile, _), now = describe_visit(stores.settings, source, report, visitor), utc_now()
    events = (FunnelEvent(str(report.visit_id), step, now, profile) for step in report.steps)
    await publish_for_caller(stores, *(Outgoing(topics.FUNNEL, event) for event in events))


async def note_custom_event(stores: Stores, catalog: Catalog, report: CustomReport, visitor: Visitor) -> None:
    id, auth = str(report.subscription_id), read_auth(report.auth, "auth")
    subscriber = (await find_subscribers(stores, [id])).get(id)
    if subscriber is None or not hmac.compare_digest(subscriber.auth, auth):
        raise NotFound("No subscription has this id and auth.", code="unknown_subscription")
    require_own_site((await find_source(catalog, UUID(subscriber.source_id), None)).source, visitor.origin)
    event = CustomEvent(str(report.event_id), report.name, utc_now(), id, profile_of(subscriber))
    await publish_for_caller(stores, Outgoing(topics.CUSTOM_EVENTS, event))
