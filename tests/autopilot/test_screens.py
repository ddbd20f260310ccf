import pytest
from playwright.async_api import expect


@pytest.mark.long
async def test_a_buyer_catches_a_losing_source_undoes_it_and_saves_it_as_a_template(
    console, pilot, scene, receiver
):
    page, source, name = console.page, scene.source, f"Mine {scene.source['id']}"
    await pilot.joined(9, 2)
    await pilot.spend(9, 80)

    await console.open("/automation-rules?edit=new")
    await console.field("Start from a template").select_option(label="Pause a losing source")
    await expect(console.field("Action")).to_have_value("pause")
    await console.field("Name").fill(name)
    await console.field("Value").first.fill("-90")
    await console.pick(console.field("Sources"), source["name"])
    await page.keyboard.press("Escape")
    await console.button("Create rule").click()
    await expect(page.get_by_role("region", name="The rule")).to_contain_text(
        "over 7 days of sign-ups < -90%"
    )
    rule = await scene.get(f"/automation-rules/{page.url.rpartition('/')[2]}")
    pilot.leftovers.append(f"/automation-rules/{rule['id']}")
    await pilot.check(rule)
    await console.link("Backtest").click()
    await expect(page.get_by_role("region", name="What it would have done")).to_contain_text("-100%")
    assert rule["conditions"][0]["value"] == -0.9

    await console.open("/alerts?edit=new")
    await console.field("Name").fill(name)
    await console.field("Channel").select_option("webhook")
    await console.field("URL").fill(f"{receiver.url}/hook")
    await console.button("Generate a key").click()
    await console.button("Create subscription").click()
    await console.button("Send a test", console.rows.filter(has_text=name)).click()
    [subscription] = (await scene.get("/alert-subscriptions", q=name))["items"]
    pilot.leftovers.append(f"/alert-subscriptions/{subscription['id']}")
    await expect(page.get_by_text("The test was delivered")).to_be_visible()

    await console.open(f"/automation-rules/{rule['id']}/firings")
    await console.button("Activate").click()
    await console.button("Activate", console.dialog).click()
    await expect(console.dialog).to_be_hidden()
    await console.button("Check now").click()
    await console.button("Undo").click()
    await expect(console.rows.first).to_contain_text("Undone")
    assert await pilot.events(receiver, subscription) == ["test", "rule.acted"]

    await console.open(f"/sources/{source['id']}/notes")
    await console.field("New note").fill("Given one more week")
    await console.button("Add note").click()
    await expect(page.get_by_role("article")).to_contain_text("Given one more week")
    await console.button("Source actions").click()
    await page.get_by_role("menuitem", name="Save as template").click()
    await expect(page.get_by_text("Saved. Rename")).to_be_visible()
    [template] = (await scene.get("/templates", q=source["name"]))["items"]
    pilot.leftovers.append(f"/templates/{template['id']}")

    await console.open(f"/templates?q={template['id']}&edit={template['id']}")
    await console.field("Title").fill("Stay tuned?")
    await console.button("Save").click()
    await console.button("Use").click()
    await expect(console.field("Publisher").last).to_contain_text(scene.publisher["name"])
    await console.field("Name").fill(name)
    await console.button("Create source").click()
    await expect(page.get_by_role("heading", name=name)).to_be_visible()
    [copy] = (await scene.get("/sources", q=name))["items"]
    assert (copy["sdk_config"]["title"], copy["domain_allowlist"]) == ("Stay tuned?", ["news.example"])
