"""The shared mechanism, shown on publishers."""

import csv
import io
from decimal import Decimal
from uuid import uuid4

import pytest

from core.resources.csv_export import csv_chunks
from models.publishers import Publisher


async def names(admin, **params):
    return [item["name"] for item in (await admin.get("/publishers", params=params)).json()["items"]]


async def history(admin, record):
    return (await admin.get("/audit-log", params={"resource_id": record["id"]})).json()["items"]


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


async def test_a_list_is_searched_filtered_sorted_and_paged(admin, create, tag):
    made = [
        await create("publishers", name=f"{word} {tag}", status=status)
        for word, status in [("beta", "active"), ("Alpha", "paused"), ("Gamma 5%", "archived")]
    ]
    beta, alpha, gamma = (publisher["name"] for publisher in made)
    assert await names(admin, q=tag) == [gamma, alpha, beta]
    assert await names(admin, q=tag, sort="name") == [alpha, beta, gamma]
    assert await names(admin, q=tag, sort="-name", status=["active", "paused"]) == [beta, alpha]
    assert await names(admin, q=f"{tag.upper()} ALP") == [alpha]
    assert await names(admin, q=f"{tag} %") == [gamma]
    assert await names(admin, q=made[0]["id"]) == [beta]
    period = {"created_from": made[1]["created_at"], "created_to": made[2]["created_at"]}
    assert await names(admin, q=tag, **period) == [alpha]
    page = (await admin.get("/publishers", params={"q": tag, "limit": 1, "offset": 2})).json()
    assert page == {"items": [made[0]], "total": 3, "limit": 1, "offset": 2}


@pytest.mark.parametrize(
    "query",
    [
        "stauts=active",
        "status=gone",
        "sort=secret",
        "limit=501",
        f"offset={10**30}",
        "q=%00",
        "created_from=0001-01-01T00:00:00%2B14:00",
    ],
)
async def test_a_bad_list_parameter_is_named(admin, query):
    answer = await admin.get(f"/publishers?{query}")
    assert answer.status_code == 422
    assert answer.json()["error"]["fields"][0]["field"].startswith(query.split("=")[0])


async def test_every_list_sorts_by_every_field_it_offers(admin, shared_app):
    for plural in ("publishers", "sources", "vapid-keys", "campaigns", "creatives", "users", "audit-log"):
        parameters = shared_app.openapi()["paths"][f"/api/v1/{plural}"]["get"]["parameters"]
        for order in next(one for one in parameters if one["name"] == "sort")["schema"]["enum"][::2]:
            answer = await admin.get(f"/{plural}", params={"sort": order, "q": "a", "limit": 1})
            assert answer.status_code == 200, (plural, order)


async def test_an_export_and_the_pages_each_hold_every_match_once(empty_system, member):
    expected = [f"Site {number:04}" for number in range(1201)]
    async with empty_system.session() as session, session.begin():
        session.add_all([Publisher(name="Decoy"), *(Publisher(name=name) for name in expected)])
    client = await member("viewer")
    export = await client.get("/publishers/export?q=site&sort=name&columns=name&columns=status")
    assert rows_of(export.content) == [["name", "status"], *([name, "active"] for name in expected)]
    pages = [await names(client, q="site", sort="status", limit=500, offset=at) for at in (0, 500, 1000)]
    assert sorted(name for page in pages for name in page) == expected


async def test_an_export_keeps_formulas_as_text(admin, create, tag):
    await create("publishers", name=f'=1+1, "é" {tag}')
    export = await admin.get("/publishers/export", params={"q": tag})
    assert export.headers["content-disposition"] == 'attachment; filename="publishers.csv"'
    header, row = rows_of(export.content)
    assert row[header.index("name")] == f'\'=1+1, "é" {tag}'
    assert rows_of((await admin.get("/publishers/export", params={"q": f"no{tag}"})).content) == [header]


async def test_cells_keep_numbers_as_numbers_and_guard_all_other_signs():
    values = [-3, Decimal("-1E-7"), "-3", "+x", "@x", "\tx", " =x", "a=b", None, True, ["a"]]

    async def batches():
        yield [{"id": 1, "value": value} for value in values]

    content = b"".join([chunk async for chunk in csv_chunks(["id", "value"], batches())])
    cells = [row[1] for row in rows_of(content)[1:]]
    assert cells == ["-3", "-0.0000001", "'-3", "'+x", "'@x", "'\tx", "' =x", "a=b", "", "true", '["a"]']


async def test_a_patch_changes_what_it_names_and_clears_only_what_may_be_empty(admin, create):
    publisher = await create("publishers", name="Acme", email="ads@example.com", status="paused")
    path = f"/publishers/{publisher['id']}"
    for refused in ({"name": None}, {"name": "  "}, {"status": None}, {"nmae": "x"}, {"id": str(uuid4())}):
        assert (await admin.patch(path, json=refused)).status_code == 422
    cleared = (await admin.patch(path, json={"email": None})).json()
    assert (cleared["name"], cleared["status"], cleared["email"]) == ("Acme", "paused", None)
    assert cleared["updated_at"] != publisher["updated_at"]
    assert (await admin.get(path)).json() == cleared


async def test_the_audit_log_has_who_before_and_after(admin, publisher, stores):
    path = f"/publishers/{publisher['id']}"
    for _ in range(2):
        await admin.patch(path, json={"name": "Renamed"})
    assert (await admin.delete(path)).status_code == 204
    assert (await admin.get(path)).status_code == 404
    deleted, updated, created = await history(admin, publisher)
    assert (created["action"], created["before"], created["after"]) == ("create", None, publisher)
    assert (updated["before"], updated["after"]) == ({"name": publisher["name"]}, {"name": "Renamed"})
    assert (deleted["before"]["name"], deleted["after"]) == ("Renamed", None)
    assert (deleted["actor_email"], deleted["actor_address"]) == (stores.settings.admin_email, "127.0.0.1")


async def test_a_bulk_change_applies_to_all_or_none(admin, create, tag):
    ids = [(await create("publishers", name=tag))["id"] for _ in range(2)]
    refused = await admin.post(
        "/publishers/bulk-status", json={"ids": [*ids, str(uuid4())], "status": "paused"}
    )
    assert refused.status_code == 404
    assert await names(admin, q=tag, status="paused") == []
    await admin.post("/publishers/bulk-status", json={"ids": ids, "status": "paused"})
    assert await names(admin, q=tag, status="paused") == [tag, tag]


async def test_a_refused_delete_names_what_depends_on_it(admin, create, publisher):
    await create("sources", name="Blog", publisher_id=publisher["id"])
    await create("campaigns", name="Sale", filters={"publisher_ids": [publisher["id"]]})
    answer = await admin.delete(f"/publishers/{publisher['id']}")
    assert answer.status_code == 409
    assert "sources (1: Blog) and the filters of campaigns (1: Sale)" in answer.json()["error"]["message"]
