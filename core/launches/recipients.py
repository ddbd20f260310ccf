"""Turning snapshot rows into tasks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from core.audiences.sql import Condition
from core.campaigns.resource import CampaignView
from core.stores import Stores, clickhouse, topics
from core.stores.publishing import Offsets, Outgoing, publish
from core.subscribers.store import PROFILE_SQL
from models.messages import MAX_BATCH_TASKS, Task, TaskBatch
from models.workflows import Snapshot

# A server takes 128 KB in one parameter.
MAX_LISTED_ROWS = 10_000

Recipient = tuple[str, Task]


def _rows_of(snapshot: Snapshot, rows: Sequence[int]) -> Condition:
    wanted = "snapshot_id = {snapshot:UUID} AND row BETWEEN {first:UInt64} AND {last:UInt64}"
    condition = Condition(wanted, {"snapshot": snapshot.snapshot_id, "first": rows[0], "last": rows[-1]})
    if len(rows) <= rows[-1] - rows[0]:
        condition &= Condition("row IN {rows:Array(UInt64)}", {"rows": list(rows)})
    return condition


def people_in(snapshot: Snapshot, rows: Sequence[int]) -> Condition:
    """A query for the `row`, `shard` and `subscriber_id` of `rows`, which are in order."""
    wanted = _rows_of(snapshot, rows)
    return Condition(
        f"SELECT row, shard, subscriber_id FROM campaign_audience WHERE {wanted.sql}", wanted.parameters
    )


async def read_recipients(stores: Stores, snapshot: Snapshot, rows: Sequence[int]) -> list[Recipient]:
    """The push origin and a first-attempt task for each of `rows`, which are in order."""
    page = _rows_of(snapshot, rows)
    wanted, parameters = page.sql, page.parameters | {"fresh": stores.settings.fresh_key_providers}
    browser_keys = "p256dh, auth" if stores.settings.fresh_key_providers else "'' AS p256dh, '' AS auth"
    # The join keeps the row of a subscriber who was erased, so that it too gets an outcome.
    sql = f"""
        SELECT origin, tuple(
            row, page.subscriber_id, vapid_key_id, endpoint, sender_key, secret,
            if(fresh, p256dh, ''), if(fresh, auth, ''), toBool(status = 'active'), profile
        )
        FROM (
            SELECT subscriber_id, origin, vapid_key_id, endpoint, sender_key, secret, status, {browser_keys},
                has({{fresh:Array(String)}}, provider) AS fresh, {PROFILE_SQL} AS profile
            FROM subscribers_current FINAL
            PREWHERE (shard, subscriber_id) IN (
                SELECT shard, subscriber_id FROM campaign_audience WHERE {wanted}
            )
        ) AS subscriber
        RIGHT JOIN (SELECT row, subscriber_id FROM campaign_audience WHERE {wanted}) AS page
            ON subscriber.subscriber_id = page.subscriber_id
        SETTINGS max_threads = 1
    """
    recipients = await clickhouse.select(stores, tuple[str, Task], sql, parameters)
    if len(recipients) != len(rows):
        raise LookupError(f"The snapshot has {len(recipients)} of the {len(rows)} rows asked for.")
    return recipients


async def queue_tasks(
    stores: Stores, snapshot: Snapshot, campaign: CampaignView, recipients: Iterable[Recipient]
) -> Offsets:
    by_origin = defaultdict(list)
    for origin, task in recipients:
        by_origin[origin].append(task)
    batches = (
        TaskBatch(
            launch=snapshot.number,
            launched_at=snapshot.launched_at,
            campaign_id=snapshot.campaign_id,
            origin=origin,
            ttl_seconds=campaign.ttl_seconds,
            urgency=campaign.urgency,
            tasks=tasks[start : start + MAX_BATCH_TASKS],
            send_until=snapshot.send_until,
        )
        for origin, tasks in by_origin.items()
        for start in range(0, len(tasks), MAX_BATCH_TASKS)
    )
    return await publish(stores, (Outgoing(topics.TASKS, batch) for batch in batches))
