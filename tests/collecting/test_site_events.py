"""The funnel, custom events and fallbacks, from their routes to the report."""

from uuid import uuid4

from core.security import base64url
from tests.scene import nonzero

FOREIGN = {"Origin": "https://evil.example"}


async def test_the_funnel_counts_each_step_of_a_visit_once_by_subid(scene, public_api):
    client = await public_api()

    async def report(subid, visit_id, *steps, headers=None, **changes):
        body = {
            "publisher_key": scene.source["public_key"],
            "subid": subid,
            "visit_id": str(visit_id),
            "steps": steps,
        }
        return (await client.post("/v1/events/funnel", json=body | changes, headers=headers)).status_code

    keen, shy, old, idle = (uuid4() for _ in range(4))
    assert await report("a", uuid4(), "visit", headers=FOREIGN) == 403
    assert await report("a", uuid4(), "visit", source_id=scene.source["id"], publisher_key="pk_old") == 403
    assert await report("a", uuid4(), "subscribed") == 422
    for _ in range(2):
        await report("a", keen, "visit", "prompt_shown", "accepted")
        await report("a", shy, "visit", "visit", "prompt_shown", "denied")
        await report("b", old, "visit", "unsupported")
    await report("b", idle, "visit")
    await scene.subscriber(subid="a")

    await scene.totals(visits=4, unsupported=1, prompt_shown=2, permission_denied=1, opt_in_rate=0.25)
    assert [nonzero(row) for row in (await scene.report(group_by="subid", sort="subid"))["rows"]] == [
        {
            **{
                "subid": "a",
                "visits": 2,
                "prompt_shown": 2,
                "permission_accepted": 1,
                "permission_denied": 1,
            },
            **{"subscribed": 1, "unique_subscribed": 1, "opt_in_rate": 0.5},
        },
        {"subid": "b", "visits": 2, "unsupported": 1},
    ]


async def test_custom_events_need_the_subscribers_proof_and_count_once_by_name(scene, public_api):
    client, browser = await public_api(), await scene.subscriber(subid="zone-1")
    await scene.stored(browser)

    async def report(name, event_id, headers=None, auth=browser.subscription.auth):
        body = {
            "subscription_id": browser.subscription_id,
            "auth": auth,
            "name": name,
            "event_id": str(event_id),
        }
        return (await client.post("/v1/events/custom", json=body, headers=headers)).status_code

    assert await report("cart", uuid4(), auth=base64url.encode(bytes(16))) == 404
    assert await report("cart", uuid4(), FOREIGN) == 403
    assert await report("two words", uuid4()) == 422
    repeated = uuid4()
    for name, id in (("cart", repeated), ("cart", repeated), ("cart", uuid4()), ("purchase", uuid4())):
        assert await report(name, id) == 204
    await scene.totals(custom_events=3)
    rows = (await scene.report(group_by="event,subid", event=["cart", "purchase"], sort="event"))["rows"]
    assert [(row["event"], row["subid"], row["custom_events"]) for row in rows] == [
        ("cart", "zone-1", 2),
        ("purchase", "zone-1", 1),
    ]


async def test_a_fallback_counts_once_for_its_campaign_and_is_no_impression(scene, public_api):
    client, browser = await public_api(), await scene.subscriber()
    await scene.stored(browser)
    launch = await scene.launch()
    [push] = browser.subscription.pushes
    assert (await client.post("/v1/events/fallback", json={"trigger_id": "made-up"})).status_code == 404
    assert (await client.post("/v1/events/fallback", json=push.data, headers=FOREIGN)).status_code == 403
    for _ in range(2):
        assert (await client.post("/v1/events/fallback", json=push.data)).status_code == 204
    await scene.totals(fallbacks=1)
    totals = (await scene.report(launch_id=launch["id"]))["totals"]
    assert nonzero(totals) == {"enqueued": 1, "sent": 1, "success": 1, "fallbacks": 1}
