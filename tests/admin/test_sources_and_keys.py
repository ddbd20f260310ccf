import asyncio
from contextlib import suppress
from uuid import UUID, uuid4

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.provisional import domains

from core.security import base64url, sealing
from core.sources.domains import normalise_domain
from models.vapid_keys import VapidKey


@pytest.mark.parametrize(
    ("pasted", "host"),
    [
        ("https://Example.com/", "example.com"),
        ("example.com./news?a=1#top", "example.com"),
        ("localhost:3000", "localhost"),
        ("Bücher.de", "xn--bcher-kva.de"),
        ("faß.de", "xn--fa-hia.de"),
        ("*.Example.com", "*.example.com"),
        ("https://*.bücher.de:8443/*", "*.xn--bcher-kva.de"),
        ("http://127.0.0.1:8080", "127.0.0.1"),
        ("[::1]:3000", "::1"),
    ],
)
def test_a_pasted_site_becomes_its_host(pasted, host):
    assert normalise_domain(pasted) == host


@pytest.mark.parametrize(
    "pasted",
    [
        "",
        "*",
        "*.com",
        "a.*.com",
        "a.com b.com",
        "a.com,b.com",
        "http://a.com/,http://b.com",
        "me@a.com",
        "a..b",
    ],
)
def test_what_is_not_one_site_is_refused(pasted):
    with pytest.raises(ValueError, match="not one site"):
        normalise_domain(pasted)


@given(domains() | st.ip_addresses().map(str) | st.text("aZé0.*:/[]-%", max_size=12))
def test_a_stored_host_is_lower_case_ascii_and_survives_being_saved_again(pasted):
    host = "example.com"
    with suppress(ValueError):
        host = normalise_domain(pasted)
    assert host.isascii()
    assert normalise_domain(host) == host.lower() == host


async def test_sources_created_together_get_distinct_slugs_and_one_default_key(empty_system, member):
    client = await member("manager")
    publisher = (await client.post("/publishers", json={"name": "Acme"})).json()
    body = {"name": "Café News!", "publisher_id": publisher["id"]}
    sources = [
        one.json() for one in await asyncio.gather(*(client.post("/sources", json=body) for _ in range(3)))
    ]
    assert {source["slug"] for source in sources} == {"cafe-news", "cafe-news-2", "cafe-news-3"}
    assert len({source["public_key"] for source in sources}) == 3
    assert {source["publisher_name"] for source in sources} == {"Acme"}
    assert [key["source_count"] for key in (await client.get("/vapid-keys")).json()["items"]] == [3]


async def test_a_source_stores_each_site_once_and_is_found_by_it(admin, create, publisher, tag):
    sites = [f" https://WWW.{tag}.example/ ", f"www.{tag}.example:443"]
    source = await create("sources", name="Blog", publisher_id=publisher["id"], domain_allowlist=sites)
    assert source["domain_allowlist"] == [f"www.{tag}.example"]
    assert (await admin.get("/sources", params={"q": f"{tag}.example"})).json()["items"] == [source]


async def test_a_taken_slug_and_an_unknown_publisher_are_reported_at_their_field(
    admin, create, publisher, tag
):
    body = {"name": "Blog", "publisher_id": publisher["id"], "slug": tag}
    await create("sources", **body)
    for change, status, field in [({}, 409, "slug"), ({"publisher_id": str(uuid4())}, 422, "publisher_id")]:
        answer = await admin.post("/sources", json=body | change)
        assert (answer.status_code, answer.json()["error"]["fields"][0]["field"]) == (status, field)


async def test_the_private_half_is_sealed_and_in_no_answer(empty_system, configure, member):
    public, private = sealing.generate_key_pair()
    stores = await configure(sealing_public_key=public)
    client = await member("admin")
    key = (await client.post("/vapid-keys", json={})).json()
    async with stores.session() as session:
        scalar = sealing.unseal(private, (await session.get(VapidKey, UUID(key["id"]))).sealed_private_key)
    point = ec.derive_private_key(int.from_bytes(scalar), ec.SECP256R1()).public_key()
    assert base64url.decode(key["public_key"]) == point.public_bytes(
        Encoding.X962, PublicFormat.UncompressedPoint
    )
    assert set(key) == {"id", "created_at", "updated_at", "name", "status", "public_key", "source_count"}
    assert (await client.get("/audit-log?resource_type=vapid_key")).json()["items"][0]["after"] == key
    assert "private" not in (await client.get("/vapid-keys/export")).text


async def test_a_key_is_retired_only_once_no_source_is_bound_to_it(admin, create, publisher):
    new, old = [(await create("vapid-keys"))["id"] for _ in range(2)]
    source = await create("sources", name="Blog", publisher_id=publisher["id"], vapid_key_id=old)

    refused = await admin.post("/vapid-keys/bulk-status", json={"ids": [new, old], "status": "revoked"})
    assert "sources (1: Blog)" in refused.json()["error"]["message"]
    assert (await admin.get("/vapid-keys", params={"id": [new, old], "status": "active"})).json()[
        "total"
    ] == 2
    assert (await admin.get("/audit-log", params={"resource_id": [new, old]})).json()["total"] == 2

    await admin.patch(f"/sources/{source['id']}", json={"vapid_key_id": new})
    assert (await admin.patch(f"/vapid-keys/{old}", json={"status": "deprecated"})).status_code == 200
    assert (await admin.patch(f"/sources/{source['id']}", json={"vapid_key_id": old})).status_code == 422
    assert (await admin.patch(f"/vapid-keys/{old}", json={"status": "revoked"})).status_code == 200
    assert (await admin.patch(f"/vapid-keys/{old}", json={"status": "active"})).status_code == 409


async def test_binding_and_retiring_a_key_together_never_both_succeed(admin, create, publisher):
    source = await create("sources", name="Blog", publisher_id=publisher["id"])
    for _ in range(5):
        key = (await create("vapid-keys"))["id"]
        bound, retired = await asyncio.gather(
            admin.patch(f"/sources/{source['id']}", json={"vapid_key_id": key}),
            admin.patch(f"/vapid-keys/{key}", json={"status": "revoked"}),
        )
        assert (bound.status_code, retired.status_code) in [(200, 409), (422, 200)]
