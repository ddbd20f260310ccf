from datetime import timedelta
from decimal import Decimal
from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

import pytest
from aiohttp import web
from msgspec.structs import replace

from core.stores import topics
from core.stores.publishing import Outgoing, publish
from core.subscribers.store import find_subscribers, profile_of
from models.base import utc_now
from models.conversions import Conversion

WORDS = {"pending": "hold", "approved": "sale", "rejected": "trash"}
TARGET = "?id={traffic_click_id}&tx={transaction_id}&s={status}&sum={payout}"


def told(receiver):
    return [(it.query["s"], it.query["sum"]) for it in receiver.heard]


@pytest.fixture
def announce(stores):
    """Publishes as the conversions' writer does."""

    async def send(*conversions):
        await publish(
            stores, [Outgoing(topics.CONVERSION_CHANGES, it, it.conversion_id) for it in conversions]
        )

    return send


@pytest.fixture
async def conversion(scene, stores):
    """Makes states of one conversion of a subscriber who was bought."""
    browser = await scene.subscriber(traffic_click_id="c1")
    await scene.stored(browser)
    [subscriber] = (await find_subscribers(stores, [browser.subscription_id])).values()
    ids = {
        "conversion_id": str(uuid4()),
        "config_id": str(uuid4()),
        "subscriber_id": subscriber.subscriber_id,
    }

    def state(version, status, value=10, **fields):
        now, profile = utc_now(), profile_of(subscriber)
        plain = Conversion(at=now, changed_at=now, status=status, attribution="click", profile=profile, **ids)
        return replace(plain, version=version, value=Decimal(value), **fields)

    return state


async def test_a_networks_postbacks_reach_the_traffic_source_in_its_own_words(
    scene, new_rule, receiver, settled
):
    browser, campaign = await scene.subscriber(traffic_click_id="c1"), await scene.campaign()
    rule = await new_rule(
        TARGET + "&cur={currency}",
        trigger="conversion",
        statuses=WORDS,
        source_id=None,
        campaign_id=campaign["id"],
    )
    await scene.launch(campaign)
    offer = await browser.click(await browser.resolve(browser.subscription.pushes[0]))
    [click_id] = parse_qs(urlsplit(offer).query)["click"]
    config = await scene.post("/postback-configs", name=uuid4().hex, preset="keitaro", token="network-token")

    async def postback(query, times=1):
        url = f"{scene.stack.public_url}/v1/postbacks/{config['id']}?token=network-token&subid={click_id}"
        for _ in range(times):
            await scene.http.get(f"{url}&{query}", raise_for_status=True)
        await settled(rule)

    await postback("tid=1&status=lead&payout=10")
    await postback("tid=1&status=sale&payout=12.50", times=3)
    await postback("tid=1&status=lead&payout=10")
    await postback("tid=1&status=rejected")
    assert receiver.targets[:2] == [
        "?id=c1&tx=1&s=hold&sum=10&cur=USD",
        "?id=c1&tx=1&s=sale&sum=12.5&cur=USD",
    ]
    assert [it.query["s"] for it in receiver.heard] == ["hold", "sale", "trash"]


async def test_changes_wait_for_a_failing_earlier_one_and_a_replay_sends_nothing(
    new_rule, receiver, settled, conversion, announce
):
    rule, receiver.script = await new_rule(TARGET, trigger="conversion", statuses=WORDS), [503, 503]
    states = [conversion(1, "pending"), conversion(2, "approved", 100), conversion(3, "void", 100)]
    await announce(states[0])
    await receiver.hears(1)
    await announce(*states)
    await settled(rule)
    await announce(*states)

    assert [it["status"] for it in await settled(rule)] == ["delivered"] * 3
    assert told(receiver) == [*[("hold", "10")] * 3, ("sale", "100"), ("trash", "100")]


async def test_a_dead_change_cannot_be_resent_after_a_later_one(
    scene, new_rule, receiver, settled, conversion, announce
):
    rule, receiver.script = await new_rule(TARGET, trigger="conversion", statuses=WORDS), [400, 400]
    await announce(conversion(1, "approved"), conversion(2, "rejected"))
    older, _ = await settled(rule)
    assert (
        await scene.admin.post("/outgoing-postbacks/resend", json={"ids": [older["id"]]})
    ).status_code == 409
    assert await scene.post(f"/outgoing-rules/{rule['id']}/resend-dead") == {"count": 1}

    assert [it["status"] for it in await settled(rule)] == ["superseded", "delivered"]
    assert [word for word, _ in told(receiver)] == ["sale", "trash", "trash"]


async def test_only_a_recent_attributed_conversion_within_the_rules_scope_is_sent(
    scene, new_rule, receiver, settled, conversion, announce
):
    async def odd(_):
        return web.Response(body=b"\x00\xff" + b"x" * 5000)

    campaign, receiver.standing = await scene.campaign(), odd
    rule = await new_rule(TARGET, trigger="conversion", campaign_id=campaign["id"], event_types=["Deposit"])
    wanted = conversion(
        1, "approved", campaign_id=campaign["id"], event_type="deposit", external_id="a\x00&b"
    )
    decoys = [
        {"campaign_id": str(uuid4())},
        {"event_type": "install"},
        {"status": "pending"},
        {"attribution": "unresolved"},
        {"subscriber_id": str(uuid4())},
        {"profile": replace(wanted.profile, source_id=str(uuid4()))},
        {"changed_at": utc_now() - timedelta(hours=1)},
    ]
    await announce(*(replace(wanted, conversion_id=str(uuid4()), **it) for it in decoys), wanted)

    [postback] = await settled(rule)
    assert receiver.targets == ["?id=c1&tx=a%00%26b&s=approved&sum=10"]
    [attempt] = await scene.get(f"/outgoing-postbacks/{postback['id']}/attempts")
    assert attempt["answer"] == "\x00\N{REPLACEMENT CHARACTER}" + "x" * 998
