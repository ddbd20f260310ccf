"""The Source Manager's routes, and the scripts that its snippet names."""

import gzip

from core.sources.trial_pushes import TrialTask
from core.stores import topics
from core.stores.publishing import Outgoing, publish
from core.subscribers.store import require_subscriber
from tests.scene import eventually, nonzero


async def trial(scene, browser, **fields):
    started = await scene.post(
        f"/sources/{scene.source['id']}/test-pushes", subscription_id=browser.subscription_id, **fields
    )
    return await eventually(
        lambda: scene.get(f"/sources/test-pushes/{started['id']}"),
        lambda it: it["outcome"] not in ("queued", "sending"),
    )


async def test_the_scripts_are_small_cacheable_and_know_the_public_url(public_api):
    client = await public_api(public_url="https://push.example/")
    for name in ("push-booster.js", "worker.js"):
        answer = await client.get(f"/sdk/v1/{name}")
        assert (answer.headers["Content-Encoding"], '"https://push.example"' in answer.text) == ("gzip", True)
        assert len(gzip.compress(answer.content)) < 6000
        assert (await client.get(f"/sdk/{name}", headers={"Accept-Encoding": ""})).content == answer.content
        again = await client.get(f"/sdk/v1/{name}", headers={"If-None-Match": answer.headers["ETag"]})
        assert (again.status_code, again.content) == (304, b"")
    for path in ("v1/package.json", "v2/worker.js"):
        assert (await client.get(f"/sdk/{path}")).status_code == 404


async def test_the_config_goes_to_the_sources_own_sites_and_its_current_snippet(new_scene, public_api):
    scene, client = await new_scene(domain_allowlist=["*.news.example"]), await public_api()
    del client.headers["Origin"]
    cases = [
        (200, {"Origin": "https://m.news.example:8443"}, scene.source["public_key"]),
        (200, {}, scene.source["public_key"]),
        (403, {"Referer": "https://fakenews.example/m.news.example"}, scene.source["public_key"]),
        (403, {"Origin": "https://m.news.example"}, "pk_old"),
    ]
    for status, headers, key in cases:
        query = {"source_id": scene.source["id"], "publisher_key": key}
        assert (await client.get("/api/sdk/config", params=query, headers=headers)).status_code == status


async def test_settings_that_could_not_work_are_refused_at_their_field(scene, admin):
    cases = {
        "subid_template": {"subid_template": "{zone"},
        "sdk_config.prompt": {"sdk_config": {"prompt": "popup"}},
        "service_worker_config.path": {"service_worker_config": {"path": "//cdn.example/worker.js"}},
        "service_worker_config.fallback_url": {
            "service_worker_config": {"fallback_url": "javascript:alert(1)"}
        },
    }
    for field, body in cases.items():
        answer = await admin.patch(f"/sources/{scene.source['id']}", json=body)
        assert [problem["field"] for problem in answer.json()["error"]["fields"]] == [field]


async def test_a_clone_has_the_settings_under_a_key_of_its_own_and_both_actions_are_audited(new_scene):
    scene = await new_scene(status="paused", sdk_config={"prompt": "native"}, subid_template="{zone}")
    clone = await scene.post(f"/sources/{scene.source['id']}/clone")
    differing = {name for name in clone if clone[name] != scene.source[name]}
    assert differing == {"id", "created_at", "updated_at", "name", "slug", "public_key", "status"}

    renewed = await scene.post(f"/sources/{clone['id']}/regenerate-key")
    installation = await scene.get(f"/sources/{clone['id']}/installation")
    assert clone["public_key"] != renewed["public_key"] in installation["snippet"]
    assert installation["geo_methods"] == ["time_zone"]
    entries = (await scene.get("/audit-log", resource_id=clone["id"]))["items"]
    assert [entry["action"] for entry in entries] == ["regenerate_key", "clone"]


async def test_a_test_push_goes_once_through_the_sender_and_moves_no_report_or_cap(
    scene, stores, system_settings
):
    await system_settings(subscriber_daily_cap=1)
    browser, other = await scene.subscribers(2)
    await scene.stored(browser), await scene.stored(other)
    sent = await trial(scene, browser, title="Hello")
    notification = await browser.resolve(browser.subscription.pushes[0])
    await browser.show(notification)
    assert (sent["outcome"], sent["shown"], notification["title"]) == ("accepted", False, "Hello")
    assert (await scene.get(f"/sources/test-pushes/{sent['id']}"))["shown"]

    row = await require_subscriber(stores, browser.subscription_id)
    replay = TrialTask(
        sent["id"], row.vapid_key_id, row.endpoint, row.p256dh, row.auth, row.sender_key, row.secret
    )
    await publish(stores, [Outgoing(topics.TEST_PUSHES, replay)])
    other.subscription.script(403)
    refused = await trial(scene, other)
    assert (refused["outcome"], "403. It does not accept the VAPID key" in refused["explanation"]) == (
        "refused",
        True,
    )

    await scene.launch()
    assert [len(it.subscription.pushes) for it in (browser, other)] == [2, 1]
    counted = nonzero(await scene.totals(success=2))
    assert counted == dict.fromkeys(("subscribed", "unique_subscribed", "enqueued", "sent", "success"), 2)


async def test_no_test_push_goes_to_a_stranger_or_to_somebody_who_left(scene, new_scene, admin):
    gone, stranger = await scene.subscriber(), await (await new_scene()).subscriber()
    body = {
        "source_id": scene.source["id"],
        "subscription_id": gone.subscription_id,
        "auth": gone.subscription.auth,
    }
    await scene.http.post(f"{scene.stack.public_url}/v1/unsubscribe", json=body)
    await scene.stored(gone, lambda row: row["status"] == "unsubscribed"), await scene.stored(stranger)
    for browser, status in ((gone, 409), (stranger, 422)):
        path = f"/sources/{scene.source['id']}/test-pushes"
        assert (
            await admin.post(path, json={"subscription_id": browser.subscription_id})
        ).status_code == status
