from uuid import UUID, uuid4

import pytest

from models.launches import Launch

OFFER = "https://example.com/offer?click={click_id}&geo={country}"


@pytest.fixture
def creative_body(campaign):
    return {"campaign_id": campaign["id"], "title": "<b>Sale</b>", "target_url": OFFER}


async def test_a_campaign_needs_only_a_name(campaign):
    assert (campaign["status"], campaign["ttl_seconds"], campaign["urgency"]) == ("draft", 86_400, "normal")
    assert campaign["filters"]["source_ids"] == []


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"ttl_seconds": 0}, "ttl_seconds"),
        ({"ttl_seconds": 2_419_201}, "ttl_seconds"),
        ({"urgency": "now"}, "urgency"),
        ({"filters": {"country": ["DE"]}}, "filters.country"),
        ({"filters": {"countries": ["Germany"]}}, "filters.countries.0"),
        ({"filters": {"source_ids": [str(UUID(int=1))]}}, "filters.source_ids"),
        ({"filters": {"publisher_ids": [str(UUID(int=1))]}}, "filters.publisher_ids"),
    ],
)
async def test_a_bad_campaign_field_is_named_and_nothing_changes(admin, campaign, change, field):
    path = f"/campaigns/{campaign['id']}"
    for answer in (
        await admin.patch(path, json={"name": "Renamed", **change}),
        await admin.post("/campaigns", json={"name": campaign["name"], **change}),
    ):
        assert (answer.status_code, answer.json()["error"]["fields"][0]["field"]) == (422, field)
    assert (await admin.get("/campaigns", params={"q": campaign["name"]})).json()["items"] == [campaign]


async def test_a_creative_is_named_after_its_title_and_keeps_its_text(create, campaign, creative_body):
    creative = await create("creatives", **creative_body)
    assert (creative["name"], creative["target_url"]) == ("<b>Sale</b>", OFFER)
    assert creative["campaign_name"] == campaign["name"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"target_url": "javascript:alert(1)"}, "Start the URL with https://"),
        ({"target_url": "{subid}://example.com"}, "Start the URL with https://"),
        ({"target_url": "https://{country}.example.com/"}, "host cannot hold a macro"),
        ({"target_url": "https://example.com{subid}"}, "host cannot hold a macro"),
        ({"target_url": "https:///{subid}"}, "and a host"),
        ({"target_url": "https://example.com/a b"}, "%20"),
        ({"target_url": "http://["}, "invalid IPv6 address"),
        ({"valid_to": "9999-12-31T23:59:59-23:00"}, "1970 to 2200"),
        (
            {"target_url": "https://example.com/{clickid}"},
            "Unknown macro {clickid}. Did you mean {click_id}?",
        ),
        ({"target_url": "https://example.com/{click_id"}, "brace"),
        ({"icon_url": "https://example.com/{country}.png"}, "Macros are not filled"),
        ({"buttons": [{"title": "Go", "url": "https://example.com/{nope}"}]}, "{browser}"),
        ({"buttons": [{"title": "Go"}] * 3}, "at most 2"),
        ({"valid_from": "2030-01-02T00:00:00Z", "valid_to": "2030-01-01T00:00:00Z"}, "later than the start"),
        ({"campaign_id": str(UUID(int=1))}, "None of the campaigns"),
    ],
)
async def test_a_bad_creative_is_refused_with_its_cause(admin, creative_body, change, cause):
    answer = await admin.post("/creatives", json=creative_body | change)
    assert answer.status_code == 422
    assert cause in answer.json()["error"]["message"]


async def test_a_creative_cannot_move_to_another_campaign(admin, create, creative_body):
    creative = await create("creatives", **creative_body)
    answer = await admin.patch(f"/creatives/{creative['id']}", json={"campaign_id": str(uuid4())})
    assert "Extra inputs" in answer.json()["error"]["message"]


async def test_a_clone_is_a_draft_with_its_own_copies_of_the_live_creatives(
    admin, create, campaign, creative_body
):
    settings = {"status": "active", "ttl_seconds": 60, "filters": {"countries": ["de"]}}
    await admin.patch(f"/campaigns/{campaign['id']}", json=settings)
    original = await create("creatives", **creative_body, buttons=[{"title": "Go"}], weight=3)
    await create("creatives", **creative_body, status="archived")

    clone = (await admin.post(f"/campaigns/{campaign['id']}/clone")).json()
    assert (clone["name"], clone["status"]) == (f"{campaign['name']} (copy)", "draft")
    assert (clone["ttl_seconds"], clone["filters"]["countries"], clone["creative_count"]) == (60, ["DE"], 1)
    [copy] = (await admin.get("/creatives", params={"campaign_id": clone["id"]})).json()["items"]
    assert copy["id"] != original["id"]
    assert (copy["buttons"], copy["weight"]) == ([{"title": "Go", "url": None}], 3)


async def test_a_campaign_that_never_ran_is_deleted_after_its_creatives(
    admin, create, campaign, creative_body
):
    creative = await create("creatives", **creative_body)
    paths = [f"/campaigns/{campaign['id']}", f"/creatives/{creative['id']}", f"/campaigns/{campaign['id']}"]
    assert [(await admin.delete(path)).status_code for path in paths] == [409, 204, 204]


@pytest.mark.parametrize(("launch_status", "archiving"), [("sending", 409), ("completed", 200)])
async def test_a_launched_campaign_keeps_its_creatives_and_is_archived_once_finished(
    empty_system, member, launch_status, archiving
):
    client = await member("manager")
    id = (await client.post("/campaigns", json={"name": "Sale"})).json()["id"]
    body = {"campaign_id": id, "title": "Hi", "target_url": OFFER}
    creative = (await client.post("/creatives", json=body)).json()
    async with empty_system.session() as session, session.begin():
        session.add(Launch(campaign_id=UUID(id), status=launch_status))
    assert "launches (1" in (await client.delete(f"/creatives/{creative['id']}")).json()["error"]["message"]
    assert (await client.post(f"/campaigns/{id}/archive")).status_code == archiving
