"""Keeping the ledger equal to what publishers have earned.

Each pass works out a day's whole earnings afresh and posts what the ledger lacks, in one transaction. So a
repeat or a crash adds nothing, and a rejected conversion or a backdated rate is just another difference.
"""

import asyncio
import hashlib
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby

import structlog
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.currencies.amounts import to_money
from core.payouts.books import load_books
from core.payouts.earned import Account, Earned, Earner
from core.payouts.ledger import ACCRUED_KINDS, LEDGER
from core.payouts.rate_book import load_rate_book
from core.reports.earnings import basis_fingerprints, earning_basis
from core.reports.freezing import frozen_before
from core.resources.context import Context
from core.stores import Stores
from models.base import utc_now
from models.payouts import AccruedDay, LedgerEntry, PayoutRate

log = structlog.get_logger(__name__)

_LOCK = "accruing earnings"
_REST_FACTOR, _SHORTEST_REST_SECONDS, _LONGEST_REST_SECONDS = 20, 10, 120
_ENTRIES = LEDGER.table.c


async def keep_accruing(stores: Stores) -> None:
    while True:
        began = time.monotonic()
        try:
            await accrue(stores)
        # Whatever goes wrong here must not take the running launches' worker down with it.
        except Exception as error:
            log.warning("earnings_not_accrued", error=repr(error))
        # A pass reads the whole history's sums, so a large installation gets fewer.
        rest = (time.monotonic() - began) * _REST_FACTOR
        await asyncio.sleep(min(max(rest, _SHORTEST_REST_SECONDS), _LONGEST_REST_SECONDS))


async def accrue(stores: Stores) -> None:
    """On return, the ledger has everything that the reports had before the call."""
    async with stores.session() as session, session.begin():
        if not await session.scalar(select(select(PayoutRate).exists() | select(AccruedDay).exists())):
            return
        await Context(session, stores.settings).take_turn(_LOCK)
        books = await load_books(session)
        earner = Earner(stores, session, await load_rate_book(session), books)
        due = await _due_days(stores, session, earner)
        for days in _by_month(sorted(due)):
            rows = defaultdict(list)
            for row in await earning_basis(stores, session, days[0], days[-1]):
                rows[row.day].append(row)
            for day in days:
                earned = await earner.earned_on(day, rows[day])
                # The figures may have moved since their fingerprint was taken, and may move back. So a day
                # counts as done only once a pass has found nothing to post.
                is_open = await _post_differences(session, day, earned) or earned.waiting
                await session.merge(AccruedDay(day=day, fingerprint="" if is_open else due[day]))
        # A change of currency during the pass would have changed what its figures mean.
        if (await load_books(session)).former != books.former:
            await session.rollback()


async def _due_days(stores: Stores, session: AsyncSession, earner: Earner) -> dict[date, str]:
    """The days whose figures or rates are not those last accrued, with their fingerprints."""
    done = dict((await session.exec(select(col(AccruedDay.day), AccruedDay.fingerprint))).all())
    frozen = await frozen_before(session) or date.min
    bases = await basis_fingerprints(stores, session)
    due = {}
    for day in bases.keys() | done.keys():
        terms = earner.terms_on(day)
        fingerprint = hashlib.sha256(repr(terms and (bases.get(day), terms)).encode()).hexdigest()
        # Some of what a frozen day's share was worked out from has expired, so it stays as posted.
        is_closed = day in done and day < frozen and earner.is_restated(day)
        if fingerprint != done.get(day) and (terms or day in done) and not is_closed:
            due[day] = fingerprint
    return due


def _by_month(days: Sequence[date]) -> Iterator[list[date]]:
    return (list(run) for _, run in groupby(days, lambda day: (day.year, day.month)))


async def _post_differences(session: AsyncSession, day: date, earned: Earned) -> bool:
    """True if there was any."""
    entries = select(LedgerEntry).where(_ENTRIES.day == day, _ENTRIES.kind.in_(ACCRUED_KINDS))
    posted: defaultdict[Account, list[LedgerEntry]] = defaultdict(list)
    for entry in await session.exec(entries.order_by(_ENTRIES.created_at)):
        assert entry.source_id
        posted[Account(entry.publisher_id, entry.source_id, entry.currency)].append(entry)
    today, changed = utc_now().date(), False
    for account in earned.amounts.keys() | posted.keys():
        if account.source_id in earned.waiting:
            continue
        own = posted[account]
        difference = to_money(earned.amounts[account]) - sum(entry.amount for entry in own)
        if abs(difference) <= earned.uncertainty:
            continue
        changed = True
        # An entry for every pass would bury the ledger in fractions of a cent.
        if difference > 0 and own and own[-1].kind == "earning" and own[-1].created_at.date() == today:
            own[-1].amount += difference
        else:
            kind = "earning" if difference > 0 else "reversal"
            session.add(LedgerEntry(**account._asdict(), day=day, kind=kind, amount=difference))
    await session.flush()
    return changed
