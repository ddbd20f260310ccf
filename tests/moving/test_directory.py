import base64

from core.security import base64url
from core.subscribers.store import find_subscribers
from tests.moving.mover import HEADER, cells, csv_bytes


async def test_subscribers_are_searched_filtered_sorted_and_paged(scene, mover):
    everyone = mover.subscriptions(3)
    traits = [
        ("Zone-A", "DE", "mobile", "Köln", "active", "2024-01-01"),
        ("zone-b", "DE", "desktop", "Bonn", "unsubscribed", "2024-02-01"),
        ("100%'", "FR", "mobile", "Lyon", "active", "2024-03-01"),
    ]
    header = [*HEADER, "subid", "country", "device", "city", "status", "subscribed_at"]
    record = await mover.run(
        csv_bytes(header, *(cells(one, *own) for one, own in zip(everyone, traits, strict=True)))
    )

    async def cities(**query):
        page = await scene.get("/subscribers", source_id=scene.source["id"], **query)
        return [item["city"] for item in page["items"]], page["total"]

    assert await cities() == await cities(import_id=record["id"]) == (["Lyon", "Bonn", "Köln"], 3)
    assert await cities(sort="subscribed_at", limit=1, offset=1) == (["Bonn"], 3)
    assert await cities(q="ZONE-") == (["Bonn", "Köln"], 2)
    assert await cities(q="KÖLN") == await cities(country="de", device="mobile") == (["Köln"], 1)
    assert await cities(q="%'") == await cities(q=everyone[2].endpoint) == (["Lyon"], 1)
    assert (
        await cities(q=(await mover.find(everyone[1]))["id"])
        == await cities(status="unsubscribed")
        == (["Bonn"], 1)
    )
    assert await cities(subid=["Zone-A", "100%'"]) == (["Lyon", "Köln"], 2)
    february = {"subscribed_from": "2024-02-01T00:00:00Z", "subscribed_to": "2024-03-01T00:00:00Z"}
    assert await cities(**february) == (["Bonn"], 1)
    assert await cities(q=everyone[0].auth) == await cities(q="/push/") == ([], 0)
    assert (await scene.admin.get("/subscribers", params={"sort": "auth"})).status_code == 422


async def test_a_subscribers_detail_has_its_history_and_no_view_has_a_credential(scene, stores):
    browser, campaign = await scene.subscriber(), await scene.campaign()
    await scene.launch(campaign)
    await browser.click(await browser.resolve(browser.subscription.pushes[0]))
    detail = await scene.stored(browser, lambda view: len(view["timeline"]) == 3)
    assert {entry["kind"]: entry["campaign_name"] for entry in detail["timeline"]} == {
        "click": campaign["name"],
        "success": campaign["name"],
        "subscribed": None,
    }
    assert (detail["source_name"], detail["timeline"][0]["kind"]) == (scene.source["name"], "click")

    shown = str([detail, await scene.get("/subscribers", source_id=scene.source["id"])])
    row = (await find_subscribers(stores, [browser.subscription_id]))[browser.subscription_id]
    assert browser.subscription.name not in shown
    for secret in (row.p256dh, row.auth, row.sender_key, row.secret):
        assert base64url.encode(secret) not in shown
        assert base64.b64encode(secret).decode() not in shown
