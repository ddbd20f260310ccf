import asyncio
from datetime import timedelta
from uuid import UUID, uuid4

from models.base import utc_now
from models.launches import Launch
from pushbooster.simulator.push_service import DROP
from tests.recovery.past import ended, job_when, preview, run_job, start_job
from tests.scene import push_counts


async def test_a_requeue_sends_each_failed_push_once_and_an_unknown_one_only_when_asked(scene):
    browsers = fine, _failed, failing, silent, shown, _gone, leaving = await scene.subscribers(7)
    for browser, answers in zip(browsers[1:], ([400], [403, 403], [DROP], [DROP], [410], [400]), strict=True):
        browser.subscription.script(*answers)
    # Neither may count the push that failed.
    not_yet_sent = {"exclude": {"history": [{"event": "sent", "this_campaign": True}]}}
    campaign = await scene.campaign(frequency_caps={"total": 1}, filters=not_yet_sent)
    first = {"launch_id": (await scene.launch(campaign))["id"]}
    await shown.resolve(shown.subscription.pushes[0])
    await scene.admin.delete(f"/subscribers/{leaving.subscription_id}")
    assert push_counts(browsers) == [1, 0, 0, 1, 1, 0, 0]

    offer = await preview(scene, "requeue", **first)
    assert offer["count"] == 2
    assert [note[-3:] for note in offer["notes"]] == [" 2.", " 1."]
    answers = await asyncio.gather(*(scene.admin.post("/replay-jobs/requeue", json=first) for _ in range(3)))
    assert {answer.status_code for answer in answers} <= {201, 409}
    jobs = [await ended(scene, answer.json()) for answer in answers if answer.is_success]
    [job] = [job for job in jobs if job["done"]]
    assert (job["status"], job["done"], job["total"]) == ("completed", 2, 2)
    assert (await run_job(scene, "requeue", **first))["launch_id"] is None
    assert push_counts(browsers) == [1, 1, 0, 1, 1, 0, 0]
    assert len(failing.subscription.requests) == 2

    assert (await run_job(scene, "requeue", launch_id=job["launch_id"]))["done"] == 1
    silent.subscription.script(DROP)
    for expected in (1, 0):
        assert (await run_job(scene, "requeue", **first, include_unknown=True))["done"] == expected
    assert push_counts(browsers) == [1, 1, 1, 2, 1, 0, 0]
    assert len(fine.subscription.requests) == 1
    await scene.totals(sent=11, success=3, fail=4, unknown=3, invalid_endpoints=1)
    entries = (await scene.get("/audit-log", resource_id=job["id"]))["items"]
    assert [entry["action"] for entry in entries] == ["finish", "start"]


async def test_a_rebuilt_audience_has_only_those_not_yet_tried_and_a_cancelled_job_can_be_finished(scene):
    early, late = await scene.subscribers(2, subid="early"), await scene.subscribers(12, subid="late")
    early[0].subscription.script(400)
    campaign = await scene.campaign(filters={"subids": ["early"]})
    first = {"launch_id": (await scene.launch(campaign))["id"]}
    path = f"/campaigns/{campaign['id']}"
    await scene.patch(path, filters={"source_ids": [scene.source["id"]]}, rate_per_second=1)
    assert (await preview(scene, "audience", **first))["count"] == 12

    job = await job_when(scene, await start_job(scene, "audience", **first), lambda seen: seen["done"])
    busy = await scene.admin.post("/replay-jobs/requeue", json=first)
    assert (busy.status_code, busy.json()["error"]["code"]) == (409, "launch_running")
    await scene.post(f"/replay-jobs/{job['id']}/cancel")
    job = await ended(scene, job)
    assert job["status"] == "cancelled"
    assert job["done"] == sum(push_counts(late)) < 12
    assert (await scene.admin.post(f"/replay-jobs/{job['id']}/cancel")).status_code == 409

    await scene.patch(path, rate_per_second=0)
    # A sequel of the sequel still knows whom the first launch reached.
    assert (await run_job(scene, "audience", launch_id=job["launch_id"]))["done"] == 12 - job["done"]
    assert (await run_job(scene, "audience", **first))["done"] == 0
    assert push_counts(early + late) == [0, *[1] * 13]


async def test_a_launch_that_cannot_be_replayed_safely_is_refused_with_the_cause(scene, stores):
    campaign_id = UUID((await scene.campaign(status="active"))["id"])
    launches = {
        "more than 28 days ago": {"created_at": utc_now() - timedelta(days=29)},
        "again by itself": {"routine": True},
        "chosen recipients": {"kind": "other"},
    }
    ids = {"There is no launch": uuid4()}
    async with stores.session() as session, session.begin():
        for cause, fields in launches.items():
            session.add(launch := Launch(campaign_id=campaign_id, status="completed", **fields))
            ids[cause] = launch.id
    for cause, id in ids.items():
        for path in ("/replay-jobs/audience", "/replay-jobs/audience/preview"):
            answer = await scene.admin.post(path, json={"launch_id": str(id)})
            assert answer.status_code in (409, 422)
            assert cause in answer.json()["error"]["message"]
