"""What a postback says by itself: whose it is, what it is worth, and which conversion it belongs to."""

import hashlib
from collections.abc import Mapping, Sequence
from uuid import UUID

import msgspec
from msgspec.structs import asdict, replace
from sqlmodel.ext.asyncio.session import AsyncSession

from core.conversions.attribution import Origin, as_uuid, distance, find_origins, place_of, why_unresolved
from core.currencies.rates import NoRate, RateTable, load_rates
from core.delivery.identity import Identity, identity_of
from core.postbacks.configs import PostbackConfigView
from core.stores import Stores
from models.conversions import NO_ID, Postback, Reading


def with_reading(postback: Postback, reading: Reading) -> Postback:
    """Its attribution stays only if it still names the same things."""
    if reading == postback.reading:
        return postback
    names = ("click_id", "delivery_id", "subscriber_id")
    same = all(getattr(reading, name) == getattr(postback.reading, name) for name in names)
    return replace(_moved(postback, NO_ID), reading=reading, **({} if same else asdict(Origin())))


async def assess(
    stores: Stores,
    session: AsyncSession,
    postbacks: Sequence[Postback],
    configs: Mapping[str, PostbackConfigView],
) -> list[Postback]:
    identity = identity_of(stores.settings.identity_key)
    rates = await load_rates(session, {postback.reading.currency for postback in postbacks})
    origins = await find_origins(
        stores, [it.reading if it.attribution != "click" else Reading() for it in postbacks]
    )
    return [
        _placed(identity, _attributed(postback, origin, configs[postback.config_id]), rates)
        for postback, origin in zip(postbacks, origins, strict=True)
    ]


def conversion_id_of(identity: Identity, postback: Postback) -> str:
    reading = postback.reading
    # A click id and a delivery id of one push are the same subject.
    subject = place_of(identity, reading) or (
        reading.click_id or reading.delivery_id or as_uuid(reading.subscriber_id) or reading.subscriber_id
    )
    if not (subject or reading.external_id):
        return NO_ID
    key = (postback.config_id, postback.test, subject, reading.event_type, reading.external_id)
    return str(UUID(bytes=hashlib.sha256(msgspec.json.encode(key)).digest()[:16]))


def _attributed(postback: Postback, origin: Origin, config: PostbackConfigView) -> Postback:
    """Attribution only ever improves, so that a subscriber's erasure or move shifts no money."""
    if (
        distance(origin.attribution) >= distance(postback.attribution)
        and postback.attribution != "unresolved"
    ):
        return postback
    only = str(config.campaign_ids[0]) if len(config.campaign_ids) == 1 else NO_ID
    if origin.campaign_id == NO_ID:
        origin = replace(origin, campaign_id=as_uuid(postback.reading.campaign_id) or only)
    if origin.attribution == "unresolved":
        publisher_id = as_uuid(postback.reading.publisher_id) or str(config.publisher_id or NO_ID)
        origin = replace(origin, profile=replace(origin.profile, publisher_id=publisher_id))
    return replace(postback, **asdict(origin))


def _placed(identity: Identity, postback: Postback, rates: RateTable) -> Postback:
    reading, value = postback.reading, None
    reason, explanation = reading.problem, reading.explanation
    if not reason and reading.amount is not None:
        try:
            value = rates.convert(reading.amount, reading.currency, postback.at.date())
        except ValueError as error:
            reason = "unknown_currency" if isinstance(error, NoRate) else "unreadable_amount"
            explanation = str(error)
    # Only a new reading moves it: erasure changes the ids in a stored one.
    id = postback.conversion_id if postback.conversion_id != NO_ID else conversion_id_of(identity, postback)
    placed = replace(_moved(postback, NO_ID if reason else id), value=value)
    if reason:
        return replace(placed, outcome="flagged", reason=reason, explanation=explanation)
    return as_first_word(identity, placed)


def _moved(postback: Postback, conversion_id: str) -> Postback:
    former = sorted({*postback.former_conversion_ids, postback.conversion_id} - {conversion_id, NO_ID})
    return replace(postback, conversion_id=conversion_id, former_conversion_ids=former)


def as_first_word(identity: Identity, postback: Postback) -> Postback:
    """With the outcome that it has when it is neither a duplicate nor late."""
    if postback.attribution != "unresolved":
        return replace(postback, outcome="counted", reason="", explanation="")
    reason, explanation = why_unresolved(identity, postback.reading)
    return replace(postback, outcome="unresolved", reason=reason, explanation=explanation)
