"""Each cap, with two senders competing for it."""

import asyncio
from collections import Counter
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from pushbooster.simulator.push_service import Answer
from tests.scene import push_counts

pytestmark = pytest.mark.usefixtures("second_sender")


@pytest.fixture
def midday_zone():
    """A zone whose day does not end during the test."""
    return f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"


@pytest.fixture
def steady_hour():
    """A zone whose hour does not end during the test."""
    return "UTC" if datetime.now(UTC).minute < 50 else "Asia/Kolkata"


def pushed(browsers):
    return sum(push_counts(browsers))


async def test_the_total_daily_and_hourly_caps_hold_exactly_and_across_launches(
    scene, midday_zone, steady_hour, system_settings, second_sender
):
    await system_settings(subscriber_daily_cap=0)
    browsers = await scene.subscribers(700)
    for kind, zone in (("total", "UTC"), ("daily", midday_zone), ("hourly", steady_hour)):
        before = pushed(browsers)
        campaign = await scene.campaign(caps={kind: 333}, timezone=zone)
        first, second = await scene.launch(campaign), await scene.launch(campaign)
        assert (pushed(browsers) - before, first["metrics"]["sent"], second["metrics"]["sent"]) == (
            333,
            333,
            0,
        )
        assert list(await scene.reasons(first)) == [f"{kind}_cap"]
        assert second["status_reason"] == f"Stopped at the campaign's {kind} cap."
    assert max(push_counts(browsers)) > min(push_counts(browsers))
    async with httpx.AsyncClient() as client:
        assert 'outcome="success"' in (await client.get(f"{second_sender}/metrics")).text


async def test_publisher_country_and_channel_caps_hold_exactly(scene, new_scene, midday_zone):
    other = await new_scene()
    german_news = await scene.subscribers(150, channel="news")
    french_sport = await scene.subscribers(150, channel="sport", timezone="Europe/Paris")
    others = await other.subscribers(150, channel="tech", timezone="Asia/Tokyo")
    filters = {"source_ids": [scene.source["id"], other.source["id"]]}

    async def sent_under(**caps):
        groups = (german_news, french_sport, others)
        before = [pushed(group) for group in groups]
        await scene.launch(await scene.campaign(caps=caps, filters=filters, timezone=midday_zone))
        return [pushed(group) - earlier for group, earlier in zip(groups, before, strict=True)]

    assert await sent_under(each_country=40, countries={"FR": 7, "JP": 0}) == [40, 7, 150]
    assert await sent_under(channels={"news": 11}) == [11, 150, 150]
    german, french, foreign = await sent_under(each_publisher=120, publishers={other.publisher["id"]: 5})
    assert (german + french, foreign) == (120, 5)


async def test_a_capped_creative_gives_way_to_the_others(scene, midday_zone):
    browsers = await scene.subscribers(400)
    creatives = (
        {"title": "A", "total_cap": 10, "weight": 5},
        {"title": "B", "daily_cap": 25},
        {"title": "C"},
    )
    campaign = await scene.campaign(*creatives, timezone=midday_zone)

    launch = await scene.launch(campaign)

    rows = (await scene.report(group_by="creative", launch_id=launch["id"]))["rows"]
    assert {row["creative_name"]: row["sent"] for row in rows} == {"A": 10, "B": 25, "C": 365}
    assert push_counts(browsers) == [1] * 400
    await scene.patch(f"/creatives/{campaign['creatives'][2]['id']}", total_cap=400)
    launch = await scene.launch(campaign)
    assert (launch["metrics"]["sent"], launch["status_reason"]) == (
        35,
        "Stopped because every creative is at its cap.",
    )


async def test_a_subscriber_gets_three_a_day_from_overlapping_launches(scene, midday_zone):
    browsers = await scene.subscribers(300, timezone=midday_zone)
    campaigns = [await scene.campaign() for _ in range(5)]

    launches = await asyncio.gather(*map(scene.launch, campaigns))

    assert push_counts(browsers) == [3] * 300
    assert sum(launch["metrics"]["skipped"] for launch in launches) == 600


async def test_a_minimum_gap_holds_between_campaigns(scene, system_settings):
    early = await scene.subscriber()
    await scene.launch()
    late = await scene.subscriber()
    await system_settings(subscriber_gap_minutes=10)

    launch = await scene.launch()

    assert (push_counts([early, late]), await scene.reasons(launch)) == (
        [1, 1],
        {"subscriber_gap": {"skipped": 1}},
    )


@pytest.mark.parametrize("period", ["daily", "total"])
async def test_a_campaigns_own_cap_per_subscriber_ignores_other_campaigns(scene, midday_zone, period):
    early = await scene.subscriber()
    campaign = await scene.campaign(frequency_caps={period: 1}, timezone=midday_zone)
    await scene.launch(campaign)
    late = await scene.subscriber()
    await scene.launch()

    await scene.launch(campaign)

    assert push_counts([early, late]) == [2, 2]


async def test_a_retry_counts_once_and_scaling_raises_a_cap(scene):
    browsers = await scene.subscribers(10)
    for browser in browsers:
        browser.subscription.script(503)
    campaign = await scene.campaign(caps={"total": 10})
    await scene.launch(campaign)
    assert push_counts(browsers) == [1] * 10

    assert (await scene.post(f"/campaigns/{campaign['id']}/scale", percent=40))["caps"]["total"] == 14
    await asyncio.sleep(0.6)
    await scene.launch(campaign)
    assert pushed(browsers) == 14


async def test_counters_are_rebuilt_when_redis_loses_everything(scene, stores, midday_zone):
    browsers = await scene.subscribers(20, timezone=midday_zone, channel="a")
    capped = await scene.campaign(caps={"total": 45}, timezone=midday_zone)
    by_channel = await scene.campaign(caps={"channels": {"a": 6}}, timezone=midday_zone)
    for campaign in (capped, capped, by_channel):
        await scene.launch(campaign)
    assert Counter(push_counts(browsers)) == {2: 14, 3: 6}

    await stores.redis.flushall()

    assert (await scene.launch(by_channel))["metrics"]["sent"] == 0
    assert (await scene.launch(capped))["metrics"]["sent"] == 5
    assert (await scene.launch())["metrics"]["sent"] == 9
    assert push_counts(browsers) == [3] * 20


def hours_around_now(before, after):
    now = datetime.now(UTC)
    return {"start": f"{now - timedelta(hours=before):%H:%M}", "end": f"{now + timedelta(hours=after):%H:%M}"}


async def test_quiet_hours_follow_each_subscribers_clock(scene):
    asleep, awake = await scene.subscriber(timezone="UTC"), await scene.subscriber(timezone="Asia/Tokyo")
    launch = await scene.launch(await scene.campaign(quiet_hours=hours_around_now(1, 1)))
    assert (push_counts([asleep, awake]), await scene.reasons(launch)) == (
        [0, 1],
        {"quiet_hours": {"skipped": 1}},
    )


async def test_a_retry_waits_for_the_quiet_hours_to_end(scene):
    browser = await scene.subscriber(timezone="UTC")
    browser.subscription.script(Answer(503, {"Retry-After": "4"}))
    campaign = await scene.campaign()
    launch = await scene.start(campaign)
    await scene.until(launch, "retrying")

    await scene.patch(f"/campaigns/{campaign['id']}", quiet_hours=hours_around_now(1, 1))

    await scene.totals(retries=2)
    assert (push_counts([browser]), (await scene.reasons(launch))["quiet_hours"]) == ([0], {"retries": 1})
