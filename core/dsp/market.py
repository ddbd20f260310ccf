"""What an auction needs to know beforehand: the DSPs, and how often their ads get clicked."""

import asyncio
import time
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

import structlog
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.currencies.rates import NoRate, RateTable, load_rates
from core.dsp.choosing import Bidder
from core.partners.resource import secret_of
from core.reports.query import ReportQuery
from core.reports.running import run_report
from core.settings import Settings
from core.stores import Stores
from models.base import utc_now
from models.dsp import DspConfig

log = structlog.get_logger(__name__)

_CLICK_RATE_DAYS = 7
_CLICK_RATE_SECONDS = 60


def bidder_of(settings: Settings, config: DspConfig, rates: RateTable) -> Bidder:
    """Raises NoRate."""
    return Bidder(config, secret_of(settings, config), rates.rate(config.currency, utc_now().date()))


async def load_bidders(settings: Settings, session: AsyncSession, _: str) -> dict[UUID, Bidder]:
    """A DSP whose currency has no rate is left out, since its bids could not be compared."""
    configs = (await session.exec(select(DspConfig).filter_by(status="active"))).all()
    rates, bidders = await load_rates(session, {config.currency for config in configs}), {}
    for config in configs:
        with suppress(NoRate):
            bidders[config.id] = bidder_of(settings, config, rates)
    return bidders


class ClickCounts:
    """Impressions and clicks by DSP, for each campaign. They are read in the background."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._counts: dict[UUID, dict[UUID | None, tuple[int, int]]] = {}
        self._reading: dict[UUID, tuple[float, asyncio.Task[None]]] = {}

    def of(self, campaign_id: UUID) -> dict[UUID | None, tuple[int, int]]:
        now, (started, task) = time.monotonic(), self._reading.get(campaign_id, (0, None))
        if task is None or (task.done() and now - started > _CLICK_RATE_SECONDS):
            self._reading[campaign_id] = now, asyncio.create_task(self._read(campaign_id))
        return self._counts.get(campaign_id, {})

    async def _read(self, campaign_id: UUID) -> None:
        since = utc_now().date() - timedelta(days=_CLICK_RATE_DAYS)
        query = ReportQuery(
            first_day=since,
            campaign_id=[campaign_id],
            group_by=["creative"],
            metrics=["impressions", "clicks"],
        )
        try:
            async with self._stores.session() as session:
                rows = (await run_report(self._stores, session, query)).rows
        # The earlier counts, or the assumed rates, will do.
        except Exception as error:
            log.warning("click_rates_not_read", error=repr(error))
        else:
            self._counts[campaign_id] = {row.creative_id: (row.impressions, row.clicks) for row in rows}
