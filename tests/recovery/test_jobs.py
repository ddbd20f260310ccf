import asyncio
import os
import signal
from datetime import timedelta

from core.conversions.writing import write_postbacks
from core.postbacks.records import Received, new_postback_id
from core.reports.rollup import mark_stale, refresh_stats
from core.resources.context import Context
from core.stores import topics
from core.stores.offsets import wait_until_written
from core.stores.publishing import Outgoing, publish
from core.subscribers.changes import Left
from core.subscribers.submitting import submit_changes
from core.system.pipeline import read_pipeline
from models.base import utc_now
from models.conversions import RawRequest
from tests.postbacks.test_crashes import frozen
from tests.recovery.past import ended, job_when, preview, run_job, start_job
from tests.scene import eventually, push_counts

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def last_days(number):
    today = utc_now().date()
    return {"first_day": str(today - (number - 1) * DAY), "last_day": str(today)}


async def test_a_rebuilt_aggregate_equals_the_raw_events_under_live_traffic(scene, stores, past):
    now, [id] = utc_now(), await past.subscribers(1, utc_now() - 9 * DAY, "any")
    await past.pushes([id] * 30, now - DAY)
    await mark_stale(stores, [(now - DAY).timestamp()])
    await refresh_stats(stores)
    # The aggregates are never told of these.
    pushes = await past.pushes([id] * 5000, now - 2 * DAY, "unknown")
    await past.reports(pushes[:7], "click", now - 2 * DAY)
    before = (await scene.report())["totals"]
    assert (before["success"], before["unknown"], before["clicks"]) == (30, 0, 0)

    async def show_twice(push):
        event = past.report_of(push, "impression", utc_now() - push.row % 2 * DAY)
        await publish(stores, [Outgoing(topics.TRACKING, event)] * 2)

    assert (await preview(scene, "aggregates", **last_days(5)))["count"] == 5
    jobs = [await start_job(scene, "aggregates", **last_days(5)) for _ in range(2)]
    shown, seen = 0, []
    while not all([(await scene.get(f"/replay-jobs/{job['id']}"))["finished_at"] for job in jobs]):
        await show_twice(pushes[shown])
        shown += 1
        seen.append((await scene.report(metrics=["success", "unknown", "impressions"]))["totals"])
    assert {totals["success"] for totals in seen} == {30}
    assert {totals["unknown"] for totals in seen} <= {0, 5000}
    impressions = [totals["impressions"] for totals in seen]
    assert impressions == sorted(impressions)
    await scene.totals(sent=5030, success=30, unknown=5000, clicks=7, impressions=shown)
    assert await past.stored("tracking_events", "kind = 'impression'") == shown


async def test_deactivating_again_and_reversing_touch_only_whom_they_should(scene, stores, past):
    now = utc_now().replace(microsecond=0)
    period = {"start": (now - 5 * HOUR).isoformat(), "source_id": [scene.source["id"]]}
    names = ("missed", "alive", "renewed", "earlier", "left", "long gone")
    ids = {name: await past.subscribers(1, now - DAY, name) for name in names if name != "renewed"}
    ids["renewed"] = await past.subscribers(1, now - 2 * HOUR, "renewed")
    await past.pushes(ids["missed"] + ids["alive"] + ids["renewed"], now - 3 * HOUR, "gone")
    await past.pushes(ids["alive"], now - HOUR)
    await past.pushes(ids["earlier"], now - 6 * HOUR, "gone")
    await submit_changes(
        stores,
        [Left(*ids["left"], "unsubscribed", now - HOUR), Left(*ids["long gone"], "invalid", now - 6 * HOUR)],
    )
    before = await past.statuses()

    assert [(await run_job(scene, "invalidations", **period))["done"] for _ in range(2)] == [1, 0]
    assert (await past.statuses()).keys() ^ before.keys() == {("missed", "active"), ("missed", "invalid")}
    assert (await preview(scene, "reactivation", **period, provider=["fcm"]))["count"] == 0
    assert [(await run_job(scene, "reactivation", **period))["done"] for _ in range(2)] == [1, 0]
    # The finding that was taken back does not come back, by a job or by a record that is read twice.
    assert (await preview(scene, "invalidations", **period))["count"] == 0
    await submit_changes(stores, [Left(*ids["missed"], "invalid", now - 3 * HOUR)])
    assert await past.statuses() == before
    await scene.totals(unsubscribed=3, subscribed=1, unique_subscribed=0)


async def test_a_cancelled_job_stops_and_bad_periods_are_refused(scene):
    job = await start_job(scene, "aggregates", first_day="2021-01-01", last_day="2023-01-01")
    assert (await scene.post(f"/replay-jobs/{job['id']}/cancel"))["status"] == "cancelling"
    job = await ended(scene, job)
    assert job["status"] == "cancelled" and job["done"] < job["total"] == 731

    for kind, body in (
        ("aggregates", {"first_day": "2021-01-02", "last_day": "2021-01-01"}),
        ("aggregates", {"first_day": "2001-01-01", "last_day": "2021-01-01"}),
        ("reactivation", {"start": (utc_now() + DAY).isoformat()}),
        ("reactivation", {"start": (utc_now() - DAY).isoformat(), "status": "unsubscribed"}),
    ):
        assert (await scene.admin.post(f"/replay-jobs/{kind}", json=body)).status_code == 422


async def test_every_kind_of_job_is_killed_midway_and_finishes_right(stack, stores, new_scene, past, network):
    scene, site, now = past.scene, await new_scene(), utc_now()
    refused, missed = await site.subscribers(60, subid="refused"), await site.subscribers(60, subid="missed")
    for browser in refused[1:]:
        browser.subscription.script(400)
    to_requeue = await site.campaign(filters={"subids": ["refused"]})
    to_rebuild = await site.campaign(filters={"subids": ["mistyped"]})
    launches = await asyncio.gather(site.launch(to_requeue), site.launch(to_rebuild))
    paths = [f"/campaigns/{campaign['id']}" for campaign in (to_requeue, to_rebuild)]
    corrected = {"source_ids": [site.source["id"]], "subids": ["missed"]}
    await asyncio.gather(
        site.patch(paths[0], rate_per_second=1), site.patch(paths[1], rate_per_second=1, filters=corrected)
    )
    # Each of these takes two steps.
    await past.subscribers(4200, now - 2 * HOUR, "wronged", status="invalid")
    await past.pushes(await past.subscribers(4200, now - DAY, "overlooked"), now - 9 * HOUR, "gone")
    [click] = await network.clicks(1)
    requests = (RawRequest("GET", f"subid={click}&tid={n}&status=sale&sum=0.25") for n in range(4100))
    await write_postbacks(stores, [Received(network.id, new_postback_id(now), it) for it in requests])
    await network.change(parameter_mapping={"payout": "sum"})
    for back in (11, 2):
        await past.pushes([launches[0]["id"]] * 5, now - back * DAY)

    jobs = [
        await start_job(scene, kind, launch_id=launch["id"])
        for kind, launch in zip(("requeue", "audience"), launches, strict=True)
    ]
    for job in jobs:
        await job_when(scene, job, lambda seen: seen["done"])
    jobs.append(await start_job(scene, "aggregates", **last_days(12)))
    await job_when(scene, jobs[-1], lambda seen: seen["done"])
    pids, own = stack.status()["processes"], {"source_id": [scene.source["id"]]}
    async with stores.session() as session:
        await Context(session, stores.settings).take_turn("refreshing stats")
        await wait_until_written(stores, topics.POSTBACKS)
        # So the other jobs get their first step's records out, but cannot note that they have.
        with frozen(pids["writer"]):
            jobs += [
                await start_job(scene, "postbacks", config_id=[network.id]),
                await start_job(scene, "reactivation", start=(now - 3 * HOUR).isoformat(), **own),
                await start_job(scene, "invalidations", start=(now - DAY).isoformat(), **own),
            ]
            await assert_the_stall_shows(stores)
            midway = [await scene.get(f"/replay-jobs/{job['id']}") for job in jobs]
            os.kill(pids["worker"], signal.SIGKILL)
    assert [job["status"] for job in midway] == ["running"] * 6
    await asyncio.gather(*(site.patch(path, rate_per_second=0) for path in paths))

    finished = [await ended(scene, job) for job in jobs]
    assert [(job["status"], job["done"]) for job in finished] == [
        ("completed", done) for done in (59, 60, 12, 4100, 4200, 4200)
    ]
    assert push_counts(refused + missed) == [1] * 120
    await site.totals(sent=179, success=120, fail=59, unknown=0)
    assert await past.statuses() == {("wronged", "active"): 4200, ("overlooked", "invalid"): 4200}
    await scene.totals(success=10, subscribed=4200, unsubscribed=4200, conversions=4100, revenue="1025.00")
    await eventually(
        lambda: scene.get("/system/pipeline"), lambda it: it["inserts"]["inserts"] and not it["stalled"]
    )


async def assert_the_stall_shows(stores):
    def shows_first_steps(pipeline):
        waiting = {lag.topic: lag.records for lag in pipeline.lag}
        first_steps = waiting.get(topics.POSTBACKS) == 4000 and waiting[topics.SUBSCRIBER_CHANGES] > 7000
        return first_steps and pipeline.stall_reason.startswith("The event writer is over ")

    pipeline = await eventually(lambda: read_pipeline(stores, stall_seconds=5), shows_first_steps, 60)
    assert pipeline.stalled
