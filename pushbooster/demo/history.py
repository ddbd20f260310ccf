"""Loads the month of history. It writes facts only: the product's own rollup makes the figures of them."""

import asyncio
from collections.abc import Sequence
from itertools import chain

from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.delivery.catalog import Catalog, load_campaign
from core.delivery.identity import identity_of
from core.reports.rollup import BUCKET_SECONDS, mark_stale, refresh_stats
from core.resources.context import Context
from core.security.keys import derive_key
from core.settings import Settings
from core.stores import Stores
from core.stores.clickhouse import insert
from core.subscribers.writing import write_changes
from models.launches import Launch
from models.messages import Attempt, TrackingEvent
from pushbooster.demo import samples
from pushbooster.demo.conversions import add_past_postbacks, ensure_networks
from pushbooster.demo.funnel import add_visits
from pushbooster.demo.past_launches import PastLaunch
from pushbooster.demo.past_subscribers import PastSubscriber, past_subscriber
from pushbooster.demo.people import person_name, person_named
from pushbooster.demo.records import Progress, ensure_records
from pushbooster.demo.timing import add_timed_pushes, ensure_timing_records, switch_timing_on
from pushbooster.simulator.push_service import PushService

_FACTS_PER_INSERT = 20_000


def push_service(settings: Settings, port: int) -> PushService:
    """The service that knows the demo's subscriptions, on this start and every later one."""
    return PushService(port, seed=derive_key(settings.identity_key, "demo push service"), record=False)


async def load_history(stores: Stores, push_port: int) -> Progress:
    """Does nothing the second time. A load that was broken off makes the same facts again, which is safe."""
    async with stores.session() as session:
        progress = await ensure_records(Context(session, stores.settings))
        await ensure_timing_records(Context(session, stores.settings), progress)
        await ensure_networks(Context(session, stores.settings), progress)
        await session.commit()
        if progress.history_loaded:
            return progress
        subscribers = await _subscribers(stores, progress, push_service(stores.settings, push_port))
        await _play_launches(stores, session, progress, subscribers)
        await write_changes(stores, list(chain.from_iterable(it.changes() for it in subscribers)))
        await add_timed_pushes(stores, progress, subscribers)
        await add_visits(stores, progress, progress.history_begins)
        await add_past_postbacks(stores, progress)
        first, last = int(progress.history_begins.timestamp()), int(progress.history_ends.timestamp())
        await mark_stale(stores, [*range(first, last, BUCKET_SECONDS), last])
        await refresh_stats(stores)
        await switch_timing_on(Context(session, stores.settings), progress)
        progress.history_loaded = True
        await progress.save(session)
        await session.commit()
    return progress


async def _subscribers(stores: Stores, progress: Progress, service: PushService) -> list[PastSubscriber]:
    catalog, identity = Catalog(stores), identity_of(stores.settings.identity_key)
    subscribers: list[PastSubscriber] = []
    for source in samples.SOURCES:
        entry = await catalog.sources.get(str(progress.source_ids[source.key]))
        assert entry, "sources are never deleted"
        people = (person_named(person_name(source.key, number)) for number in range(source.joins))
        subscribers += (past_subscriber(person, entry, progress, service, identity) for person in people)
    return subscribers


async def _play_launches(
    stores: Stores, session: AsyncSession, progress: Progress, subscribers: Sequence[PastSubscriber]
) -> None:
    campaigns = {progress.campaign_ids[campaign.key]: campaign for campaign in samples.CAMPAIGNS}
    audiences = {id: [it for it in subscribers if _reaches(campaigns[id], it)] for id in campaigns}
    past = select(Launch).where(
        col(Launch.campaign_id).in_(campaigns), Launch.created_at < progress.history_ends
    )
    launches = (await session.exec(past.order_by(col(Launch.number)))).all()
    entries = {id: await load_campaign(session, str(id)) for id in {it.campaign_id for it in launches}}

    def play_some(waiting: list[Launch]) -> tuple[list[Attempt], list[TrackingEvent]]:
        attempts: list[Attempt] = []
        events: list[TrackingEvent] = []
        while waiting and len(attempts) < _FACTS_PER_INSERT:
            launch = waiting.pop(0)
            id = launch.campaign_id
            played = PastLaunch(launch, campaigns[id].key, entries[id], progress.history_ends)
            played.play(audiences[id])
            attempts += played.attempts
            events += played.events
        return attempts, events

    waiting = list(launches)
    attempts, events = play_some(waiting)
    while attempts:
        # ClickHouse takes one lot while the next is being played.
        (attempts, events), *_ = await asyncio.gather(
            asyncio.to_thread(play_some, waiting),
            insert(stores, "push_attempts", attempts),
            insert(stores, "tracking_events", events),
        )


def _reaches(campaign: samples.SampleCampaign, subscriber: PastSubscriber) -> bool:
    return (
        subscriber.person.source.key in campaign.sources
        and (not campaign.countries or subscriber.row.country in campaign.countries)
        and (not campaign.devices or subscriber.row.device in campaign.devices)
    )
