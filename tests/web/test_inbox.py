import re

import pytest
from playwright.async_api import expect

from tests.postbacks.network import Network


async def test_an_operator_fixes_a_wrong_mapping_from_the_inbox_and_sees_the_revenue_appear(
    console, scene, stores
):
    page, network = console.page, await Network.create(scene, stores)
    for click, amount in zip(await network.clicks(2), ("12.50", "5"), strict=True):
        for _ in range(2):
            await network.send(f"aff_sub={click}&tid={amount}&sum={amount}&status=paid")
    await network.written()

    await console.open(f"/postbacks?config_id={network.id}")
    assert await console.column("Outcome") == ["Flagged"] * 4
    await console.rows.last.get_by_role("link").first.click()
    await expect(console.dialog).to_contain_text("The status 'paid' is not in the status mapping.")
    await expect(console.dialog).to_contain_text("token=***")
    assert await console.serious_accessibility_findings() == []
    await console.button("Fix the mapping").click()
    await console.field("Click ID parameter").fill("aff_sub")
    await console.field("Payout parameter").fill("sum")
    await console.button("Add a status").click()
    await console.field("Word").fill("paid")
    await expect(console.field("Preview")).to_contain_text(re.compile(r"Would count.*12\.50 USD"))
    await console.button("Save and reprocess").click()

    await expect(console.field("Conversion")).to_contain_text("Approved, 12.50 USD")
    await expect(console.field("Trace")).to_contain_text(scene.source["name"])
    await network.shows(2, "17.50", "0.00")
    await console.open(f"/sources/{scene.source['id']}")
    await expect(page.get_by_role("button", name="Revenue")).to_contain_text("17.50")


@pytest.mark.long
async def test_an_operator_sets_up_a_network_from_a_campaign_and_checks_its_statement(console, scene, tag):
    page, campaign = console.page, await scene.campaign()
    tab = f"/campaigns/{campaign['id']}/postbacks"

    await console.open(f"{tab}?edit=new")
    await console.field("Name").fill(tag)
    await console.field("Preset").select_option("cake")
    await console.button("Create postback config").click()
    await console.field("Payout macro").fill("#payout#")
    await console.button("Save").click()
    await expect(console.field("Postback URL")).to_contain_text("&s2=#s2#&tid=#tid#&price=#payout#")
    await console.button("Send a test").click()
    await console.button("Send").click()
    await expect(console.rows).to_contain_text(["Test"])
    await console.link("Statement check").click()
    await console.field("File").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": b"tid,price\nT9,4"}
    )
    await console.button("Check").click()
    await expect(console.field("Findings")).to_contain_text(re.compile(r"No postback counted\s*T9"))
    assert [row["kind"] for row in await console.export()] == ["missing"]

    await console.open(tab)
    await console.button("Unbind").click()
    await expect(page.get_by_text("Bind the config of the network")).to_be_visible()
    await console.pick(console.button("Bind a config"), tag)
    await expect(console.field("Networks")).to_contain_text("#payout#")


async def test_finance_imports_and_corrects_exchange_rates(new_console, stack, tag):
    console, code = (
        await new_console(stack),
        "Z" + tag[:4].translate(str.maketrans("0123456789", "ghijklmnop")).upper(),
    )
    await console.sign_in_as("finance", f"{tag}@example.com")
    await console.open(f"/exchange-rates?currency={code}")

    await console.button("Import").click()
    rates = f"date,currency,rate\n2026-01-05,{code},1.25".encode()
    await console.field("File").set_input_files(
        {"name": "rates.csv", "mimeType": "text/csv", "buffer": rates}
    )
    await expect(console.field("Preview")).to_contain_text(f"1 {code} = 1.25 USD")
    await console.button("Import", console.dialog).click()
    await console.link(code).click()
    await console.field("One unit in USD").fill("1.3")
    await console.button("Save").click()

    await expect(console.rows).to_contain_text(["1.30 USD"])
