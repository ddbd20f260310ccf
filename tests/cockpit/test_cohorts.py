"""Cohorts of the ledger, as they looked at noon on its last day."""

from datetime import date, datetime
from decimal import Decimal
from uuid import uuid4

import pytest
from msgspec.structs import replace
from sqlalchemy import delete

from core.cohorts import running
from core.cohorts.query import CohortQuery
from core.reports.freezing import freeze_before
from core.reports.rollup import refresh_reports
from core.stores.clickhouse import execute
from models.stale_buckets import ReportFreeze


@pytest.fixture
def cohorts(ledger, stores, monkeypatch):
    monkeypatch.setattr(running, "utc_now", lambda: datetime.fromisoformat(ledger.at(10, "12:00")))

    async def read(**asked):
        query = {
            "from": ledger.day(1),
            "timezone": "UTC",
            "source_id": [ledger.good.scene.source["id"]],
            **asked,
        }
        async with stores.session() as session:
            answer = await running.run_cohorts(stores, session, CohortQuery.model_validate(query))
        return answer.model_dump(mode="json")

    return read


def by_day(row, name):
    return [day and day[name] for day in row["days"]]


async def test_days_count_the_dates_that_have_finished_them_and_are_blank_beyond(ledger, cohorts):
    answer = await cohorts(group_by="day", days=[0, 1, 3, 6, 7])
    assert {row["day"]: by_day(row, "revenue") for row in answer["rows"]} == {
        ledger.day(4): ["2.00", "6.10", "6.10", "16.10", None],
        ledger.day(9): ["0.00", "6.00", None, None, None],
        ledger.day(10): ["0.00", None, None, None, None],
    }
    assert [by_day(row, "running")[:2] for row in answer["rows"]] == [
        [False, False],
        [False, True],
        [True, None],
    ]
    assert [row["payback_day"] for row in answer["rows"]] == [5, 1, None]
    totals = answer["totals"]
    assert by_day(totals, "subscribers") == [6, 4, 4, 4, None]
    assert by_day(totals, "cost") == ["10.50", "8.00", "8.00", "8.00", None]
    assert by_day(totals, "worth") == ["0.30", "1.3725", "1.3725", "3.6225", None]
    assert by_day(totals, "unsubscribe_rate") == [0, 0, 0.25, 0.25, None]
    assert [day["ltv"] for day in answer["curve"]] == ["0.333333", *["1.525"] * 4, "4.025", "4.025"]

    # Every grouping ends at the report's own figures.
    report = (await ledger.good.scene.report())["totals"]
    names = ("cost", "revenue", "publisher_earnings", "profit")
    assert [report[name] for name in names] == ["11.75", "22.10", "2.21", "8.14"]
    for group_by in ("", "source,subid", "week,country,device", "month,publisher,browser", "token1"):
        answer = await cohorts(group_by=group_by)
        assert answer["totals"]["roi"] == pytest.approx(report["roi"])
        for name in names:
            assert sum(Decimal(row[name]) for row in answer["rows"]) == Decimal(report[name]), (
                group_by,
                name,
            )

    async def order(sort):
        return [int(row["day"][-2:]) for row in (await cohorts(group_by="day", sort=sort))["rows"]]

    assert await order("-ltv_day_1") == [9, 4, 10]
    assert await order("roi_day_1") == [4, 9, 10]
    assert await order("-roi") == [9, 4, 10]
    assert await order("-revenue") == [4, 9, 10]
    assert await order("-day") == [10, 9, 4]
    second_page = await cohorts(group_by="day", limit=1, offset=1)
    assert (second_page["total"], [row["day"] for row in second_page["rows"]]) == (3, [ledger.day(9)])
    assert (await cohorts(country=["us"]))["totals"]["profit"] == "-5.00"
    assert (await cohorts(subid=["nobody"]))["curve"] == []

    # At 08:00 UTC it is still the day before in Honolulu, and at 09:00 too.
    island = await cohorts(group_by="day", timezone="Pacific/Honolulu", days=[0, 1])
    assert (island["rows"][0]["day"], by_day(island["rows"][0], "revenue")) == (
        ledger.day(3),
        ["2.00", "6.10"],
    )


async def test_reversals_and_returns_count_and_imported_subscribers_do_not(ledger, cohorts, stores):
    good, [sale] = ledger.good, ledger.winner["creatives"]
    good.convert(ledger.at(9), ledger.first, sale, "10.00", "rejected", id=ledger.large)
    ledger.change(good, 9, ledger.leaver, "resubscribed")
    since = ledger.first.subscribed_at + 60
    imported = replace(ledger.first, subscribed_at=since)
    good.convert(ledger.at(6), imported, sale, "900.00")
    ledger.change(good, 6, imported, "invalidated")
    row = f"('{uuid4()}', '{imported.source_id}', 'unsubscribed', {since}, 'a file')"
    columns = "subscriber_id, source_id, status, subscribed_at, import_id"
    await execute(stores, f"INSERT INTO subscribers_current ({columns}) VALUES {row}", {})
    await good.settle()

    totals = (await cohorts(to=ledger.day(4), days=[3, 5]))["totals"]
    assert (totals["subscribers"], totals["revenue"], totals["payback_day"]) == (4, "6.10", None)
    assert by_day(totals, "unsubscribe_rate") == [0.25, 0]


# Freezing reaches every earlier day, so this ledger lies before all other tests' facts.
@pytest.mark.parametrize("ledger", [2000], indirect=True)
@pytest.mark.long
async def test_figures_outlast_the_events_that_earned_them(ledger, cohorts, stores):
    good, [sale] = ledger.good, ledger.winner["creatives"]
    await good.pay("per_click", "0.50", ledger.day(1), country="DE")
    await good.pay("per_subscriber", "0.07", ledger.day(1), country="US")
    good.track(ledger.at(5), ledger.first, sale, "click")
    await good.store()
    columns = "launch, row, kind, at, campaign_id, creative_id, subscriber_id, profile"
    fifth = f"launch = {good.launch} AND toDate(at) = '{ledger.day(5)}'"
    sold = f"SELECT {columns}, 0.25, 1 FROM tracking_events WHERE {fifth}"
    await execute(stores, f"INSERT INTO dsp_events ({columns}, amount, rate) {sold}", {})
    good.send(ledger.at(5), ledger.first, sale)
    await good.store()
    await refresh_reports(stores)
    # Now from the events themselves, and then from the copy that settling makes.
    before = await cohorts(group_by="day,subid", days=[0, 1, 5], sort="-revenue")
    await good.settle()
    assert await cohorts(group_by="day,subid", days=[0, 1, 5], sort="-revenue") == before
    # The first cohort clicked on the 4th, 5th, 9th and 10th.
    assert by_day(before["rows"][0], "publisher_earnings") == ["0.50", "1.00", "1.50"]
    assert by_day(before["rows"][0], "revenue") == ["2.00", "6.35", "16.35"]
    report = (await good.scene.report())["totals"]
    assert before["totals"]["publisher_earnings"] == report["publisher_earnings"] == "2.07"

    try:
        await freeze_before(stores, date.fromisoformat(ledger.day(10)))
        for table in ("push_attempts", "tracking_events", "dsp_events"):
            await execute(
                stores, f"DELETE FROM {table} WHERE launch = {good.launch} AND at < '{ledger.day(10)}'", {}
            )
        await good.settle()
        assert await cohorts(group_by="day,subid", days=[0, 1, 5], sort="-revenue") == before
    finally:
        async with stores.postgres.begin() as connection:
            await connection.execute(delete(ReportFreeze))


@pytest.mark.parametrize(
    ("path", "asked", "cause"),
    [
        ("/cohorts", {"group_by": "campaign"}, "group_by"),
        ("/cohorts", {"days": 366}, "365"),
        ("/cohorts", {"sort": "ltv_day_2"}, "`sort`"),
        ("/cohorts", {"from": "2020-02-02", "to": "2020-02-01"}, "earlier"),
        ("/cohorts/export", {"columns": "subid"}, "no column 'subid'"),
    ],
)
async def test_a_wrong_question_is_refused_with_its_cause(admin, path, asked, cause):
    answer = await admin.get(path, params=asked)
    assert answer.status_code == 422 and cause in answer.json()["error"]["message"], answer.text
