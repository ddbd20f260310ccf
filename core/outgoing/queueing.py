"""Storing what has to be sent, before the event's offset is committed. A replay stores nothing new."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import ARRAY, Uuid, any_, literal
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, select

from ch_schema.rows import Subscriber
from core.outgoing import matching
from core.outgoing.macros import conversion_facts
from core.stores import Stores
from core.subscribers.store import find_subscribers
from core.system.settings import read_settings
from models.conversions import Conversion
from models.outgoing import OutgoingPostback, OutgoingRule


async def queue_subscriptions(stores: Stores, newcomers: Sequence[Subscriber]) -> None:
    rules = await _active_rules(stores, "subscribe") if newcomers else []
    postbacks = [
        OutgoingPostback(
            rule_id=rule.id,
            thread_id=matching.thread_of(rule, subscriber.subscriber_id),
            subscriber_id=UUID(subscriber.subscriber_id),
            event="subscribed",
            facts={"timestamp": str(int(subscriber.subscribed_at.timestamp()))},
        )
        for rule in rules
        for subscriber in newcomers
        if matching.covers_subscriber(rule, subscriber)
        and matching.is_recent(rule, subscriber.subscribed_at)
        and matching.can_address(rule, subscriber)
    ]
    await _store(stores, postbacks)


async def queue_conversions(stores: Stores, conversions: Sequence[Conversion]) -> None:
    covered = [
        (rule, conversion, matching.thread_of(rule, conversion.conversion_id))
        for rule in await _active_rules(stores, "conversion")
        for conversion in conversions
        if matching.covers_conversion(rule, conversion)
    ]
    if not covered:
        return
    subscribers = await find_subscribers(stores, {conversion.subscriber_id for _, conversion, _ in covered})
    threads = literal([thread for *_, thread in covered], ARRAY(Uuid))
    earlier = select(OutgoingPostback).where(OutgoingPostback.thread_id == any_(threads))
    async with stores.session() as session:
        currency = (await read_settings(session)).reporting_currency
        last = {
            it.thread_id: it for it in await session.exec(earlier.order_by(col(OutgoingPostback.version)))
        }
    postbacks = []
    for rule, conversion, thread in covered:
        facts = conversion_facts(conversion, currency)
        reachable = matching.can_address(rule, subscribers.get(conversion.subscriber_id))
        if reachable and matching.is_news(rule, conversion, facts["payout"], last.get(thread)):
            last[thread] = OutgoingPostback(
                rule_id=rule.id,
                thread_id=thread,
                version=conversion.version,
                subscriber_id=UUID(conversion.subscriber_id),
                conversion_id=UUID(conversion.conversion_id),
                event=matching.event_of(conversion),
                facts=facts,
            )
            postbacks.append(last[thread])
    await _store(stores, postbacks)


async def _active_rules(stores: Stores, trigger: str) -> Sequence[OutgoingRule]:
    async with stores.session() as session:
        return (await session.exec(select(OutgoingRule).filter_by(trigger=trigger, status="active"))).all()


async def _store(stores: Stores, postbacks: Sequence[OutgoingPostback]) -> None:
    if not postbacks:
        return
    rules = select(OutgoingRule.id).where(col(OutgoingRule.id).in_({it.rule_id for it in postbacks}))
    async with stores.session() as session, session.begin():
        # A rule that was deleted a moment ago must not fail the writer's batch.
        remaining = set(await session.exec(rules.with_for_update(read=True, key_share=True)))
        if rows := [postback.model_dump() for postback in postbacks if postback.rule_id in remaining]:
            await (await session.connection()).execute(
                insert(OutgoingPostback).on_conflict_do_nothing(), rows
            )
