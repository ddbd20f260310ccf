from datetime import timedelta
from uuid import uuid4

import pytest
from playwright.async_api import expect

from core.delivery.identity import identity_of
from models.base import utc_now
from tests.scene import eventually, push_counts


async def convert(scene, network):
    """A push that is put off once, shown, clicked and paid for, beside one that fails."""
    buyer, refused = await scene.subscribers(2, subid="zone-7")
    buyer.subscription.script(503)
    refused.subscription.script(403)
    launch = await scene.launch()
    notification = await buyer.resolve(buyer.subscription.pushes[0])
    await buyer.show(notification)
    click_id, transaction = (await buyer.click(notification)).partition("click=")[2], uuid4().hex[:20]
    postback_id = await network.send(f"subid={click_id}&tid={transaction}&status=sale&payout=2.50")
    await scene.totals(clicks=1, conversions=1)
    return buyer, refused, launch, {"click": click_id, "transaction": transaction, "postback": postback_id}


async def test_every_kind_of_id_leads_to_the_same_chain_with_its_reasons(scene, network, system_settings):
    buyer, refused, launch, ids = await convert(scene, network)

    def has_the_click(trace):
        return trace["chains"][0]["steps"][-1]["postback"]["attribution"] == "click"

    [chain] = (await eventually(lambda: scene.get("/traces", q=ids["postback"]), has_the_click))["chains"]
    assert (chain["source_name"], chain["subid"]) == (scene.source["name"], "zone-7")
    assert chain["subscriber_id"] == buyer.subscription_id
    steps = chain["steps"]
    kinds = ["subscribed", "retry", "success", "resolved", "impression", "click", "counted"]
    assert [step["kind"] for step in steps] == kinds
    assert (steps[1]["reason"], steps[1]["http_status"], steps[2]["attempt"]) == ("service_error", 503, 2)
    assert {step["launch_id"] for step in steps[1:]} == {launch["id"]}
    assert (steps[5]["click_id"], steps[6]["postback"]["payout"]) == (ids["click"], "2.50")
    ids |= {"delivery": steps[1]["delivery_id"], "subscriber": buyer.subscription_id}
    for kind, id in ids.items():
        pasted = f" {id} " if kind == "transaction" else f" {id.upper()} "
        assert await scene.get("/traces", q=pasted) == {
            "matched": kind,
            "truncated": False,
            "chains": [chain],
        }

    await system_settings(subscriber_daily_cap=1)
    await scene.launch()
    [other] = (await scene.get("/traces", q=refused.subscription_id))["chains"]
    reasons = {step["kind"]: step["reason"] for step in other["steps"]}
    assert reasons == {"subscribed": "", "fail": "unauthorized", "skipped": "subscriber_daily_cap"}

    await network.send(f"subid=nonsense&tid={ids['transaction']}&status=sale&payout=1")
    await network.written()
    _, stray = (await scene.get("/traces", q=ids["transaction"]))["chains"]
    assert (stray["subscriber_id"], [step["reason"] for step in stray["steps"]]) == (None, ["unknown_click"])

    for text in (str(uuid4()), "f" * 32, "a" * 26, "' OR 1 = 1 --", "{text:UUID}"):
        assert await scene.get("/traces", q=text) == {"matched": None, "truncated": False, "chains": []}
    unsent = await scene.get("/traces", q=network.identity.click_id(launch["number"], 99))
    assert (unsent["matched"], unsent["chains"]) == ("click", [])


async def test_a_long_history_is_cut_and_a_push_whose_subscriber_is_gone_still_knows_its_source(scene, past):
    [id] = await past.subscribers(1, utc_now() - timedelta(days=1), "any")
    await past.pushes([id] * 30, utc_now())
    trace = await scene.get("/traces", q=id)
    assert (trace["truncated"], len(trace["chains"][0]["steps"])) == (True, 1 + 25)

    [push] = await past.pushes([str(uuid4())], utc_now())
    delivery_id = identity_of(past.stores.settings.identity_key).delivery_id(push.launch, push.row)
    [chain] = (await scene.get("/traces", q=str(delivery_id)))["chains"]
    assert (chain["subscriber_id"], chain["source_name"]) == (None, scene.source["name"])


@pytest.mark.long
async def test_an_operator_traces_a_sale_and_requeues_a_dead_letter(scene, network, console):
    buyer, refused, launch, ids = await convert(scene, network)
    page = console.page

    await console.open("/traces")
    await console.field("ID to trace").fill(ids["transaction"])
    await console.button("Trace").click()
    timeline = page.get_by_role("region", name="Timeline")
    await expect(timeline.get_by_role("listitem")).to_have_count(7)
    await expect(timeline).to_contain_text("The push service answered with an error of its own.")
    await expect(console.link(scene.source["name"])).to_be_visible()
    assert await console.serious_accessibility_findings() == []

    await console.open("/system")
    await expect(page.get_by_role("table", name="Stores").get_by_text(" ms")).to_have_count(5)
    await expect(page.get_by_role("table", name="Broker lag")).to_contain_text("tracking.events")
    letter = page.get_by_role("row").filter(has=console.link(f"Launch #{launch['number']}"))
    await expect(letter).to_contain_text("Unauthorized (HTTP 403)")
    assert await console.serious_accessibility_findings() == []
    await console.link("Requeue", letter).click()
    await expect(page.get_by_role("status", name="Preview")).to_contain_text("1 subscriber")
    await console.button("Start the job").click()
    await expect(console.dialog).to_contain_text("Completed")
    await expect(console.dialog).to_contain_text("1 of 1 subscriber")
    assert push_counts([buyer, refused]) == [1, 1]

    await console.open("/system/maintenance")
    snapshots = page.get_by_role("listitem", name="Snapshots")
    await console.button("Run now", snapshots).click()
    await expect(snapshots).to_contain_text("Last:")
    await expect(page.get_by_role("listitem", name="Retirement")).to_contain_text("Off")
