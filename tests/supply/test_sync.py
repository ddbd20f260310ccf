import asyncio
import json
from datetime import datetime

from aiohttp import web
from sqlalchemy import text

from core.schedules.mirroring import describe_schedule
from tests.scene import eventually
from tests.supply.partners import answering, creatives_of, ended, item, provided_campaign, states_of, sync

SECRET = "k3y-that-must/never+show"
TOKEN = "t0ken-that-must-never-show"


async def test_a_catalogue_is_upserted_validated_and_pushed_and_local_edits_survive(
    scene, partner, new_provider
):
    mapping = {"status": "state", "url_replacements": {"[cid]": "{click_id}"}, "url_suffix": "geo={country}"}
    live = {"state": "Active"}
    partner.routes["/items"] = [
        item(1, url="https://shop.example/1?c=[cid]#top", title="Save {now}", **live),
        item(2, **live),
        item(3, url="javascript:alert(1)", **live),
        item(4, state="stopped"),
        item(5, title="Best cas1no\x00 bonus", **live),
        {"title": "Nameless"},
    ]
    config = await new_provider(response_mapping=mapping, grace_seconds=0)
    campaign = await provided_campaign(scene, config)
    await scene.post("/compliance-rules", kind="word", value="cas1no", campaign_id=campaign["id"])
    assert (campaign["creative_source_type"], campaign["creative_selection_mode"]) == (
        "provider_api",
        "adaptive_profit_weighted",
    )

    first = await sync(scene, campaign)
    assert (first["status"], first["changes"]["listed"], first["changes"]["invalid"]) == ("succeeded", 6, 3)
    before = await creatives_of(scene, campaign)
    assert await states_of(scene, campaign) == {
        "1": "active",
        "2": "active",
        "3": "invalid",
        "4": "inactive",
        "5": "blocked",
    }
    assert before["3"]["sync_problem"] == "Link: Start the URL with https:// or http:// and a host."
    assert (before["1"]["provider_name"], before["3"]["target_url"]) == (config["name"], "")

    await scene.patch(f"/creatives/{before['2']['id']}", status="paused", title="Our own title")
    browser = await scene.subscriber()
    await scene.launch(campaign)
    shown = await browser.resolve(browser.subscription.pushes[0])
    assert shown["title"] == "Save {now}"
    offer = await browser.click(shown)
    assert offer.startswith("https://shop.example/1?c=") and offer.endswith("&geo=DE#top")

    partner.routes["/items"] = [
        item(2, title="Theirs", description="New", **live),
        item(3, **live),
        item(4, **live),
    ]
    await sync(scene, campaign)
    after = await creatives_of(scene, campaign)
    assert await states_of(scene, campaign) == {
        "1": "retired",
        "2": "paused",
        "3": "active",
        "4": "active",
        "5": "retired",
    }
    assert (after["2"]["title"], after["2"]["body"]) == ("Our own title", "New")
    assert {id: it["id"] for id, it in after.items()} == {id: it["id"] for id, it in before.items()}
    assert (await browser.click(shown)).startswith("https://shop.example/1?c=")
    clone = await scene.post(f"/campaigns/{campaign['id']}/clone")
    assert (clone["creative_count"], clone["creative_provider_config_id"]) == (0, config["id"])


async def test_a_failed_partial_or_empty_answer_switches_nothing_off(scene, partner, new_provider):
    partner.routes["/items"] = [item(1), item(2)]
    config = await new_provider(request_mapping={"paging": {"kind": "link_header"}}, grace_seconds=0)
    campaign = await provided_campaign(scene, config)
    await sync(scene, campaign)
    partner.routes["/broken"] = answering("<html>")
    first_page = json.dumps([item(1, title=""), item(3)])
    for answer, status in [
        (answering(status=403), "failed"),
        ([], "held"),
        ([{"id": 1, "headline": "Renamed"}], "held"),
        (answering(first_page, Link=f'<{partner.url}/broken>; rel="next"'), "partial"),
    ]:
        partner.routes["/items"] = answer
        assert (await sync(scene, campaign))["status"] == status
        assert (await states_of(scene, campaign)).items() >= {"1": "active", "2": "active"}.items()
    assert (await states_of(scene, campaign))["3"] == "active"
    assert (await scene.get(f"/campaigns/{campaign['id']}"))["creative_sync_status"] == "partial"
    seen = await scene.get(f"/creative-provider-configs/{config['id']}")
    assert seen["last_error"] == "Page 2: The answer is HTML or XML, not JSON."
    assert seen["last_success_at"] < seen["last_sync_at"]


async def test_a_schedule_syncs_one_at_a_time_and_no_sooner_than_the_minimum(
    scene, stores, partner, new_provider, system_settings
):
    release = asyncio.Event()

    async def slow(_):
        await release.wait()
        return web.json_response([item(1)])

    partner.routes["/items"] = slow
    campaign = await provided_campaign(scene, await new_provider(), creative_sync_interval=7200)
    await partner.hears(1)
    asked = await asyncio.gather(*(scene.post(f"/campaigns/{campaign['id']}/syncs") for _ in range(3)))
    assert {(it["id"], it["trigger"], it["status"]) for it in asked} == {
        (asked[0]["id"], "schedule", "running")
    }
    handle = (await stores.temporal()).get_schedule_handle(f"every-provider-sync-due-{campaign['id']}")
    await eventually(handle.describe, lambda it: it.schedule.spec.intervals[0].every.total_seconds() == 7200)
    await system_settings(min_sync_interval=600)
    release.set()
    done = await ended(scene, asked[0])

    held_back = await scene.post(f"/campaigns/{campaign['id']}/syncs")
    began, begins = (datetime.fromisoformat(it["starts_at"]) for it in (done, held_back))
    assert (held_back["status"], (begins - began).total_seconds(), len(partner.heard)) == ("queued", 600, 1)
    too_often = await scene.admin.patch(f"/campaigns/{campaign['id']}", json={"creative_sync_interval": 599})
    assert "every 600 seconds at most" in too_often.text
    await scene.patch(f"/campaigns/{campaign['id']}", creative_provider_config_id=None)
    await eventually(lambda: describe_schedule(handle), lambda it: it is None)
    await (await stores.temporal()).get_workflow_handle(f"provider-sync-{held_back['id']}").terminate()


async def test_the_preview_maps_a_first_page_and_checks_its_images(scene, partner):
    partner.routes["/missing.png"] = answering(status=404)
    partner.routes["/fine.png"] = answering(b"\x89PNG", Content_Type="image/png")
    partner.routes["/items"] = {
        "offers": [
            {"id": n, "name": "Hello", "url": "https://a.example", "art": [f"{partner.url}/{n}.png"]}
            for n in ("fine", "missing")
        ]
    }
    trial = {
        "endpoint_config": {"url": f"{partner.url}/items", "requests_per_minute": 6000},
        "check_images": True,
    }
    unmapped = await scene.post("/creative-provider-configs/preview", **trial)
    assert "no list at its top" in unmapped["error"] and '"offers"' in unmapped["answer"]
    mapping = {"items": "offers", "title": "name", "icon_url": "art[0]"}
    mapped = await scene.post("/creative-provider-configs/preview", **trial, response_mapping=mapping)
    assert [(it["title"], it["state"], it["problem"]) for it in mapped["items"]] == [
        ("Hello", "active", ""),
        ("Hello", "invalid", "Icon: Its host answered HTTP 404."),
    ]


async def test_a_credential_is_kept_from_open_fields_and_from_other_hosts(
    scene, partner, new_provider, off_limits
):
    async def refusal(method, path, **body):
        answer = await scene.admin.request(method, f"/creative-provider-configs{path}", json=body)
        assert answer.status_code == 422 and SECRET not in answer.text
        return answer.json()["error"]["message"]

    url, auth = f"{partner.url}/items", {"kind": "header", "name": "X-Key"}
    assert "looks like a credential" in await refusal(
        "POST", "", name="x", endpoint_config={"url": f"{url}?api_key={SECRET}"}
    )
    headers = {"headers": {"Authorization": SECRET}}
    assert "looks like a credential" in await refusal(
        "POST", "", name="x", endpoint_config={"url": url}, request_mapping=headers
    )
    assert "needs a secret" in await refusal("POST", "", name="x", endpoint_config={"url": url, "auth": auth})
    config = await new_provider(endpoint={"auth": auth}, secret=SECRET)
    moved = {"url": f"{off_limits.url}/items", "auth": auth}
    assert "Enter it again" in await refusal("PATCH", f"/{config['id']}", endpoint_config=moved)
    assert "Enter it again" in await refusal(
        "POST", "/preview", config_id=config["id"], endpoint_config=moved
    )
    await scene.patch(
        f"/creative-provider-configs/{config['id']}", endpoint_config={"url": f"{url}?geo=DE", "auth": auth}
    )
    await scene.post(
        "/creative-provider-configs/preview",
        config_id=config["id"],
        endpoint_config={"url": url, "auth": auth},
    )
    assert [it.headers["X-Key"] for it in partner.heard] == [SECRET]


async def test_credentials_appear_in_no_answer_log_table_or_workflow_history(
    scene, stack, stores, partner, new_provider, new_dsp
):
    async def echoing(request):
        heard = f"{request.raw_path} {request.headers.get('Authorization')} {SECRET}"
        return web.json_response(
            [item(1, debug={heard: heard}), item(2, url=f"https://a.example/?k={SECRET}")]
        )

    async def refusing(request):
        return web.Response(status=400, text=f"Bad key in {request.raw_path} {await request.text()}")

    partner.routes |= {"/items": echoing, "/refused": refusing, "/token": {"access_token": TOKEN}}
    oauth = {"kind": "oauth2", "token_url": f"{partner.url}/token", "client_id": "me"}
    in_query = {"auth": {"kind": "query", "name": "key"}}
    configs = [
        await new_provider(endpoint={"auth": oauth}, secret=SECRET),
        await new_provider(endpoint=in_query, secret=SECRET),
        await new_provider("/refused", in_query, secret=SECRET),
        await new_provider(endpoint={"auth": oauth | {"token_url": f"{partner.url}/refused"}}, secret=SECRET),
    ]
    campaigns = [await provided_campaign(scene, config) for config in configs]
    syncs = await asyncio.gather(*(sync(scene, campaign) for campaign in campaigns))
    assert [it["status"] for it in syncs] == ["succeeded", "succeeded", "failed", "failed"]
    assert await states_of(scene, campaigns[0]) == {"1": "active", "2": "invalid"}
    dsp = await new_dsp(
        "/feed?auth={secret}", refusing, {"auth": {"kind": "url"}}, protocol="feed", secret=SECRET
    )

    seen = [*configs, *syncs, dsp, await scene.post(f"/dsp-configs/{dsp['id']}/test", country="DE")]
    for config in configs:
        trial = {"config_id": config["id"], "endpoint_config": config["endpoint_config"]}
        seen.append(await scene.post("/creative-provider-configs/preview", **trial))
    for plural in ("creative-provider-configs", "provider-syncs", "dsp-configs", "creatives", "audit-log"):
        seen.append((await scene.admin.get(f"/{plural}/export")).text)
    async with stores.postgres.connect() as connection:
        for table in ("provider_configs", "provider_syncs", "dsp_configs", "creatives", "audit_log"):
            seen += (await connection.scalars(text(f"SELECT t::text FROM {table} t"))).all()
    temporal = await stores.temporal()
    for each in syncs:
        history = await temporal.get_workflow_handle(f"provider-sync-{each['id']}").fetch_history()
        seen.append(b"".join(event.SerializeToString() for event in history.events))
        assert each["campaign_id"].encode() in seen[-1]
    seen += [path.read_text(errors="replace") for path in (stack.data / "logs").iterdir()]

    everything = repr(seen)
    assert "[secret]" in everything and any("k3y-that-must" in it.target for it in partner.heard)
    assert "k3y-that-must" not in everything and TOKEN not in everything
