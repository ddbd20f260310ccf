"""POST /v1/subscribe and its neighbours, against the real stores."""

import random
from uuid import uuid4

import pytest
from mmdb_writer import MMDBWriter
from netaddr import IPSet
from prometheus_client import REGISTRY

from core.errors import RateLimited
from core.security import base64url
from core.security.minute_limit import MinuteLimit
from pushbooster.simulator.browser import UnexpectedAnswer
from tests.scene import catalog_refresh

OFF_THE_CURVE = base64url.encode(b"\x04" + bytes(range(64)))


async def body_for(scene, **changes):
    made = scene.service.subscribe(await scene.vapid_public_key())
    keys = {"endpoint": made.endpoint, "auth": made.auth, "p256dh": made.p256dh}
    return {"publisher_key": scene.source["public_key"], "source_id": scene.source["id"], **keys, **changes}


async def stored_after(scene, client, headers=None, **changes):
    answer = await client.post("/v1/subscribe", json=await body_for(scene, **changes), headers=headers)
    browser = scene.browser()
    browser.subscription_id = answer.raise_for_status().json()["subscription_id"]
    return await scene.stored(browser)


def refusals(reason, counter="subscribe"):
    return REGISTRY.get_sample_value(f"pushbooster_{counter}_refusals_total", {"reason": reason}) or 0


def proof_of(browser):
    return {"subscription_id": browser.subscription_id, "auth": browser.subscription.auth}


def new_address():
    return f"2001:db8:{random.getrandbits(16):x}:{random.getrandbits(16):x}::"


async def test_each_refusal_names_its_cause_is_counted_and_stores_nothing(scene, new_scene, public_api):
    client, paused = await public_api(), await new_scene(status="paused")
    cases = [
        (403, "foreign_origin", {}, {"Origin": "https://evil.example"}),
        (403, "foreign_origin", {}, {"Origin": "https://news.example.evil.example"}),
        (403, "foreign_origin", {}, {"Origin": "null"}),
        (404, "unknown_source", {"source_id": str(uuid4())}, {}),
        (404, "unknown_source", {"source_id": None, "publisher_key": "pk_nobody"}, {}),
        (403, "wrong_key", {"publisher_key": paused.source["public_key"]}, {}),
        (403, "source_paused", {"source_id": None, "publisher_key": paused.source["public_key"]}, {}),
        (422, "bad_key", {"p256dh": OFF_THE_CURVE}, {}),
        (422, "bad_key", {"auth": "c2hvcnQ"}, {}),
        (422, "bad_key", {"previous": {"subscription_id": str(uuid4()), "auth": "?"}}, {}),
        (422, "unknown_push_host", {"endpoint": "https://push.example/x"}, {}),
        (422, "unknown_push_host", {"endpoint": "https://fcm.googleapis.com.push.example/x"}, {}),
        (422, "unknown_vapid_key", {"vapid_public_key": OFF_THE_CURVE}, {}),
        (422, "invalid", {"subid": "ü" * 101}, {}),
        (422, "invalid", {"tokens": {"token6": "x"}}, {}),
        (422, "invalid", {"attributes": {f"name{number}": "x" for number in range(51)}}, {}),
        (413, "too_large", {"unknown": "x" * 33_000}, {}),
    ]
    for status, code, changes, headers in cases:
        before = refusals(code)
        answer = await client.post("/v1/subscribe", json=await body_for(scene, **changes), headers=headers)
        assert (answer.status_code, refusals(code) - before) == (status, 1), (changes, answer.text)
        assert answer.json()["error"]["code"].endswith(code)
        assert answer.headers["Access-Control-Allow-Origin"] == "*"
    assert (await client.post("/v1/subscribe", content=b"\xff{")).status_code == 422
    await stored_after(scene, client)
    assert [(await it.get("/subscribers", source_id=it.source["id"]))["total"] for it in (scene, paused)] == [
        1,
        0,
    ]


async def test_the_limits_count_each_client_address_and_an_ipv6_network_as_one(scene, public_api):
    client, network = await public_api(subscribes_per_minute=2, page_calls_per_minute=2), new_address()
    before = refusals("rate_limited")
    answers = [
        await client.post("/v1/subscribe", json=await body_for(scene), headers={"X-Forwarded-For": address})
        for address in (f"{network}1", f"{network}2", f"{network}3", new_address())
    ]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 200]
    assert 1 <= int(answers[2].headers["Retry-After"]) <= 60
    assert refusals("rate_limited") == before + 1
    # Five calls exceed two a minute even if the minute turns among them.
    configs = [
        await client.get("/api/sdk/config", params={"source_id": scene.source["id"]}) for _ in range(5)
    ]
    assert {answer.status_code for answer in configs} == {200, 429}
    assert refusals("rate_limited", "page_call")


def test_the_page_call_limit_starts_afresh_each_minute():
    limit = MinuteLimit(1)
    limit.count("a", 600)
    limit.count("b", 601)
    with pytest.raises(RateLimited, match="Try again in 15 s"):
        limit.count("a", 645)
    limit.count("a", 660)


async def test_only_a_trusted_proxy_may_state_the_address_and_the_place(scene, public_api):
    settings = {"trusted_proxies": ["10.0.0.0/8"], "geo_headers": ["CF-IPCountry", "CF-Region", "CF-IPCity"]}
    proxy, stranger = await public_api("10.0.0.1", **settings), await public_api("192.0.2.9", **settings)
    headers = {
        "X-Forwarded-For": "198.51.100.1, 203.0.113.5, 10.0.0.2",
        **{"CF-IPCountry": "br", "CF-Region": "S%C3%A3o Paulo", "CF-IPCity": "Jundiaí".encode()},
    }
    cases = [
        (proxy, headers, ["203.0.113.5", "BR", "São Paulo", "Jundiaí"]),
        (proxy, headers | {"CF-IPCountry": "XX"}, ["203.0.113.5", "IN", "", ""]),
        (stranger, headers, ["192.0.2.9", "IN", "", ""]),
    ]
    for client, sent, expected in cases:
        row = await stored_after(scene, client, sent, timezone="Asia/Calcutta")
        assert [row[name] for name in ("ip", "country", "region", "city")] == expected


async def test_a_maxmind_file_places_the_addresses_that_it_knows(scene, public_api, tmp_path):
    writer, path = MMDBWriter(ip_version=4), tmp_path / "city.mmdb"
    city = {
        "subdivisions": [{"names": {"en": "Bavaria"}}],
        "city": {"names": {"en": "Munich", "de": "München"}},
    }
    writer.insert_network(IPSet(["203.0.113.0/24"]), {"country": {"iso_code": "DE"}, **city})
    writer.insert_network(IPSet(["198.51.100.0/24"]), {"country": {"iso_code": "FR"}})
    writer.to_db_file(str(path))
    client = await public_api(geoip_file=str(path))
    cases = {
        "203.0.113.5": ["DE", "Bavaria", "Munich"],
        "198.51.100.5": ["FR", "", ""],
        "192.0.2.5": ["JP", "", ""],
        "2001:db8::5": ["JP", "", ""],
    }
    for address, expected in cases.items():
        row = await stored_after(scene, client, {"X-Forwarded-For": address}, timezone="Asia/Tokyo")
        assert [row[name] for name in ("country", "region", "city")] == expected
    with pytest.raises(FileNotFoundError, match="missing"):
        await public_api(geoip_file=str(tmp_path / "missing.mmdb"))


async def test_odd_zones_and_languages_give_way_to_the_sources_defaults_and_hints_are_read(
    new_scene, public_api
):
    scene = await new_scene(default_language="pl", default_timezone="Europe/Warsaw", channel="news")
    hints = {"Sec-CH-UA": '"Microsoft Edge";v="143", "Chromium";v="143"', "Sec-CH-UA-Platform": '"Windows"'}
    row = await stored_after(scene, await public_api(), hints, timezone="Etc/Unknown", language="*")
    names = ("timezone", "country", "language", "channel", "browser", "platform")
    assert [row[name] for name in names] == ["Europe/Warsaw", "", "pl", "news", "edge", "windows"]


async def test_a_new_endpoint_inherits_only_by_proving_that_it_held_the_old_one(scene):
    old = await scene.subscriber(subid="first", tokens={"token1": "zone"}, attributes={"plan": "gold"})
    first = await scene.stored(old)
    liar = await scene.subscriber(
        subid="liar", previous=proof_of(old) | {"auth": base64url.encode(bytes(16))}
    )
    assert (await scene.stored(liar))["subid"] == "liar"
    assert (await scene.stored(old))["status"] == "active"

    heir = await scene.stored(await scene.subscriber(subid="second", previous=proof_of(old)))
    kept = ("subid", "token1", "attributes", "subscribed_at")
    assert [heir[name] for name in kept] == ["first", "zone", {"plan": "gold"}, first["subscribed_at"]]
    await scene.stored(old, lambda row: row["status"] == "replaced")
    await scene.totals(subscribed=2, unique_subscribed=2, unsubscribed=0)


@pytest.mark.parametrize(("action", "code"), [("pause", "source_paused"), ("regenerate", "wrong_key")])
async def test_a_closed_source_takes_nobody_new_and_keeps_serving_its_subscribers(
    scene, new_scene, action, code
):
    member, outsider = await scene.subscriber(), await (await new_scene()).subscriber()
    await scene.stored(member), await scene.stored(outsider)
    if action == "pause":
        await scene.patch(f"/sources/{scene.source['id']}", status="paused")
    else:
        await scene.post(f"/sources/{scene.source['id']}/regenerate-key")
        await catalog_refresh()
    for fields in ({}, {"previous": proof_of(outsider)}):
        with pytest.raises(UnexpectedAnswer, match=code):
            await scene.subscriber(**fields)

    member.language = "fr-fr"
    await member.subscribe(scene.service, resync=True)
    await scene.stored(member, lambda row: row["language"] == "fr-FR")
    heir = await scene.subscriber(previous=proof_of(member), resync=True)
    await scene.stored(heir), await scene.stored(member, lambda row: row["status"] == "replaced")
    await scene.launch()
    assert [len(it.subscription.pushes) for it in (member, heir)] == [0, 1]


async def test_leaving_needs_the_proof_and_only_asking_again_undoes_it(scene, public_api):
    client, browser = await public_api(), await scene.subscriber()

    async def leave(**changes):
        body = {"source_id": scene.source["id"], **proof_of(browser), **changes}
        assert (await client.post("/v1/unsubscribe", json=body)).status_code == 204

    await leave(auth=base64url.encode(bytes(16)))
    await browser.subscribe(scene.service, resync=True, attributes={"still": "here"})
    await scene.stored(browser, lambda row: row["attributes"])
    await leave()
    await browser.subscribe(scene.service, resync=True, attributes={"passive": "yes"})
    await browser.subscribe(scene.service, attributes={"back": "yes"})
    row = await scene.stored(browser, lambda row: "back" in row["attributes"])
    assert (row["status"], row["attributes"]) == ("active", {"still": "here", "back": "yes"})
    await scene.totals(subscribed=2, unique_subscribed=1, unsubscribed=1, unsubscribe_rate=0.5)
