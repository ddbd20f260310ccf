"""Storing what auctions led to. One writer owns all events of a push, and takes the first of each kind."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal

import msgspec

from core.currencies.rates import NoRate, RateTable, load_rates
from core.dsp.notices import call_notices
from core.reports.rollup import mark_stale
from core.stores import Stores
from core.stores.clickhouse import insert, select
from models.dsp import DspEvent, Offer, Tally

_KNOWN = """
SELECT launch, row, kind, toUnixTimestamp(at), offer FROM dsp_events
WHERE (launch, row) IN arrayZip({launches:Array(UInt32)}, {rows:Array(UInt64)})
"""


# A row has no tag.
class _Counted(Tally, tag=False):
    pass


class _Rated(DspEvent, tag=False):
    rate: Decimal = Decimal(0)


def rate_or_zero(rates: RateTable, currency: str, day: date) -> Decimal:
    """Revenue without a rate counts as nothing until one is entered."""
    with suppress(NoRate):
        return rates.rate(currency, day)
    return Decimal(0)


async def write_dsp_records(stores: Stores, records: Sequence[DspEvent | Tally]) -> None:
    await insert(
        stores,
        "dsp_tallies",
        [_Counted(*msgspec.structs.astuple(it)) for it in records if isinstance(it, Tally)],
    )
    if events := [it for it in records if isinstance(it, DspEvent)]:
        await _write_events(stores, events)


async def _write_events(stores: Stores, events: Sequence[DspEvent]) -> None:
    launches, rows = zip(*{(event.launch, event.row) for event in events}, strict=True)
    parameters = {"launches": list(launches), "rows": list(rows)}
    known = await select(stores, tuple[int, int, str, int, str], _KNOWN, parameters)
    seen = {(launch, row, kind) for launch, row, kind, _, _ in known}
    offers = {(launch, row): offer for launch, row, _, _, offer in known if offer}
    async with stores.session() as session:
        rates = await load_rates(session, {event.currency for event in events})
    fresh = []
    for event in events:
        if (key := (event.launch, event.row, event.kind)) not in seen:
            seen.add(key)
            rate = rate_or_zero(rates, event.currency, event.at.date())
            fresh.append(_Rated(**msgspec.structs.asdict(event), rate=rate))
            offers |= {key[:2]: event.offer} if event.offer else {}
    await insert(stores, "dsp_events", fresh)
    # Stored first and called at once: a crash here loses the calls, and no replay repeats them.
    decoded = ((event.kind, offers.get((event.launch, event.row))) for event in fresh)
    urls = [
        url
        for kind, offer in decoded
        if offer
        for url in msgspec.json.decode(offer, type=Offer).notices.get(kind, [])
    ]
    if urls:
        await call_notices(stores.settings, urls)
    # The known ones too, in case a crash came between storing and marking them.
    await mark_stale(stores, {at for _, _, _, at, _ in known} | {event.at.timestamp() for event in fresh})
