"""The simulator is checked against pywebpush, a sender that shares no code with ours."""

import asyncio
import json
import time

import aiohttp
import pytest
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid02
from pywebpush import WebPusher

from core.security import base64url
from pushbooster.simulator.push_service import DROP, HANG, Answer, PushService


class Sender:
    def __init__(self, http):
        self.http = http
        self.vapid = Vapid02(conf={"no-strict": True})
        self.vapid.generate_keys()
        point = self.vapid.public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.key = base64url.encode(point)

    def authorization(self, subscription, **changes):
        origin = subscription.endpoint.partition("/push/")[0]
        claims = {"aud": origin, "exp": int(time.time()) + 3600, "sub": "mailto:ops@example.com"}
        return self.vapid.sign(claims | changes)["Authorization"]

    def encrypt(self, subscription, text='{"trigger_id": "abc"}'):
        keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
        return WebPusher({"endpoint": subscription.endpoint, "keys": keys}).encode(text.encode())["body"]

    async def send(self, subscription, headers=None, body=None, **options):
        usual = {"Authorization": self.authorization(subscription), "TTL": "60"}
        merged = usual | {"Content-Encoding": "aes128gcm"} | (headers or {})
        async with self.http.post(
            subscription.endpoint,
            data=self.encrypt(subscription) if body is None else body,
            headers={name: value for name, value in merged.items() if value is not None},
            **options,
        ) as response:
            return response


@pytest.fixture
async def service():
    async with PushService() as running:
        yield running


@pytest.fixture
async def sender():
    async with aiohttp.ClientSession() as http:
        yield Sender(http)


@pytest.fixture
def subscription(service, sender):
    return service.subscribe(sender.key)


def assert_refused(service, subscription, status, cause):
    [violation] = service.violations
    assert (violation.status, violation.endpoint) == (status, subscription.endpoint)
    assert cause in violation.cause
    assert [request.status for request in subscription.requests] == [status]
    assert subscription.pushes == []


async def test_a_valid_push_is_decrypted_recorded_and_announced(service, sender, subscription):
    announced = []
    service.on_push = lambda *pair: announced.append(pair)

    response = await sender.send(subscription, {"Urgency": "high", "Topic": "a" * 32})

    [push] = subscription.pushes
    assert response.status == 201
    assert push.data == {"trigger_id": "abc"}
    assert push.headers["urgency"] == "high"
    assert announced == [(subscription, push)]
    assert service.violations == []


@pytest.mark.parametrize(
    ("name", "value", "status"),
    [
        ("TTL", None, 400),
        ("TTL", "0", 400),
        ("Urgency", "urgent", 400),
        ("Topic", "a" * 33, 400),
        ("Topic", "a+b", 400),
        ("Content-Encoding", "aesgcm", 400),
        ("Authorization", None, 401),
    ],
)
async def test_a_bad_header_is_refused_by_name(service, sender, subscription, name, value, status):
    assert (await sender.send(subscription, {name: value})).status == status
    assert_refused(service, subscription, status, name)


@pytest.mark.parametrize(
    ("claim", "value"),
    [
        ("aud", "http://127.0.0.1"),
        ("exp", 1_000_000_000),
        ("exp", 9_000_000_000),
        ("sub", "mailto:ops@localhost"),
    ],
)
async def test_a_bad_claim_is_refused_by_name(service, sender, subscription, claim, value):
    await sender.send(subscription, {"Authorization": sender.authorization(subscription, **{claim: value})})
    assert_refused(service, subscription, 403, f"{claim} is")


async def test_a_key_other_than_the_subscriptions_is_refused(service, sender, subscription):
    await Sender(sender.http).send(subscription)
    assert_refused(service, subscription, 403, "not the one the subscription was made with")


async def test_a_token_signed_by_another_key_is_refused(service, sender, subscription):
    other = Sender(sender.http)
    mixed = other.authorization(subscription).replace(other.key, sender.key)
    await sender.send(subscription, {"Authorization": mixed})
    assert_refused(service, subscription, 403, "signature")


async def test_a_body_without_a_length_is_refused(service, sender, subscription):
    await sender.send(subscription, chunked=True)
    assert_refused(service, subscription, 411, "Content-Length")


async def test_a_body_over_4096_bytes_is_refused(service, sender, subscription):
    await sender.send(subscription, body=sender.encrypt(subscription, json.dumps("x" * 4000)))
    assert_refused(service, subscription, 413, "4096")


async def test_a_body_meant_for_another_subscription_is_refused(service, sender, subscription):
    await sender.send(subscription, body=sender.encrypt(service.subscribe(sender.key)))
    assert_refused(service, subscription, 400, "cannot be decrypted")


async def test_an_empty_body_is_refused(service, sender, subscription):
    await sender.send(subscription, body=b"")
    assert_refused(service, subscription, 400, "cannot be decrypted")


async def test_scripted_answers_come_in_order_and_only_a_2xx_is_a_push(service, sender, subscription):
    subscription.script(Answer(429, {"Retry-After": "7"}), 503)

    responses = [await sender.send(subscription) for _ in range(3)]

    assert [response.status for response in responses] == [429, 503, 201]
    assert responses[0].headers["Retry-After"] == "7"
    assert (len(subscription.requests), len(subscription.pushes), service.violations) == (3, 1, [])


async def test_a_cancelled_subscription_is_gone(sender, subscription):
    subscription.cancel()
    assert (await sender.send(subscription)).status == 410
    assert subscription.pushes == []


async def test_a_dropped_connection_still_delivers_the_push(sender, subscription):
    subscription.script(DROP)
    with pytest.raises(aiohttp.ClientConnectionError):
        await sender.send(subscription)
    assert len(subscription.pushes) == 1


@pytest.mark.parametrize(("answer", "service_delay"), [(HANG, 0), (Answer(delay=30), 0), (Answer(), 30)])
async def test_a_slow_answer_is_withheld_after_the_push_is_delivered(
    service, sender, subscription, answer, service_delay
):
    delivered = asyncio.Event()
    service.on_push = lambda *_: delivered.set()
    service.delay = service_delay
    subscription.script(answer)

    sending = asyncio.create_task(sender.send(subscription))
    await delivered.wait()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(sending, 0.1)


async def test_only_a_service_with_the_same_seed_knows_an_earlier_ones_endpoints(sender):
    async with PushService(seed=b"one") as first:
        subscription = first.subscribe(sender.key, "reader")

    async with PushService(first.port, seed=b"one") as second:
        assert (await sender.send(subscription)).status == 201
        assert second.subscribe(sender.key, "reader").pushes[0].data == {"trigger_id": "abc"}
    async with aiohttp.ClientSession() as sender.http, PushService(first.port, seed=b"two"):
        assert (await sender.send(subscription)).status == 404
