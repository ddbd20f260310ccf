"""The lists with metrics that the console's tables read."""

import csv
import io
from datetime import UTC, datetime, timedelta

import pytest

from core.campaigns.resource import CAMPAIGNS
from core.errors import TooLarge
from core.reports import performance
from core.stores import Stores
from pushbooster.stack.harness import free_port


@pytest.fixture
async def campaigns(scene, tag):
    """Oldest first: `big` sent 3 and had one shown and clicked, `small` sent 1, and `idle` nothing."""
    [reader, *_] = await scene.subscribers(2, subid="many")
    await scene.subscriber(subid="few")
    made = {}
    for name, subids in (("big", []), ("small", ["few"]), ("idle", [])):
        made[name] = await scene.campaign(filters={"subids": subids}, description=tag)
    await scene.launch(made["big"])
    await scene.launch(made["small"])
    notification = await reader.resolve(reader.subscription.pushes[0])
    await reader.show(notification)
    await reader.click(notification)
    await scene.totals(sent=4, impressions=1, clicks=1)
    return {campaign["id"]: name for name, campaign in made.items()}


@pytest.mark.long
async def test_a_list_is_sorted_paged_totalled_and_exported_by_its_metrics(scene, campaigns, tag):
    async def listed(**query):
        page = await scene.get("/performance/campaigns", q=tag, **query)
        return [(campaigns[row["id"]], row["metrics"]["sent"]) for row in page["items"]], page["totals"][
            "sent"
        ]

    assert await listed() == ([("idle", 0), ("small", 1), ("big", 3)], 4)
    assert await listed(sort="-sent", limit=2) == ([("big", 3), ("small", 1)], 4)
    assert await listed(sort="-sent", limit=2, offset=2) == ([("idle", 0)], 4)
    assert await listed(sort="ctr", limit=1) == ([("big", 3)], 4)
    assert await listed(status="draft") == ([("idle", 0)], 0)
    assert await listed(status="archived") == ([], 0)
    assert await listed(to="2020-01-01", limit=1) == ([("idle", 0)], 0)
    an_hour = timedelta(hours=1)
    assert (await listed(before=(datetime.now(UTC) - an_hour).isoformat()))[1] == 0
    assert (await listed(before=(datetime.now(UTC) + an_hour).isoformat()))[1] == 4

    query = {"q": tag, "sort": "-sent", "columns": ["status", "sent", "ctr"]}
    exported = (await scene.admin.get("/performance/campaigns/export", params=query)).content.decode(
        "utf-8-sig"
    )
    assert list(csv.reader(io.StringIO(exported))) == [
        ["status", "sent", "ctr"],
        ["active", "3", "1.0"],
        ["active", "1", ""],
        ["draft", "0", ""],
    ]


async def page_of_campaigns(stores, **query):
    listing = performance.Performance(CAMPAIGNS, "campaign")
    async with stores.session() as session:
        return await listing.page(stores, session, listing.query(**query))


@pytest.mark.long
async def test_past_the_limit_a_list_keeps_its_metrics_but_has_no_totals_or_ranking(
    stores, campaigns, tag, monkeypatch
):
    monkeypatch.setattr(performance, "MAX_RANKED_ROWS", 2)
    page = await page_of_campaigns(stores, q=tag)
    assert ([row["metrics"].sent for row in page["items"]], page["totals"]) == ([0, 1, 3], None)
    with pytest.raises(TooLarge, match="3 rows match"):
        await page_of_campaigns(stores, q=tag, sort="-sent")


async def test_campaigns_are_still_listed_while_clickhouse_is_away(stack, scene):
    campaign = await scene.campaign()
    nowhere = type(stack.settings.clickhouse_url)(f"http://127.0.0.1:{free_port()}")
    async with Stores(stack.settings.model_copy(update={"clickhouse_url": nowhere})) as stores:
        page = await page_of_campaigns(stores, q=campaign["id"], sort="-clicks")
    assert [(row["name"], row["metrics"]) for row in page["items"]] == [(campaign["name"], None)]
