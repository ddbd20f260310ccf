import re

import pytest
from playwright.async_api import expect

from core.delivery.macros import MACRO_NAMES


async def test_the_servers_errors_appear_at_their_fields_and_nothing_typed_is_lost(console, scene):
    campaign = await scene.campaign()
    await console.open(f"/campaigns/{campaign['id']}/creatives?edit=new")
    await console.button("Create creative").click()
    await expect(console.field("Title")).to_have_accessible_description("This is required.")

    await console.field("Title").fill("Two for one")
    await console.field("Target URL").fill("https://offer.example/?c={clickid}")
    await console.button("Add a button").click()
    await console.field("Button 1").fill("Shop")
    await console.field("URL of button 1").fill("offer")
    await console.button("Create creative").click()
    await expect(console.field("Target URL")).to_have_accessible_description(re.compile("clickid"))
    await expect(console.field("Target URL")).to_be_focused()
    await expect(console.field("URL of button 1")).to_have_attribute("aria-invalid", "true")
    console.forgive("422")

    await console.field("Target URL").fill("https://offer.example/")
    await console.field("URL of button 1").fill("")
    await console.page.keyboard.press("Control+Enter")
    await expect(console.rows).to_have_count(2)
    [stored] = (await scene.get("/creatives", campaign_id=campaign["id"], q="two for one"))["items"]
    assert stored["buttons"] == [{"title": "Shop", "url": None}]


async def test_the_editor_offers_every_macro_and_reads_times_in_the_chosen_zone(console, scene):
    [creative] = (await scene.campaign())["creatives"]
    await console.open(f"/creatives?edit={creative['id']}&tz=America/New_York")
    assert set(await console.dialog.get_by_role("button").all_inner_texts()) >= MACRO_NAMES

    await console.field("Valid from").fill("2031-01-15T09:30")
    await console.field("Valid until").fill("2031-07-15T09:30")
    await console.button("Save").click()
    await expect(console.dialog).to_be_hidden()
    stored = await scene.get(f"/creatives/{creative['id']}")
    assert (stored["valid_from"], stored["valid_to"]) == ("2031-01-15T14:30:00Z", "2031-07-15T13:30:00Z")


@pytest.mark.long
async def test_saving_keeps_a_colleagues_change_and_the_history_shows_before_and_after(console, scene):
    campaign = await scene.campaign(filters={"countries": ["FR"]})
    await console.open(f"/campaigns/{campaign['id']}/audience")
    await scene.patch(f"/campaigns/{campaign['id']}", description="From a colleague")

    await console.pick(console.field("Countries"), "germ", "Germany")
    await console.page.keyboard.press("Escape")
    await console.button("Save").click()
    await expect(console.page.get_by_text("Saved", exact=True)).to_be_visible()

    stored = await scene.get(f"/campaigns/{campaign['id']}")
    assert stored["filters"] == campaign["filters"] | {"countries": ["FR", "DE"]}
    assert stored["description"] == "From a colleague"
    await console.link("History").click()
    await console.rows.first.get_by_role("link").first.click()
    await expect(console.dialog.locator("tbody tr > *")).to_have_text(
        [re.compile("Countries"), "FR", "FR, DE"]
    )


async def test_unsaved_changes_block_a_launch_and_are_not_dropped_by_leaving(console, scene):
    campaign = await scene.campaign()
    await console.open(f"/campaigns/{campaign['id']}/settings")
    await console.field("Name").fill("Renamed")

    await console.button("Launch").click()
    await expect(console.dialog).to_contain_text("not saved")
    await expect(console.button("Launch now")).to_be_disabled()
    await console.button("Go back").click()
    await console.link("Reports").click()
    await console.button("Go back").click()
    await expect(console.field("Name")).to_have_value("Renamed")
    await console.link("Reports").click()
    await console.button("Discard").click()
    await expect(console.page.get_by_role("heading", name="Reports")).to_be_visible()


async def test_a_column_pasted_from_a_spreadsheet_becomes_one_domain_for_each_row(console, scene):
    await console.open(f"/sources/{scene.source['id']}/settings")
    await console.page.context.grant_permissions(["clipboard-write"])
    await console.field("Allowed domains").click()
    await console.page.evaluate(
        "text => navigator.clipboard.writeText(text)", "A.example\r\n\r\n b.example; c.example\n"
    )
    await console.page.keyboard.press("Control+V")
    await console.button("Save").click()
    await expect(console.page.get_by_text("Saved", exact=True)).to_be_visible()
    stored = await scene.get(f"/sources/{scene.source['id']}")
    assert sorted(stored["domain_allowlist"]) == ["a.example", "b.example", "c.example", "news.example"]


@pytest.mark.long
async def test_the_palette_finds_a_campaign_which_is_then_cloned_and_its_launch_cancelled(console, scene):
    await scene.subscribers(2)
    campaign = await scene.campaign(spread_seconds=3600)
    launch = await scene.start(campaign)
    page = console.page

    await page.keyboard.press("Control+k")
    await console.dialog.get_by_role("combobox").fill(campaign["name"])
    await expect(page.get_by_role("option", selected=True)).to_contain_text(campaign["name"])
    await page.keyboard.press("Enter")
    await expect(page.locator("h1")).to_have_text(campaign["name"])
    await console.button("Cancel").click()
    await console.button("Cancel the launch").click()
    assert (await scene.finished(launch))["status"] == "cancelled"

    await console.button("Campaign actions").click()
    await page.get_by_role("menuitem", name="Clone").click()
    await expect(page.locator("h1")).not_to_have_text(campaign["name"])
    await console.button("Campaign actions").click()
    await page.get_by_role("menuitem", name="Archive").click()
    await console.button("Archive", console.dialog).click()
    await expect(console.dialog).to_be_hidden()
    both = (await scene.get("/campaigns", q=campaign["name"]))["items"]
    assert [(one["status"], one["creative_count"]) for one in both] == [("archived", 1), ("active", 1)]
