import json

import pytest

ODD_VALUES = [
    "a\x00b",
    "\ud800",
    "https://example.com/\ud800",
    "x" * 5000,
    10**40,
    float("nan"),
    None,
    ["\x00"],
    ["\ud800"],
    [10**40],
    [{"title": "\ud800"}],
    {"\ud800": 1},
    {"channels": ["\ud800"]},
]


def send(client, method, path, body):
    # Python's default escapes carry lone surrogates, which httpx's own encoding cannot.
    return client.request(
        method, path, content=json.dumps(body), headers={"Content-Type": "application/json"}
    )


@pytest.mark.parametrize(
    ("plural", "schema"),
    [
        ("publishers", "Publisher"),
        ("sources", "Source"),
        ("campaigns", "Campaign"),
        ("creatives", "Creative"),
    ],
)
async def test_no_odd_value_in_any_field_gives_a_server_error(
    admin, create, shared_app, publisher, campaign, plural, schema
):
    required = {
        "sources": {"publisher_id": publisher["id"]},
        "creatives": {"campaign_id": campaign["id"], "title": "Hi", "target_url": "https://example.com"},
    }
    record = await create(plural, name="Plain", **required.get(plural, {}))
    for field in [*shared_app.openapi()["components"]["schemas"][f"{schema}Update"]["properties"], "\ud800"]:
        for value in ODD_VALUES:
            answer = await send(admin, "PATCH", f"/{plural}/{record['id']}", {field: value})
            assert answer.status_code in ({200, 422} if value is None else {422}), (field, value)


async def test_no_odd_value_breaks_signing_in(visitor, email):
    for value in ODD_VALUES:
        for path, body in [
            ("otp/request", {"email": value}),
            ("otp/verify", {"email": email, "code": value}),
            ("link", {"token": value}),
            ("refresh", {"refresh_token": value}),
        ]:
            assert (await send(visitor(), "POST", f"/auth/{path}", body)).status_code in {401, 413, 422}


async def test_a_body_over_a_megabyte_is_refused(visitor):
    assert (await visitor().post("/publishers", json={"name": "x" * 2**20})).status_code == 413
