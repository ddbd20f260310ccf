import re

import pytest
from playwright.async_api import expect

from tests.scene import push_counts


@pytest.mark.long
async def test_an_operator_narrows_caps_schedules_and_launches_a_campaign(console, scene, tag):
    page = console.page
    browsers = [*await scene.subscribers(2, subid=tag), *await scene.subscribers(6, channel="sport")]
    for browser in browsers:
        await scene.stored(browser)
    campaign = await scene.campaign()
    path = f"/campaigns/{campaign['id']}"
    size, preview = console.field("Audience size"), console.field("If launched now")

    await console.open("/segments?edit=new")
    await console.field("Name").fill(f"Bots {tag}")
    await console.pick(console.button("Add a filter"), "Subids")
    await console.field("Subids").fill(f"{tag},")
    await expect(size).to_contain_text(re.compile(r"^2 subscribers"))
    await console.button("Create segment").click()
    await expect(page.get_by_text(f"Created “Bots {tag}”")).to_be_visible()

    await console.open(f"{path}/audience")
    await expect(size).to_contain_text(re.compile(r"^8 subscribers"))
    await console.pick(console.button("Add an exclusion"), "Segments")
    await console.pick(console.field("Excluded segments"), tag)
    await page.keyboard.press("Escape")
    await expect(size).to_contain_text(re.compile(r"^6 subscribers"))
    await console.button("Save").click()
    await expect(preview).to_contain_text(f"In “Bots {tag}”\N{MINUS SIGN}2")

    await console.link("Limits").click()
    await console.pick(console.button("Add a channel"), "sport")
    await console.field("Limit for sport").fill("2")
    await console.button("Save").click()
    await expect(preview).to_contain_text("Channel cap\N{MINUS SIGN}4")
    await console.button("Scale caps").click()
    await console.field("Change in percent").fill("150")
    await console.button("Scale").click()
    await expect(console.field("Limit for sport")).to_have_value("5")

    await console.link("Schedule").click()
    await console.button("Add a schedule").click()
    await console.pick(console.field("Time zone"), "Berlin")
    await console.button("Sun").click()
    await console.field("Time of day").fill("09:30")
    # A Sunday in winter, when Berlin is an hour ahead of the console's UTC.
    await console.field("Not before").fill("2090-01-08T00:00")
    await expect(console.dialog.get_by_role("listitem").first).to_have_text("MonJan 9, 2090 08:30")
    await console.button("Save schedule").click()
    await expect(page.get_by_text("Mon, Tue, Wed, Thu, Fri, Sat at 09:30")).to_be_visible()
    await console.button("Switch off").click()
    await expect(console.button("Switch on")).to_be_visible()
    assert (await scene.get(f"{path}/schedule"))["state"] == "off"

    await console.button("Launch").click()
    await expect(console.dialog).to_contain_text("Would be pushed5")
    await console.button("Launch now").click()
    await expect(page.get_by_role("row", name="Channel cap").get_by_role("cell").last).to_have_text("1")
    await scene.totals(success=5)
    assert sum(push_counts(browsers[2:])) == 5
