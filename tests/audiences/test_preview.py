import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.audiences.cap_forecast import pour
from tests.scene import push_counts


async def join(scene, count, **fields):
    browsers = await scene.subscribers(count, **{"language": "en-GB", **fields})
    for browser in browsers:
        await scene.stored(browser)
    return browsers


async def preview(scene, campaign):
    seen = await scene.get(f"/campaigns/{campaign['id']}/preview")
    for name in ("left_out", "skipped"):
        seen[name] = {step["segment_name"] or step["reason"]: step["subscribers"] for step in seen[name]}
    return seen


def around_now(zone):
    now = datetime.now(ZoneInfo(zone))
    return {"start": f"{now - timedelta(hours=1):%H:%M}", "end": f"{now + timedelta(hours=1):%H:%M}"}


@pytest.fixture
def noon_zone():
    """One whose day and whose night are hours away, so that no count starts again during a test."""
    return f"Etc/GMT{datetime.now(ZoneInfo('UTC')).hour - 12:+d}"


@pytest.fixture
def night_zone(noon_zone):
    offset = int(noon_zone.removeprefix("Etc/GMT"))
    return f"Etc/GMT{offset + 12 if offset < 0 else offset - 12:+d}"


@pytest.mark.long
async def test_a_launch_does_what_its_preview_said(scene, segment, system_settings, noon_zone, night_zone):
    await system_settings(subscriber_daily_cap=2)
    awake = {"timezone": noon_zone}
    await join(scene, 1, subid="unmatched", language="fr", **awake)
    await join(scene, 2, subid="bot", **awake)
    await join(scene, 3, tokens={"token2": "cheap"}, **awake)
    await join(scene, 4, subid="had it", **awake)
    await join(scene, 5, timezone=night_zone)
    await join(scene, 6, subid="tired", **awake)
    await join(scene, 9, channel="sport", **awake)
    await join(scene, 8, **awake)

    campaign = await scene.campaign(filters={"subids": ["had it"]}, timezone=noon_zone)
    await scene.launch(campaign)
    tiring = await scene.campaign(filters={"subids": ["tired"]})
    for _ in range(2):
        await scene.launch(tiring)
    cheap = await segment(token2=["cheap"])
    exclude = {"subids": ["bot"], "segment_ids": [cheap["id"]]}
    await scene.patch(
        f"/campaigns/{campaign['id']}",
        filters={"source_ids": [scene.source["id"]], "languages": ["en"], "exclude": exclude},
        frequency_caps={"daily": 1},
        quiet_hours=around_now(night_zone),
        caps={"channels": {"sport": 2}},
    )

    seen = await preview(scene, campaign)
    assert (seen["matching"], seen["audience_total"], seen["recipients"]) == (37, 28, 10)
    assert seen["left_out"] == {"exclude.subids": 2, cheap["name"]: 3, "frequency_caps": 4}
    assert seen["skipped"] == {"quiet_hours": 5, "subscriber_daily_cap": 6, "channel_cap": 7}
    launch = await scene.launch(campaign)
    assert (launch["audience_total"], launch["metrics"]["sent"]) == (28, 10)
    assert await scene.reasons(launch) == {name: {"skipped": n} for name, n in seen["skipped"].items()}


async def test_the_gap_removes_those_pushed_lately(scene, system_settings):
    await join(scene, 2, subid="lately")
    await join(scene, 3)
    await scene.launch(await scene.campaign(filters={"subids": ["lately"]}))
    await system_settings(subscriber_gap_minutes=30)
    campaign = await scene.campaign()
    assert (await preview(scene, campaign))["skipped"] == {"subscriber_gap": 2}
    assert await scene.reasons(await scene.launch(campaign)) == {"subscriber_gap": {"skipped": 2}}


@pytest.mark.parametrize(
    ("caps", "creatives", "reason"),
    [
        ({"total": 13}, [{}], "total_cap"),
        ({"daily": 13, "total": 100}, [{}], "daily_cap"),
        ({"each_publisher": 13}, [{}], "publisher_cap"),
        ({"each_country": 13}, [{}], "country_cap"),
        ({}, [{"total_cap": 4}, {"daily_cap": 9}, {"status": "paused"}], "creative_cap"),
    ],
)
async def test_a_cap_leaves_what_earlier_launches_have_not_used(
    stores, scene, noon_zone, caps, creatives, reason
):
    browsers = await join(scene, 10)
    campaign = await scene.campaign(*creatives, caps=caps, timezone=noon_zone)
    assert (await preview(scene, campaign))["skipped"] == {}
    await scene.launch(campaign)
    assert (await preview(scene, campaign))["skipped"] == {reason: 7}
    await stores.redis.delete(*await stores.redis.keys(f"caps:{campaign['id']}*"))
    assert (await preview(scene, campaign))["recipients"] == 3
    await scene.launch(campaign)
    assert sum(push_counts(browsers)) == 13


async def test_the_estimate_follows_unsaved_filters_and_the_slowest_limit(crowd, scene, system_settings):
    await crowd.add(**{f"german {n}": {"country": "DE", "provider": "fcm"} for n in range(30)}, french={})
    campaign = await scene.campaign(rate_per_second=4)

    async def estimate(**filters):
        filters["source_ids"] = [scene.source["id"]]
        seen = await scene.post("/audiences/estimate", filters=filters, campaign_id=campaign["id"])
        return seen["subscribers"], seen["send_time"]["seconds"], seen["send_time"]["limited_by"]

    assert await estimate() == (31, 8, "rate_per_second")
    assert await estimate(exclude={"countries": ["DE"]}) == (1, 1, "rate_per_second")
    await system_settings(provider_rate_limits={"fcm": 2})
    assert await estimate() == (31, 15, "fcm")
    await scene.patch(f"/campaigns/{campaign['id']}", spread_seconds=600)
    assert await estimate() == (31, 600, "spread_seconds")


async def test_the_preview_says_why_a_launch_would_be_refused(scene):
    campaign = await scene.campaign({"status": "paused"})
    assert "no creative" in (await preview(scene, campaign))["obstacle"]


@given(
    sizes=st.lists(st.integers(1000, 3000), min_size=4, max_size=4),
    rooms=st.lists(st.integers(0, 6000) | st.just(float("inf")), min_size=5, max_size=5),
)
def test_the_forecast_of_crossing_caps_is_near_a_shuffled_run(sizes, rooms):
    # A cap on everything, two on countries and two on channels.
    charged = [(0, 1, 3), (0, 1, 4), (0, 2, 3), (0, 2, 4)]
    queue = [caps for caps, size in zip(charged, sizes, strict=True) for _ in range(size)]
    random.Random(0).shuffle(queue)
    left, turned_away = list(rooms), [0, 0, 0]
    for caps in queue:
        if full := [column for column, cap in enumerate(caps) if not left[cap]]:
            turned_away[full[0]] += 1
        else:
            for cap in caps:
                left[cap] -= 1
    assert sum(pour(sizes, charged, rooms)) == pytest.approx(sum(turned_away), abs=len(queue) * 0.02)
