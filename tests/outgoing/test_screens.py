import pytest
from playwright.async_api import expect


@pytest.mark.long
async def test_an_operator_makes_a_rule_tries_it_and_resends_its_dead_letter(console, scene, receiver):
    page, name = console.page, f"Network {scene.source['id']}"
    await console.open("/outgoing?edit=new")
    await console.field("Name").fill(name)
    await console.pick(console.dialog.get_by_label("Source", exact=True), scene.source["name"])
    await console.field("URL").fill(f"{receiver.url}?id=")
    await console.button("traffic_click_id").click()
    await console.button("Create rule").click()
    await console.button(f"Actions for {name}").click()
    await page.get_by_role("menuitem", name="Send a test").click()
    await console.button("Send").click()
    await expect(console.dialog).to_contain_text("Seen ?id=test")

    receiver.script = [403]
    await scene.subscriber(traffic_click_id="c1")
    [rule] = (await scene.get("/outgoing-rules", source_id=scene.source["id"]))["items"]
    await receiver.hears(2)
    await console.open(f"/outgoing/dead?rule_id={rule['id']}")
    await expect(console.rows).to_contain_text(["It answered 403."], timeout=15_000)
    await console.rows.get_by_role("link").click()
    await expect(console.dialog).to_contain_text(f"GET {receiver.url}?id=c1")
    assert await console.serious_accessibility_findings() == []
    await console.button("Resend", console.dialog).click()
    await expect(console.dialog).to_contain_text("Resend 1 postback?")
    await console.button("Resend", console.dialog).click()
    await expect(console.dialog).to_contain_text("Delivered", timeout=15_000)
    assert receiver.targets == ["?id=test", "?id=c1", "?id=c1"]


@pytest.mark.long
async def test_an_admin_is_told_why_a_click_domain_is_refused_and_then_puts_it_to_use(console, proxy):
    proxy.script = [404]
    await console.open("/click-domains?edit=new")
    await console.field("Domain").fill(proxy.first)
    await console.field("Use as the default").check()
    await console.button("Create click domain").click()
    await expect(console.dialog).to_contain_text("does not reach this installation. It answered 404.")
    console.forgive("422")
    await console.button("Create click domain").click()
    await expect(console.page.get_by_text("New notifications link to")).to_contain_text(proxy.first)
