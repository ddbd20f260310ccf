import httpx
import pytest
from playwright.async_api import expect

from tests.costs.books import Books, day
from tests.scene import eventually


@pytest.mark.long
async def test_a_buyer_imports_edits_and_undoes_costs_and_finance_pays_a_publisher(
    console, scene, stores, tag
):
    page, dialog, books = console.page, console.dialog, Books(scene, stores)
    await books.traffic(2, "DE", clicks=30)

    await console.open(f"/costs?source_id={books.source_id}&range=2024-04-01..2024-04-30")
    await console.button("Import a file").click()
    text = "Spend\nDay;Source;Zone;Paid\n03/04/2024;pops.de;a;1,50\n03/04/2024;pops.de;b;2,25\nTotal;;;3,75\n"
    await console.field("File").set_input_files(
        {"name": f"{tag}.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    await console.field("Cost column").select_option("Paid")
    await expect(dialog.get_by_text("The dates could have the day or the month first")).to_be_visible()
    await console.field("03/04/2026 is").select_option("day_first")
    await console.pick(console.field("pops.de"), scene.source["name"])
    await expect(dialog.get_by_role("region", name="Preview")).to_contain_text("3.75 USD in 2 rows")
    await console.field("Save these choices as").fill(tag)
    await console.button("Import", dialog).click()
    await expect(console.rows).to_have_count(2)
    await expect(page.locator("main tfoot")).to_contain_text("3.75")
    assert sorted(row["value"] for row in await console.export()) == ["1.500000", "2.250000"]

    await console.button("Import a file").click()
    await console.pick(console.field("Saved mapping"), tag)
    await console.field("File").set_input_files(
        {"name": "next.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    await expect(dialog.get_by_role("region", name="Preview")).to_contain_text("replaces 3.75 USD")
    await console.button("Import", dialog).click()
    await expect(dialog).to_be_hidden()

    await console.rows.first.get_by_role("button", name="Actions for").click()
    await page.get_by_role("menuitem", name="Edit this day").click()
    await dialog.get_by_role("group", name="Row 2").get_by_label("Cost").fill("5")
    await expect(dialog.get_by_role("region", name="Preview")).to_contain_text("6.50 USD in 2 rows")
    await console.button("Save costs").click()
    await expect(page.locator("main tfoot")).to_contain_text("6.50")
    [edited, _] = (await scene.get("/costs", source_id=books.source_id))["items"]
    await console.open(f"/costs/imports?q={edited['import_id']}")
    await console.button("Undo").click()
    await console.button("Undo import").click()
    await expect(console.rows).to_contain_text("Undone")
    assert await books.reported("cost") == "3.75"

    await console.open(f"/payouts/rates?publisher_id={books.publisher_id}&edit=new")
    await console.field("Model").select_option("per_click")
    await console.field("Price").fill("0.25")
    await console.field("From").fill(day(3))
    await console.button("Create rate").click()
    await expect(console.rows).to_contain_text("0.25 USD")
    await books.settle()
    await console.open(f"/payouts?publisher_id={books.publisher_id}")
    assert await console.column("Owed") == ["7.50 USD"]
    await console.button("Pay").click()
    await expect(console.field("Amount")).to_have_value("7.50")
    await console.field("Amount").fill("5")
    await console.button("Record payment").click()
    await eventually(lambda: console.column("Owed"), lambda seen: seen == ["2.50 USD"])
    await console.open(f"/payouts/ledger?publisher_id={books.publisher_id}")
    assert await console.column("Amount") == ["-5.00 USD", "7.50 USD"]
    await expect(page.locator("main tfoot")).to_contain_text("2.50 USD")
    await console.button("Choose days").click()
    await expect(console.button("All days")).to_be_visible()

    await console.open(f"/payouts/keys?publisher_id={books.publisher_id}&edit=new")
    await console.button("Create key").click()
    key = await dialog.locator("pre").first.inner_text()
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {key}"}) as client:
        answer = await client.get(f"{scene.stack.public_url}/v1/publisher/balance")
    assert answer.json()["balances"][0]["balance"] == "2.50"
