"""What the sender does with each answer. The stack's retry topics wait 1, 2 and 3 seconds."""

import json
from itertools import pairwise

import pytest
from aiokafka import TopicPartition

from core.stores import kafka, topics
from core.stores.offsets import end_offsets
from pushbooster.simulator.push_service import DROP, Answer
from tests.scene import eventually, nonzero, push_counts


@pytest.fixture
async def dead_letters(stores):
    """Reads what has been dead-lettered since the test began."""
    partition, letters = TopicPartition(topics.DEAD_LETTERS, 0), []
    consumer = kafka.new_consumer(stores.settings, None)
    async with consumer:
        consumer.assign([partition])
        consumer.seek(partition, (await end_offsets(stores, topics.DEAD_LETTERS)).get(partition, 0))

        async def read():
            fetched = await consumer.getmany(timeout_ms=200)
            letters.extend(json.loads(record.value) for record in fetched.get(partition, []))
            return letters

        yield read


def statuses(browser):
    return [request.status for request in browser.subscription.requests]


def gaps(browser):
    return [later.time - earlier.time for earlier, later in pairwise(browser.subscription.requests)]


async def test_only_a_gone_subscription_is_never_pushed_again(scene, dead_letters):
    answers = [200, 202, 404, 410, 400, 401, 403, 413, Answer(302, {"Location": "/push/elsewhere"})]
    browsers = await scene.subscribers(len(answers))
    for browser, answer in zip(browsers, answers, strict=True):
        browser.subscription.script(answer)

    first = await scene.launch()
    second = await scene.launch()

    assert nonzero(first["metrics"]) == {
        "enqueued": 9,
        "sent": 9,
        "success": 2,
        "invalid_endpoints": 2,
        "fail": 5,
    }
    assert await scene.reasons(first) == {"unauthorized": {"fail": 2}, "rejected": {"fail": 3}}
    assert [len(statuses(browser)) for browser in browsers] == [2, 2, 1, 1, 2, 2, 2, 2, 2]
    assert (second["audience_total"], scene.service.violations) == (7, [])
    letters = await eventually(dead_letters, lambda seen: sum(len(it["pushes"]) for it in seen) >= 5)
    pushes = [push for letter in letters for push in letter["pushes"]]
    assert sorted(push["status"] for push in pushes) == [302, 400, 401, 403, 413]
    await scene.totals(unsubscribed=2)


async def test_a_gone_subscription_that_subscribes_again_is_pushed_again(scene):
    browser = await scene.subscriber()
    browser.subscription.script(410)
    await scene.launch()
    await scene.stored(browser, lambda seen: seen["status"] == "invalid")

    await browser.subscribe(scene.service)
    await scene.launch()

    assert statuses(browser) == [410, 201]
    await scene.totals(subscribed=2, unique_subscribed=1, unsubscribed=1)


async def test_a_connection_that_dies_after_the_push_arrived_brings_no_second_push(scene):
    browsers = await scene.subscribers(300)
    # The first launch leaves open connections, and libcurl posts again only on a reused one.
    await scene.launch()
    for browser in browsers[:20]:
        browser.subscription.script(DROP)

    launch = await scene.launch()

    assert push_counts(browsers) == [2] * 300
    assert nonzero(launch["metrics"]) == {"enqueued": 300, "sent": 300, "success": 280, "unknown": 20}


async def test_retries_wait_longer_each_time_and_honour_retry_after(scene):
    patient, told = await scene.subscribers(2)
    patient.subscription.script(500, 429, 406)
    told.subscription.script(Answer(503, {"Retry-After": "5"}))
    launch = await scene.start(await scene.campaign({"title": "A"}, {"title": "B"}, ttl_seconds=600))

    await scene.until(launch, "retrying")
    launch = await scene.finished(launch)

    assert (statuses(patient), statuses(told)) == ([500, 429, 406, 201], [503, 201])
    assert all(gap >= least for gap, least in zip(gaps(patient) + gaps(told), (1, 2, 3, 5), strict=True))
    assert int(told.subscription.pushes[0].headers["TTL"]) <= 595
    assert nonzero(launch["metrics"]) == {"enqueued": 2, "sent": 2, "success": 2, "retries": 4}
    by_creative = (await scene.report(group_by="creative", launch_id=launch["id"]))["rows"]
    assert all(row["sent"] == row["success"] for row in by_creative)


async def test_retries_stop_at_the_ttl_and_go_to_the_dead_letter_topic(scene, dead_letters):
    browser = await scene.subscriber()
    browser.subscription.script(503, Answer(503, {"Retry-After": "60"}))

    launch = await scene.launch(await scene.campaign(ttl_seconds=30))

    assert statuses(browser) == [503, 503]
    assert await scene.reasons(launch) == {"service_error": {"retries": 1}, "expired": {"fail": 1}}
    [letter] = await eventually(dead_letters)
    assert (letter["launch"], letter["pushes"][0]["subscriber_id"]) == (
        launch["number"],
        browser.subscription_id,
    )


async def test_a_service_that_is_down_is_tried_again(scene):
    browser = await scene.subscriber()
    await scene.service.__aexit__()
    launch = await scene.start(await scene.campaign())
    await scene.until(launch, "retrying")
    await scene.service.__aenter__()

    assert (await scene.finished(launch))["metrics"]["success"] == 1
    assert (push_counts([browser]), list(await scene.reasons(launch))) == ([1], ["no_connection"])


async def test_someone_who_leaves_while_a_retry_waits_is_not_pushed(scene):
    browser = await scene.subscriber()
    browser.subscription.script(Answer(503, {"Retry-After": "5"}), 410)
    waiting = await scene.start(await scene.campaign())
    await scene.until(waiting, "retrying")

    await scene.launch()
    await scene.finished(waiting)

    assert statuses(browser) == [503, 410]
    assert (await scene.reasons(waiting))["left"] == {"fail": 1}


async def test_a_revoked_key_signs_nothing_and_a_deprecated_one_still_does(new_scene, admin):
    keys = [(await admin.post("/vapid-keys", json={})).json() for _ in range(2)]
    scene = await new_scene(vapid_key_id=keys[0]["id"])
    browser = await scene.subscriber()
    await scene.patch(f"/sources/{scene.source['id']}", vapid_key_id=keys[1]["id"])
    await browser.subscribe(scene.service)
    await scene.patch(f"/vapid-keys/{keys[0]['id']}", status="deprecated")
    await scene.launch()
    await scene.patch(f"/vapid-keys/{keys[0]['id']}", status="revoked")

    launch = await scene.launch()

    assert (statuses(browser), await scene.reasons(launch)) == ([201], {"key_revoked": {"skipped": 1}})


@pytest.mark.parametrize("topic", [topics.TASKS, topics.RETRIES[0], topics.RESULTS, topics.TRACKING])
async def test_a_malformed_record_is_dead_lettered(stores, dead_letters, topic):
    await (await stores.producer()).send_and_wait(topic, b"\xff not a record")
    [letter] = await eventually(dead_letters)
    assert (letter["reason"], letter["topic"]) == ("malformed", topic)


async def test_a_record_that_clickhouse_refuses_does_not_hold_up_its_batch(scene, stores, dead_letters):
    profile = ["x", "x", *[""] * 9, 0, *[""] * 5]
    event = [1, 1, "click", "2027-01-01T00:00:00Z", "x", "x", "x", profile]
    browser = await scene.subscriber()
    await scene.launch()
    notification = await browser.resolve(browser.subscription.pushes[0])

    await (await stores.producer()).send_and_wait(topics.TRACKING, json.dumps(event).encode())
    await browser.show(notification)

    await scene.totals(impressions=1)
    assert [letter["reason"] for letter in await eventually(dead_letters)] == ["malformed"]
