"""Converting DSP revenue again, after an exchange rate or the reporting currency has changed."""

from datetime import date
from decimal import Decimal

from core.currencies.rates import load_rates
from core.dsp.writing import rate_or_zero
from core.postbacks.reprocessing import RATES_LOCK
from core.reports.rollup import mark_stale
from core.reports.spans import DAY, QUARTER, midnight
from core.resources.context import Context
from core.stores import Stores, clickhouse, topics
from core.stores.offsets import wait_until_written

_UNMARKED = "dsp:restated-days"
_USED = "SELECT DISTINCT currency, toDate(at), rate FROM dsp_events WHERE amount > 0"
_RESTATE = """
ALTER TABLE dsp_events UPDATE rate = toDecimal128('{rate:f}', 12)
WHERE currency = {{currency:String}} AND toDate(at) IN {{days:Array(Date)}} SETTINGS mutations_sync = 2
"""


async def restate_revenue(stores: Stores) -> None:
    # The change may not be committed yet, and a batch may have read the old rates.
    async with stores.session() as session, session.begin():
        await Context(session, stores.settings).take_turn(RATES_LOCK)
    await wait_until_written(stores, topics.DSP_EVENTS)
    async with stores.session() as session, session.begin():
        # Or a slow run could put older rates over a later run's.
        await Context(session, stores.settings).take_turn("restating DSP revenue")
        await _restate(stores)


async def _restate(stores: Stores) -> None:
    used = await clickhouse.select(stores, tuple[str, date, Decimal], _USED, {})
    async with stores.session() as session:
        rates = await load_rates(session, {currency for currency, _, _ in used})
    outdated: dict[tuple[str, Decimal], list[date]] = {}
    for currency, day, stored in used:
        if (rate := rate_or_zero(rates, currency, day)) != stored:
            outdated.setdefault((currency, rate), []).append(day)
    # Noted first, or an attempt that died after the update would leave the next nothing to find.
    if outdated:
        await stores.redis.sadd(_UNMARKED, *{midnight(day) for days in outdated.values() for day in days})
    for (currency, rate), days in outdated.items():
        await clickhouse.execute(stores, _RESTATE.format(rate=rate), {"currency": currency, "days": days})
    if starts := [int(start) for start in await stores.redis.smembers(_UNMARKED)]:
        await mark_stale(stores, (at for start in starts for at in range(start, start + DAY, QUARTER)))
        await stores.redis.srem(_UNMARKED, *starts)
