import asyncio
import csv
from datetime import date
from uuid import UUID, uuid4

from core.costs.in_force import imported_days
from tests.costs.books import TODAY, day, workbook


async def upload(scene, text, status=201, **fields):
    content = text.replace("@", scene.source["slug"]).encode() if isinstance(text, str) else text
    answer = await scene.admin.post("/cost-imports", files={"file": ("spend.csv", content)}, data=fields)
    assert answer.status_code == status, answer.text
    return answer.json()


async def in_force(scene, **filters):
    page = await scene.get("/costs", source_id=scene.source["id"], **filters)
    return sorted((it["day"], it["account"], it["subid"], it["value"]) for it in page["items"])


async def test_an_import_restates_its_accounts_days_and_undoing_brings_back_what_it_replaced(scene, books):
    one, two, other = day(3), day(2), f"Other {uuid4().hex}"
    plain = f"date,source,cost\n{one},@,10\n{two},@,20\n"
    first = await upload(scene, plain)
    again = await upload(scene, plain)
    await upload(scene, f"date,source,cost\n{two},@,1\n", account=other)
    await upload(scene, f"date,source,cost\n{two},@,5\n", account=other.upper())
    assert await books.reported("cost") == "35.00"

    by_subid = f"date,source,subid,cost\n{two},@,a,7.25\n{two},@,b,11\n"
    preview = await upload(scene, by_subid, 200, preview="true")
    [change] = preview["days"]
    assert (change["before"], change["after"], change["other_accounts"]) == ("20.00", "18.25", "5.00")
    assert (preview["id"], await books.reported("cost")) == (None, "35.00")
    latest = await upload(scene, by_subid)
    restated = [(one, "", "", "10.00"), (two, "", "a", "7.25"), (two, "", "b", "11.00")]
    assert await in_force(scene) == [*restated, (two, other, "", "5.00")]
    assert await books.reported("cost") == "33.25"

    await scene.post(f"/cost-imports/{again['id']}/undo")
    assert await in_force(scene, account="") == restated
    await scene.post(f"/cost-imports/{latest['id']}/undo")
    assert await in_force(scene, import_id=first["id"]) == [(one, "", "", "10.00"), (two, "", "", "20.00")]
    await scene.post(f"/cost-imports/{first['id']}/undo")
    assert await books.reported("cost") == "5.00"
    assert (await scene.admin.post(f"/cost-imports/{first['id']}/undo")).status_code == 409
    audit = await scene.get("/audit-log", resource_id=first["id"], sort="created_at")
    assert [entry["action"] for entry in audit["items"]] == ["import", "undo"]


async def test_one_bad_row_stops_the_whole_file_and_the_preview_lists_each(scene):
    text = f"date,source,cost\n{day(1)},@,1\n{day(1)},nobody-at-all,1\n{day(2)},@,lots\n"
    refusal = await upload(scene, text, 422)
    assert "Nothing was imported. Line 3: There is no source" in refusal["error"]["message"]
    preview = await upload(scene, text, 200, preview="true")
    assert [problem["line"] for problem in preview["problems"]] == [3, 4]
    assert await in_force(scene) == []


async def test_imports_at_the_same_time_never_add_up(scene):
    await asyncio.gather(*(upload(scene, f"date,source,cost\n{day(1)},@,4\n") for _ in range(5)))
    assert await in_force(scene) == [(day(1), "", "", "4.00")]


async def test_a_saved_mapping_reads_a_networks_workbook(scene):
    reading = {"cost_column": "Paid", "source_column": "Ad", "date_order": "day_first", "account": "Mapped"}
    reading["source_names"] = {"Pops": scene.source["id"]}
    mapping = await scene.post("/cost-mappings", name=uuid4().hex[:12], reading=reading)
    book = workbook(Data=[["Day", "Ad", "Zone", "Paid"], ["03/04/2024", "Pops", "=1+1", 2.5]])
    await upload(scene, book, mapping=mapping["name"])
    await upload(scene, book, mapping=mapping["id"], date_order="month_first")
    assert await in_force(scene) == [(it, "Mapped", "", "2.50") for it in ("2024-03-04", "2024-04-03")]
    assert "no saved mapping" in (await upload(scene, book, 422, mapping="none"))["error"]["message"]


async def test_entered_costs_follow_the_exchange_rates_and_count_as_known_only_with_one(
    scene, books, stores, currency
):
    rows = [{"source_id": scene.source["name"], "day": day(2), "amount": "10", "subid": "=cmd"}]
    refusal = await scene.admin.post("/costs", json={"rows": rows, "currency": currency})
    assert f"Row 1: There is no rate from {currency}" in refusal.json()["error"]["message"]

    rate = await scene.post("/exchange-rates", currency=currency, day=day(5), rate="1.1")
    await scene.post("/exchange-rates", currency=currency, day=day(1), rate="9")
    await scene.post("/costs", rows=rows, currency=currency)
    await scene.post("/costs", rows=[{"source_id": books.source_id, "day": day(1), "amount": 0}])
    assert await books.reported("cost") == "11.00"
    await scene.patch(f"/exchange-rates/{rate['id']}", rate="1.25")
    assert await books.reported("cost") == "12.50"
    export = await scene.admin.get("/costs/export", params={"source_id": books.source_id, "sort": "day"})
    row = next(csv.DictReader(export.text.splitlines()))
    assert (row["subid"], row["value"]) == ("'=cmd", "12.500000")

    async def known():
        async with stores.session() as session:
            days = await imported_days(session, date(2020, 1, 1), TODAY, [UUID(books.source_id)])
        return sorted(map(str, days[UUID(books.source_id)]))

    assert await known() == [day(2), day(1)]
    await scene.admin.delete(f"/exchange-rates/{rate['id']}")
    assert (await known(), await books.reported("cost")) == ([day(1)], "0.00")
    assert (await scene.get("/costs", source_id=books.source_id))["totals"]["unconverted"] == 1
