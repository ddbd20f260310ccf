"""A launch drops its own snapshot as it ends, unless its workflow was terminated just then."""

from sqlmodel import col, select

from core.launches.live_state import LiveState
from core.launches.snapshot import drop_snapshots
from core.stores import Stores, clickhouse
from models.launch_status import ENDED_STATUSES
from models.launches import Launch


async def drop_leftover_snapshots(stores: Stores) -> int:
    stored = await clickhouse.select(stores, tuple[int], "SELECT DISTINCT launch FROM campaign_audience", {})
    ended = select(Launch.number).where(
        col(Launch.number).in_([number for (number,) in stored]), col(Launch.status).in_(ENDED_STATUSES)
    )
    async with stores.session() as session:
        numbers = (await session.exec(ended)).all()
    for number in numbers:
        await LiveState(stores.redis, number).close()
        await drop_snapshots(stores, number)
    return len(numbers)
