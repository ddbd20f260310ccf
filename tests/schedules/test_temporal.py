"""On the real clock, with Temporal and the stack's own worker."""

from datetime import UTC, datetime, timedelta
from uuid import UUID

import pytest
from sqlalchemy import update
from temporalio.service import RPCError

from core.schedules.mirroring import remove_orphans, temporal_id
from models.base import utc_now
from models.schedules import Schedule
from tests.scene import eventually, push_counts

FAR = {"kind": "once", "starts_at": "2090-01-10T09:00"}
FAR_INSTANT = datetime(2090, 1, 10, 9, tzinfo=UTC)


def local(moment):
    return f"{moment:%Y-%m-%dT%H:%M:%S}"


@pytest.fixture
async def mirror(stores):
    client = await stores.temporal()

    class Mirror:
        def handle(self, campaign):
            return client.get_schedule_handle(temporal_id(campaign["id"]))

        async def times(self, campaign):
            try:
                return list((await self.handle(campaign).describe()).info.next_action_times)
            except RPCError:
                return None

        async def becomes(self, campaign, expected):
            await eventually(lambda: self.times(campaign), lambda times: times == expected)

    return Mirror()


@pytest.fixture
def rewind(stores):
    async def change(campaign, **values):
        """Also brings the routine comparison with Temporal forward to now."""
        own = update(Schedule).filter_by(campaign_id=UUID(campaign["id"]))
        async with stores.postgres.begin() as connection:
            await connection.execute(own.values(check_at=utc_now(), **values))

    return change


async def test_temporal_starts_the_launch_at_its_time(stores, scene, schedule, runs, mirror):
    browser, campaign = await scene.subscriber(), await scene.campaign()
    due = utc_now().replace(microsecond=0) + timedelta(seconds=5)
    await schedule(campaign, kind="once", starts_at=local(due))
    [run] = await eventually(lambda: runs(campaign))
    launch = await scene.finished({"id": run["launch_id"]})
    assert datetime.fromisoformat(launch["created_at"]) >= due
    assert push_counts([browser]) == [1]
    # Temporal names a workflow after the time that it was scheduled for.
    await (await stores.temporal()).get_workflow_handle(f"slot-{campaign['id']}-{local(due)}Z").result()
    await mirror.becomes(campaign, None)


async def test_temporal_is_given_the_slots_of_a_clock_change_as_instants(scene, schedule, mirror):
    campaign = await scene.campaign()
    # In 2090 Berlin's clocks go forward on Sunday 26 March.
    slots = [{"days": ["sat", "sun", "mon"], "time": "02:30"}]
    span = {"starts_at": "2090-03-25T00:00", "ends_at": "2090-03-28T00:00"}
    await schedule(campaign, kind="weekly", timezone="Europe/Berlin", slots=slots, **span)
    expected = [datetime(2090, 3, day, hour, 30, tzinfo=UTC) for day, hour in ((25, 1), (26, 1), (27, 0))]
    await mirror.becomes(campaign, expected)


async def test_temporal_follows_edits_pauses_and_deletion(stores, scene, schedule, mirror):
    campaign = await scene.campaign()
    path = f"/campaigns/{campaign['id']}"
    await schedule(campaign, **FAR, timezone="Asia/Kolkata")
    await mirror.becomes(campaign, [FAR_INSTANT - timedelta(hours=5.5)])
    await schedule(campaign, **FAR)
    await mirror.becomes(campaign, [FAR_INSTANT])
    await scene.patch(path, status="paused")
    await mirror.becomes(campaign, None)
    await scene.patch(path, status="active")
    await mirror.becomes(campaign, [FAR_INSTANT])
    await scene.admin.delete(f"{path}/schedule")

    async def swept():
        await remove_orphans(stores)
        return await mirror.times(campaign) is None

    await eventually(swept)


async def test_what_temporal_lost_is_made_again_and_a_pause_there_is_respected(
    scene, schedule, mirror, rewind
):
    campaign = await scene.campaign()
    await schedule(campaign, **FAR)
    await mirror.becomes(campaign, [FAR_INSTANT])
    await mirror.handle(campaign).delete()
    await rewind(campaign)
    await mirror.becomes(campaign, [FAR_INSTANT])
    await mirror.handle(campaign).pause()
    await rewind(campaign)
    await mirror.becomes(campaign, None)
    assert (await scene.get(f"/campaigns/{campaign['id']}/schedule"))["state"] == "off"


async def test_slots_that_temporal_never_fired_are_found(scene, schedule, runs, rewind):
    campaign, start = await scene.campaign(), utc_now() - timedelta(minutes=125)
    await schedule(campaign, kind="interval", starts_at=local(start), every_minutes=60)
    await rewind(campaign, settled_until=start - timedelta(hours=1))
    seen = await eventually(lambda: runs(campaign))
    assert [run["outcome"] for run in seen] == ["skipped", "skipped", "launched"]


async def test_slots_during_a_pause_are_not_made_up_for(scene, schedule, runs, rewind, mirror):
    campaign, start = await scene.campaign(status="paused"), utc_now() - timedelta(minutes=5)
    await schedule(campaign, kind="interval", starts_at=local(start), every_minutes=60)
    await rewind(campaign, settled_until=start - timedelta(hours=1))
    await scene.patch(f"/campaigns/{campaign['id']}", status="active")
    await eventually(lambda: mirror.times(campaign))
    await mirror.handle(campaign).trigger()
    await eventually(
        lambda: mirror.handle(campaign).describe(),
        lambda seen: seen.info.num_actions and not seen.info.running_actions,
    )
    assert await runs(campaign) == []
