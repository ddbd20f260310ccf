from uuid import UUID, uuid4

from core.reports.rollup import mark_stale, refresh_stats
from core.stores import clickhouse, topics
from core.stores.offsets import wait_until_written
from core.subscribers.anonymising import anonymise_facts
from core.subscribers.store import find_subscribers
from models.base import utc_now
from tests.scene import eventually, push_counts


async def tables_holding(stores, text):
    """Searches every column of every stored row, old versions too."""
    names = "SELECT name FROM system.tables WHERE database = currentDatabase() AND name NOT LIKE '%staging%'"
    search = "SELECT 1 FROM {} WHERE position(toString(tuple(*)), {{text:String}}) LIMIT 1"
    return {
        name
        for (name,) in await clickhouse.select(stores, tuple[str], names, {})
        if await clickhouse.select(stores, tuple[int], search.format(name), {"text": text})
    }


async def test_erasure_removes_the_person_and_leaves_the_reports_as_they_were(scene, mover, stores):
    user, click_id, zone = uuid4().hex, uuid4().hex, uuid4().hex
    person = await scene.subscriber(subid=zone, tokens={"token1": user}, traffic_click_id=click_id)
    neighbour = await scene.subscriber(subid=zone)
    visit = {"publisher_key": scene.source["public_key"], "visit_id": str(uuid4()), "steps": ["visit"]}
    visit |= {"subid": zone, "tokens": {"token1": user}}
    await scene.http.post(f"{scene.stack.public_url}/v1/events/funnel", json=visit, raise_for_status=True)
    id, campaign = person.subscription_id, await scene.campaign()
    await scene.launch(campaign)
    note = await person.resolve(person.subscription.pushes[0])
    await person.show(note)
    await person.click(note)
    await scene.totals(visits=1, subscribed=2, success=2, impressions=1, clicks=1)
    await refresh_stats(stores)
    before = await scene.report(group_by="subid")
    row = (await find_subscribers(stores, [id]))[id]
    assert await tables_holding(stores, user) >= {
        "subscribers_current",
        "push_attempts",
        "funnel_events",
        "wide_stats",
    }

    assert (await scene.admin.delete(f"/subscribers/{id}")).status_code == 204
    await eventually(lambda: mover.audited(id), lambda actions: actions == ["erase", "finish_erasure"])
    for trace in (row.endpoint, row.ip, user, click_id):
        assert await tables_holding(stores, trace) == set(), trace
    assert await tables_holding(stores, id) == {"subscribers_current"}
    versions = (
        "SELECT status, endpoint || p256dh || auth || secret FROM subscribers_current WHERE subscriber_id = "
    )
    assert await clickhouse.select(stores, tuple[str, str], versions + "{id:UUID}", {"id": id}) == [
        ("erased", "")
    ]
    await mark_stale(stores, [row.subscribed_at.timestamp(), utc_now().timestamp()])
    await refresh_stats(stores)
    assert await scene.report(group_by="subid") == before

    for method in ("GET", "DELETE"):
        assert (await scene.admin.request(method, f"/subscribers/{id}")).status_code == 404
    await person.subscribe(scene.service)
    await scene.launch(campaign)
    assert push_counts([person, neighbour]) == [1, 2]
    assert (await scene.get("/subscribers", source_id=scene.source["id"]))["total"] == 1

    # The notification was still on the screen. The workflow's later passes do this.
    await person.close(note)
    await wait_until_written(stores, topics.TRACKING)
    assert await tables_holding(stores, id) == {"subscribers_current", "tracking_events"}
    await anonymise_facts(stores, UUID(id))
    assert await tables_holding(stores, user) == set()
    await scene.totals(subscribed=2, clicks=1, closes=1)
