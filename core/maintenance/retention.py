"""Letting raw events expire, a calendar month at a time. Every step may be repeated after a crash.

Reports are frozen and pushes are summed up for each subscriber first. Conversions, postbacks and subscriber
events never expire, and nor do clicks, since a postback may name one at any time.
"""

from datetime import date, timedelta

from core.audiences.history import HORIZON, SUMMED_EVENTS
from core.maintenance.compaction import merge_partition
from core.reports.freezing import freeze_before
from core.stores import Stores
from core.stores.clickhouse import execute, select

# Each table's rows that may go.
_EXPIRING = {
    "push_attempts": "true",
    "tracking_events": "kind NOT IN ('click', 'bot_click')",
    "funnel_events": "true",
    "custom_events": "true",
}


def horizon_for(today: date, kept_days: int) -> date:
    return (today - timedelta(days=kept_days)).replace(day=1)


async def expire_events(stores: Stores, horizon: date) -> int:
    """Returns how many rows were removed."""
    old = f"at < toDateTime('{horizon.isoformat()}', 'UTC')"
    due = {table: await _partitions(stores, table, old) for table in _EXPIRING}
    if not any(due.values()):
        return 0
    await freeze_before(stores, horizon)
    await _sum_up(stores, horizon)
    for table, partitions in due.items():
        for partition in partitions:
            if table == "tracking_events":
                # Or a repeat that came after the horizon would count once its original is gone.
                await merge_partition(stores, table, partition)
            rows = f"IN PARTITION ID '{partition}' WHERE {old} AND {_EXPIRING[table]}"
            await execute(stores, f"ALTER TABLE {table} DELETE {rows} SETTINGS mutations_sync = 2", {})
    return sum(sum(partitions.values()) for partitions in due.values())


async def _partitions(stores: Stores, table: str, old: str) -> dict[str, int]:
    sql = f"SELECT _partition_id, count() FROM {table} WHERE {old} AND {_EXPIRING[table]} GROUP BY ALL"
    return dict(await select(stores, tuple[str, int], sql, {}))


async def _sum_up(stores: Stores, horizon: date) -> None:
    new = f"at >= {HORIZON} AND at < toDateTime({{horizon:Date}}, 'UTC')"
    for event, (table, happened) in SUMMED_EVENTS.items():
        months = f"SELECT DISTINCT toStartOfMonth(at) FROM {table} WHERE {new}"
        for (month,) in await select(stores, tuple[date], months, {"horizon": horizon}):
            sql = f"""
                INSERT INTO push_history (event, campaign_id, month, subscriber_id, times, last_at)
                SELECT '{event}', campaign_id, {{month:Date}}, subscriber_id, count(), max(at)
                FROM {table} FINAL WHERE toStartOfMonth(at) = {{month:Date}} AND {happened}
                GROUP BY campaign_id, subscriber_id
            """
            await execute(stores, sql, {"month": month})
    mark = "INSERT INTO history_horizons SELECT toDateTime({horizon:Date}, 'UTC')"
    await execute(stores, mark, {"horizon": horizon})
