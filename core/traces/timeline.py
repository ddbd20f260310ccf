"""What was found, as one timeline for each subscriber."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import Field
from sqlmodel.ext.asyncio.session import AsyncSession

from core.delivery.identity import Identity, identity_of
from core.postbacks.inbox import PostbackView, describe_postbacks
from core.resources.fields import View
from core.resources.names import add_names, look_up
from core.stores import Stores
from core.traces.finding import Fact, Found, IdKind, find
from models.campaigns import Campaign, Creative
from models.conversions import NO_ID, Postback, no_profile
from models.launches import Launch
from models.publishers import Publisher
from models.sources import Source


class TraceStep(View):
    at: datetime
    stage: Literal["subscription", "push", "browser", "postback"]
    kind: str = Field(description="The change, the push's outcome, the report, or the postback's outcome.")
    reason: str = Field("", description="Why it was skipped, failed, withheld or not counted.")
    attempt: int | None = None
    http_status: int | None = None
    retry_at: datetime | None = None
    presumed: bool = Field(
        False, description="No sender reported this, so it is dated at the launch's start."
    )
    delivery_id: UUID | None = None
    click_id: str | None = None
    launch_id: UUID | None = None
    launch_number: int | None = None
    campaign_id: UUID | None = None
    campaign_name: str | None = None
    creative_id: UUID | None = None
    creative_name: str | None = None
    postback: PostbackView | None = None


class TraceChain(View):
    subscriber_id: UUID | None = Field(description="Null if unknown or erased.")
    subscriber_status: str | None
    source_id: UUID | None
    source_name: str | None
    publisher_id: UUID | None
    publisher_name: str | None
    subid: str
    channel: str
    country: str
    device: str
    browser: str
    steps: list[TraceStep] = Field(description="Oldest first.")


class TraceResult(View):
    matched: IdKind | None = Field(description="What the id turned out to be. Null if nothing has it.")
    truncated: bool = Field(description="True if older deliveries or postbacks were left out.")
    chains: list[TraceChain] = Field(description="More than one only if networks share a transaction id.")


async def trace(stores: Stores, session: AsyncSession, text: str) -> TraceResult:
    found = await find(stores, text)
    views = await describe_postbacks(session, found.postbacks)
    steps = list(_steps(identity_of(stores.settings.identity_key), found, views))
    await add_names(session, steps, campaign=Campaign, creative=Creative)
    launches = await look_up(session, Launch, "number", "id", (step.get("launch_number") for step in steps))
    by_subscriber = defaultdict(list)
    for step in sorted(steps, key=lambda step: step["order"]):
        launch_id = launches.get(step.get("launch_number"))
        by_subscriber[step["subscriber_id"]].append(TraceStep(**step, launch_id=launch_id))
    chains = [_head(found, id) | {"steps": own} for id, own in by_subscriber.items()]
    await add_names(session, chains, source=Source, publisher=Publisher)
    return TraceResult(
        matched=found.kind, truncated=found.truncated, chains=[TraceChain(**chain) for chain in chains]
    )


def _steps(identity: Identity, found: Found, views: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    changes = [*found.changes]
    begun = {id for id, kind, _ in changes if kind in ("subscribed", "moved")}
    # An import leaves no event.
    changes += [
        (id, "imported" if it.import_id else "subscribed", it.subscribed_at)
        for id, it in found.subscribers.items()
        if id not in begun and it.status != "erased"
    ]
    for id, kind, at in changes:
        # An attempt is dated to the second, so within that it has to be told what it followed.
        moment = at.replace(microsecond=0) if kind == "subscribed" else at
        step = {"at": at, "stage": "subscription", "kind": kind, "order": (moment, 0)}
        yield step | {"subscriber_id": id, "campaign_id": None, "creative_id": None}
    sent: dict[tuple[int, int], datetime] = {}
    for attempt in sorted(found.attempts, key=lambda it: it.attempt):
        at, place = attempt.at, (attempt.launch, attempt.row)
        sent[place] = max(at, sent.get(place, at))
        yield _of_delivery(identity, attempt) | {
            "at": at,
            "order": (sent[place], attempt.attempt),
            "stage": "push",
            "kind": attempt.outcome,
            "attempt": attempt.attempt,
            "http_status": attempt.status or None,
            "retry_at": attempt.retry_at or None,
            "presumed": attempt.presumed,
        }
    for report in found.reports:
        step = {"at": report.at, "order": (report.at, 1000), "stage": "browser", "kind": report.kind}
        clicked = report.kind in ("click", "bot_click")
        click_id = identity.click_id(report.launch, report.row) if clicked else None
        yield _of_delivery(identity, report) | step | {"click_id": click_id}
    for postback, view in zip(found.postbacks, views, strict=True):
        step = {
            "at": postback.at,
            "order": (postback.at, 1001),
            "stage": "postback",
            "kind": postback.outcome,
        }
        yield _of_delivery(identity, postback) | step | {"postback": view}


def _of_delivery(identity: Identity, fact: Fact | Postback) -> dict[str, Any]:
    pushed = not isinstance(fact, Postback) or fact.attribution in ("click", "delivery")
    return {
        "subscriber_id": fact.subscriber_id,
        "reason": fact.reason,
        "delivery_id": identity.delivery_id(fact.launch, fact.row) if pushed else None,
        "launch_number": fact.launch or None,
        "campaign_id": _known(fact.campaign_id),
        "creative_id": _known(fact.creative_id),
    }


def _head(found: Found, id: str) -> dict[str, Any]:
    stored = found.subscribers.get(id)
    subscriber = stored if stored and stored.status != "erased" else None
    traits = subscriber or found.profiles.get(id) or no_profile()
    return {
        "subscriber_id": subscriber and id,
        "subscriber_status": subscriber and subscriber.status,
        "source_id": _known(traits.source_id),
        "publisher_id": _known(traits.publisher_id),
        **{name: getattr(traits, name) for name in ("subid", "channel", "country", "device", "browser")},
    }


def _known(id: str) -> str | None:
    return None if id == NO_ID else id
