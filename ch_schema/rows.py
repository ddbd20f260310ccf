"""Rows that are not facts from `models.messages`."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

# An `imported` subscriber is held back until its browser is known to run our service worker.
ListedStatus = Literal["active", "imported", "unsubscribed", "invalid", "retired", "replaced"]
# An `erased` row is blank. It stays so that no import can bring the subscriber back.
SubscriberStatus = Literal[ListedStatus, "erased"]

# The rows of `push_attempts` that count as a push to somebody.
# When claims are lost, everyone not yet reached is reported as unknown. Counting them would use up the caps.
WAS_TRIED = "attempt = 1 AND outcome != 'skipped' AND reason != 'claims_lost'"


class Subscriber(Struct, array_like=True, kw_only=True):
    subscriber_id: str
    source_id: str
    publisher_id: str
    vapid_key_id: str
    endpoint: str
    origin: str
    provider: str
    p256dh: bytes
    auth: bytes
    # Our half of the key agreement with this browser, and its result.
    sender_key: bytes = b""
    secret: bytes = b""
    status: SubscriberStatus = "active"
    subscribed_at: datetime
    # The latest subscribe call. A push that failed before it says nothing of the subscription.
    renewed_at: datetime
    updated_at: datetime
    version: int = 0
    channel: str = ""
    subid: str = ""
    token1: str = ""
    token2: str = ""
    token3: str = ""
    token4: str = ""
    token5: str = ""
    traffic_click_id: str = ""
    page_url: str = ""
    referrer: str = ""
    country: str = ""
    region: str = ""
    city: str = ""
    language: str = ""
    timezone: str = "UTC"
    device: str = "other"
    platform: str = "other"
    browser: str = "other"
    ip: str = ""
    attributes: dict[str, str] = {}
    import_id: str = ""
    # The first of the subscriptions that this one has replaced, if any.
    first_id: str = ""
    # It had subscribed before it came here, so no sequence takes it for a newcomer.
    adopted: bool = False
