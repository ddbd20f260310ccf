import asyncio
from decimal import Decimal

import pytest

from core.payouts import accrual
from core.payouts.accrual import accrue
from tests.costs.books import day
from tests.moving.mover import csv_rows
from tests.scene import eventually


async def test_a_ledger_worked_out_by_hand(scene, books):
    german = await books.traffic(5, "DE", impressions=400, clicks=3)
    await books.traffic(5, "US", impressions=250, clicks=7)
    await books.traffic(3, "US", impressions=500, clicks=2)
    await books.postback(5, f"subid={german[0]}&tid=a&status=sale&payout=10")
    await books.postback(5, f"subid={german[1]}&tid=b&status=sale&payout=4.10")
    await books.postback(5, f"subid={german[2]}&tid=c&status=lead&payout=99")
    share = await books.rate("revenue_share", 30)
    await books.rate("per_click", "0.05", country="us")
    await books.rate("per_thousand_impressions", "1.20", back=4, source_id=books.source_id)
    await scene.post("/costs", rows=[{"source_id": books.source_id, "day": day(5), "amount": "6"}])
    await books.settle()
    # 30% of 14.10 and 7 clicks at 0.05; then 500 impressions at 1.20 a thousand.
    earned = [(day(5), "earning", "4.58"), (day(3), "earning", "0.60")]
    assert await books.entries() == earned
    assert await books.reported("publisher_earnings") == "5.18"
    assert await books.reported("profit") == "2.92"

    payment = (await books.pay("5", paid_on=day(1), reference="T-1")).json()
    await books.postback(2, f"subid={german[0]}&tid=a&status=rejected")
    await books.settle()
    assert await books.entries() == sorted(
        [*earned, (day(5), "reversal", "-3.00"), (day(1), "payment", "-5.00")]
    )
    assert await books.balances() == {"USD": "-2.82"}

    await scene.patch(f"/payout-rates/{share['id']}", amount=50)
    await scene.post(f"/payments/{payment['id']}/void")
    await scene.post("/ledger-entries", publisher_id=books.publisher_id, amount="-0.25", note="Fee")
    await books.settle()
    [balance] = (await scene.get("/balances", publisher_id=books.publisher_id))["items"]
    assert [balance[name] for name in ("earned", "adjusted", "paid", "balance")] == [
        "3.00",
        "-0.25",
        "0.00",
        "2.75",
    ]
    assert await books.reported("publisher_earnings") == "3.00"
    export = await scene.admin.get("/ledger-entries/export", params={"publisher_id": books.publisher_id})
    assert sum(Decimal(row["amount"]) for row in csv_rows(export)) == Decimal("2.75")

    for rate in (await scene.get("/payout-rates", publisher_id=books.publisher_id))["items"]:
        await scene.admin.delete(f"/payout-rates/{rate['id']}")
    await books.settle()
    assert await books.balances() == {"USD": "-0.25"}


async def test_a_new_subscriber_earns_once_however_often_it_subscribes(scene, books):
    await books.rate("per_subscriber", "0.015")
    browser, _ = await scene.subscribers(2)
    await browser.subscribe(scene.service)
    await scene.totals(unique_subscribed=2)
    await books.settle()
    assert await books.balances() == {"USD": "0.03"}


async def test_earnings_accrue_once_when_passes_overlap_or_die_half_way(books, stores, monkeypatch):
    await books.rate("per_click", "0.10")
    await books.traffic(6, "DE", clicks=3)
    await books.traffic(4, "DE", clicks=5)
    post = accrual._post_differences

    async def die_after_posting(*arguments):
        await post(*arguments)
        await (await arguments[0].connection()).exec_driver_sql(
            "SELECT pg_terminate_backend(pg_backend_pid())"
        )

    with monkeypatch.context() as patch:
        patch.setattr(accrual, "_post_differences", die_after_posting)
        # The worker may get there first, so there has to be something that no pass can have noted.
        patch.setattr(accrual.Earner, "terms_on", lambda *_: ["changed"])
        with pytest.raises(Exception, match="connection"):
            await books.settle()
    await asyncio.gather(*(accrue(stores) for _ in range(4)))
    assert await books.entries() == [(day(6), "earning", "0.30"), (day(4), "earning", "0.50")]


async def test_the_worker_accrues_by_itself(books):
    await books.traffic(2, "DE", clicks=2)
    await books.rate("per_click", "0.10")
    await eventually(books.balances, lambda seen: seen == {"USD": "0.20"})


@pytest.mark.long
async def test_another_reporting_currency_converts_costs_and_leaves_the_ledger_alone(scene, books, currency):
    third, new = currency, f"Y{currency[1:]}"
    await scene.post("/exchange-rates", currency=third, day=day(30), rate="1.5")
    await scene.post("/exchange-rates", currency=third, day=day(4), rate="3")
    clicks = await books.traffic(5, "DE", clicks=2)
    await books.traffic(5, "US", clicks=4)
    await books.postback(5, f"subid={clicks[0]}&tid=a&status=sale&payout=10")
    await books.postback(5, f"subid={clicks[1]}&tid=b&status=lead")
    await books.postback(3, f"subid={clicks[1]}&tid=b&status=sale&payout=2&currency={third}")
    await books.dsp_sale(5, "DE", "2")
    await books.rate("revenue_share", 50)
    await books.rate("per_click", "0.25", country="US")
    await scene.post("/costs", rows=[{"source_id": books.source_id, "day": day(5), "amount": "6"}])
    await books.settle()
    await books.pay("4", paid_on=day(1))
    # Half of 10, of 2 at the rate of 3 and of the DSP's 2, and 4 clicks at 0.25.
    entries = [(day(5), "earning", "10.00"), (day(1), "payment", "-4.00")]
    assert await books.entries() == entries

    async def once_revenue_is(revenue):
        await eventually(lambda: books.reported("revenue"), lambda seen: seen == revenue)
        await books.settle()
        return await books.entries(), await books.reported("cost")

    try:
        await scene.admin.put("/exchange-rates/reporting-currency", json={"currency": new})
        assert await once_revenue_is("0.00") == (entries, "0.00")
        await scene.post("/exchange-rates", currency="USD", day="2020-01-01", rate="0.5")
        await scene.post("/exchange-rates", currency=third, day="2020-01-01", rate="7")
        assert await once_revenue_is("20.00") == (entries, "3.00")
        await books.postback(2, f"subid={clicks[0]}&tid=a&status=rejected")
        entries.insert(1, (day(5), "reversal", "-5.00"))
        assert await once_revenue_is("15.00") == (entries, "3.00")
    finally:
        await scene.admin.put("/exchange-rates/reporting-currency", json={"currency": "USD"})
    assert await once_revenue_is("8.00") == (entries, "6.00")
    assert await books.balances() == {"USD": "1.00"}


async def test_a_payment_is_not_recorded_twice_or_above_the_balance_by_mistake(scene, books):
    await scene.post("/ledger-entries", publisher_id=books.publisher_id, amount="9.996", note="Opening")
    both = await asyncio.gather(books.pay("10"), books.pay("10"))
    assert sorted(answer.status_code for answer in both) == [201, 409]
    payment = (await books.pay("1", advance=True, reference="ab-1")).json()
    assert (await books.pay("1", advance=True, reference="AB-1")).json()["error"]["code"] == "duplicate"
    voids = await asyncio.gather(*(scene.admin.post(f"/payments/{payment['id']}/void") for _ in range(2)))
    assert sorted(answer.status_code for answer in voids) == [200, 409]
    assert await books.balances() == {"USD": "-0.004"}


async def test_a_rate_that_cannot_be_meant_is_refused_at_its_field(scene, new_scene, books):
    await books.rate("per_click", "1", back=0)
    sound = {"publisher_id": books.publisher_id, "model": "revenue_share", "amount": 5, "country": "FR"}
    for field, fault in {
        "amount": {"amount": 101},
        "source_id": {"source_id": (await new_scene()).source["id"]},
        "effective_to": {"effective_to": day(9)},
        "effective_from": {"country": "", "effective_from": day(0)},
        "currency": {"currency": "QQQQ"},
    }.items():
        answer = await scene.admin.post("/payout-rates", json=sound | fault)
        assert [it["field"] for it in answer.json()["error"]["fields"]] == [field]
