import io
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest

from core.currencies.importing import RateImport, read_rates
from core.errors import Invalid
from core.postbacks.records import Received, new_postback_id, postback_record
from core.stores.publishing import publish
from models.conversions import RawRequest

CLEAN = {("EUR", date(2026, 3, 4)): Decimal("1.085"), ("JPY", date(2026, 3, 25)): Decimal("0.0067")}


def rates(text, **options):
    return read_rates(io.BytesIO(text.encode()), "USD", RateImport(**options))


async def test_money_follows_the_dated_rates_as_they_are_added_corrected_and_removed(
    scene, network, stores, currency
):
    click, now = await network.click(), datetime.now(UTC)
    for days in (10, 2):
        request = RawRequest("GET", f"subid={click}&tid={days}&payout=10&currency={currency}")
        await publish(
            stores,
            [postback_record(Received(network.id, new_postback_id(now - timedelta(days=days)), request))],
        )
    early, late = (f"{now - timedelta(days=days):%F}" for days in (20, 5))
    assert [it["reason"] for it in await network.inbox()] == ["unknown_currency"] * 2

    rate = await scene.post("/exchange-rates", currency=currency.lower(), day=late, rate="1.1")
    await network.shows(1, "11.00", "0.00")

    file = {"file": f"Date;Currency;Rate\n{early};{currency};1,25\n{late};{currency};1,2\n".encode()}
    preview = (await scene.admin.post("/exchange-rates/import", files=file, data={"preview": "true"})).json()
    assert (preview["added"], preview["changed"], preview["sample"][0]["previous"]) == (1, 1, "1.10")
    assert (await scene.get("/exchange-rates", currency=currency))["total"] == 1
    await scene.admin.post("/exchange-rates/import", files=file)
    await network.shows(2, "24.50", "0.00")

    await scene.admin.patch(f"/exchange-rates/{rate['id']}", json={"rate": "1.0001"})
    await network.shows(2, "22.501", "0.00")
    await scene.admin.delete(f"/exchange-rates/{rate['id']}")
    await network.shows(2, "25.00", "0.00")
    assert [(it["payout"], it["currency"], it["value"]) for it in await network.inbox()] == [
        ("10.00", currency, "12.50")
    ] * 2


async def test_another_reporting_currency_converts_the_past_and_going_back_restores_it(
    scene, network, currency
):
    await network.send(f"subid={await network.click()}&payout=10")
    await network.shows(1, "10.00", "0.00")
    try:
        await scene.admin.put("/exchange-rates/reporting-currency", json={"currency": currency})
        await network.shows(0, "0.00", "0.00")
        await scene.post("/exchange-rates", currency="USD", day="2020-01-01", rate="0.5")
        await network.shows(1, "5.00", "0.00")
    finally:
        await scene.admin.put("/exchange-rates/reporting-currency", json={"currency": "USD"})
    await network.shows(1, "10.00", "0.00")


@pytest.mark.parametrize(
    "text",
    [
        "date,currency,rate\n2026-03-04,EUR,1.085\n2026-03-25,JPY,0.0067\n2026-03-25,USD,1\n",
        "\ufeffRates\r\n\r\nCCY;Day;FX Rate\r\neur;04.03.2026;1,085\r\n;;\r\njpy;25.03.2026;0,0067\r\n",
        "Date\tCurrency\tRate\tBase\n3/4/26\tEUR\t1.085\tusd\n3/25/26\tJPY\t6.7E-03\tusd\n",
    ],
)
def test_a_rate_file_reads_the_same_however_it_was_saved(text):
    assert rates(text) == CLEAN


def test_a_file_may_say_what_the_reporting_currency_buys():
    assert list(rates("date,currency,rate\n2026-03-04,EUR,0.8", inverted=True).values()) == [Decimal("1.25")]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("03/04/2026,EUR,1.1", "Line 2: '03/04/2026' could have the day or the month first"),
        ('2026-03-04,EUR,"1,085"', "Line 2: '1,085' could mean 1085 or 1.085"),
        ("2026-03-04,EUR,1,1", "Line 2 has more cells"),
        ("2026-03-04,EUR,0", "cannot be a rate"),
        ("2026-03-04,EUR,1.1\n2026-03-04,EUR,1.2", "Line 3: An earlier line gives EUR another rate"),
        ("2026-03-04,USD,1.1", "USD is the reporting currency"),
    ],
)
def test_a_doubtful_rate_file_is_refused_with_its_cause(rows, cause):
    with pytest.raises(Invalid, match=cause):
        rates(f"date,currency,rate\n{rows}")
