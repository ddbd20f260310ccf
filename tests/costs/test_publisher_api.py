import httpx
import pytest
from sqlmodel import select

from models.audit import AuditEntry
from models.payouts import PublisherKey
from tests.costs.books import Books, day


@pytest.fixture
async def client_for(stack, admin):
    async with httpx.AsyncClient(base_url=f"{stack.public_url}/v1/publisher", timeout=30) as client:

        async def issue(publisher_id, **fields):
            key = (await admin.post("/publisher-keys", json={"publisher_id": publisher_id, **fields})).json()
            client.headers["Authorization"] = f"Bearer {key['key']}"
            return client, key

        yield issue


async def test_a_publisher_reads_its_own_figures_and_nothing_else(
    scene, new_scene, books, stores, client_for
):
    other = Books(await new_scene(), stores)
    for each, payout in ((books, 10), (other, 700)):
        [click] = await each.traffic(2, "DE", impressions=4, clicks=1)
        await each.postback(2, f"subid={click}&status=sale&payout={payout}")
        await each.rate("revenue_share", 40)
    await scene.post(
        "/costs", rows=[{"source_id": books.source_id, "day": day(7), "amount": 3, "subid": "bought"}]
    )
    await books.settle()
    await other.pay("1")
    await books.pay("1.5", reference="T-9", note="Private")
    await scene.post(f"/payments/{(await books.pay('1')).json()['id']}/void")
    client, _ = await client_for(books.publisher_id)

    async def get(path, **parameters):
        return (await client.get(path, params=parameters)).raise_for_status().json()

    assert (await get("/me"))["name"] == scene.publisher["name"]
    assert [source["id"] for source in (await get("/sources"))["items"]] == [books.source_id]
    assert scene.source["public_key"] in (await get(f"/sources/{books.source_id}/snippet"))["snippet"]
    figures = {"visits": 0, "subscribed": 0, "unique_subscribed": 0, "unsubscribed": 0, "opt_in_rate": None}
    figures |= {"impressions": 4, "clicks": 1, "ctr": 0.25, "earnings": "4.00"}
    assert await get("/statistics", group_by="day,subid") == {
        "rows": [{"day": day(2), "subid": "", **figures}],
        "totals": figures,
        "total": 1,
        "timezone": "UTC",
        "currency": "USD",
    }
    standing = {"currency": "USD", "earned": "4.00", "adjusted": "0.00", "paid": "1.50", "balance": "2.50"}
    assert await get("/balance") == {"balances": [standing]}
    [payment] = (await get("/payments"))["items"]
    assert (payment["amount"], payment["reference"], "note" in payment) == ("1.50", "T-9", False)

    assert (await get("/statistics", source_id=other.source_id))["rows"] == []
    for path in (f"/sources/{other.source_id}", f"/sources/{other.source_id}/snippet"):
        assert (await client.get(path)).status_code == 404
    for query in (
        "group_by=campaign",
        "metrics=revenue",
        "sort=profit",
        f"publisher_id={other.publisher_id}",
    ):
        assert (await client.get(f"/statistics?{query}")).status_code == 422
    assert (await client.get(f"{scene.stack.admin_url}/api/v1/reports")).status_code == 401


async def test_a_key_is_hashed_limited_and_revocable(scene, stores, client_for):
    client, key = await client_for(scene.publisher["id"], requests_per_minute=2)
    answers = [await client.get("/me") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert 0 < int(answers[2].headers["Retry-After"]) <= 60
    listed = await scene.get(f"/publisher-keys/{key['id']}")
    async with stores.session() as session:
        stored = [await session.get_one(PublisherKey, key["id"])]
        stored += await session.exec(select(AuditEntry).filter_by(resource_id=key["id"]))
    assert listed["last_used_at"] and len(stored) == 2
    assert key["key"][10:] not in repr([listed, *stored])

    client, key = await client_for(scene.publisher["id"])
    await scene.patch(f"/publishers/{scene.publisher['id']}", status="archived")
    assert (await client.get("/me")).status_code == 403
    await scene.post(f"/publisher-keys/{key['id']}/revoke")
    assert (await client.get("/me")).status_code == 401
    for header in ("", scene.admin.headers["Authorization"], f"Bearer {scene.source['public_key']}"):
        assert (await client.get("/balance", headers={"Authorization": header})).status_code == 401
