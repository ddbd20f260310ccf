"""Ranking from stored facts, what rotation makes of it, and the screens."""

import random
import re
import time

import pytest
from playwright.async_api import expect

from core.reports.rollup import mark_stale, refresh_stats
from core.stores import clickhouse
from tests.creatives.test_content import picture
from tests.creatives.test_launching import titles
from tests.scene import eventually

DAY = 86_400
# Each of six days has 2,000 impressions of each. The first so many are clicked, convert for 2, and leave.
CREATIVES = {
    "Steady": {"clicks": [60] * 6, "conversions": [12] * 6, "leavers": 1},
    "Tiring": {"clicks": [90, 90, 60, 60, 30, 30], "conversions": [6] * 6, "leavers": 1},
    "Nagging": {"clicks": [20] * 6, "conversions": [0, 1] * 3, "leavers": 15},
}
PUSHES = """
WITH {launch:UInt32} AS launch, {campaign:UUID} AS campaign_id, {creative:UUID} AS creative_id
SELECT launch, number AS row, campaign_id, creative_id, number % 6 AS day, intDiv(number, 6) AS place,
    reinterpretAsUUID(sipHash128(launch, number)) AS subscriber_id,
    toDateTime({start:UInt32} + day * 86400) AS at
FROM numbers(12000)
"""
IDS = "launch, row, at, campaign_id, creative_id, subscriber_id"
FACTS = {
    f"push_attempts ({IDS}, attempt, outcome)": (f"{IDS}, 1, 'success'", "true"),
    f"tracking_events ({IDS}, kind)": (f"{IDS}, 'impression'", "true"),
    f"tracking_events (kind, {IDS})": (f"'click', {IDS}", "place < {clicks:Array(UInt8)}[day + 1]"),
    f"conversions ({IDS}, conversion_id, status, value, attribution, clicked_at)": (
        f"{IDS}, subscriber_id, 'approved', 2, 'click', at",
        "place < {conversions:Array(UInt8)}[day + 1]",
    ),
    "subscriber_events (subscriber_id, kind, at)": (
        "subscriber_id, 'unsubscribed', at + 60",
        "place < {leavers:UInt8}",
    ),
}


@pytest.fixture
async def campaign(scene, stores):
    made = await scene.campaign(*({"title": title} for title in (*CREATIVES, "New")), status="active")
    start = int(time.time()) - 6 * DAY
    for creative, figures in zip(made["creatives"], CREATIVES.values(), strict=False):
        ids = {"launch": random.randrange(2**30, 2**31), "campaign": made["id"], "creative": creative["id"]}
        for table, (columns, condition) in FACTS.items():
            sql = f"INSERT INTO {table} SELECT {columns} FROM ({PUSHES}) WHERE {condition}"
            await clickhouse.execute(stores, sql, figures | ids | {"start": start})
    await mark_stale(stores, [start + day * DAY + later for day in range(6) for later in (0, 60)])
    await refresh_stats(stores)
    return made


async def test_the_ranking_tells_winners_and_losers_and_the_launch_follows_it(scene, campaign):
    rows = (await scene.get(f"/campaigns/{campaign['id']}/creative-ranking"))["rows"]
    assert [(it["creative"]["title"], it["rank"], it["pause_reasons"]) for it in rows] == [
        ("Steady", 1, []),
        ("Tiring", 2, ["fatigue"]),
        ("Nagging", 3, ["loser", "unsubscribes"]),
        ("New", None, []),
    ]
    steady, tiring, nagging, new = rows
    assert (steady["label"], nagging["label"], new["label"]) == ("winner", "loser", "on_test")
    assert (steady["impressions"], steady["clicks"], steady["conversions"]) == (12_000, 360, 72)
    # 144 from 12,000 impressions.
    assert 9 < steady["profit_per_thousand"]["low"] < 12 < steady["profit_per_thousand"]["high"] < 15
    assert (tiring["ctr_change"], nagging["unsubscribed"]) == (pytest.approx(-2 / 3), 90)
    assert [place["rank"] for place in nagging["history"]] == [3] * 7

    browsers = await scene.subscribers(5)
    settings = {"creative_selection_mode": "profit_ranked_rotation", "rotation": {"exploration_percent": 0}}
    await scene.patch(f"/campaigns/{campaign['id']}", **settings)
    for expected in ("Steady", "Tiring"):
        await scene.launch(campaign)
        assert await titles(browsers) == [expected] * 5
    candidates = (await scene.get("/creative-lab/pause-candidates"))["rows"]
    own = [it["creative"]["title"] for it in candidates if it["creative"]["campaign_id"] == campaign["id"]]
    assert own == ["Tiring", "Nagging"]


@pytest.mark.long
async def test_a_buyer_ranks_pauses_writes_imports_and_bans(console, scene, campaign, listed, tag):
    page, own = console.page, f"/campaigns/{campaign['id']}"
    await console.open(f"{own}/rotation")
    await expect(console.rows.first).to_contain_text("Winner")
    await console.button("Pause", console.rows.filter(has_text="Drives people away")).click()
    await expect(console.rows.filter(has_text="Nagging")).to_contain_text("Paused")
    await console.field("Mode").select_option(label="Adaptive")
    await console.field("A creative may come again").select_option(label="At any time")
    await console.button("Save").click()
    saved = await eventually(lambda: scene.get(own), lambda it: it["rotation"]["repeats"] == "any_time")
    assert saved["creative_selection_mode"] == "adaptive_profit_weighted"

    await console.link("Steady").click()
    await expect(page.get_by_role("region", name="In its campaign")).to_contain_text("1 of 3")
    await console.button("Edit").click()
    await console.field("Title").fill("Steady prices for everybody who lives in {city|town}")
    await expect(console.field("Title")).to_have_accessible_description(re.compile("cut it off"))
    await console.button("Fallbacks").click()
    await expect(console.dialog.get_by_role("figure").first).to_contain_text("lives in town")
    async with page.expect_file_chooser() as choosing:
        await console.button("Upload icon").click()
    await (await choosing.value).set_files({"name": "a.png", "mimeType": "image/png", "buffer": picture()})
    await expect(console.dialog.locator("img").first).to_have_js_property("naturalWidth", 64)
    await console.button("Add a language").click()
    await console.pick(console.field("Language of variant 1"), "German")
    await console.field("Title of variant 1").fill(f"Nur {tag}")
    assert await console.serious_accessibility_findings() == []
    await console.button("Save").click()
    await expect(console.dialog).to_be_hidden()

    await console.open(f"{own}/creatives")
    await console.button("Import CSV").click()
    file = {
        "name": "c.csv",
        "mimeType": "text/csv",
        "buffer": b"Headline;Link\nFrom a file;https://a.example",
    }
    await console.field("File").set_input_files(file)
    await expect(console.dialog).to_contain_text("1 new")
    await console.button("Import").click()
    await expect(console.rows).to_have_count(5)

    await console.open("/compliance?edit=new")
    await console.field("One on each line").fill(f"{tag}\n\n{tag} again")
    await console.field("Note").fill(scene.source["id"])
    await console.button("Add").click()
    await expect(console.rows.filter(has_text=tag)).to_have_count(2)
    await console.open(f"{own}/creatives?state=blocked")
    await expect(console.rows).to_contain_text(["Steady prices"])
