"""An audience written straight into ClickHouse, and a campaign that reaches it."""

import os
from functools import cache
from itertools import product
from typing import Protocol

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from ch_schema.rows import Subscriber
from core.delivery.identity import identity_of
from core.stores import Stores
from core.stores.clickhouse import insert
from core.webpush.encryption import AUTH_BYTES, agree_secret
from models.base import utc_now
from pushbooster.admin_client import AdminClient

# Too many for a repeat to fall into the same compressed block, and few enough to make in seconds.
_KEY_SETS = 20_000
_ROWS_PER_INSERT = 25_000
_PLACES = (
    ("US", "en-US", "America/New_York"),
    ("DE", "de-DE", "Europe/Berlin"),
    ("BR", "pt-BR", "America/Sao_Paulo"),
    ("IN", "en-IN", "Asia/Kolkata"),
    ("ID", "id-ID", "Asia/Jakarta"),
)
_DEVICES = (("mobile", "android", "chrome"), ("desktop", "windows", "chrome"), ("desktop", "windows", "edge"))
_SUBIDS = [f"zone-{number}" for number in range(20)]


class Sink(Protocol):
    @property
    def origin(self) -> str: ...

    def endpoint(self, group: str, recipient: int) -> str: ...


async def seed_campaign(
    stores: Stores, admin: AdminClient, sink: Sink, group: str, size: int, creatives: int = 2
) -> str:
    """The campaign's id. The sink logs its recipients under `group`, numbered from 0."""
    publisher = await admin.post("publishers", name=group)
    source = await admin.post("sources", name=group, publisher_id=publisher["id"])
    filters = {"source_ids": [source["id"]]}
    campaign = await admin.post("campaigns", name=group, status="active", filters=filters)
    for title in (f"Creative {number}" for number in range(creatives)):
        target = "https://offers.example/?click={click_id}"
        await admin.post("creatives", campaign_id=campaign["id"], title=title, target_url=target)

    identity, now = identity_of(stores.settings.identity_key), utc_now()
    traits = list(product(_PLACES, _DEVICES, _SUBIDS))

    def subscriber(number: int) -> Subscriber:
        endpoint = sink.endpoint(group, number)
        p256dh, auth, sender_key, secret = _key_set(number % _KEY_SETS)
        (country, language, zone), (device, platform, browser), subid = traits[number % len(traits)]
        return Subscriber(
            subscriber_id=identity.subscriber_id(endpoint),
            source_id=source["id"],
            publisher_id=publisher["id"],
            vapid_key_id=source["vapid_key_id"],
            endpoint=endpoint,
            origin=sink.origin,
            provider="other",
            p256dh=p256dh,
            auth=auth,
            sender_key=sender_key,
            secret=secret,
            subscribed_at=now,
            renewed_at=now,
            updated_at=now,
            channel="news",
            subid=subid,
            country=country,
            language=language,
            timezone=zone,
            device=device,
            platform=platform,
            browser=browser,
        )

    for start in range(0, size, _ROWS_PER_INSERT):
        numbers = range(start, min(start + _ROWS_PER_INSERT, size))
        await insert(stores, "subscribers_current", [subscriber(number) for number in numbers])
    return str(campaign["id"])


def browser_keys() -> tuple[bytes, bytes]:
    """A new `p256dh` and `auth`."""
    key = ec.generate_private_key(ec.SECP256R1()).public_key()
    return key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint), os.urandom(AUTH_BYTES)


@cache
def _key_set(_number: int) -> tuple[bytes, bytes, bytes, bytes]:
    p256dh, auth = browser_keys()
    return p256dh, auth, *agree_secret(p256dh, auth)
