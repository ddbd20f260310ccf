"""Slow and throttling push services, with two senders."""

import asyncio
import secrets
import time

import pytest

from core.delivery.throttle import Throttle
from pushbooster.simulator.push_service import Answer, PushService
from tests.scene import eventually, push_counts

pytestmark = pytest.mark.usefixtures("second_sender")


@pytest.fixture
def throttles(stores):
    """Two senders' views of one origin."""
    origin = f"https://{secrets.token_hex(8)}.example"
    return Throttle(stores.redis, origin), Throttle(stores.redis, origin)


async def refuse(throttle, site, accepted, refused, retry_after=0):
    await throttle.adapt()
    for _ in range(accepted):
        throttle.note_accepted(site)
    for _ in range(refused):
        throttle.note_refused(site, retry_after)


async def test_one_senders_429s_slow_that_site_for_all_senders_and_no_other_site(throttles):
    first, second = throttles
    await refuse(first, "loud", 50, 50, retry_after=30)
    await first.adapt()

    admission = await second.admit(["loud"] * 10 + ["calm"] * 90, 0)

    assert (admission.granted, admission.slowed) == ({"loud": 0, "calm": 90}, {"loud"})
    # Four fifths of the 50 that were accepted is 40 a second, so 400 take ten seconds.
    waits = [await throttle.book("loud", 400, 60) for throttle in throttles]
    assert waits[0] == 60
    assert waits[1] in (69, 70)


async def test_a_few_429s_slow_nothing(throttles):
    first, second = throttles
    await refuse(first, "site", 1000, 20, retry_after=30)
    await first.adapt()
    assert await second.admit(["site"], 0) is None


async def test_429s_for_most_sites_slow_the_whole_service(throttles):
    first, second = throttles
    await first.adapt()
    for site in "abc" * 3:
        first.note_refused(site, 30)
    await first.adapt()
    admission = await second.admit(["new"], 0)
    assert (admission.granted, admission.slowed) == ({"new": 0}, set())


async def test_the_operators_limit_for_a_service_holds_across_senders(scene, system_settings):
    browsers = await scene.subscribers(400)
    await system_settings(provider_rate_limits={"other": 150})
    campaign = await scene.campaign()
    started = time.time()

    await scene.launch(campaign)

    assert push_counts(browsers) == [1] * 400
    times = sorted(browser.subscription.pushes[0].time for browser in browsers)
    assert all(moment - started >= (index - 38) / 150 for index, moment in enumerate(times))


async def test_a_site_that_is_throttled_gets_through_with_few_refusals(scene):
    browsers = await scene.subscribers(1200)
    accepted, refusals = [], []

    def within_200_a_second():
        now = time.time()
        if len(accepted) >= 200 and now - accepted[-200] < 1:
            refusals.append(now)
            return Answer(429)
        accepted.append(now)
        return Answer()

    for browser in browsers:
        browser.subscription.next_answer = within_200_a_second

    await scene.launch()

    assert push_counts(browsers) == [1] * 1200
    # Unthrottled, 1000 are refused in the first round, 800 in the second, and so on.
    assert len(refusals) < 900


async def test_a_service_that_hangs_holds_up_no_other(scene, second_push_port):
    quick = await scene.subscribers(300)
    async with PushService(second_push_port) as stuck:
        stuck.delay = 60
        hanging = [scene.browser() for _ in range(2500)]
        for browser in hanging:
            browser.subscription = stuck.subscribe(await scene.vapid_public_key())
        await asyncio.gather(*(browser.subscribe(stuck) for browser in hanging))

        await scene.start(await scene.campaign())

        await eventually(lambda: push_counts(quick) == [1] * 300)
        # Each sender risks one batch or two on a service that has not answered yet.
        assert sum(push_counts(hanging)) <= 400
        await scene.cancel_launches()
