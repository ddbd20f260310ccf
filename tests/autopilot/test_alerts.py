"""The three channels, against a simulated Telegram, a receiver of ours and the stack's mailbox."""

import base64
import hmac
import json
import time
from uuid import UUID, uuid4

import httpx
import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import text

from core.alerts.channels import fit_for_telegram
from core.alerts.messages import News, announce
from core.alerts.sending import wake_senders
from core.alerts.signing import signed_headers
from core.resources.context import Context
from tests.autopilot.pilot import KEY, when
from tests.outgoing.receiver import DROP

TOKEN = "7000001:AAE-made_up-token-for-the-simulator"


class Telegram:
    """Answers `sendMessage` as the Bot API documents it."""

    def __init__(self):
        self.chats, self.floods, self.times = {"42": [], "-1009": []}, 0, []

    async def __call__(self, request):
        body = await request.json()
        self.times.append(time.monotonic())
        if request.path != f"/telegram/bot{TOKEN}/sendMessage":
            return self.error(401, "Unauthorized")
        if self.floods:
            self.floods -= 1
            return self.error(429, "Too Many Requests: retry after 1", retry_after=1)
        if body["chat_id"] == "-9":
            return self.error(400, "Bad Request: group chat was upgraded", migrate_to_chat_id=-1009)
        if body["chat_id"] not in self.chats:
            return self.error(400, "Bad Request: chat not found")
        if len(body["text"]) > 4096 or "parse_mode" in body:
            return self.error(400, "Bad Request: message is too long")
        self.chats[body["chat_id"]].append(body["text"])
        return web.json_response({"ok": True, "result": {"message_id": 1}})

    def error(self, code, description, **parameters):
        body = {"ok": False, "error_code": code, "description": description}
        return web.json_response(body | ({"parameters": parameters} if parameters else {}), status=code)


@pytest.fixture
def telegram(receiver):
    receiver.standing = Telegram()
    return receiver.standing


@pytest.fixture
async def rule(pilot):
    fields = {"level": "account", "scope": {}, "conditions": [when("broker_lag", "now", ">", 0)]}
    return await pilot.rule(active=False, status="paused", action={"type": "alert"}, **fields)


@pytest.fixture
def tell(stores, rule):
    async def send(*events, lines=("<b>Blog</b> *is* losing",)):
        for event in events:
            async with stores.session() as session, session.begin():
                await announce(Context(session, stores.settings), News(event, UUID(rule["id"]), "ROI", lines))
        await wake_senders(stores)

    return send


async def bot(pilot, rule, **fields):
    fields = {"channel": "telegram", "bot_token": TOKEN, "chat_id": 42, "rule_ids": [rule["id"]], **fields}
    return await pilot.create("alert-subscriptions", **fields)


async def test_telegram_is_waited_for_as_it_asks_and_gets_messages_in_order(pilot, rule, tell, telegram):
    subscription, telegram.floods = await bot(pilot, rule), 1
    await tell("alert.raised", "rule.would_fire", "alert.cleared", lines=["<b>" + "x" * 600] * 30)

    assert [it["attempt_count"] for it in await pilot.messages(subscription)] == [2, 1]
    assert [text.split("\n")[0] for text in telegram.chats["42"]] == ["Alert: ROI", "Cleared: ROI"]
    refused, raised, cleared = telegram.times
    assert raised - refused >= 1 and cleared - raised >= 1


async def test_the_test_button_names_telegrams_refusal_and_follows_a_group_that_moved(
    pilot, scene, rule, telegram
):
    async def problem(**fields):
        await pilot.change(path, **fields)
        return (await scene.post(f"{path}/test"))["problem"]

    path = f"/alert-subscriptions/{(await bot(pilot, rule))['id']}"
    assert await problem(bot_token="1:wrong") == "Telegram answered 401: Unauthorized"
    assert await problem(bot_token=TOKEN, chat_id="7") == "Telegram answered 400: Bad Request: chat not found"
    assert await problem(chat_id="-9") == ""
    assert ((await scene.get(path))["chat_id"], len(telegram.chats["-1009"])) == ("-1009", 1)


async def test_a_webhook_is_signed_and_retried_under_one_id_until_the_retries_run_out(
    pilot, rule, tell, receiver
):
    subscription = await pilot.listen(receiver, rule)
    receiver.script = [503, DROP, 200, 500, 500, 500, 410]
    await tell("alert.raised", "alert.cleared", "rule.acted")

    messages = await pilot.messages(subscription)
    assert [(it["status"], it["attempt_count"]) for it in messages] == [
        ("delivered", 3),
        ("dead", 3),
        ("dead", 1),
    ]
    assert {heard.headers["webhook-id"] for heard in receiver.heard[:3]} == {messages[0]["id"]}
    heard = receiver.heard[2]
    signed = f"{messages[0]['id']}.{heard.headers['webhook-timestamp']}.{heard.body}".encode()
    digest = hmac.digest(base64.b64decode(KEY[6:]), signed, "sha256")
    assert heard.headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"
    assert json.loads(heard.body)["type"] == "alert.raised"


def test_the_signature_equals_the_standards_own_example():
    headers = signed_headers(KEY, "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330, b'{"test": 2432232314}')
    assert headers["webhook-signature"] == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


async def test_a_webhook_cannot_lead_to_a_private_address(pilot, scene, rule, off_limits):
    subscription = await pilot.listen(off_limits, rule)
    message = await scene.post(f"/alert-subscriptions/{subscription['id']}/test")
    assert "private address" in message["problem"] and off_limits.heard == []


async def test_an_email_arrives_unless_its_subscription_is_paused(pilot, stack, rule, tell):
    address = f"{uuid4().hex}@example.com"
    fields = {"channel": "email", "email": address, "rule_ids": [rule["id"]]}
    subscription = await pilot.create("alert-subscriptions", **fields)
    await pilot.create("alert-subscriptions", status="paused", **fields)
    await tell("rule.acted")
    await pilot.messages(subscription)

    async with httpx.AsyncClient(base_url=stack.status()["mail_url"]) as mailpit:
        [found] = (await mailpit.get("/api/v1/search", params={"query": f"to:{address}"})).json()["messages"]
        mail = (await mailpit.get(f"/api/v1/message/{found['ID']}")).json()
    assert mail["Subject"] == "Rule acted: ROI"
    assert mail["Text"].split() == [
        "<b>Blog</b>",
        "*is*",
        "losing",
        f"{stack.admin_url}/automation-rules/{rule['id']}",
    ]


async def test_secrets_are_in_no_answer_table_log_or_history(
    pilot, scene, stack, rule, tell, receiver, telegram
):
    made = [await bot(pilot, rule), await pilot.listen(receiver, rule, url=f"{receiver.url}/secret-path")]
    receiver.script = [DROP, DROP]
    await tell("alert.raised")
    seen = [made, await pilot.change(f"/alert-subscriptions/{made[0]['id']}", bot_token=f"{TOKEN}2")]
    for subscription in made:
        seen.append(await pilot.messages(subscription))
        handle = (await pilot.stores.temporal()).get_workflow_handle(f"alert-messages-{subscription['id']}")
        seen += [event.SerializeToString() for event in (await handle.fetch_history()).events]
    for path in ("/alert-subscriptions", "/alert-subscriptions/export", "/audit-log?limit=20"):
        seen.append((await scene.admin.get(path)).text)
    async with pilot.stores.postgres.connect() as connection:
        seen += await connection.scalars(text("SELECT it::text FROM alert_subscriptions it"))
    seen += [log.read_text() for log in (stack.data / "logs").glob("*.log")]

    everything = str(seen)
    assert made[0]["name"] in everything and "secret_revision" in everything
    assert [it for it in (TOKEN.partition(":")[2], KEY[6:], "secret-path") if it in everything] == []


async def test_a_subscription_that_could_not_work_is_refused_at_its_field(admin):
    cases = [
        ("chat_id", {"channel": "telegram", "bot_token": TOKEN}),
        ("bot_token", {"channel": "telegram", "bot_token": "1:a/../b", "chat_id": "42"}),
        ("signing_key", {"channel": "webhook", "url": "https://hooks.example/"}),
        (
            "signing_key",
            {"channel": "webhook", "url": "https://hooks.example/", "signing_key": "whsec_not base64!"},
        ),
        ("url", {"channel": "email", "email": "a@example.com", "url": "https://hooks.example/"}),
    ]
    for field, fields in cases:
        answer = await admin.post("/alert-subscriptions", json={"name": "Faulty", **fields})
        assert [it["field"] for it in answer.json()["error"]["fields"]] == [field]


@given(st.text("a😀é\n", max_size=12), st.integers(0, 1500))
def test_a_text_is_cut_to_telegrams_length_between_characters(part, times):
    whole = part * times
    fitted = fit_for_telegram(whole)
    assert len(fitted.encode("utf-16-le")) <= 8192
    assert fitted == whole if len(whole.encode("utf-16-le")) <= 8192 else whole.startswith(fitted[:-1])
