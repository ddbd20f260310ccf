import os
import signal
from contextlib import suppress
from datetime import timedelta
from uuid import UUID, uuid4

import pytest
from aiohttp import web
from msgspec.structs import replace
from sqlalchemy import text, update
from temporalio.service import RPCError

from core.outgoing.dispatching import prune
from core.stores import topics
from core.stores.offsets import wait_until_written
from core.stores.publishing import publish
from core.subscribers import writing
from core.subscribers.changes import Imported, Left, Subscribed, change_record
from core.subscribers.store import find_subscribers
from models.base import utc_now
from models.outgoing import OutgoingPostback
from tests.outgoing.receiver import DROP, redirect
from tests.scene import eventually


async def row_of(scene, stores, browser):
    await scene.stored(browser)
    return (await find_subscribers(stores, [browser.subscription_id]))[browser.subscription_id]


async def history_of(stores, postback):
    workflow = (await stores.temporal()).get_workflow_handle(f"outgoing-postback-{postback['thread_id']}")
    with suppress(RPCError):
        return (await workflow.fetch_history()).events
    return []


async def timers_of(stores, postback):
    return [it for it in await history_of(stores, postback) if it.HasField("timer_started_event_attributes")]


async def move(scene, old):
    """The same browser, at a new endpoint."""
    proof = {"subscription_id": old.subscription_id, "auth": old.subscription.auth}
    await scene.stored(old)
    new = await scene.subscriber(previous=proof, traffic_click_id="later")
    await scene.stored(new)
    return new


async def test_a_traffic_source_gets_its_own_click_id_and_nobody_elses(
    scene, new_scene, new_rule, receiver, settled
):
    await scene.subscriber(channel="pop", traffic_click_id="before the rule")
    rule = await new_rule("/cb?id={traffic_click_id}&t={token2}&z={subid}&os={os}", channels=["pop"])
    by_publisher = await new_rule(
        "/form?id={traffic_click_id}", method="POST", source_id=None, publisher_id=scene.publisher["id"]
    )
    await (await new_scene()).subscriber(channel="pop", traffic_click_id="another source")
    await scene.subscriber(channel="pop")
    await scene.subscriber(channel="native", traffic_click_id="n1")
    await scene.subscriber(
        channel="pop", traffic_click_id="a&b=c/é {subid}", subid="7", tokens={"token2": "x#"}
    )

    [postback] = await settled(rule)
    await settled(by_publisher)
    encoded = "a%26b%3Dc%2F%C3%A9%20%7Bsubid%7D"
    assert sorted((it.method, it.target, it.body) for it in receiver.heard) == [
        ("GET", f"/cb?id={encoded}&t=x%23&z=7&os=android", ""),
        ("POST", "/form", f"id={encoded}"),
        ("POST", "/form", "id=n1"),
    ]
    assert (postback["status"], postback["traffic_click_id"]) == ("delivered", "a&b=c/é {subid}")
    assert postback["id"] in [it.headers["Idempotency-Key"] for it in receiver.heard]


async def test_a_replay_a_return_a_move_and_an_import_are_not_new_subscriptions(
    scene, stores, new_rule, receiver, settled
):
    rule = await new_rule()
    browser = await scene.subscriber(traffic_click_id="first")
    row = await row_of(scene, stores, browser)
    imported = replace(row, subscriber_id=str(uuid4()), status="imported", traffic_click_id="file")
    synced = replace(imported, status="active", renewed_at=utc_now(), updated_at=utc_now())
    changes = [Subscribed(row), Imported(imported), Subscribed(synced)]
    await publish(stores, map(change_record, [*changes, Left(row.subscriber_id, "unsubscribed", utc_now())]))
    await scene.stored(browser, lambda seen: seen["status"] == "unsubscribed")
    await browser.subscribe(scene.service, traffic_click_id="again")
    await scene.stored(browser, lambda seen: seen["status"] == "active")
    await move(scene, browser)

    assert len(await settled(rule)) == 1
    assert receiver.targets == ["?id=first"]


async def test_a_writer_that_fails_before_storing_the_subscriber_sends_one_postback_after_its_replay(
    scene, stores, new_rule, receiver, settled, monkeypatch
):
    model = await row_of(scene, stores, await scene.subscriber())
    rule, insert = await new_rule(), writing.insert
    newcomer = replace(model, subscriber_id=str(uuid4()), subscribed_at=utc_now(), traffic_click_id="c1")

    async def crash_at_the_end(stores, table, rows):
        if table == "subscribers_current":
            raise SystemError
        await insert(stores, table, rows)

    monkeypatch.setattr(writing, "insert", crash_at_the_end)
    with pytest.raises(SystemError):
        await writing.write_changes(stores, [Subscribed(newcomer)])
    assert (await scene.get("/outgoing-postbacks", rule_id=rule["id"]))["total"] == 1
    await publish(stores, [change_record(Subscribed(newcomer))])

    assert [it["status"] for it in await settled(rule)] == ["delivered"]
    assert receiver.targets == ["?id=c1"]


async def test_a_killed_worker_loses_neither_a_waiting_retry_nor_a_new_postback(
    scene, stack, stores, new_rule, receiver, settled
):
    async def busy(_):
        return web.Response(status=429, headers={"Retry-After": "4"})

    rule, receiver.script = await new_rule(), [busy]
    await scene.subscriber(traffic_click_id="waiting")
    await eventually(lambda: scene.get(f"/outgoing-rules/{rule['id']}"), lambda seen: seen["retrying_count"])
    [waiting] = (await scene.get("/outgoing-postbacks", rule_id=rule["id"]))["items"]
    await eventually(lambda: timers_of(stores, waiting))
    os.kill(stack.status()["processes"]["worker"], signal.SIGKILL)
    await scene.subscriber(traffic_click_id="new")

    assert [it["status"] for it in await settled(rule)] == ["delivered", "delivered"]
    assert sorted(receiver.targets) == ["?id=new", "?id=waiting", "?id=waiting"]


async def test_a_call_whose_worker_died_is_made_again_under_the_same_key(
    scene, stores, new_rule, receiver, settled
):
    rule = await new_rule()
    await scene.subscriber(traffic_click_id="c1")
    [postback] = await settled(rule)
    # The row as a worker leaves it by dying in mid-call, a minute later.
    left = {"status": "sending", "attempts": [], "next_attempt_at": utc_now(), "wake_at": utc_now()}
    async with stores.session() as session, session.begin():
        await session.exec(update(OutgoingPostback).filter_by(id=UUID(postback["id"])).values(left))

    await settled(rule)
    attempts = await scene.get(f"/outgoing-postbacks/{postback['id']}/attempts")
    assert [it["verdict"] for it in attempts] == ["unavailable", "accepted"]
    assert [it.headers["Idempotency-Key"] for it in receiver.heard] == [postback["id"]] * 2


async def test_failures_are_retried_logged_dead_lettered_and_resent_to_the_mended_url(
    scene, stack, stores, new_rule, receiver, settled, viewer
):
    secret = uuid4().hex
    rule, receiver.script = await new_rule(f"?key={secret}&id={{traffic_click_id}}"), [503, DROP, 500]
    await scene.subscriber(traffic_click_id="c1")

    [dead] = await settled(rule)
    assert (dead["status"], dead["reason"], dead["attempt_count"]) == ("dead", "It answered 500.", 3)
    await scene.patch(
        f"/outgoing-rules/{rule['id']}", url=f"{receiver.url}/v2?key={secret}&c={{traffic_click_id}}"
    )
    assert await scene.post(f"/outgoing-rules/{rule['id']}/resend-dead") == {"count": 1}
    assert [it["status"] for it in await settled(rule)] == ["delivered"]
    attempts = await scene.get(f"/outgoing-postbacks/{dead['id']}/attempts")
    assert [it["status"] for it in attempts] == [503, None, 500, 200]
    assert attempts[-1]["url"] == f"{receiver.url}/v2?key={secret}&c=c1"
    assert len(receiver.heard) == 4

    assert await timers_of(stores, dead)
    audit = await scene.get("/audit-log", resource_id=rule["id"])
    assert {"url_revision": 2} in [it["after"] for it in audit["items"]]
    paths = ("/outgoing-rules", "/outgoing-rules/export", f"/outgoing-rules/{rule['id']}")
    seen_by_viewer = [(await viewer.get(path)).text for path in paths]
    assert all(rule["id"] in it for it in seen_by_viewer)
    logs = [path.read_text(errors="replace") for path in (stack.data / "logs").glob("*.log")]
    events = [str(event) for event in await history_of(stores, dead)]
    assert not [it for it in (*seen_by_viewer, str(audit), *logs, *events) if secret in it]
    assert (await viewer.get(f"/outgoing-postbacks/{dead['id']}/attempts")).status_code == 403
    assert secret in (await scene.get(f"/outgoing-rules/{rule['id']}"))["url"]


async def test_a_refusal_or_a_private_address_is_dead_at_once(scene, new_rule, receiver, off_limits, settled):
    receiver.standing = redirect(off_limits.url)
    rules = [
        await new_rule(url=f"{off_limits.url}/?id={{traffic_click_id}}"),
        await new_rule(),
        await new_rule(method="POST"),
    ]
    await scene.subscriber(traffic_click_id="c1")

    private = "It leads to a private address, which is not allowed."
    ends = [(it["status"], it["attempt_count"], it["reason"]) for rule in rules for it in await settled(rule)]
    assert ends == [("dead", 1, private), ("dead", 1, private), ("dead", 1, "It answered 302.")]
    assert off_limits.heard == []


async def test_erasing_a_subscriber_takes_its_click_id_out_of_the_log_even_after_a_move(
    scene, stores, new_rule, receiver, settled
):
    rule, gone, kept = await new_rule(), uuid4().hex, uuid4().hex
    receiver.standing = 400
    first = await scene.subscriber(traffic_click_id=gone)
    await settled(rule)
    await scene.subscriber(traffic_click_id=kept)
    moved = await move(scene, first)
    await settled(rule)

    (await scene.admin.delete(f"/subscribers/{moved.subscription_id}")).raise_for_status()
    erased, other = await eventually(lambda: settled(rule), lambda seen: seen[0]["subscriber_id"] is None)
    assert (erased["status"], erased["attempt_count"], other["status"]) == ("cancelled", 1, "dead")
    async with stores.postgres.connect() as connection:
        stored = await connection.scalar(text("SELECT string_agg(it::text, '') FROM outgoing_postbacks it"))
    assert (gone in stored, first.subscription_id in stored, kept in stored) == (False, False, True)
    refusal = await scene.admin.post("/outgoing-postbacks/resend", json={"ids": [erased["id"]]})
    assert refusal.json()["error"]["code"] == "nothing_to_resend"


async def test_a_paused_rule_sends_nothing_then_or_later(scene, stores, new_rule, receiver, settled):
    rule = await new_rule(status="paused")
    await scene.subscriber(traffic_click_id="while paused")
    await wait_until_written(stores, topics.SUBSCRIBER_CHANGES)
    await scene.post("/outgoing-rules/bulk-status", ids=[rule["id"]], status="active")
    await scene.subscriber(traffic_click_id="after")
    await settled(rule)
    assert receiver.targets == ["?id=after"]


async def test_old_delivered_subscriptions_leave_the_log_and_dead_ones_stay(
    scene, stores, new_rule, receiver, settled
):
    rule, receiver.script = await new_rule(), [400]
    for click_id in ("dead", "old", "recent"):
        await scene.subscriber(traffic_click_id=click_id)
        await receiver.hears(1)
    await settled(rule)
    async with stores.session() as session, session.begin():
        own = update(OutgoingPostback).filter_by(rule_id=UUID(rule["id"]))
        aged = own.where(OutgoingPostback.traffic_click_id != "recent")
        await session.exec(aged.values(created_at=utc_now() - timedelta(days=31)))
    await prune(stores)
    assert [it["traffic_click_id"] for it in await settled(rule)] == ["dead", "recent"]


async def test_a_test_call_shows_the_answer_and_stays_out_of_the_log(scene, new_rule, receiver, settled):
    rule = await new_rule("?id={traffic_click_id}&s={status}&p={payout}{currency}", trigger="conversion")
    call = await scene.post(f"/outgoing-rules/{rule['id']}/test", traffic_click_id="c9")
    assert (call["verdict"], call["answer"]) == ("accepted", "Seen ?id=c9&s=approved&p=0USD")
    assert await settled(rule) == []


async def test_a_rule_that_could_not_work_is_refused_with_its_cause(scene, receiver):
    conversion = {"trigger": "conversion"}
    for fields, cause in [
        ({"source_id": None}, "Choose a publisher or a source"),
        ({"campaign_id": (await scene.campaign())["id"]}, "belongs to no campaign"),
        ({"publisher_id": (await scene.post("/publishers", name=uuid4().hex))["id"]}, "another publisher"),
        ({"url": f"{receiver.url}?id={{click_id}}"}, "own click id is {traffic_click_id}"),
        ({"url": f"{receiver.url}?p={{payout}}"}, "Unknown macro {payout}"),
        ({"url": f"{receiver.url}?p={{payot}}", **conversion}, "Did you mean {payout}?"),
        ({"url": f"{receiver.url}?id=#s2#"}, "never sent"),
        ({"url": f"{receiver.url}?id=${{subid}}"}, "no $ before it"),
        ({"url": "http://{token1}/"}, "The host cannot hold a macro"),
        ({"statuses": {}, **conversion}, "at least one status"),
        ({"statuses": {"approved": "1", "rejected": "3"}, **conversion}, "needs {status}"),
    ]:
        body = {"name": "Bad", "source_id": scene.source["id"], "url": receiver.url, **fields}
        answer = await scene.admin.post("/outgoing-rules", json=body)
        assert (answer.status_code, cause in answer.text) == (422, True), answer.text
    assert (await scene.get("/outgoing-rules", source_id=scene.source["id"]))["total"] == 0
