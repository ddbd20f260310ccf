import pytest
from playwright.async_api import expect

MARKUP = '<img src=x onerror="document.title=1"><b>Sale</b>'
FORMULA = "=SUM(1,2)"


async def publishers(scene, tag, count):
    return [await scene.post("/publishers", name=f"{tag} {number:02}") for number in range(count)]


@pytest.mark.long
async def test_search_order_page_and_columns_live_in_the_address_and_the_export_has_every_page(
    console, new_console, stack, scene, tag
):
    await publishers(scene, tag, 27)
    await console.open("/publishers?size=25")
    await console.page.keyboard.press("/")
    await console.page.keyboard.type(tag)
    await expect(console.page.get_by_text("1\N{EN DASH}25 of 27")).to_be_visible()
    await console.button("Publisher").click()
    await console.pick(console.button("Columns"), "Email")
    await console.page.keyboard.press("Escape")
    await console.button("Next page").click()
    await expect(console.rows).to_contain_text([f"{tag} 25", f"{tag} 26"])

    colleague = await new_console(stack)
    await colleague.sign_in_as_admin()
    await colleague.open(console.page.url)
    assert await colleague.column("Publisher") == [f"{tag} 25", f"{tag} 26"]
    exported = await colleague.export()
    assert [row["name"] for row in exported] == [f"{tag} {number:02}" for number in range(27)]
    assert "clicks" in exported[0] and "email" not in exported[0]


async def test_a_bulk_archive_says_what_will_happen_and_changes_only_the_chosen_rows(console, scene, tag):
    await publishers(scene, tag, 3)

    async def statuses():
        return [row["status"] for row in (await scene.get("/publishers", q=tag, sort="name"))["items"]]

    await console.open(f"/publishers?q={tag}&sort=name")
    await console.page.keyboard.type("jxjjx")
    await console.button("Archive").click()
    await expect(console.dialog).to_contain_text("Archive 2 publishers?")
    await console.button("Go back").click()
    assert await statuses() == ["active"] * 3

    await console.button("Archive").click()
    await console.button("Archive", console.dialog).click()
    await expect(console.rows).to_contain_text(["Archived", "Active", "Archived"])
    assert await statuses() == ["archived", "active", "archived"]


async def test_a_refused_delete_names_what_is_in_the_way(console, scene):
    await console.open(f"/publishers?q={scene.publisher['id']}")
    await console.button(f"Actions for {scene.publisher['name']}").click()
    await console.page.get_by_role("menuitem", name="Delete").click()
    await console.button("Delete publisher").click()
    await expect(console.dialog.get_by_role("alert")).to_contain_text(scene.source["name"])
    console.forgive("409")


async def test_a_creative_titled_with_html_or_a_formula_stays_text_on_the_page_and_in_csv(console, scene):
    await scene.subscribers(2)
    campaign = await scene.campaign({"title": MARKUP})
    await scene.launch(campaign)
    await scene.post(
        "/creatives", campaign_id=campaign["id"], title=FORMULA, target_url="https://offer.example/"
    )
    await scene.patch(f"/creatives/{campaign['creatives'][0]['id']}", status="paused")
    await scene.launch(campaign)
    page = console.page

    for path, field in (
        (f"/reports?group_by=creative&campaign_id={campaign['id']}", "creative_name"),
        (f"/campaigns/{campaign['id']}/creatives", "title"),
    ):
        await console.open(path)
        assert sorted(await console.column("Creative")) == [MARKUP, FORMULA]
        assert {row[field] for row in await console.export()} == {MARKUP, f"'{FORMULA}"}
    await console.link(MARKUP).click()
    await expect(page.get_by_role("figure").get_by_text(MARKUP)).to_have_count(2)
    await expect(page.locator("img[src=x], b")).to_have_count(0)


async def test_a_report_row_breaks_down_and_back_returns_to_it(console, scene):
    await scene.subscribers(2, subid="top")
    await scene.subscribers(1, subid="side")
    await scene.totals(subscribed=3)
    await console.open(f"/reports?group_by=source&publisher_id={scene.publisher['id']}&sort=-subscribed")

    await console.pick(console.button(f"Break down {scene.source['name']}"), "Subid")
    await expect(console.rows).to_contain_text(["top", "side"])
    assert await console.column("Subscribed") == ["2", "1"]
    assert f"source_id={scene.source['id']}" in console.page.url
    await console.page.go_back()
    await expect(console.rows).to_contain_text([scene.source["name"]])


async def test_a_subscriber_is_found_by_subid_and_shown_without_push_credentials(console, scene, tag):
    browser = await scene.subscriber(subid=tag)
    await scene.stored(browser)
    await console.open(f"/subscribers?q={tag}")
    await console.link(browser.subscription_id).click()
    await expect(console.page.get_by_role("region", name="Latest activity")).to_contain_text("Subscribed")
    assert browser.subscription.endpoint.rpartition("/")[2] not in await console.page.content()


async def test_a_table_keeps_its_rows_and_says_so_while_the_server_is_out_of_reach(console, scene):
    # On a running page, the clock would show 1970 for a moment.
    await console.page.goto("about:blank")
    await console.page.clock.install()
    await console.open(f"/publishers?q={scene.publisher['id']}")
    await console.page.context.set_offline(True)
    await console.page.clock.fast_forward("00:20")
    await expect(console.page.get_by_text("may be out of date")).to_be_visible()
    await expect(console.rows).to_have_count(1)

    await console.page.context.set_offline(False)
    # Also past the end of the access token, which has to be renewed on the way.
    async with console.page.expect_response("**/auth/refresh"):
        await console.page.clock.fast_forward("20:00")
    await expect(console.page.get_by_text("may be out of date")).to_be_hidden()
    console.forgive("ERR_INTERNET_DISCONNECTED")


async def test_a_mangled_address_still_gives_a_table_or_a_way_out(console):
    await console.open("/publishers?sort=nonsense&page=-4&size=7&range=2026-13-45..x&tz=Mars/Base&columns=")
    await expect(console.page.get_by_role("button", name="Last 7 days")).to_be_visible()
    assert console.problems == []

    await console.open("/publishers?status=nonsense")
    await expect(console.page.get_by_role("alert")).to_contain_text("status")
    await console.button("Reset").click()
    await expect(console.page.get_by_role("alert")).to_have_count(0)
    console.forgive("422")
