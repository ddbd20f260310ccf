import asyncio
from uuid import UUID

from core.launches.starting import start_launch
from core.resources.context import Context
from tests.scene import push_counts


async def test_segments_include_any_of_them_and_keep_their_own_exclusions(crowd, segment):
    await crowd.add(
        german={"country": "DE"},
        german_bot={"country": "DE", "subid": "bot"},
        french_phone={"country": "FR", "device": "mobile"},
        french={"country": "FR"},
    )
    bots = (await segment(subids=["bot"]))["id"]
    germans = (await segment(countries=["DE"], exclude={"segment_ids": [bots]}))["id"]
    phones = (await segment(device_types=["mobile"]))["id"]
    assert await crowd.selected(segment_ids=[germans, phones]) == {"german", "french_phone"}
    assert await crowd.selected(segment_ids=[germans, phones], countries=["FR"]) == {"french_phone"}
    assert await crowd.selected(exclude={"segment_ids": [germans, phones]}) == {"german_bot", "french"}


async def nest(admin, outer, inner):
    return await admin.patch(f"/segments/{outer['id']}", json={"filters": {"segment_ids": [inner["id"]]}})


async def test_nesting_stops_at_three_deep_from_either_end(admin, segment):
    inner, spare = await segment("Inner"), await segment("Spare")
    middle = await segment("Middle", exclude={"segment_ids": [inner["id"]]})
    outer = await segment("Outer", segment_ids=[middle["id"]])
    for answer in (await nest(admin, spare, outer), await nest(admin, inner, spare)):
        assert answer.status_code == 422
        assert f"{outer['name']} uses {middle['name']} uses" in answer.json()["error"]["message"]
    assert (await admin.get(f"/segments/{inner['id']}")).json() == inner


async def test_a_segment_cannot_contain_itself_even_by_two_edits_at_once(admin, segment):
    first, second = await segment(), await segment()
    assert "cannot contain itself" in (await nest(admin, first, first)).text
    answers = await asyncio.gather(nest(admin, first, second), nest(admin, second, first))
    assert sorted(answer.status_code for answer in answers) == [200, 422]


async def test_an_audience_that_unfolds_too_far_is_refused(admin, segment):
    leaves = [(await segment(countries=["DE"]))["id"] for _ in range(10)]
    branches = [(await segment(segment_ids=leaves))["id"] for _ in range(15)]
    answer = await admin.post("/audiences/estimate", json={"filters": {"segment_ids": branches}})
    assert answer.json()["error"]["code"] == "audience_too_large"
    fitting = await admin.post("/audiences/estimate", json={"filters": {"segment_ids": branches[:14]}})
    assert fitting.status_code == 200


async def test_what_filters_name_cannot_be_deleted(admin, scene, segment):
    publisher = await scene.post("/publishers", name=f"Unused {scene.source['id']}")
    earlier = await scene.post("/campaigns", name="Earlier")
    history = [{"event": "clicked", "campaign_ids": [earlier["id"]]}]
    inner = await segment(exclude={"publisher_ids": [publisher["id"]], "history": history})
    outer = await segment(segment_ids=[inner["id"]])
    campaign = await scene.post(
        "/campaigns", name="User", filters={"exclude": {"segment_ids": [outer["id"]]}}
    )
    chain = [("segments", outer, campaign), ("segments", inner, outer)]
    chain += [("publishers", publisher, inner), ("campaigns", earlier, inner)]
    for plural, used, user in chain:
        answer = await admin.delete(f"/{plural}/{used['id']}")
        assert (answer.status_code, user["name"] in answer.json()["error"]["message"]) == (409, True)
    for plural, record, _ in [("campaigns", campaign, None), *chain]:
        assert (await admin.delete(f"/{plural}/{record['id']}")).status_code == 204


async def test_a_launch_keeps_its_segments_as_they_were_when_it_began(stores, scene, segment):
    browsers = [await scene.subscriber(subid=subid) for subid in ("before", "after")]
    inner = await segment(subids=["before"])
    campaign = await scene.campaign(
        filters={"segment_ids": [(await segment(segment_ids=[inner["id"]]))["id"]]}
    )
    # The snapshot waits for this transaction, so the edit is sure to come first.
    async with stores.session() as session, session.begin():
        id = await start_launch(stores, Context(session, stores.settings), UUID(campaign["id"]))
        await scene.patch(f"/segments/{inner['id']}", filters={"subids": ["after"]})
    await scene.finished({"id": id})
    assert push_counts(browsers) == [1, 0]
    await scene.launch(campaign)
    assert push_counts(browsers) == [1, 1]
