import pytest
from playwright.async_api import expect

from core.sequences.running import send_due_steps
from tests.scene import OFFER, eventually


@pytest.mark.long
async def test_an_operator_builds_a_sequence_and_sets_best_times_and_an_expiry(console, scene, stores, tag):
    page = console.page
    await console.open("/sequences?edit=new")
    await console.field("Name").fill(f"Onboarding {tag}")
    await console.pick(console.field("Sources"), scene.source["name"])
    await page.keyboard.press("Escape")
    await console.button("Create sequence").click()
    for title in ("Hello", "Still there?"):
        await console.link("Add a step").click()
        await console.field("Title").fill(title)
        await console.field("Target URL").fill(OFFER)
        await console.button("Create step").click()
        await expect(console.link(title)).to_be_visible()
    [sequence] = (await scene.get("/sequences", q=tag))["items"]
    assert sequence["filters"]["source_ids"] == [scene.source["id"]]
    welcome, follow_up = (
        page.get_by_role("list", name="Steps").get_by_role("listitem").nth(n) for n in (0, 1)
    )
    await expect(follow_up).to_contain_text("1 day after subscribing")
    await follow_up.get_by_role("button").click()
    await page.get_by_role("menuitem", name="Change the wait").click()
    await console.field("Wait").fill("3")
    await console.button("Save").click()
    await expect(follow_up).to_contain_text("3 days after subscribing")
    try:
        await console.button("Switch on").click()
        await expect(console.button("Pause")).to_be_visible()
        await scene.stored(newcomer := await scene.subscriber())
        await send_due_steps(stores)
        await eventually(lambda: newcomer.subscription.pushes)
        await scene.totals(success=1)
        await page.reload()
        await expect(welcome).to_contain_text("Sent1Impressions0")
    finally:
        await scene.patch(f"/sequences/{sequence['id']}", status="archived")

    campaign = await scene.campaign(filters={"subids": ["nobody"]})
    path = f"/campaigns/{campaign['id']}"
    await console.open(f"{path}/settings")
    await console.field("Expires").fill("2090-05-01T12:00")
    await console.button("Save").click()
    await expect(page.get_by_text("Saved")).to_be_visible()
    await console.link("Best time").click()
    try:
        await console.button("Switch on").click()
        await console.field("Its hour").select_option("09:00")
        await console.button("Sun").click()
        await console.button("Start sending").click()
        await expect(page.get_by_text("10%, at 09:00")).to_be_visible()
        await expect(console.button("Launch")).to_have_count(0)
        saved = await scene.get(path)
        assert (saved["status"], saved["expires_at"]) == ("active", "2090-05-01T12:00:00Z")
        assert "sun" not in saved["best_time"]["days"]
        await console.button("Switch off").click()
        await expect(console.button("Launch")).to_be_visible()
    finally:
        await scene.patch(path, best_time=None)
