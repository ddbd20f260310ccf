"""Starting, pausing, resuming and cancelling."""

import asyncio
import time

import pytest

from core.launches.live_state import LiveState
from pushbooster.simulator.push_service import Answer
from tests.scene import eventually, nonzero, push_counts


@pytest.fixture
async def under_way(scene):
    """A launch to 600 whose service takes 100 pushes at a time, and most of a second over them."""
    scene.browsers = await scene.subscribers(600)
    scene.service.delay = 0.8
    scene.own_campaign = await scene.campaign()
    launch = await scene.start(scene.own_campaign)
    await eventually(lambda: any(push_counts(scene.browsers)))
    return launch


@pytest.fixture
async def workflow(stores, under_way):
    return (await stores.temporal()).get_workflow_handle(f"launch-{under_way['id']}")


async def sent_while_stopped(scene):
    """How many have been pushed, after seeing that the number stays."""
    await asyncio.sleep(1)
    sent = sum(push_counts(scene.browsers))
    scene.service.delay = 0
    await asyncio.sleep(1.2)
    assert sum(push_counts(scene.browsers)) == sent < 600
    return sent


async def assert_everyone_once(scene, launch):
    ended = await scene.finished(launch)
    assert push_counts(scene.browsers) == [1] * 600
    assert (ended["status"], nonzero(ended["metrics"])) == (
        "completed",
        dict.fromkeys(("enqueued", "sent", "success"), 600),
    )


async def test_a_pause_stops_queued_tasks_and_a_resume_skips_and_repeats_nobody(scene, under_way, new_scene):
    paused = await scene.post(f"/launches/{under_way['id']}/pause")
    assert (paused["status"], paused["status_reason"]) == ("paused", "Paused by admin@example.com.")
    await sent_while_stopped(scene)

    other = await new_scene()
    await other.subscriber()
    assert (await other.launch())["metrics"]["success"] == 1

    await scene.post(f"/launches/{under_way['id']}/resume")
    await assert_everyone_once(scene, under_way)


async def test_the_workflows_own_signals_and_query_steer_it_and_the_admin_shows_it(
    scene, under_way, workflow
):
    await workflow.signal("pause")
    await scene.until(under_way, "paused")
    await sent_while_stopped(scene)
    progress = await workflow.query("progress")
    assert (progress["status"], progress["audience_total"]) == ("paused", 600)
    described = await workflow.describe()
    assert described.search_attributes["LaunchStatus"] == ["paused"]
    assert described.search_attributes["CampaignId"] == [under_way["campaign_id"]]

    await workflow.signal("resume")
    await assert_everyone_once(scene, under_way)


@pytest.mark.parametrize("way", ["api", "temporal", "terminated"])
async def test_a_cancelled_launch_reports_exactly_what_it_sent(scene, under_way, workflow, way):
    if way == "terminated":
        await workflow.terminate()
    await (workflow.cancel() if way == "temporal" else scene.post(f"/launches/{under_way['id']}/cancel"))
    sent = await sent_while_stopped(scene)
    ended = await scene.finished(under_way)
    assert (ended["status"], ended["metrics"]["sent"], ended["metrics"]["success"]) == (
        "cancelled",
        sent,
        sent,
    )
    assert (await scene.admin.post(f"/launches/{under_way['id']}/resume")).status_code == 409


async def test_pausing_the_campaign_holds_its_launch_until_it_is_active_again(scene, under_way):
    await scene.patch(f"/campaigns/{under_way['campaign_id']}", status="paused")
    await sent_while_stopped(scene)
    assert "The campaign is paused." in (await scene.until(under_way, "paused"))["status_reason"]
    assert (await scene.admin.post(f"/launches/{under_way['id']}/resume")).status_code == 409

    await scene.patch(f"/campaigns/{under_way['campaign_id']}", status="active")
    await assert_everyone_once(scene, under_way)


async def test_a_held_launch_can_be_cancelled(scene, under_way):
    await scene.patch(f"/creatives/{scene.own_campaign['creatives'][0]['id']}", status="paused")
    assert "no active creative" in (await scene.until(under_way, "paused"))["status_reason"]
    await scene.post(f"/launches/{under_way['id']}/cancel")
    assert (await scene.finished(under_way))["status"] == "cancelled"


async def test_one_switch_holds_everything(scene, under_way):
    try:
        assert (await scene.post("/sending/pause"))["sending_paused"]
        await sent_while_stopped(scene)
        assert "All sending is paused." in (await scene.until(under_way, "paused"))["status_reason"]
    finally:
        await scene.post("/sending/resume")
    await assert_everyone_once(scene, under_way)


async def test_a_launch_whose_claims_are_lost_stops_and_gives_everyone_one_outcome(scene, under_way, stores):
    await LiveState(stores.redis, under_way["number"]).close()
    ended = await scene.finished(under_way)
    sent = await sent_while_stopped(scene)
    assert (ended["status"], "Redis lost" in ended["status_reason"]) == ("failed", True)
    assert (ended["metrics"]["success"], ended["metrics"]["unknown"]) == (sent, 600 - sent)


async def test_a_retry_that_falls_due_during_a_pause_goes_out_after_it(scene):
    browser = await scene.subscriber()
    browser.subscription.script(Answer(503, {"Retry-After": "3"}))
    launch = await scene.start(await scene.campaign())
    await scene.until(launch, "retrying")
    await scene.post(f"/launches/{launch['id']}/pause")
    await asyncio.sleep(5)
    assert push_counts([browser]) == [0]

    await scene.post(f"/launches/{launch['id']}/resume")

    assert nonzero((await scene.finished(launch))["metrics"]) == {
        "enqueued": 1,
        "sent": 1,
        "success": 1,
        "retries": 1,
    }
    assert push_counts([browser]) == [1]


async def test_cancelling_gives_up_waiting_retries_which_block_no_new_launch(scene):
    browser = await scene.subscriber()
    browser.subscription.script(Answer(503, {"Retry-After": "600"}))
    campaign = await scene.campaign()
    launch = await scene.start(campaign)
    await scene.until(launch, "retrying")
    assert (await scene.launch(campaign))["metrics"]["success"] == 1

    await scene.post(f"/launches/{launch['id']}/cancel")

    assert (await scene.finished(launch))["status"] == "cancelled"
    assert await scene.reasons(launch) == {"service_error": {"retries": 1}, "cancelled": {"fail": 1}}


async def test_a_launch_that_mostly_fails_pauses_itself_and_says_why(scene):
    browsers = await scene.subscribers(800)
    for browser in browsers:
        browser.subscription.script(403)
    scene.service.delay = 0.2
    launch = await scene.start(await scene.campaign())

    reason = (await scene.until(launch, "paused"))["status_reason"]

    assert "100% of pushes are failing" in reason
    assert "unauthorized (HTTP 403)" in reason
    assert sum(len(browser.subscription.requests) for browser in browsers) <= 400


async def test_a_double_click_starts_one_launch(scene):
    browser = await scene.subscriber()
    path = f"/campaigns/{(await scene.campaign())['id']}/launches"
    answers = await asyncio.gather(*(scene.admin.post(path) for _ in range(3)))
    assert sorted(answer.status_code for answer in answers) == [201, 409, 409]
    await scene.finished(next(answer for answer in answers if answer.is_success).json())

    keyed = [scene.admin.post(path, headers={"Idempotency-Key": "one"}) for _ in range(3)]
    [id] = {answer.json()["id"] for answer in await asyncio.gather(*keyed)}
    await scene.finished({"id": id})
    assert (await scene.admin.post(path, headers={"Idempotency-Key": "one"})).json()["id"] == id
    assert push_counts([browser]) == [2]


async def test_a_campaign_that_cannot_run_is_not_launched(scene):
    for campaign, code in (
        (await scene.campaign({"status": "paused"}), "no_active_creative"),
        (await scene.campaign({"valid_to": "2020-01-01T00:00:00Z"}), "no_active_creative"),
        (await scene.campaign(status="paused"), "campaign_inactive"),
    ):
        answer = await scene.admin.post(f"/campaigns/{campaign['id']}/launches")
        assert (answer.status_code, answer.json()["error"]["code"]) == (409, code)
        assert (await scene.get("/launches", campaign_id=campaign["id"]))["total"] == 0


async def test_a_launch_to_nobody_completes_and_says_so(scene):
    launch = await scene.launch()
    assert (launch["status"], launch["status_reason"]) == ("completed", "No subscriber is in the audience.")


@pytest.mark.parametrize("pace", [{"rate_per_second": 20}, {"spread_seconds": 3}])
async def test_a_paced_launch_is_never_ahead_of_its_pace(scene, pace):
    browsers = await scene.subscribers(60)
    campaign = await scene.campaign(**pace)
    started = time.time()
    await scene.launch(campaign)
    times = sorted(browser.subscription.pushes[0].time for browser in browsers)
    # A quarter second's worth goes out together.
    assert all(moment - started >= (index - 7) / 20 for index, moment in enumerate(times))
