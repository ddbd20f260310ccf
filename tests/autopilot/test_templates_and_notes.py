from uuid import uuid4

import httpx
import pytest

from core.auth.sessions import sign_in
from core.resources.context import Context
from core.templates.kinds import KINDS
from models.users import User

SECRET = "a-secret-that-must-stay"
ORIGINALS = {
    "source": ("sources", {"channel": "news", "sdk_config": {"prompt": "native"}}),
    "campaign": ("campaigns", {"ttl_seconds": 600, "filters": {"countries": ["DE"]}}),
    "caps": ("campaigns", {"caps": {"daily": 5}, "quiet_hours": {"start": "22:00", "end": "07:00"}}),
    "postback_mapping": (
        "postback-configs",
        {
            "preset": "keitaro",
            "status_mapping": {"won": "approved"},
            "token": SECRET,
            "signature_secret": SECRET,
        },
    ),
    "provider": (
        "creative-provider-configs",
        {
            "endpoint_config": {
                "url": "https://feed.example/ads",
                "auth": {"kind": "header", "name": "X-Key"},
            },
            "response_mapping": {"items": "data"},
            "secret": SECRET,
        },
    ),
    "rule": (
        "automation-rules",
        {
            "status": "paused",
            "level": "campaign",
            "conditions": [{"metric": "ctr", "window": "6h", "operator": "<", "value": 0.01}],
            "action": {"type": "alert"},
        },
    ),
}


@pytest.fixture
async def manager(stack, stores):
    async with stores.session() as session, session.begin():
        session.add(user := User(email=f"{uuid4().hex}@example.com", role="manager", status="active"))
        tokens = await sign_in(Context(session, stores.settings), user, "code")
    headers = {"Authorization": f"Bearer {tokens.access_token}"}
    async with httpx.AsyncClient(base_url=f"{stack.admin_url}/api/v1", headers=headers, timeout=30) as client:
        yield client


async def test_a_template_of_each_kind_makes_a_like_record_and_holds_no_secret(pilot, scene):
    assert ORIGINALS.keys() == KINDS.keys()
    for kind, (plural, fields) in ORIGINALS.items():
        needed = {"publisher_id": scene.publisher["id"]} if kind == "source" else {}
        original = await pilot.create(plural, **fields, **needed)
        template = await pilot.create("templates", kind=kind, from_id=original["id"])
        assert SECRET not in str(template), kind

        copy = await pilot.create(
            plural, **template["values"], **({"secret": "another"} if kind == "provider" else {})
        )
        for name in fields.keys() - {"token", "signature_secret", "secret", "status"}:
            assert copy[name] == original[name], (kind, name)
        assert copy.get("token") != SECRET


async def test_a_templates_values_are_checked_as_a_records_are(pilot, scene):
    template = await pilot.create("templates", kind="caps", values={"frequency_caps": {"daily": 1}})
    edited = await pilot.change(f"/templates/{template['id']}", values={"rate_per_second": 50})
    assert edited["values"] == {"rate_per_second": 50}
    cases = [
        ("values.caps.daily", "caps", {"caps": {"daily": -1}}),
        ("values", "caps", {}),
        ("values", "postback_mapping", {"token": SECRET}),
        ("values", "provider", {"secret": SECRET}),
        (
            "values.endpoint_config.url",
            "provider",
            {"endpoint_config": {"url": f"https://a.example/?token={SECRET}"}},
        ),
        ("values.level", "rule", {"cooldown_seconds": 900}),
    ]
    for field, kind, values in cases:
        answer = await scene.admin.post("/templates", json={"name": "Faulty", "kind": kind, "values": values})
        assert [it["field"] for it in answer.json()["error"]["fields"]] == [field]
        assert SECRET not in answer.text


async def test_notes_go_on_five_kinds_of_record_and_belong_to_their_authors(pilot, scene, manager):
    campaign, word = await scene.campaign(), uuid4().hex
    launch = await scene.start(campaign)
    provider = await pilot.create(
        "creative-provider-configs", endpoint_config={"url": "https://feed.example/"}
    )
    subjects = {
        "source": scene.source,
        "campaign": campaign,
        "creative": campaign["creatives"][0],
        "launch": launch | {"name": f"Launch #{launch['number']}"},
        "provider": provider,
    }
    for noun, record in subjects.items():
        await scene.post("/notes", text=f"{word}\nSecond line", **{f"{noun}_id": record["id"]})
    notes = (await scene.get("/notes", q=word))["items"]
    assert {it["subject_type"]: it["subject_name"] for it in notes} == {
        n: it["name"] for n, it in subjects.items()
    }

    own = (await manager.post("/notes", json={"text": "Mine", "source_id": scene.source["id"]})).json()
    statuses = [
        (await manager.patch(f"/notes/{notes[0]['id']}", json={"text": "Not mine"})).status_code,
        (await manager.delete(f"/notes/{notes[0]['id']}")).status_code,
        (await manager.patch(f"/notes/{own['id']}", json={"text": "Still mine"})).status_code,
        (await scene.admin.delete(f"/notes/{own['id']}")).status_code,
        (await manager.post("/notes", json={"text": "About nothing"})).status_code,
        (await manager.post("/notes", json={"text": " ", "source_id": scene.source["id"]})).status_code,
        (await manager.post("/notes", json={"text": "Lost", "launch_id": str(uuid4())})).status_code,
    ]
    assert statuses == [403, 403, 200, 204, 422, 422, 422]
    assert (await scene.get("/notes", q=word))["items"] == notes

    await scene.admin.delete(f"/creative-provider-configs/{provider['id']}")
    assert (await scene.get("/notes", q=word))["total"] == 4
