"""What the route accepts, what it refuses, and what it keeps."""

import hmac
import json
from uuid import uuid4

import aiohttp
import pytest

from core.auth.sessions import sign_in
from core.resources.context import Context
from core.stores.clickhouse import select
from models.users import User

SECRET = "shared with the network"


def sign(message):
    return hmac.new(SECRET.encode(), message.encode(), "sha256").hexdigest()


async def test_a_query_a_form_multipart_and_json_are_read_alike_and_kept_without_the_token(network, stores):
    click, token = await network.click(), network.token
    fields = {"subid": click, "token": token, "echo": f"/back?token={token}"}
    multipart = aiohttp.FormData({**fields, "tid": "3", "payout": "0.30"}, default_to_multipart=True)

    await network.send(f"SubID={click}&tid=1&revenue=0,10&echo={token}")
    answers = [
        await network.call(method="POST", data={**fields, "tid": "2", "payout": "0.20"}),
        await network.call(method="POST", data=multipart),
        await network.call(method="POST", json={**fields, "tid": 4, "payout": 0.7}),
    ]

    assert [status for status, _ in answers] == [200] * 3
    await network.shows(4, "1.30", "0.00")
    sql = "SELECT toString(tuple(*)) FROM postbacks WHERE config_id = {id:UUID}"
    kept = [row for (row,) in await select(stores, tuple[str], sql, {"id": network.id})]
    assert len(kept) == 4 and all("***" in row and token not in row for row in kept)


async def test_a_wrong_token_method_config_or_size_is_refused_and_nothing_is_kept(new_network):
    network = await new_network(method="POST")
    right = f"token={network.token}"
    answers = [
        await network.call("subid=x", "POST"),
        await network.call(f"{right[:-1]}\u00e9", "POST"),
        await network.call(right, "GET"),
        await network.call(right, "POST", data="x" * 40_000),
        await network.call(f"{right}&x={'y' * 9000}", "POST"),
    ]
    await network.scene.post(f"/postback-configs/{network.id}/regenerate-token")
    await network.change(method="any")
    answers.append(await network.call(right))
    await network.change(status="archived")
    answers.append(await network.call(right))

    assert [status for status, _ in answers] == [403, 403, 403, 413, 413, 403, 404]
    assert await network.inbox() == []


async def test_a_signature_stands_in_for_the_token_and_covers_all_that_is_read(new_network):
    network = await new_network(signature_secret=SECRET)
    query = f"subid={await network.click()}&tid=1&payout=2"
    body = json.dumps({"subid": await network.click(), "payout": 3})
    signed = {"method": "POST", "data": body, "headers": {"X-Signature": f"sha256={sign(body)}"}}

    answers = [
        await network.call(f"{query}&signature={sign(query)}"),
        await network.call(**signed),
        await network.call(f"{query}0&signature={sign(query)}"),
        await network.call("status=rejected", **signed),
    ]

    assert [status for status, _ in answers] == [200, 200, 403, 403]
    await network.shows(2, "5.00", "0.00")
    assert (await network.detail(answers[0][1]["id"]))["request"]["query"] == f"{query}&signature=***"


async def test_a_paused_configs_postbacks_are_kept_until_they_are_reprocessed(new_network):
    network = await new_network(status="paused")
    id = await network.send(f"subid={await network.click()}&payout=2")
    assert (await network.detail(id))["reason"] == "config_paused"
    await network.reprocess()
    await network.shows(1, "2.00", "0.00")


async def test_secrets_reach_no_list_audit_entry_log_or_viewer(scene, stack, stores, new_network):
    network = await new_network(signature_secret=SECRET)
    await network.send("subid=x")
    await network.change(token="a-token-of-my-own")
    async with stores.session() as session, session.begin():
        session.add(user := User(email=f"{uuid4().hex}@example.com", role="finance", status="active"))
        tokens = await sign_in(Context(session, stores.settings), user, "code")
    path = f"/postback-configs/{network.id}"

    as_finance = await scene.admin.get(path, headers={"Authorization": f"Bearer {tokens.access_token}"})
    audit = await scene.admin.get("/audit-log", params={"resource_id": network.id})
    listed = await scene.admin.get("/postback-configs/export")

    assert [it["action"] for it in audit.json()["items"]] == ["change_secret", "create"]
    assert (as_finance.json()["token"], (await scene.get(path))["token"]) == (None, "a-token-of-my-own")
    logs = [file.read_text(errors="replace") for file in (stack.data / "logs").glob("*.log")]
    everything = "".join([as_finance.text, audit.text, listed.text, *logs])
    assert not [it for it in (network.token, SECRET, "a-token-of-my-own") if it in everything]


@pytest.mark.parametrize(
    ("preset", "queries"),
    [
        ("keitaro", ["subid={subid}&tid={tid}&payout={payout}&currency={currency}&status={status}"]),
        ("cake", ["s2=#s2#&tid=#tid#&price=#price#"]),
        (
            "adcombo",
            [
                f"clickid={{clickid}}&trans_id={{trans_id}}&revenue={{revenue}}&status={it}"
                for it in ("hold", "lead", "rejected")
            ],
        ),
    ],
)
async def test_the_url_to_paste_has_the_networks_macros(new_network, preset, queries):
    network = await new_network(preset)
    assert [it["url"] for it in network.config["urls"]] == [
        f"{network.url}?token={network.token}&{it}" for it in queries
    ]


async def test_binding_is_listed_by_campaign_and_refuses_an_unknown_one(scene, new_network):
    one, other = await scene.campaign(), await scene.campaign()
    network = await new_network(campaign_id=one["id"])
    path = f"/postback-configs/{network.id}/campaigns"

    await scene.admin.put(f"{path}/{other['id']}")
    await scene.admin.delete(f"{path}/{one['id']}")

    totals = [(await scene.get("/postback-configs", campaign_id=it["id"]))["total"] for it in (one, other)]
    assert totals == [0, 1]
    assert (await scene.admin.put(f"{path}/{uuid4()}")).status_code == 422
