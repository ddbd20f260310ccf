"""Walks the app's own route table, so a new route is checked without being listed here."""

import re
from uuid import uuid4

import pytest
from fastapi.routing import iter_route_contexts

EVERYONE = {"admin", "manager", "finance", "viewer"}
OPERATORS = {"admin", "manager"}
ADMINS = {"admin"}

# The first match counts.
ALLOWED_ROLES = [
    (r"\w+ /(users|audit-log|subscriber-imports)", ADMINS),
    (r"GET /subscribers.*/export", ADMINS),
    (r"GET /(subscribers|outgoing-postbacks|sources/test-pushes)", OPERATORS),
    (r"\w+ /publisher-keys", OPERATORS),
    (r"GET /(traces|suppressions)", OPERATORS),
    (r"POST /(system|replay-jobs/(invalidations|reactivation))", ADMINS),
    (r"POST /replay-jobs/(postbacks|.*/cancel)", OPERATORS | {"finance"}),
    (r"GET /", EVERYONE),
    (r"\w+ /(costs|cost-imports|cost-mappings)", OPERATORS | {"finance"}),
    (r"\w+ /(payout-rates|payments|ledger-entries)", ADMINS | {"finance"}),
    (r"POST /(audiences/estimate|campaigns/.*/next-runs)", EVERYONE),
    (r"\w+ /(subscribers|vapid-keys|click-domains|settings)", ADMINS),
    (r"POST /(statement-checks|postback-configs/.*/preview)", EVERYONE),
    (r"PUT /exchange-rates/reporting-currency", ADMINS),
    (r"\w+ /exchange-rates", ADMINS | {"finance"}),
    (r"POST /postbacks/reprocess", OPERATORS | {"finance"}),
    (r"\w+ /", OPERATORS),
]
SIGN_IN_ROUTES = {
    "POST /auth/otp/request",
    "POST /auth/otp/verify",
    "POST /auth/link",
    "POST /auth/refresh",
    "POST /auth/logout",
    "GET /auth/me",
}


@pytest.fixture
def routes(app):
    found = {
        f"{method} {route.path.removeprefix('/api/v1')}"
        for route in iter_route_contexts(app.routes)
        if (route.path or "").startswith("/api/")
        for method in route.methods
    }
    assert found > SIGN_IN_ROUTES | {"DELETE /campaigns/{id}", "GET /audit-log/export", "PATCH /settings"}
    return sorted(found - SIGN_IN_ROUTES)


async def call(client, route):
    """With a body and ids that no route accepts, so that a permitted call changes nothing."""
    method, path = route.split()
    return await client.request(method, re.sub(r"\{.*?\}", str(uuid4()), path), json=[])


async def test_every_route_refuses_anonymous_callers(routes, visitor):
    client = visitor()
    statuses = {route: (await call(client, route)).status_code for route in [*routes, "GET /auth/me"]}
    assert statuses == dict.fromkeys(statuses, 401)


async def test_every_route_refuses_a_pending_user_whatever_its_role(routes, member):
    client = await member("admin", "pending")
    codes = {route: (await call(client, route)).json()["error"]["code"] for route in routes}
    assert codes == dict.fromkeys(routes, "pending_approval")


@pytest.mark.parametrize("role", sorted(EVERYONE))
async def test_every_route_admits_exactly_the_roles_it_should(routes, member, role):
    client = await member(role)
    for route in routes:
        allowed = next(roles for pattern, roles in ALLOWED_ROLES if re.match(pattern, route))
        expected = {200, 404, 422} if role in allowed else {403}
        assert (await call(client, route)).status_code in expected, route


async def test_me_lists_the_permissions_of_each_role(member):
    reading = "campaigns:read launches:read publishers:read reports:read settings:read sources:read"
    viewer = {*reading.split(), "vapid_keys:read", "outgoing:read", "postbacks:read"}
    operating = "campaigns:write launches:operate publishers:write sources:write subscribers:read"
    manager = viewer | {
        *operating.split(),
        "triggers:create",
        "outgoing:write",
        "autopilot:write",
        "templates:write",
        "notes:write",
        "postbacks:write",
        "postbacks:reprocess",
    }
    finance = viewer | {"exchange_rates:write", "postbacks:reprocess"}
    viewer |= {"payouts:read"}
    manager |= viewer | {"costs:write", "publisher_keys:manage"}
    finance |= viewer | {"costs:write", "payouts:write"}
    governing = "audit:read settings:write subscribers:erase subscribers:export users:manage"
    admin = manager | finance | {*governing.split(), "subscribers:import", "vapid_keys:write"}
    for role, expected in {"viewer": viewer, "finance": finance, "manager": manager, "admin": admin}.items():
        me = (await (await member(role)).get("/auth/me")).json()
        assert set(me["permissions"]) == expected, role


def test_operation_ids_are_unique_and_readable(shared_app):
    paths = shared_app.openapi()["paths"]
    ids = [operation["operationId"] for path in paths.values() for operation in path.values()]
    assert len(ids) == len(set(ids))
    assert paths["/api/v1/vapid-keys/{id}"]["patch"]["operationId"] == "update_vapid_key"


def test_the_description_marks_every_field_of_an_answer_as_present(shared_app):
    schemas = shared_app.openapi()["components"]["schemas"]
    for name in (
        "CampaignView",
        "AudienceFiltersView",
        "CreativeView",
        "SettingsView",
        "SourcePage",
        "Tokens",
    ):
        assert set(schemas[name]["required"]) == set(schemas[name]["properties"]), name
    assert "required" not in schemas["CampaignUpdate"]
