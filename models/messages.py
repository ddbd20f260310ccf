"""What travels through Kafka. Facts are stored in ClickHouse as they are, a column per field.

Records are JSON arrays, so a new field goes last and has a default. Ids are text, since the hot path
only passes them on. Times that are integers are Unix seconds.
"""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_BATCH_TASKS = 100
# A claim is one byte.
MAX_ATTEMPTS = 250

Id = Annotated[str, Meta(min_length=36, max_length=36)]

Outcome = Literal["success", "gone", "fail", "retry", "unknown", "skipped"]
# `resolved` and `withheld` are the payload API's decisions.
TrackingKind = Literal["resolved", "withheld", "impression", "click", "bot_click", "close", "fallback"]
FunnelStep = Literal["visit", "unsupported", "prompt_shown", "accepted", "denied"]
SubscriberEventKind = Literal[
    "subscribed", "resubscribed", "moved", "updated", "unsubscribed", "invalidated", "replaced",
    "retired", "restored",
]  # fmt: skip


class Profile(Struct, array_like=True, gc=False):
    """What reports and macros know of a subscriber. Every fact carries it, so that none needs a join."""

    source_id: str
    publisher_id: str
    channel: str
    subid: str
    country: str
    language: str
    device: str
    platform: str
    browser: str
    provider: str
    timezone: str
    subscribed_at: int
    token1: str
    token2: str
    token3: str
    token4: str
    token5: str


class Task(Struct, array_like=True, gc=False):
    """One push to make. `row` is the recipient's place in the launch's snapshot."""

    row: Annotated[int, Meta(ge=0, lt=500_000_000)]
    subscriber_id: Id
    vapid_key_id: Id
    endpoint: str
    sender_key: bytes
    secret: bytes
    # Empty unless the provider gets a fresh key for each push.
    p256dh: bytes
    auth: bytes
    reachable: bool
    profile: Profile
    creative_id: str = ""
    attempt: Annotated[int, Meta(ge=1, le=MAX_ATTEMPTS)] = 1
    failures: int = 0
    first_at: int = 0
    # The values of the creative's personal macros.
    words: dict[str, str] | None = None


class TaskBatch(Struct, array_like=True, gc=False):
    """Tasks of one launch for one push origin. On a retry topic, `due` is when to try again."""

    launch: int
    launched_at: int
    campaign_id: Id
    origin: str
    ttl_seconds: int
    urgency: Literal["very-low", "low", "normal", "high"]
    tasks: Annotated[list[Task], Meta(min_length=1, max_length=MAX_BATCH_TASKS)]
    due: float = 0
    send_until: int = 0


class Attempt(Struct, array_like=True, gc=False):
    """What came of a task. A `presumed` one is reconciliation's verdict, which a real one replaces."""

    launch: int
    row: int
    attempt: int
    at: int
    outcome: Outcome
    reason: str
    status: int
    retry_at: int
    presumed: bool
    campaign_id: str
    creative_id: str
    subscriber_id: str
    profile: Profile


class AttemptBatch(Struct, array_like=True, gc=False):
    launched_at: int
    attempts: list[Attempt]


class TrackingEvent(Struct, array_like=True, gc=False):
    launch: int
    row: int
    kind: TrackingKind
    at: datetime
    campaign_id: str
    creative_id: str
    subscriber_id: str
    profile: Profile
    # Why the payload API decided so, or why the click is a bot's.
    reason: str = ""


class SubscriberEvent(Struct, array_like=True, gc=False):
    subscriber_id: str
    kind: SubscriberEventKind
    at: datetime
    profile: Profile


class FunnelEvent(Struct, array_like=True, gc=False):
    visit_id: str
    step: FunnelStep
    at: datetime
    profile: Profile


class CustomEvent(Struct, array_like=True, gc=False):
    event_id: str
    name: str
    at: datetime
    subscriber_id: str
    profile: Profile
