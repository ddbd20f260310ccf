"""Whether the reports hold all that has happened, which a rule must know before it trusts them."""

import asyncio

from core.reports.rollup import refresh_reports
from core.stores import Stores, topics
from core.stores.offsets import wait_until_written
from core.stores.outages import is_outage

_SUMMING_SECONDS = 60
_COUNTED = (
    topics.RESULTS,
    topics.TRACKING,
    topics.DSP_EVENTS,
    topics.FUNNEL,
    topics.CUSTOM_EVENTS,
    topics.SUBSCRIBER_CHANGES,
    topics.POSTBACKS,
)


async def catch_up(stores: Stores) -> str:
    """Returns once every event so far is in the reports, or says why that cannot be had."""
    behind = "The event writer is stalled or far behind, so the reports are stale."
    try:
        async with asyncio.timeout(stores.settings.rule_patience_seconds):
            for topic in _COUNTED:
                await wait_until_written(stores, topic)
        behind = "Bringing the reports up to date takes too long, so they are stale."
        async with asyncio.timeout(_SUMMING_SECONDS):
            await refresh_reports(stores)
    except TimeoutError:
        return behind
    except Exception as error:
        if not is_outage(error):
            raise
        return "A store is not answering, so the reports may be stale."
    return ""
