"""The subscribers of the history. Their keys are real, so a launch in the demo reaches them too."""

from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random

from ch_schema.rows import Subscriber
from core.delivery.catalog import SourceEntry
from core.delivery.identity import Identity
from core.security import base64url
from core.subscribers.changes import Change, Left, Subscribed
from core.subscribers.devices import describe_device
from core.subscribers.store import profile_of
from core.subscribers.zones import country_of_zone
from models.messages import Profile
from pushbooster.demo.behaviour import is_awake
from pushbooster.demo.people import Person
from pushbooster.demo.records import Progress
from pushbooster.simulator.push_service import PushService

# How busy the sites are from Monday to Sunday.
_WEEK = (0.9, 0.85, 0.85, 0.8, 0.75, 0.9, 1.0)


@dataclass
class PastSubscriber:
    person: Person
    row: Subscriber
    profile: Profile
    left: Left | None = None

    def changes(self) -> list[Change]:
        return [Subscribed(self.row), *([self.left] if self.left else [])]


def past_subscriber(
    person: Person, entry: SourceEntry, progress: Progress, service: PushService, identity: Identity
) -> PastSubscriber:
    subscription = service.subscribe(entry.vapid_public_key, person.name)
    device, at = describe_device(person.user_agent), _joining_time(person, progress)
    row = Subscriber(
        subscriber_id=identity.subscriber_id(subscription.endpoint),
        source_id=str(entry.source.id),
        publisher_id=str(entry.source.publisher_id),
        vapid_key_id=str(entry.source.vapid_key_id),
        endpoint=subscription.endpoint,
        origin=service.origin,
        provider="other",
        p256dh=base64url.decode(subscription.p256dh),
        auth=base64url.decode(subscription.auth),
        subscribed_at=at,
        renewed_at=at,
        updated_at=at,
        channel=person.source.channel,
        subid=person.subid,
        token1=person.placement,
        traffic_click_id=person.traffic_click_id,
        page_url=f"https://{person.source.host}/",
        country=country_of_zone(person.timezone),
        language=person.language,
        timezone=person.timezone,
        device=device.device,
        platform=device.platform,
        browser=device.browser,
        ip=person.address,
    )
    return PastSubscriber(person, row, profile_of(row))


def _joining_time(person: Person, progress: Progress) -> datetime:
    random = Random(f"{person.name} joins")
    first, last = progress.history_begins.timestamp(), progress.history_ends.timestamp()
    while True:
        # The sites grow: the last day brings about twice as many as the first.
        age = random.random()
        at = datetime.fromtimestamp(first + age * (last - first), UTC)
        busy = random.random() < _WEEK[at.weekday()] * (1 + age) / 2
        if busy and is_awake(random, person, at.timestamp()):
            return at
