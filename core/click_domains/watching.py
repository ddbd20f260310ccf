"""Checking the domains again, since one can expire or be pointed elsewhere while it is in use."""

import asyncio
from datetime import timedelta
from uuid import UUID

import structlog
from sqlalchemy import update
from sqlmodel import col, select

from core.click_domains.checking import find_problem
from core.click_domains.resource import CLICK_DOMAINS
from core.resources.context import Context
from core.stores import Stores
from models.base import utc_now
from models.click_domains import ClickDomain

log = structlog.get_logger(__name__)

_CHECK_EVERY = timedelta(minutes=5)
_POLL_SECONDS = 30


async def keep_watching(stores: Stores) -> None:
    while True:
        try:
            await check_due_domains(stores)
        except Exception as error:
            log.warning("click_domains_not_checked", error=repr(error))
        await asyncio.sleep(_POLL_SECONDS)


async def check_due_domains(stores: Stores) -> None:
    # Setting the time first keeps other workers from checking the same ones.
    due = update(ClickDomain).where(col(ClickDomain.checked_at) < utc_now() - _CHECK_EVERY)
    taken = due.values(checked_at=utc_now()).returning(col(ClickDomain.id), col(ClickDomain.url))
    async with stores.postgres.begin() as connection:
        domains = (await connection.execute(taken)).all()
    await asyncio.gather(*(_check(stores, id, url) for id, url in domains))


async def _check(stores: Stores, id: UUID, url: str) -> None:
    # One lost request should not take a domain out of use.
    problem = await find_problem(stores.settings, url) and await find_problem(stores.settings, url)
    async with stores.session() as session, session.begin():
        if (await session.exec(select(ClickDomain.id).filter_by(id=id))).first():
            await CLICK_DOMAINS.note_check(Context(session, stores.settings), id, problem)
