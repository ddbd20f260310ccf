"""`pushbooster demo` as a user starts it, twice in one folder."""

import asyncio
import json
import re
import time
from decimal import Decimal

import httpx
import pytest

from core.stores import Stores, clickhouse
from tests.demo.waiting import wait_until


@pytest.fixture(scope="module")
def api(starts):
    headers = {"Authorization": f"Bearer {starts[0].token()}"}
    with httpx.Client(base_url=f"{starts[0].admin_url}/api/v1", headers=headers, timeout=30) as client:
        yield client


def get(api, path, **query):
    return api.get(path, params=query).raise_for_status().json()


def campaign_id(api, name):
    [campaign] = get(api, "campaigns", q=name)["items"]
    return campaign["id"]


def test_the_first_start_prints_the_funnel_of_a_launch_to_10000_and_calls_it_simulated(starts, api):
    output = starts[1]
    printed = {
        label: int(count.replace(",", ""))
        for label, count in re.findall(r"^  (\w[\w ]*?) +([\d,]+) +[\d.]+%$", output, re.MULTILINE)
    }
    totals = get(api, "reports", campaign_id=campaign_id(api, "Morning Brief welcome"))["totals"]

    assert printed["Sent"] == totals["sent"] == 10_000
    assert printed["Accepted"] + printed["Found gone"] + printed["Refused"] == 10_000
    assert 0 < printed["Refused"] <= 25
    assert 0 < printed["Clicked"] < printed["Shown"] <= totals["impressions"] < printed["Accepted"]
    assert "SIMULATED" in output
    assert get(api, "settings")["simulated"] is True


def test_the_printed_link_names_a_completed_workflow(starts):
    stack, output, _ = starts
    [path] = re.findall(r"/namespaces/\S+", output)

    workflow = httpx.get(f"{stack.status()['temporal_url']}/api/v1{path}").json()

    assert workflow["workflowExecutionInfo"]["status"] == "WORKFLOW_EXECUTION_STATUS_COMPLETED"


def test_a_second_start_loads_nothing_again_and_prints_a_link_that_signs_in(starts, api):
    token = re.findall(r"#token=(\S+)", starts[2])[-1]

    assert "Subscribing" not in starts[2]
    assert get(api, "publishers")["total"] == 4
    assert get(api, "launches", campaign_id=campaign_id(api, "Morning Brief welcome"))["total"] == 1
    assert api.post("auth/link", json={"token": token}).status_code == 200


def test_every_past_launch_has_as_many_results_as_recipients(api):
    [first_live] = get(api, "launches", campaign_id=campaign_id(api, "Morning Brief welcome"))["items"]
    launches = get(api, "launches", created_to=first_live["created_at"], limit=500)["items"]
    rows = {row["launch_id"]: row for row in get(api, "reports", group_by="launch")["rows"]}

    assert len(launches) > 60
    for launch in launches:
        row = rows.get(launch["id"], {})
        outcomes = sum(row.get(name, 0) for name in ("success", "fail", "invalid_endpoints", "unknown"))
        assert launch["audience_total"] == row.get("sent", 0) == outcomes


def test_the_report_and_the_subscriber_list_agree(api):
    def agree():
        totals = get(api, "reports")["totals"]
        active = get(api, "subscribers", status="active")["total"]
        return totals["subscribed"] - totals["unsubscribed"] == active > 20_000

    # A newcomer may be in the list a moment before it is in the report.
    assert wait_until(agree)


def test_the_history_has_30_days_with_strong_and_weak_campaigns(api):
    days = get(api, "reports", group_by="day")["rows"]
    ctr = {row["campaign_name"]: row["ctr"] for row in get(api, "reports", group_by="campaign")["rows"]}

    assert sum(day["sent"] > 0 for day in days) >= 30
    assert ctr["City breaks, Europe"] > 5 * ctr["VPN annual plan"] > 0


def test_a_month_of_revenue_is_the_same_by_day_campaign_source_and_network(api):
    last = time.strftime("%F", time.gmtime(time.time() - 7 * 86_400))
    sums = {
        name: sum(Decimal(row["revenue"]) for row in get(api, "reports", group_by=name, to=last)["rows"])
        for name in ("day", "campaign", "source", "postback_config")
    }
    outcomes = {it["outcome"] for it in get(api, "postbacks")["reasons"]}

    assert set(sums.values()) == {Decimal(get(api, "reports", to=last)["totals"]["revenue"])} != {0}
    assert outcomes >= {"counted", "duplicate", "unresolved", "flagged"}


def test_the_simulated_network_reports_the_first_launchs_sales_through_the_route(api):
    welcome = campaign_id(api, "Morning Brief welcome")
    wait_until(lambda: get(api, "reports", campaign_id=welcome)["totals"]["conversions"])

    [postback] = get(api, "postbacks", campaign_id=welcome, outcome="counted", limit=1)["items"]
    request = get(api, f"postbacks/{postback['id']}")["request"]
    assert (request["address"], request["query"][:10]) == ("127.0.0.1", "token=***&")


def test_every_endpoint_is_at_the_demos_own_push_service(starts):
    stack = starts[0]

    async def origins():
        sql = "SELECT DISTINCT extract(endpoint, '^[a-z]+://[^/]+') FROM subscribers_current"
        async with Stores(stack.settings) as stores:
            return await clickhouse.select(stores, tuple[str], sql, {})

    port = json.loads((stack.data / "demo.json").read_text())["push_port"]
    assert asyncio.run(origins()) == [(f"http://127.0.0.1:{port}",)]


@pytest.mark.long
def test_subscribers_of_the_history_answer_a_users_launch_after_a_restart(api):
    id = campaign_id(api, "Cookware sale")
    api.patch(f"campaigns/{id}", json={"status": "active"}).raise_for_status()

    launch = api.post(f"campaigns/{id}/launches", json={}).raise_for_status().json()
    wait_until(lambda: get(api, f"launches/{launch['id']}")["status"] == "completed")
    wait_until(lambda: get(api, "reports", campaign_id=id)["totals"]["impressions"] > 100)

    totals = get(api, "reports", campaign_id=id)["totals"]
    assert totals["success"] > 1000
    assert get(api, "reports", campaign_id=id, country="US")["totals"]["sent"] == 500, "the sample's cap"
    assert totals["fail"] == totals["unknown"] == 0


def test_the_sample_site_keeps_its_address_and_serves_the_snippet_and_worker_of_its_source(starts, api):
    [url], [again] = (re.findall(r"Sample site +(\S+)", output) for output in starts[1:])
    [source] = get(api, "sources", q="Demo page")["items"]
    given = get(api, f"sources/{source['id']}/installation")

    assert url == again
    assert given["snippet"] in httpx.get(url).text
    assert httpx.get(httpx.URL(url).join(given["worker_path"])).text == given["worker_file"]


def test_each_subscriber_of_the_history_has_one_accepted_visit_among_many(api):
    [source] = get(api, "sources", q="Matchday")["items"]

    def totals_once_equal():
        totals = get(api, "reports", source_id=source["id"])["totals"]
        return totals["permission_accepted"] == totals["subscribed"] and totals

    totals = wait_until(totals_once_equal)
    assert totals["visits"] > totals["prompt_shown"] > totals["permission_denied"] > 0
    assert totals["subscribed"] >= 4800


def test_the_sequence_has_a_history_and_the_best_time_campaign_a_lift(api):
    [sequence] = get(api, "sequences", status="active")["items"]
    steps = get(api, "sequence-steps", sequence_id=sequence["id"], sort="after_seconds")["items"]
    figures = [get(api, "reports", campaign_id=step["campaign_id"])["totals"] for step in steps]
    best_time = f"campaigns/{campaign_id(api, 'Dinner ideas')}/best-time"

    assert figures[0]["sent"] > figures[1]["sent"] > figures[2]["sent"] > 1000 < figures[3]["sent"]
    assert Decimal(figures[0]["revenue"]) > 0
    assert get(api, f"{best_time}/report")["lift"]["verdict"] == "better"
    assert get(api, f"{best_time}/plan")["computed_at"]


def test_one_source_loses_money_and_the_ledger_has_what_the_reports_have(api):
    days = {"to": time.strftime("%F", time.gmtime(time.time() - 7 * 86_400)), "timezone": "UTC"}
    report = get(api, "reports", group_by="source", metrics="profit,cost,publisher_earnings", **days)
    accrued = get(api, "ledger-entries", kind=["earning", "reversal"], last_day=days["to"])["totals"]["USD"]

    assert Decimal(next(it for it in report["rows"] if it["source_name"] == "Clip Vault")["profit"]) < 0
    assert Decimal(report["totals"]["cost"]) == Decimal(
        get(api, "costs", last_day=days["to"])["totals"]["value"]
    )
    assert (
        abs(Decimal(accrued) - Decimal(report["totals"]["publisher_earnings"]))
        < Decimal("0.001")
        < Decimal(accrued)
    )
    assert get(api, "payments")["total"] == 2


def test_a_rule_has_paused_the_losing_source(starts, api):
    caught = {firing["subject_name"] for firing in get(api, "rule-firings", status="applied")["items"]}

    assert "A rule caught Clip Vault" in starts[1]
    assert "Clip Vault" in caught and "Daily Ledger" not in caught
    assert {source["name"] for source in get(api, "sources", status="paused")["items"]} == caught
