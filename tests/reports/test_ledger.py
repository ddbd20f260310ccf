"""A few days worked out by hand. Berlin's 31 March 2024 has 23 hours, and Kolkata is 5:30 ahead of UTC.

Subscribers, in UTC            Berlin's 31st: 30.00   Kolkata's 1st, subid b: 7.00
    30th 23:00:00  DE  a  mobile        10.00
    31st 12:00:00  DE  a  desktop       10.00
    31st 21:59:59  IN  b  mobile        10.00                   3.50
    31st 22:00:00  IN  b  mobile                                3.50

Kolkata's 1st also has 2.00 for a subid that brought nobody. On Berlin's 31st campaign X made three sends and
Y one. On Kolkata's 1st only Y sent. The publisher gets a tenth of revenue, but in India 0.05 a click.
"""

import pytest

from core.reports.earnings import basis_fingerprints, earning_basis
from tests.reports.world import moment, table
from tests.scene import eventually

COST = "cost,spread_cost,unallocated_cost"
MONEY = "revenue,cost,publisher_earnings,profit"
BERLIN, KOLKATA = "Europe/Berlin", "Asia/Kolkata"


@pytest.fixture
async def ledger(world):
    world.x1, world.x2 = x1, x2 = (await world.scene.campaign({}, {}))["creatives"]
    [world.y] = [y] = (await world.scene.campaign())["creatives"]
    world.german = german = world.person("DE", "a")
    indian = world.person("IN", "b")
    world.join("2024-03-30T23:00:00Z", german)
    world.join("2024-03-31T12:00:00Z", world.person("DE", "a", "desktop"))
    world.join("2024-03-31T21:59:59Z", indian)
    world.join("2024-03-31T22:00:00Z", indian)
    for creative in (x1, x1, x2):
        world.send("2024-03-31T10:00Z", german, creative)
        world.track("2024-03-31T10:01Z", german, creative, "impression")
    world.track("2024-03-31T10:05Z", german, x1, "click")
    for at in ("2024-03-31T20:00Z", "2024-04-01T10:00Z"):
        world.send(at, indian, y)
        world.track(at, indian, y, "impression")
        world.track(at, indian, y, "click")
    world.track("2024-04-01T10:00Z", indian, y, "bot_click")
    world.send("2024-04-01T18:30Z", indian, x2, "retry", 429)
    world.send("2024-04-01T18:30Z", indian, x2, "fail", 503)
    world.send("2024-04-01T18:30Z", indian, x2, "gone", 410)
    world.sale = world.convert("2024-04-01T09:00Z", german, x1, "50", clicked_at="2024-03-31T10:05Z")
    world.convert("2024-03-31T21:00Z", indian, y, "12.34")
    world.convert("2024-03-31T21:00Z", german, y, "99", "rejected")
    world.convert("2024-03-31T21:00Z", german, y, "5", "pending")
    await world.spend(BERLIN, {"day": "2024-03-31", "amount": "30"})
    by_subid = (
        {"day": "2024-04-01", "subid": subid, "amount": it} for subid, it in (("b", "7"), ("dead", "2"))
    )
    await world.spend(KOLKATA, *by_subid)
    await world.pay("revenue_share", "10", "2024-03-01")
    await world.pay("per_click", "0.05", "2024-03-01", country="IN")
    await world.settle()
    return world


async def test_the_api_and_the_export_match_the_ledger_to_the_cent(ledger):
    x, y = ledger.x1["campaign_id"], ledger.y["campaign_id"]
    totals = (await ledger.scene.report())["totals"]
    expected = {
        **{"revenue": "62.34", "payout": "62.34", "pending_revenue": "5.00", "cost": "39.00"},
        **{"publisher_earnings": "5.10", "profit": "18.24", "epc": "20.78", "rpm": "12468.00"},
        **{
            "cost_per_subscriber": "9.75",
            "revenue_per_subscriber": "15.585",
            "profit_per_subscriber": "4.56",
        },
        **{"roi": pytest.approx(18.24 / 39), "roas": pytest.approx(62.34 / 39), "cvr": pytest.approx(2 / 3)},
        **{"sent": 8, "throttled": 1, "service_errors": 1, "bot_clicks": 1, "clicks": 3},
        **{"success_rate": 0.625, "fail_rate": 0.125, "invalid_rate": 0.125, "opt_in_rate": None},
    }
    assert {name: totals[name] for name in expected} == expected

    tables = {
        ("country", MONEY, "UTC"): {
            "DE": ("50.00", "20.00", "5.00", "25.00"),
            "IN": ("12.34", "17.00", "0.10", "-4.76"),
            "": ("0.00", "2.00", "0.00", "-2.00"),
        },
        ("campaign", MONEY, "UTC"): {
            x: ("50.00", "22.50", "5.00", "22.50"),
            y: ("12.34", "16.50", "0.10", "-4.26"),
        },
        ("day", MONEY, BERLIN): {
            "2024-03-31": ("12.34", "33.50", "0.05", "-21.21"),
            "2024-04-01": ("50.00", "5.50", "5.05", "39.45"),
        },
        ("day", MONEY, KOLKATA): {
            "2024-03-31": ("0.00", "20.00", "0.00", "-20.00"),
            "2024-04-01": ("62.34", "19.00", "5.10", "38.24"),
        },
        ("day", "cost", "UTC"): {"2024-03-30": "10.00", "2024-03-31": "27.00", "2024-04-01": "2.00"},
        ("creative", "cost", "UTC"): {
            ledger.x1["id"]: "15.00",
            ledger.x2["id"]: "7.50",
            ledger.y["id"]: "16.50",
        },
        ("subid", COST, "UTC"): {
            "a": ("20.00", "20.00", "0.00"),
            "b": ("17.00", "10.00", "0.00"),
            "dead": ("2.00", "0.00", "0.00"),
        },
        ("device", COST, "UTC"): {
            "mobile": ("27.00", "27.00", "0.00"),
            "desktop": ("10.00", "10.00", "0.00"),
            "": ("2.00", "0.00", "2.00"),
        },
        ("source", COST, "UTC"): {ledger.scene.source["id"]: ("39.00", "0.00", "0.00")},
        ("campaign,country", COST, "UTC"): {
            (x, "DE"): ("15.00", "15.00", "0.00"),
            (x, "IN"): ("7.50", "7.50", "0.00"),
            (y, "DE"): ("5.00", "5.00", "0.00"),
            (y, "IN"): ("9.50", "9.50", "0.00"),
            (y, ""): ("2.00", "0.00", "2.00"),
        },
    }
    for (group_by, metrics, zone), rows in tables.items():
        assert await ledger.by(group_by, metrics, timezone=zone) == rows
        exported = await ledger.export(group_by=group_by, metrics=metrics, timezone=zone)
        assert table(exported, group_by, metrics) == rows

    assert await ledger.by("country", "cost", campaign_id=x) == {"DE": "15.00", "IN": "7.50"}
    assert await ledger.by("country", "roi,epc", country="DE") == {"DE": (1.25, "50.00")}
    assert (await ledger.by("subid", "cost,epc,cost_per_subscriber"))["dead"] == ("2.00", None, None)
    networks = (await ledger.scene.report(group_by="affiliate_network"))["rows"]
    assert table(networks, "postback_config", "revenue,unallocated_cost") == {
        ledger.config_id: ("62.34", "0.00"),
        None: ("0.00", "39.00"),
    }
    by_click = await ledger.by("day", "revenue,publisher_earnings", timezone=BERLIN, revenue_date="click")
    assert by_click == {"2024-03-31": ("62.34", "5.05"), "2024-04-01": ("0.00", "0.05")}
    assert await ledger.by("weekday", "clicks", timezone=KOLKATA) == {7: 1, 1: 2}
    assert await ledger.by("week,month", "sent") == {("2024-03-25", "2024-03-01"): 4, ("2024-04-01",) * 2: 4}

    chosen = await ledger.export(group_by="country", columns="profit,country", sort="profit")
    assert [list(row.values()) for row in chosen] == [["-4.76", "IN"], ["-2.00", ""], ["25.00", "DE"]]
    assert (await ledger.scene.report(metrics="profit"))["totals"] == {"profit": "18.24"}

    # To the second, though the aggregates hold quarter hours.
    window = {"start": "2024-03-31T10:01:00Z", "end": "2024-03-31T22:00:00Z"}
    assert await ledger.by("country", "sent,impressions,subscribed,cost", **window) == {
        "DE": (0, 3, 1, "10.00"),
        "IN": (1, 1, 1, "13.50"),
    }

    first = {"from": "2024-04-01", "to": "2024-04-01", "timezone": BERLIN, "compare": True}
    compared = await ledger.scene.report(group_by="day", metrics="profit", **first)
    assert compared["rows"] == [{"day": "2024-04-01", "profit": "39.45", "previous": {"profit": "-21.21"}}]
    assert (compared["totals"], compared["previous_totals"]) == ({"profit": "39.45"}, {"profit": "-21.21"})
    hours = await ledger.export(
        group_by="hour", columns="hour,sent,previous_sent", before="2024-04-01T11:00Z", **first
    )
    assert hours == [{"hour": "2024-04-01T12:00:00+02:00", "sent": "1", "previous_sent": "3"}]


async def test_late_facts_restated_costs_reversals_and_new_rates_reach_the_report_by_themselves(
    ledger, stores
):
    async def shows(group_by, metrics, rows):
        await eventually(lambda: ledger.by(group_by, metrics), lambda seen: seen == rows, 60)

    async def fingerprints():
        async with stores.session() as session:
            found = await basis_fingerprints(stores, session)
        return [found[moment(f"2024-{day}").date()] for day in ("03-30", "04-01")]

    before = await fingerprints()
    ledger.join("2024-04-01T03:00Z", ledger.person("BR", "dead"))
    ledger.convert("2024-04-01T09:00Z", ledger.german, ledger.x1, "0", "rejected", id=ledger.sale)
    await ledger.store()
    await ledger.spend(BERLIN, {"day": "2024-03-31", "amount": "10", "campaign_id": ledger.x1["campaign_id"]})
    await ledger.pay("per_thousand_impressions", "0.0125", "2024-03-31", country="DE")
    await ledger.pay("per_subscriber", "0.40", "2024-04-01", source_id=ledger.scene.source["id"])

    rows = {"BR": ("2.00", "0.40"), "DE": ("6.666666", "0.0000375"), "IN": ("10.333334", "0.05")}
    await shows("country", "cost,publisher_earnings", rows)
    x, y = ledger.x1["campaign_id"], ledger.y["campaign_id"]
    await shows("campaign", COST, {x: ("10.00", "0.00", "0.00"), y: ("9.00", "9.00", "0.00")})
    await shows("subid", "publisher_earnings", {"dead": "0.40", "a": "0.0000375", "b": "0.05"})

    assert [old == new for old, new in zip(before, await fingerprints(), strict=True)] == [True, False]
    async with stores.session() as session:
        basis = await earning_basis(stores, session, *[moment("2024-04-01").date()] * 2)
    own = sorted(
        (it.country, *map(float, it[4:])) for it in basis if str(it.source_id) == ledger.scene.source["id"]
    )
    assert own == [("BR", 0, 0, 0, 1, 0.4), ("IN", 0, 1, 1, 0, 0)]


async def test_active_subscribers_are_counted_on_request_and_only_by_what_a_subscriber_has(world):
    for subid in ("a", "a", "b"):
        await world.scene.stored(await world.scene.subscriber(subid=subid))
    long_ago = {"from": "2020-01-01", "to": "2020-01-01"}
    assert await world.by("subid", "active_subscribers", **long_ago) == {"a": 2, "b": 1}
    assert "active_subscribers" not in (await world.scene.report())["totals"]
    by_campaign = await world.scene.report(group_by="campaign", metrics="active_subscribers")
    assert by_campaign["totals"] == {"active_subscribers": None}


@pytest.mark.parametrize(
    ("path", "parameters", "cause"),
    [
        ("/reports", {"metrics": "sent,luck"}, "no metric 'luck'"),
        ("/reports", {"compare": True}, "needs `from` or `start`"),
        ("/reports", {"from": "2024-01-01", "start": "2024-01-01T00:00Z"}, "in place of"),
        ("/reports", {"start": "2024-01-02T00:00Z", "end": "2024-01-01T00:00Z"}, "earlier"),
        ("/reports/export", {"columns": "country"}, "no column 'country'"),
    ],
)
async def test_a_bad_option_is_refused_with_its_cause(admin, path, parameters, cause):
    answer = await admin.get(path, params=parameters)
    assert (answer.status_code, cause in answer.json()["error"]["message"]) == (422, True)
