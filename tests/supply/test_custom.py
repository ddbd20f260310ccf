import asyncio
from uuid import uuid4

from sqlmodel import select

from models.launches import Launch
from tests.scene import push_counts


async def send(scene, campaign, ids, key):
    headers = {"Idempotency-Key": key} if key else {}
    return await scene.admin.post(
        f"/campaigns/{campaign['id']}/sends", json={"subscriber_ids": ids}, headers=headers
    )


async def test_a_custom_campaign_goes_once_to_those_named_and_to_nobody_else(scene, new_scene, stores):
    first, second, third = await scene.subscribers(3)
    outsider = await (await new_scene()).subscriber()
    campaign = await scene.campaign({"title": "Your order is on its way"}, type="custom")
    ids = [it.subscription_id for it in (first, second, first, outsider)] + [
        str(uuid4()) for _ in range(9996)
    ]
    answers = await asyncio.gather(
        send(scene, campaign, ids, "order-1"), send(scene, campaign, ids[::-1], "order-1")
    )
    other = await send(scene, campaign, [second.subscription_id], "order-2")
    assert [it.status_code for it in answers] == [201, 201] and answers[0].json()["id"] == answers[1].json()[
        "id"
    ]
    launch, _ = await scene.finished(answers[0].json()), await scene.finished(other.json())
    assert (launch["kind"], launch["audience_total"], launch["metrics"]["success"]) == ("custom", 2, 2)
    assert (await send(scene, campaign, ids, "order-1")).json()["id"] == launch["id"]
    assert push_counts([first, second, third, outsider]) == [1, 2, 0, 0]
    assert (await first.resolve(first.subscription.pushes[0]))["title"] == "Your order is on its way"
    async with stores.session() as session:
        assert (await session.scalar(select(Launch.narrowing).filter_by(id=launch["id"])))[
            "subscriber_ids"
        ] == []

    refusals = [
        await send(scene, campaign, [third.subscription_id], "order-1"),
        await send(scene, campaign, [third.subscription_id], None),
        await send(scene, campaign, [*ids, third.subscription_id], "order-3"),
        await send(scene, await scene.campaign(), [third.subscription_id], "order-4"),
        await scene.admin.post(f"/campaigns/{campaign['id']}/launches"),
        await scene.admin.patch(f"/campaigns/{campaign['id']}", json={"type": "self_served"}),
    ]
    codes = ["idempotency_key_reused", "invalid", "invalid", "not_custom", "custom_campaign", "conflict"]
    assert [it.json()["error"]["code"] for it in refusals] == codes
