"""From postbacks to conversions. A batch that is cut short at any step comes again, and ends the same."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeVar
from uuid import UUID

from msgspec.structs import replace
from sqlmodel.ext.asyncio.session import AsyncSession

from core.conversions.assessing import assess, with_reading
from core.conversions.awaiting import note_awaiting
from core.conversions.store import find_conversions, find_links, find_postbacks
from core.conversions.verdicts import settle
from core.delivery.identity import identity_of
from core.errors import NotFound
from core.postbacks import mapping
from core.postbacks.configs import POSTBACK_CONFIGS, PostbackConfigView
from core.postbacks.records import PostbackRecord, Received, Reread, time_of
from core.resources.context import Context
from core.stores import Stores, topics
from core.stores.clickhouse import insert
from core.stores.publishing import Outgoing, publish
from models.conversions import NO_ID, Conversion, ConversionPostback, Postback

RowT = TypeVar("RowT", Postback, Conversion)
ById = dict[str, Postback]

_PAUSED = "It came while the config was paused. Reprocess it to count it."


async def write_postbacks(stores: Stores, records: Sequence[PostbackRecord]) -> None:
    async with stores.session() as session, session.begin():
        configs = await _hold_configs(stores, session, {record.config_id for record in records})
        stored = await find_postbacks(stores, {record.postback_id for record in records})
        remapped = await _with_siblings(stores, stored, records)
        read = _read(records, stored, remapped, configs)
        batch = await assess(stores, session, read, configs)
        conversions = await _store(stores, batch, stored)
        await note_awaiting(stores, session, batch)
        # Also those that did not change: the last try may have stored them and got no further.
        await publish(
            stores, (Outgoing(topics.CONVERSION_CHANGES, it, it.conversion_id) for it in conversions)
        )


async def _hold_configs(
    stores: Stores, session: AsyncSession, ids: Collection[str]
) -> dict[str, PostbackConfigView]:
    configs = {}
    for id in sorted(ids):
        # A stalled writer may still be at work when its partition has gone to another.
        await Context(session, stores.settings).take_turn(f"conversions of {id}")
        try:
            configs[id] = await POSTBACK_CONFIGS.get(session, UUID(id))
        except NotFound as error:
            # The writer sends such a record to the dead letters.
            raise ValueError(error.message) from error
    return configs


async def _with_siblings(stores: Stores, stored: ById, records: Sequence[PostbackRecord]) -> set[str]:
    """The postbacks to map again. Were only some of a conversion's to move, it would count twice."""
    asked = {it.postback_id for it in records if isinstance(it, Reread) and it.remap}
    links = await find_links(stores, _conversion_ids(stored[id] for id in asked & stored.keys()))
    siblings = {link.postback_id for link in links}
    stored |= await find_postbacks(stores, siblings - stored.keys())
    return asked | siblings


def _read(
    records: Sequence[PostbackRecord],
    stored: ById,
    remapped: set[str],
    configs: Mapping[str, PostbackConfigView],
) -> list[Postback]:
    """A record that comes again keeps its reading, whatever has become of the mapping."""
    mappings = {id: mapping.Mapping.of(config) for id, config in configs.items()}
    batch = dict(stored)
    for record in records:
        if isinstance(record, Received) and record.postback_id not in batch:
            reading = mapping.read_request(record.request, mappings[record.config_id])
            if record.while_paused:
                reading.problem, reading.explanation = "config_paused", _PAUSED
            batch[record.postback_id] = Postback(
                at=time_of(record.postback_id),
                postback_id=record.postback_id,
                config_id=record.config_id,
                test=record.test,
                request=record.request,
                reading=reading,
            )
    for id in remapped & batch.keys():
        batch[id] = with_reading(
            batch[id], mapping.read_request(batch[id].request, mappings[batch[id].config_id])
        )
    return list(batch.values())


async def _store(stores: Stores, batch: Sequence[Postback], stored: ById) -> list[Conversion]:
    """Returns the state of every conversion that the batch has, or once had, a part in."""
    identity = identity_of(stores.settings.identity_key)
    touched = _conversion_ids(batch)
    links = await find_links(stores, touched)
    stored = stored | await find_postbacks(stores, {link.postback_id for link in links} - stored.keys())
    postbacks = stored | {postback.postback_id: postback for postback in batch}
    members = defaultdict(list)
    for postback in postbacks.values():
        if postback.conversion_id in touched:
            members[postback.conversion_id].append(postback)
    folded = {}
    for id, own in members.items():
        conversion, settled = settle(identity, own)
        postbacks |= {postback.postback_id: postback for postback in settled}
        if not own[0].test:
            folded[id] = conversion
    earlier = await find_conversions(stores, links)
    versions = [row.version for row in stored.values()] + [row.version for row in earlier]
    version = max(time.time_ns() // 1000, max(versions, default=0) + 1)
    before = {(row.conversion_id, row.at): row for row in earlier}
    after = {key: replace(row, status="void") for key, row in before.items()}
    after |= {(id, row.at): row for id, row in folded.items()}
    after = {key: _versioned(row, before.get(key), version) for key, row in after.items()}
    rows = [_versioned(row, stored.get(id), version) for id, row in postbacks.items()]
    linked = {(link.conversion_id, link.postback_id) for link in links}
    new_links = [
        ConversionPostback(it.conversion_id, it.at, it.postback_id)
        for it in batch
        if it.conversion_id != NO_ID and (it.conversion_id, it.postback_id) not in linked
    ]
    # In this order, each table holds what is needed to finish the next after a crash.
    await insert(stores, "conversion_postbacks", new_links)
    await insert(stores, "postbacks", [row for row in rows if row.version == version])
    await insert(stores, "conversions", [row for row in after.values() if row.version == version])
    in_order = sorted(after.values(), key=lambda row: (row.status != "void", row.version))
    return list({row.conversion_id: row for row in in_order}.values())


def _conversion_ids(postbacks: Iterable[Postback]) -> set[str]:
    return {id for it in postbacks for id in (it.conversion_id, *it.former_conversion_ids)} - {NO_ID}


def _versioned(row: RowT, old: RowT | None, version: int) -> RowT:
    return old if old and replace(row, version=old.version) == old else replace(row, version=version)
