"""The Source Manager in the console."""

import pytest
from playwright.async_api import expect

from tests.scene import eventually


@pytest.mark.long
async def test_an_operator_words_the_prompt_sends_a_test_and_is_warned_before_pausing(console, scene):
    browser, page, path = (
        await scene.subscriber(subid="zone-9"),
        console.page,
        f"/sources/{scene.source['id']}",
    )
    await scene.stored(browser)

    await console.open(f"{path}/prompt")
    await console.field("Title").fill("<b>Scores</b> as they happen?")
    await expect(page.locator("push-booster-prompt").first).to_contain_text("<b>Scores</b> as they happen?")
    await console.button("Save").click()
    await eventually(lambda: scene.get(path), lambda source: "Scores" in source["sdk_config"]["title"])

    await console.open(f"{path}/settings")
    await console.field("Token 1").fill("{zone}")
    await console.button("Save").click()
    saved = await eventually(
        lambda: scene.get(path), lambda it: it["sdk_config"]["token1_template"] == "{zone}"
    )
    assert "Scores" in saved["sdk_config"]["title"]

    await console.link("Install").click()
    await expect(page.locator("pre")).to_contain_text([scene.source["public_key"], "importScripts("])
    await expect(page.get_by_text("a guess from each browser")).to_be_visible()
    await console.button("Send test").click()
    await expect(page.get_by_text("Waiting for the browser")).to_be_visible()
    await browser.show(await browser.resolve(browser.subscription.pushes[0]))
    await expect(page.get_by_text("has shown the notification")).to_be_visible()

    await scene.totals(subscribed=1)
    await console.open(f"{path}/opt-in")
    assert (await console.column("Subid"), await console.column("Subscribed")) == (["zone-9"], ["1"])

    await console.button("Source actions").click()
    await page.get_by_role("menuitem", name="Pause").click()
    await expect(console.dialog.or_(page.get_by_role("alertdialog"))).to_contain_text(
        "Spend at the ad network"
    )
    await console.button("Pause").click()
    await eventually(lambda: scene.get(path), lambda source: source["status"] == "paused")
