import asyncio

from core.resources.context import Context
from core.system.settings import mark_simulated


def path_of(client):
    return f"/users/{client.tokens.user.id}"


async def test_a_new_role_counts_from_the_next_request(admin, member):
    client = await member("manager")
    assert (await client.post("/publishers", json={"name": "Before"})).status_code == 201
    await admin.patch(path_of(client), json={"role": "viewer"})
    assert (await client.post("/publishers", json={"name": "After"})).status_code == 403


async def test_disabling_ends_sessions_for_good_and_blocks_signing_in(admin, member, mailed_code):
    client = await member("manager")
    email = client.tokens.user.email
    await admin.patch(path_of(client), json={"status": "disabled"})
    assert (await client.get("/auth/me")).status_code == 401
    proof = {"email": email, "code": await mailed_code(client, email)}
    assert (await client.post("/auth/otp/verify", json=proof)).json()["error"]["code"] == "account_disabled"
    assert (await admin.post(f"{path_of(client)}/approve")).status_code == 409
    await admin.patch(path_of(client), json={"status": "active"})
    assert (await client.get("/auth/me")).status_code == 401


async def test_an_invited_user_gets_mail_and_needs_no_approval(
    admin, create, visitor, email, last_mail, mailed_code
):
    await create("users", email=email, role="finance")
    assert "/sign-in" in await last_mail(email)
    assert (await admin.post("/users", json={"email": email.upper()})).status_code == 409
    proof = {"email": email, "code": await mailed_code(visitor(), email)}
    user = (await visitor().post("/auth/otp/verify", json=proof)).json()["user"]
    assert (user["role"], user["status"]) == ("finance", "active")


async def test_the_last_admin_cannot_be_demoted_or_disabled(empty_system, member):
    only = await member("admin")
    await member("admin", "pending")
    for change in ({"role": "manager"}, {"status": "disabled"}):
        assert (await only.patch(path_of(only), json=change)).json()["error"]["code"] == "last_admin"
    assert (await only.get("/auth/me")).json()["role"] == "admin"


async def test_when_all_admins_step_down_together_one_stays(empty_system, member):
    admins = [await member("admin") for _ in range(5)]
    answers = await asyncio.gather(*(one.patch(path_of(one), json={"role": "viewer"}) for one in admins))
    assert sorted(answer.status_code for answer in answers) == [200, 200, 200, 200, 409]


async def test_settings_start_from_defaults_and_changes_are_kept_and_audited(empty_system, member):
    client = await member("admin")
    start = (await client.get("/settings")).json()
    assert (start["installation_name"], start["default_timezone"]) == ("Push Booster", "UTC")
    await client.patch("/settings", json={"installation_name": "Acme"})
    await client.patch("/settings", json={"default_timezone": "asia/tokyo"})
    changed = {"installation_name": "Acme", "default_timezone": "Asia/Tokyo"}
    assert (await client.get("/settings")).json() == start | changed
    entry = (await client.get("/audit-log?resource_type=settings")).json()["items"][0]
    assert (entry["before"], entry["after"]) == (
        {"default_timezone": "UTC"},
        {"default_timezone": "Asia/Tokyo"},
    )


async def test_only_core_can_mark_the_system_as_simulated(empty_system, member):
    client = await member("admin")
    assert (await client.patch("/settings", json={"simulated": True})).status_code == 422
    assert (await client.get("/settings")).json()["simulated"] is False
    async with empty_system.session() as session, session.begin():
        await mark_simulated(Context(session, empty_system.settings))
    assert (await client.get("/settings")).json()["simulated"] is True
