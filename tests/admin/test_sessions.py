import asyncio
import time
from datetime import timedelta

import pytest
from joserfc import jwt
from joserfc.jwk import OctKey
from sqlmodel import update

from core.security.keys import derive_key
from models.base import utc_now
from models.users import UserSession


def refresh(client, token):
    return client.post("/auth/refresh", json={"refresh_token": token})


async def set_session(stores, client, **values):
    async with stores.session() as session, session.begin():
        own = UserSession.user_id == client.tokens.user.id
        await session.exec(update(UserSession).where(own).values(**values))


async def test_a_browser_refreshes_and_signs_out_with_a_cookie_that_scripts_cannot_read(
    visitor, email, mailed_code
):
    browser = visitor()
    proof = {"email": email, "code": await mailed_code(browser, email)}
    signed_in = await browser.post("/auth/otp/verify", json=proof)
    assert {"HttpOnly", "SameSite=strict"} <= set(signed_in.headers["set-cookie"].split("; "))
    assert signed_in.headers["cache-control"] == "no-store"
    assert (await browser.post("/auth/refresh", headers={"Sec-Fetch-Site": "same-site"})).status_code == 401

    renewed = (await browser.post("/auth/refresh")).json()
    assert renewed["refresh_token"] is None
    assert browser.cookies["pushbooster_refresh"] != signed_in.json()["refresh_token"]

    assert (await browser.post("/auth/logout")).status_code == 204
    assert not browser.cookies
    bearer = {"Authorization": f"Bearer {renewed['access_token']}"}
    assert (await browser.get("/auth/me", headers=bearer)).status_code == 401


async def test_the_cookie_is_secure_when_the_admin_is_on_https(configure, member):
    await configure(admin_url="https://admin.example.com")
    client = await member("viewer")
    assert "Secure" in (await refresh(client, client.tokens.refresh_token)).headers["set-cookie"]


async def test_tabs_that_refresh_together_get_the_same_new_token(member, stores):
    client = await member("viewer")
    answers = await asyncio.gather(*(refresh(client, client.tokens.refresh_token) for _ in range(4)))
    [token] = {answer.json()["refresh_token"] for answer in answers}
    await set_session(stores, client, rotated_at=utc_now() - timedelta(minutes=1))
    assert (await refresh(client, token)).json()["refresh_token"] not in (token, client.tokens.refresh_token)


async def test_an_old_refresh_token_used_later_ends_the_session(member, stores):
    client = await member("viewer")
    newer = (await refresh(client, client.tokens.refresh_token)).json()["refresh_token"]
    await set_session(stores, client, rotated_at=utc_now() - timedelta(minutes=1))
    assert (await refresh(client, client.tokens.refresh_token)).status_code == 401
    assert (await refresh(client, newer)).status_code == 401
    assert (await client.get("/auth/me")).status_code == 401


async def test_an_altered_refresh_token_is_refused_and_harms_nobody(member):
    client = await member("viewer")
    assert (await refresh(client, client.tokens.refresh_token.replace(".0.", ".1."))).status_code == 401
    assert (await client.get("/auth/me")).status_code == 200


async def test_signing_out_with_the_access_token_revokes_both_tokens(member):
    client = await member("viewer")
    assert (await client.post("/auth/logout")).status_code == 204
    assert (await client.get("/auth/me")).status_code == 401
    assert (await refresh(client, client.tokens.refresh_token)).status_code == 401


async def test_an_expired_session_cannot_be_refreshed(member, stores):
    client = await member("viewer")
    await set_session(stores, client, expires_at=utc_now())
    assert (await refresh(client, client.tokens.refresh_token)).status_code == 401


@pytest.mark.parametrize(
    ("algorithm", "purpose", "claims", "status"),
    [
        ("HS256", "access token", {}, 200),
        ("HS512", "access token", {}, 401),
        ("HS256", "refresh token", {}, 401),
        ("HS256", "access token", {"iss": "other"}, 401),
        ("HS256", "access token", {"aud": "other"}, 401),
        ("HS256", "access token", {"exp": 1_700_000_000}, 401),
    ],
)
async def test_an_access_token_needs_our_algorithm_key_issuer_audience_and_time(
    member, stores, algorithm, purpose, claims, status
):
    def key(purpose):
        return OctKey.import_key(derive_key(stores.settings.secret_key, purpose))

    client = await member("viewer")
    genuine = jwt.decode(client.tokens.access_token, key("access token")).claims
    assert genuine["exp"] <= time.time() + 900
    token = jwt.encode({"alg": algorithm}, genuine | claims, key(purpose), [algorithm])
    assert (await client.get("/auth/me", headers={"Authorization": f"Bearer {token}"})).status_code == status


@pytest.mark.parametrize(
    "token", [b"x", b"a.b.c", b"W10.e30.AA", b"MQ.e30.AA", b"\xff.\xfe.\xfd", b"e30.e30."]
)
async def test_a_malformed_access_token_is_refused(visitor, token):
    assert (await visitor().get("/auth/me", headers={"Authorization": b"Bearer " + token})).status_code == 401
