"""Postbacks that overtook their click are looked at again, ever less often, until it is there."""

import asyncio
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

import structlog
from sqlalchemy import Uuid, any_, delete, literal
from sqlalchemy.dialects.postgresql import ARRAY, insert
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.conversions.attribution import is_awaiting
from core.delivery.identity import identity_of
from core.postbacks.records import Reread, postback_record
from core.stores import Stores
from core.stores.publishing import publish_for_caller
from models.base import utc_now
from models.conversions import Postback
from models.postbacks import AwaitedClick

log = structlog.get_logger(__name__)

# The broker keeps a click no longer than this.
_PATIENCE = timedelta(days=7)
_PAUSE = timedelta(seconds=1)
_LOOKS_AT_ONCE = 1000


async def note_awaiting(stores: Stores, session: AsyncSession, postbacks: Sequence[Postback]) -> None:
    identity, now = identity_of(stores.settings.identity_key), utc_now()
    waiting = {it.postback_id: it.config_id for it in postbacks if is_awaiting(identity, it)}
    # Only one that was stored before can have been waiting.
    if found := [UUID(it.postback_id) for it in postbacks if it.version and it.postback_id not in waiting]:
        ids = any_(literal(found, ARRAY(Uuid())))
        await session.exec(delete(AwaitedClick).where(col(AwaitedClick.postback_id) == ids))
    if waiting:
        rows = [
            {"postback_id": UUID(id), "config_id": UUID(config_id), "since": now, "look_at": now + _PAUSE}
            for id, config_id in waiting.items()
        ]
        await (await session.connection()).execute(insert(AwaitedClick).on_conflict_do_nothing(), rows)


async def keep_looking(stores: Stores) -> None:
    while True:
        try:
            await _look_again(stores)
        except Exception:
            # The rows stay, and storing facts matters more.
            log.exception("looking_for_clicks_failed")
        await asyncio.sleep(_PAUSE.total_seconds())


async def _look_again(stores: Stores) -> None:
    now = utc_now()
    due = select(AwaitedClick).where(AwaitedClick.look_at <= now).order_by(col(AwaitedClick.look_at))
    async with stores.session() as session, session.begin():
        rows = (await session.exec(due.limit(_LOOKS_AT_ONCE).with_for_update(skip_locked=True))).all()
        again = (Reread(str(row.config_id), str(row.postback_id), remap=False) for row in rows)
        await publish_for_caller(stores, *map(postback_record, again))
        for row in rows:
            if now - row.since > _PATIENCE:
                await session.delete(row)
            else:
                row.look_at = now + (now - row.since) / 4
