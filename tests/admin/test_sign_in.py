import asyncio
from uuid import uuid4

import pytest
from pydantic import SecretStr

from core.auth.bootstrap import issue_admin_token, issue_sign_in_link


def verify(client, email, code):
    return client.post("/auth/otp/verify", json={"email": email, "code": code})


def ask(client, email, **options):
    return client.post("/auth/otp/request", json={"email": email}, **options)


def other_than(code):
    return f"{(int(code) + 1) % 1_000_000:06}"


async def test_a_newcomer_signs_in_by_mail_and_waits_for_approval(visitor, admin, email, mailed_code):
    client = visitor()
    tokens = (await verify(client, email.upper(), await mailed_code(client, email))).json()
    assert (tokens["user"]["status"], tokens["user"]["permissions"]) == ("pending", [])
    client.headers["Authorization"] = f"Bearer {tokens['access_token']}"
    assert (await client.get("/campaigns")).status_code == 403

    await admin.post(f"/users/{tokens['user']['id']}/approve", json={"role": "manager"})
    assert (await client.get("/campaigns")).status_code == 200
    assert (await client.get("/auth/me")).json()["role"] == "manager"


async def test_the_first_admin_needs_no_approval(empty_system, configure, visitor, email, mailed_code):
    await configure(admin_email=email.title())
    client = visitor()
    user = (await verify(client, email, await mailed_code(client, email))).json()["user"]
    assert (user["role"], user["status"]) == ("admin", "active")


async def test_a_code_works_once_even_when_sent_five_times_together(visitor, email, mailed_code):
    code = await mailed_code(visitor(), email)
    answers = await asyncio.gather(*(verify(visitor(), email, code) for _ in range(5)))
    assert sorted(answer.status_code for answer in answers) == [200, 401, 401, 401, 401]


@pytest.mark.parametrize(("mistakes", "status"), [(4, 200), (5, 401)])
async def test_a_code_allows_five_tries(visitor, email, mailed_code, mistakes, status):
    code = await mailed_code(visitor(), email)
    for _ in range(mistakes):
        assert (await verify(visitor(), email, other_than(code))).status_code == 401
    assert (await verify(visitor(), email, code)).status_code == status


async def test_a_code_is_no_good_for_another_address(visitor, email, mailed_code):
    code = await mailed_code(visitor(), email)
    assert (await verify(visitor(), f"x{email}", code)).status_code == 401


async def test_a_code_is_stored_hashed_and_expires(visitor, stores, email, mailed_code):
    earlier = set(await stores.redis.keys("sign-in-code:*"))
    code = await mailed_code(visitor(), email)
    [key] = set(await stores.redis.keys("sign-in-code:*")) - earlier
    assert email.encode() not in key
    assert code.encode() not in await stores.redis.hvals(key)
    assert 0 < await stores.redis.ttl(key) <= 600
    await stores.redis.expire(key, 0)
    assert (await verify(visitor(), email, code)).status_code == 401


async def test_an_address_gets_five_codes_whoever_asks(visitor, email):
    answers = [await ask(visitor(), email) for _ in range(6)]
    assert [answer.status_code for answer in answers] == [200] * 5 + [429]
    assert int(answers[-1].headers["Retry-After"]) > 0


async def test_a_client_gets_sixty_requests_whatever_the_addresses(visitor, email):
    client = visitor()
    for _ in range(60):
        await ask(client, email)
    assert (await ask(client, f"x{email}")).status_code == 429
    assert (await ask(visitor(), f"x{email}")).status_code == 200


async def test_attempts_are_limited_per_address_and_per_client(visitor, email):
    by_address = [(await verify(visitor(), email, "000000")).status_code for _ in range(51)]
    assert by_address == [401] * 50 + [429]
    client = visitor()
    by_client = [(await verify(client, f"{uuid4()}@example.com", "000000")).status_code for _ in range(121)]
    assert by_client == [401] * 120 + [429]


async def test_the_answer_does_not_tell_who_has_an_account(visitor, member, email):
    known = (await member("viewer")).tokens.user.email
    for address in (known, email):
        assert (await ask(visitor(), address)).json() == {"expires_in": 600, "code": None}


@pytest.mark.parametrize(
    ("enabled", "address", "headers", "shown"),
    [
        (True, "127.0.0.1", {}, True),
        (False, "127.0.0.1", {}, False),
        (True, None, {}, False),
        (True, "127.0.0.1", {"X-Forwarded-For": "127.0.0.1"}, False),
    ],
)
async def test_the_code_is_shown_only_if_enabled_and_local(
    configure, visitor, email, enabled, address, headers, shown
):
    await configure(expose_otp=enabled)
    code = (await ask(visitor(address), email, headers=headers)).json()["code"]
    assert (code is not None) == shown
    if shown:
        assert (await verify(visitor(), email, code)).status_code == 200


async def test_a_mail_server_that_hangs_up_is_named_as_the_cause(configure, visitor, email):
    async with await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", 0) as server:
        await configure(smtp_url=SecretStr(f"smtp://127.0.0.1:{server.sockets[0].getsockname()[1]}"))
        answer = await ask(visitor(), email)
    assert (answer.status_code, answer.json()["error"]["code"]) == (503, "mail_failed")


async def test_a_sign_in_link_works_once(stores, visitor):
    page, token = (await issue_sign_in_link(stores)).split("#token=")
    assert page == f"{stores.settings.admin_url}/sign-in"
    first, second = [await visitor().post("/auth/link", json={"token": token}) for _ in range(2)]
    assert first.json()["user"]["role"] == "admin"
    assert second.status_code == 401


async def test_the_command_line_finds_another_admin_once_the_first_is_disabled(empty_system, visitor, member):
    async def owner_of_new_token():
        headers = {"Authorization": f"Bearer {await issue_admin_token(empty_system)}"}
        return (await visitor().get("/auth/me", headers=headers)).json()

    first, same = await asyncio.gather(owner_of_new_token(), owner_of_new_token())
    assert first == same
    successor = await member("admin")
    await successor.patch(f"/users/{first['id']}", json={"status": "disabled"})
    assert (await owner_of_new_token())["email"] == successor.tokens.user.email
