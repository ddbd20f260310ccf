"""Test pushes. The real sender makes them, but only Redis records them, so no report or cap moves."""

import secrets
from typing import Literal
from uuid import UUID

from msgspec import Struct
from pydantic import Field
from redis.asyncio import Redis

from core.audit.recording import record_audit
from core.delivery.payloads import Notification
from core.errors import Conflict, Invalid, NotFound
from core.resources.context import Context
from core.resources.fields import Input, Line, Name, View
from core.security.rate_limit import enforce_rate_limit
from core.sources.resource import SOURCES
from core.stores import Stores, topics
from core.stores.publishing import Outgoing, publish_for_caller
from core.subscribers.store import require_subscriber
from core.system.settings import read_settings

# No sealed trigger holds a dot.
TRIGGER_PREFIX = "test."
TTL_SECONDS = 300

Sighting = Literal["shown", "fallback", "clicked"]

_PER_MINUTE = 20
_KEPT_SECONDS = 3600
# A push that no sender has taken by then must not surprise anybody later.
_CLAIMABLE_SECONDS = 20
_NOTE = "return redis.call('EXISTS', KEYS[1]) == 1 and redis.call('HSET', KEYS[1], unpack(ARGV))"


class TrialPushCreate(Input):
    subscription_id: UUID
    title: Name = "Test notification"
    body: Line = "Push is working on this site."


class TrialPush(View):
    id: str
    outcome: Literal["queued", "sending", "accepted", "refused", "not_sent"]
    explanation: str = ""
    shown: bool = False
    fallback: bool = Field(False, description="The push arrived, but the browser could not fetch its text.")
    clicked: bool = False


class TrialTask(Struct):
    id: str
    vapid_key_id: str
    endpoint: str
    p256dh: bytes
    auth: bytes
    sender_key: bytes
    secret: bytes


async def start_trial(stores: Stores, context: Context, source_id: UUID, push: TrialPushCreate) -> TrialPush:
    source = await SOURCES.get(context.session, source_id)
    row = await require_subscriber(stores, push.subscription_id)
    if row.source_id != str(source_id):
        raise Invalid("The subscriber belongs to another source.", field="subscription_id")
    if row.status not in ("active", "imported"):
        raise Conflict(f"This subscriber is {row.status} and gets no pushes.", field="subscription_id")
    if (await read_settings(context.session)).sending_paused:
        raise Conflict("All sending is paused. Resume it first.", code="sending_paused")
    await enforce_rate_limit(stores.redis, "test pushes", str(source_id), limit=_PER_MINUTE, seconds=60)
    id = secrets.token_hex(16)
    pipeline = stores.redis.pipeline()
    pipeline.hset(_key(id), mapping={"outcome": "queued", "title": push.title, "body": push.body})
    pipeline.expire(_key(id), _KEPT_SECONDS)
    pipeline.set(_claim_key(id), 1, ex=_CLAIMABLE_SECONDS)
    await pipeline.execute()
    task = TrialTask(id, row.vapid_key_id, row.endpoint, row.p256dh, row.auth, row.sender_key, row.secret)
    await publish_for_caller(stores, Outgoing(topics.TEST_PUSHES, task))
    record_audit(context, "test_push", "source", source.id, source.name, after=push)
    return TrialPush(id=id, outcome="queued")


async def describe_trial(redis: Redis, id: str) -> TrialPush:
    claimable = await redis.exists(_claim_key(id))
    fields = await _read(redis, id)
    if fields["outcome"] == "queued" and not claimable:
        fields |= {"outcome": "not_sent", "explanation": "No sender took it. Check that one is running."}
    return TrialPush.model_validate({"id": id, **fields})


async def claim_trial(redis: Redis, id: str) -> bool:
    """True once, however often the task is read."""
    script = "return redis.call('DEL', KEYS[1]) == 1 and redis.call('HSET', KEYS[2], 'outcome', 'sending')"
    return await redis.eval(script, 2, _claim_key(id), _key(id)) is not None


async def note_outcome(redis: Redis, id: str, outcome: str, explanation: str = "") -> None:
    await redis.eval(_NOTE, 1, _key(id), "outcome", outcome, "explanation", explanation)


async def note_sighting(redis: Redis, id: str, sighting: Sighting) -> None:
    await redis.eval(_NOTE, 1, _key(id), sighting, 1)


async def trial_notification(stores: Stores, trigger_id: str) -> Notification:
    id = trigger_id.removeprefix(TRIGGER_PREFIX)
    fields = await _read(stores.redis, id)
    events = f"{stores.settings.public_url.rstrip('/')}/v1/events/test/{id}"
    return Notification(
        title=fields["title"], body=fields["body"], url=f"{events}/clicked", impression_url=f"{events}/shown"
    )


async def _read(redis: Redis, id: str) -> dict[str, str]:
    stored: dict[bytes, bytes] = await redis.hgetall(_key(id))  # type: ignore[assignment]
    if not stored:
        raise NotFound("This test push is unknown, or over an hour old.", code="unknown_trigger")
    return {name.decode(): value.decode() for name, value in stored.items()}


def _key(id: str) -> str:
    return f"test-push:state:{id}"


def _claim_key(id: str) -> str:
    return f"test-push:claim:{id}"
