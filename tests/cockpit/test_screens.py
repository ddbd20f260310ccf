"""The ledger on every screen and in every export, and what a buyer does about it."""

from datetime import datetime

import pytest
from playwright.async_api import expect

MONEY = ("Spend", "Revenue", "Profit", "ROI")


@pytest.fixture
async def buyer(new_console, stack, ledger):
    """At the cockpit, at noon on the ledger's last day."""
    console = await new_console(stack, permissions=["clipboard-read", "clipboard-write"])
    await console.page.clock.set_fixed_time(datetime.fromisoformat(ledger.at(10, "12:00")))
    await console.sign_in_as_admin()
    await console.open("/?range=7d&tz=UTC")
    return console


async def figures(console, *headers):
    return list(zip(*[await console.column(header) for header in headers], strict=True))


async def exported(console, *names):
    return [tuple(row[name] for name in names) for row in await console.export()]


async def standing(console, label):
    rows = await console.page.get_by_role("table", name=label).locator("tbody tr").all()
    cells = [await row.locator("td").all_inner_texts() for row in rows]
    return [(name.split("\n")[0], *amounts) for name, *amounts, _ in cells]


async def tiles(console):
    buttons = console.page.get_by_role("region", name="Trends").locator("button[title]")
    lines = (text.split("\n") for text in await buttons.all_inner_texts())
    shown = {label.removesuffix(" USD"): amount for label, amount, *_ in lines}
    return tuple(shown[label] for label in MONEY)


async def test_the_ledger_is_right_to_the_cent_on_every_screen_and_in_every_export(buyer, ledger):
    page, good, poor = buyer.page, ledger.good.scene.source, ledger.poor.scene.source
    week, both = "range=7d&tz=UTC", f"source_id={good['id']}&source_id={poor['id']}"
    for period, expected in {
        "Today": ["1.25", "7.50", "5.65", "452.0%"],
        "Yesterday": ["10.50", "10.00", "-1.50", "-14.3%"],
        "Last 7 days": ["20.75", "23.60", "0.64", "3.1%"],
    }.items():
        await expect(page.get_by_role("region", name=period, exact=True).locator("dt + dd")).to_have_text(
            expected
        )
    spread_win, spread_loss = ("≈6.75", "22.10", "≈13.14", "≈194.7%"), ("≈8.00", "1.50", "≈-6.50", "≈-81.3%")
    campaign_win = ("≈11.75", "22.10", "≈8.14", "≈69.3%")
    for label, expected in {
        "Winning sources": [(good["name"], "11.75", "22.10", "8.14", "69.3%")],
        "Losing sources": [(poor["name"], "9.00", "1.50", "-7.50", "-83.3%")],
        "Winning placements": [("a1", "6.75", "22.10", "13.14", "194.7%")],
        "Losing placements": [("b1", *spread_loss), ("a2", "5.00", "0.00", "-5.00", "-100.0%")],
        "Winning campaigns": [(ledger.winner["name"], *campaign_win)],
        "Losing campaigns": [(ledger.loser["name"], *spread_loss)],
        "Winning creatives": [("Sale", *campaign_win)],
        "Losing creatives": [("Dud", *spread_loss)],
        "Winning countries": [("Germany", *spread_win)],
        "Losing countries": [
            ("India", *spread_loss),
            ("United States", "≈5.00", "0.00", "≈-5.00", "≈-100.0%"),
        ],
    }.items():
        assert await standing(buyer, label) == expected, label
    assert await buyer.serious_accessibility_findings() == []
    await buyer.button("Yesterday").click()
    await expect(page.get_by_role("table", name="Winning sources")).to_contain_text("6.50")

    await buyer.open(f"/reports?{week}&view=money&group_by=source,subid,country&sort=-profit")
    assert await tiles(buyer) == ("20.75", "23.60", "0.64", "3.1%")
    assert await figures(buyer, "Subid", *MONEY) == [
        ("a1", *spread_win),
        ("No subid, or unallocated", "1.00*", "0.00", "-1.00*", "-100.0%*"),
        ("a2", "≈5.00", "0.00", "≈-5.00", "≈-100.0%"),
        ("b1", *spread_loss),
    ]
    await expect(page.locator("tfoot")).to_contain_text("23.60≈20.75*2.21≈0.64*")
    assert await exported(buyer, "subid", "cost", "revenue", "publisher_earnings", "profit") == [
        ("a1", "6.75", "22.10", "2.21", "13.14"),
        ("", "1.00", "0.00", "0.00", "-1.00"),
        ("a2", "5.00", "0.00", "0.00", "-5.00"),
        ("b1", "8.00", "1.50", "0.00", "-6.50"),
    ]

    await buyer.open(f"/reports?{week}&columns=revenue&sort=day")
    assert await buyer.column("Revenue") == ["2.00", "4.10", "10.00", "7.50"]
    await buyer.field("Date of revenue").select_option("click")
    await expect(buyer.rows.locator("td:nth-child(2)")).to_have_text(["6.10", "10.00", "7.50"])
    await buyer.open("/reports?range=yesterday&tz=UTC&group_by=source&columns=revenue,profit&sort=-profit")
    await buyer.button("Compare").click()
    await expect(buyer.rows.first).to_contain_text("10.00up10.006.50up6.50")
    assert await buyer.export() == [
        {"source_id": source["id"], "source_name": source["name"]}
        | dict(zip(("revenue", "previous_revenue", "profit", "previous_profit"), amounts, strict=True))
        for source, amounts in (
            (good, ("10.00", "0.00", "6.50", "0.00")),
            (poor, ("0.00", "0.00", "-8.00", "-1.00")),
        )
    ]

    await buyer.open(f"/sources?{week}&q={good['id']}")
    assert await figures(buyer, *MONEY, "Profit per subscriber") == [
        ("11.75", "22.10", "8.14", "69.3%", "1.1629")
    ]
    assert await exported(buyer, "cost", "revenue", "profit") == [("11.75", "22.10", "8.14")]
    await buyer.open(f"/sources/{poor['id']}?{week}")
    assert await tiles(buyer) == ("9.00", "1.50", "-7.50", "-83.3%")
    await buyer.open(f"/campaigns?{week}&q={ledger.loser['id']}")
    assert await figures(buyer, *MONEY) == [spread_loss]
    assert await exported(buyer, "cost", "revenue", "profit") == [("8.00", "1.50", "-6.50")]

    await buyer.open(f"/sources/{good['id']}/ltv?{week}")
    assert await figures(
        buyer, "Subscribers", "Cost each", "Day 0", "Day 1", "Day 7", "Worth so far", "Profit", "Payback"
    ) == [
        ("4", "2.0000", "0.5000", "1.5250", "4.0250", "3.6225", "6.49", "Day 5"),
        ("2", "1.2500", "0.0000", "3.0000", "3.0000", "2.7000", "2.90", "Day 1"),
        ("1", "1.2500", "0.0000", "0.0000", "0.0000", "0.0000", "-1.25", "Not yet"),
    ]
    await buyer.open(f"/cohorts?{week}&group_by=source&heat=revenue&{both}")
    assert await figures(buyer, "Day 0", "Day 3", "Day 30", "ROI") == [
        ("2.00", "12.10", "22.10", "69.3%"),
        ("0.00", "1.50", "1.50", "-83.3%"),
    ]
    assert await exported(buyer, "source_name", "revenue_day_3", "profit") == [
        (good["name"], "12.10", "8.14"),
        (poor["name"], "1.50", "-7.50"),
    ]
    assert await buyer.serious_accessibility_findings() == []


@pytest.mark.long
async def test_quick_actions_take_effect_and_are_undone(buyer, ledger):
    page, scene, winner = buyer.page, ledger.poor.scene, ledger.winner
    [dud] = ledger.loser["creatives"]

    async def act(name, action):
        await buyer.button(f"Actions for {name}").click()
        await page.get_by_role("menuitem", name=action).click()
        await expect(buyer.button("Undo")).to_be_visible()

    async def undo(said="Undone"):
        await buyer.button("Undo").click()
        await expect(page.get_by_text(said)).to_be_visible()

    for noun, record in (("source", scene.source), ("campaign", ledger.loser), ("creative", dud)):
        path, table = f"/{noun}s/{record['id']}", page.get_by_role("table", name=f"Losing {noun}s")
        await act(record["name"], f"Pause {noun}")
        await expect(table).to_contain_text("Paused")
        assert (await scene.get(path))["status"] == "paused"
        await undo()
        await expect(table).not_to_contain_text("Paused")
        assert (await scene.get(path))["status"] == "active"

    async def caps():
        caps = (await scene.get(f"/campaigns/{winner['id']}"))["caps"]
        return caps["daily"], caps["countries"].get("DE")

    await act(winner["name"], "Reduce caps")
    assert await caps() == (801, 6)
    await undo()
    assert await caps() == (1001, 7)
    await act(winner["name"], "Increase caps")
    assert await caps() == (1201, 8)
    await scene.patch(f"/campaigns/{winner['id']}", caps={"daily": 5})
    await undo("changed again since")
    assert await caps() == (5, None)

    await act(winner["name"], "Clone campaign")
    [copy] = (await scene.get("/campaigns", q=winner["name"], status="draft"))["items"]
    await undo("The copy is archived")
    assert (await scene.get(f"/campaigns/{copy['id']}"))["status"] == "archived"

    async def blocklist():
        return (await scene.get(f"/sources/{scene.source['id']}/blocklist"))["values"]

    await buyer.button("Block b1").click()
    await expect(buyer.button("Unblock b1")).to_be_visible()
    assert await blocklist() == {"subid": ["b1"]}
    await undo()
    await expect(buyer.button("Block b1")).to_be_visible()
    assert await blocklist() == {}
    await buyer.button(f"Actions for {scene.source['name']}").click()
    await page.get_by_role("menuitem", name="Trace its postbacks").click()
    await page.wait_for_url(f"**/postbacks?source_id={scene.source['id']}")

    # This row names no source, which is found from its figures.
    await buyer.open("/reports?range=7d&tz=UTC&group_by=subid")
    await buyer.button("Block b1").click()
    await expect(buyer.button("Unblock b1")).to_be_visible()
    await buyer.open(f"/sources/{scene.source['id']}/blocklist")
    await buyer.button("Block placements").click()
    await buyer.field("Placements").fill("z2\r\nz3, b1\n")
    await buyer.button("Block", buyer.dialog).click()
    await expect(buyer.rows).to_have_count(3)
    await buyer.button("Copy one a line").click()
    assert await page.evaluate("navigator.clipboard.readText()") == "b1\nz2\nz3"


@pytest.mark.long
async def test_days_that_a_cohort_has_not_reached_are_blank(console, scene):
    await scene.subscriber()
    await scene.totals(subscribed=1)
    await console.open(f"/sources/{scene.source['id']}/ltv")
    await expect(console.rows).to_have_count(1)
    assert await figures(console, "Subscribers", "Day 0", "Day 3", "Day 30") == [("1", "0.0000", "", "")]
