from datetime import timedelta
from uuid import UUID

from core.launches.routine import start_turn
from core.sequences.due import StepTurn
from models.base import utc_now
from pushbooster.simulator.subscription import DROP, Answer
from tests.scene import eventually, push_counts


def in_seconds(seconds):
    return (utc_now() + timedelta(seconds=seconds)).isoformat()


async def test_what_is_unsent_when_a_campaign_expires_is_dropped_and_counted(scene, admin):
    browsers = await scene.subscribers(12)
    campaign = await scene.campaign(expires_at=in_seconds(600), rate_per_second=1)
    launch = await scene.start(campaign)
    await eventually(lambda: any(push_counts(browsers)))
    await admin.patch(f"/campaigns/{campaign['id']}", json={"expires_at": in_seconds(0)})

    ended = await scene.finished(launch)

    pushed = [browser for browser in browsers if browser.subscription.pushes]
    assert ended["status"] == "completed"
    assert 0 < len(pushed) == ended["metrics"]["success"] < 12
    assert await scene.reasons(launch) == {"content_expired": {"skipped": 12 - len(pushed)}}
    [push] = pushed[0].subscription.pushes
    assert 400 < int(push.headers["TTL"]) <= 600
    assert await pushed[0].resolve(push) is None
    refusal = await admin.post(f"/campaigns/{campaign['id']}/launches")
    assert refusal.json()["error"]["code"] == "campaign_expired"


async def test_a_held_launch_and_its_retries_end_when_the_last_creative_does(scene):
    [browser] = await scene.subscribers(1)
    browser.subscription.script(*[503] * 200)
    campaign = await scene.campaign({"valid_to": in_seconds(300)}, {"valid_to": in_seconds(900)})
    launch = await scene.start(campaign)
    await scene.until(launch, "retrying")
    await scene.patch(f"/campaigns/{campaign['id']}", status="paused")
    await scene.until(launch, "paused")
    for creative in campaign["creatives"]:
        await scene.patch(f"/creatives/{creative['id']}", valid_to=in_seconds(0))

    assert (await scene.finished(launch))["status"] == "completed"
    assert (await scene.reasons(launch))["content_expired"] == {"fail": 1}
    assert 700 < int(browser.subscription.requests[0].headers["TTL"]) <= 900
    assert not browser.subscription.pushes


async def test_a_step_that_surely_did_not_arrive_is_taken_again_but_not_one_that_may_have(
    scene, stores, sequence, settled
):
    drip = await sequence({"after_seconds": 3600})
    campaign = UUID(drip["campaigns"][0])
    refused, unanswered = browsers = await scene.subscribers(2)
    refused.subscription.script(Answer(503, {"Retry-After": "20000"}))
    unanswered.subscription.script(DROP)

    async def send(**later):
        id = await start_turn(stores, campaign, StepTurn(at=utc_now() + timedelta(**later)))
        await settled(campaign)
        return await scene.reasons({"id": str(id)})

    assert await send(minutes=61) == {"too_late": {"fail": 1}, "no_answer": {"unknown": 1}}
    assert push_counts(browsers) == [0, 1]
    await send(hours=3)
    assert push_counts(browsers) == [1, 1]
