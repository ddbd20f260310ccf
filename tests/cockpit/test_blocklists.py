import asyncio
from uuid import UUID, uuid4

import pytest

from core.blocklists import placements
from core.errors import TooLarge
from core.resources.context import Context


async def test_a_list_changes_once_for_each_value_and_belongs_to_one_source(new_scene):
    scene, other = await new_scene(), await new_scene()
    path = f"/sources/{scene.source['id']}"
    racing = await asyncio.gather(
        *(scene.post(f"{path}/block", values=["z1", " z2 ", "z1"], reason="Losing") for _ in range(3))
    )
    assert sorted(answer["changed"] for answer in racing) == [[], [], ["z1", "z2"]]
    await scene.post(f"{path}/block", values=["z1"], dimension="token2")
    await other.post(f"/sources/{other.source['id']}/block", values=["z1"])
    assert await scene.post(f"{path}/unblock", values=["z1", "z9"]) == {"changed": ["z1"]}

    assert await scene.get(f"{path}/blocklist") == {"values": {"subid": ["z2"], "token2": ["z1"]}}
    assert await other.get(f"/sources/{other.source['id']}/blocklist") == {"values": {"subid": ["z1"]}}
    entries = (await scene.get("/audit-log", resource_id=scene.source["id"]))["items"]
    assert [entry["action"] for entry in entries] == ["unblock", "block", "block", "create"]

    # Whoever still comes from a blocked placement has been paid for.
    assert (await scene.stored(await scene.subscriber(subid="z2")))["status"] == "active"


async def test_bad_lists_are_refused_whole(scene, stores, monkeypatch):
    path = f"/sources/{scene.source['id']}"
    for body in (
        {"values": []},
        {"values": ["a", ""]},
        {"values": ["a\nb"]},
        {"values": ["a"], "dimension": "country"},
    ):
        assert (await scene.admin.post(f"{path}/block", json=body)).status_code == 422, body
    assert (await scene.admin.post(f"/sources/{uuid4()}/block", json={"values": ["a"]})).status_code == 404
    assert await scene.get(f"{path}/blocklist") == {"values": {}}

    many = [f"zone-{number}" for number in range(placements.MAX_AT_ONCE)]
    assert len((await scene.post(f"{path}/block", values=many))["changed"]) == len(many)
    monkeypatch.setattr(placements, "MAX_PER_SOURCE", len(many))
    with pytest.raises(TooLarge, match="holds 4,000"):
        async with stores.session() as session, session.begin():
            await placements.block(Context(session, stores.settings), UUID(scene.source["id"]), ["one more"])
    assert len((await scene.post(f"{path}/unblock", values=many))["changed"]) == len(many)
    assert await scene.get(f"{path}/blocklist") == {"values": {}}
