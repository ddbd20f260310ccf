import pytest
from playwright.async_api import expect

from tests.scene import eventually
from tests.supply.partners import dsp_campaign, in_time, item, listing


@pytest.mark.long
async def test_an_operator_connects_a_provider_and_a_dsp_and_sends_a_custom_campaign(
    console, scene, partner, new_provider
):
    page, field, button = console.page, console.field, console.button
    name = f"Shop {scene.source['id'][:8]}"
    partner.routes["/items"] = {"offers": [item(1, c="x"), item(2, url="nowhere")]}
    partner.routes["/feed"] = listing("0.25")
    campaign, browser = await scene.campaign(), await scene.subscriber()

    await console.open("/creative-provider-configs?edit=new")
    await field("Name").fill(name)
    await field("URL").fill(f"{partner.url}/items")
    await field("Authentication").select_option("header")
    await field("Header name").fill("X-Key")
    await field("Secret").fill("open-sesame")
    await button("Fetch a preview").click()
    await expect(page.get_by_text("The answer has no list at its top")).to_be_visible()
    await field("List of items").fill("offers")
    await field("Replace in each link").fill("/1 => /1?c={click_id}")
    await button("Fetch a preview").click()
    await expect(page.get_by_text("https://shop.example/1?c={click_id}")).to_be_visible()
    await button("Create provider").click()
    await expect(page.get_by_role("heading", name=name)).to_be_visible()
    await expect(field("Secret")).to_have_value("")
    provider_id = page.url.rpartition("/")[2]

    await console.open(f"/campaigns/{campaign['id']}/supply")
    await console.pick(field("Sync creatives from"), name)
    await field("Type").select_option("custom")
    await button("Save").click()
    await button("Sync now").click()
    await console.rows.filter(has_text="Succeeded").last.get_by_role("link").first.click()
    await expect(console.dialog.get_by_text("Link: Start the URL with https://")).to_be_visible()
    assert {it.headers["X-Key"] for it in partner.calls("/items")} == {"open-sesame"}
    await scene.patch(f"/creative-provider-configs/{provider_id}", status="archived")
    await button("Close").click()
    await button("Send").click()
    await field("Subscriber IDs").fill(f"{browser.subscription_id},")
    await button("Send now").click()
    await eventually(lambda: browser.subscription.pushes)

    await console.open("/dsp-configs?edit=new")
    await field("Name").fill(name)
    await field("Protocol").select_option("feed")
    await field("URL").fill(partner.url + "/feed?ip={ip}")
    await button("Create DSP").click()
    await button("Test").click()

    async def asked():
        async with page.expect_response("**/test") as answer:
            await button("Ask").click()
        return (await (await answer.value).json())["bids"]

    await eventually(asked)
    await expect(console.dialog.get_by_text("worth 1.25 USD per 1,000 impressions")).to_be_visible()
    await scene.stored(browser)
    await in_time(scene, await dsp_campaign(scene, {"id": page.url.rpartition("/")[2]}), browser)

    async def wins():
        await console.open(f"/dsp-configs?q={name}")
        return await console.column("Wins")

    await eventually(wins, lambda cells: cells == ["1"])
    assert await console.serious_accessibility_findings() == []
