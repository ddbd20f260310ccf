"""Random facts, costs and rates: every grouping adds up, and no choice of aggregate changes an answer."""

from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import get_args
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.reports import spans, swapping
from core.reports.query import ReportQuery
from core.reports.running import run_report
from core.reports.summaries import Coverage
from core.reports.vocabulary import Dimension

ZONES = ("UTC", "Asia/Kolkata", "Asia/Kathmandu", "America/New_York", "Pacific/Kiritimati", "Etc/GMT+12")
# New York's clocks go back on the third day.
FIRST = datetime(2023, 11, 3, tzinfo=UTC)
SUMS = ["sent", "clicks", "subscribed", "revenue", "cost", "publisher_earnings", "profit"]
COUNTRIES, SUBIDS = ("DE", "IN", "US", ""), ("a", "b", "c", "")


class Model:
    """Fills a world, and says in fractions where each cost belongs."""

    def __init__(self, world, random, creatives):
        self.world, self.random, self.creatives = world, random, creatives
        self.joins, self.sends, self.costs = [], [], []

    def happen(self, count):
        choose, world = self.random.choice, self.world
        for _ in range(count):
            at = FIRST + timedelta(seconds=self.random.randrange(5 * 86_400))
            person = world.person(
                choose(COUNTRIES), choose(SUBIDS), choose(("mobile", "desktop")), choose("tu")
            )
            creative, kind = choose(self.creatives), choose(("join", "send", "click", "impression", "sale"))
            if kind == "join":
                world.join(at, person)
                self.joins.append((at, person))
            elif kind == "send":
                world.send(at, person, creative)
                self.sends.append((at, creative["campaign_id"]))
            elif kind == "sale":
                world.convert(at, person, creative, self.amount())
            else:
                world.track(at, person, creative, kind)

    def amount(self):
        return f"{Decimal(self.random.randrange(1, 10**8)) / 10**6:f}"

    async def spend(self, zone):
        choose, rows = self.random.choice, []
        for day in range(-1, 7):
            for subid in self.random.sample(("", "a", "b", "nobody"), 2):
                row = {"day": f"{FIRST + timedelta(days=day):%F}", "amount": self.amount(), "subid": subid}
                row["country"] = choose((None, None, "DE", "FR"))
                row["campaign_id"] = choose((None, None, choose(self.creatives)["campaign_id"]))
                rows.append(row)
        self.costs += [(zone, row) for row in rows]
        await self.world.spend(zone, *rows)

    def cost_by_campaign_and_country(self):
        cells = Counter()
        for zone, row in self.costs:
            day = date.fromisoformat(row["day"])
            start, end = (datetime.combine(day + timedelta(days=n), time(), ZoneInfo(zone)) for n in (0, 1))
            countries = [
                it.country
                for at, it in self.joins
                if start <= at < end
                and row["subid"] in ("", it.subid)
                and row["country"] in (None, it.country)
            ] or [row["country"] or ""]
            campaigns = [
                id for at, id in self.sends if start <= at < end and row["campaign_id"] in (None, id)
            ] or [row["campaign_id"]]
            for campaign in campaigns:
                for country in countries:
                    cells[campaign, country] += Fraction(row["amount"]) / len(campaigns) / len(countries)
        return cells


@pytest.mark.parametrize("seed", range(2))
async def test_every_grouping_adds_up_to_the_same_totals(world, stores, monkeypatch, seed):
    random, source_id = Random(seed), world.scene.source["id"]
    creatives = [it for _ in range(2) for it in (await world.scene.campaign({}, {}))["creatives"]]
    model = Model(world, random, creatives)
    model.happen(500)
    for zone in random.sample(ZONES, 3):
        await model.spend(zone)
    await world.pay("revenue_share", "33.333333", "2023-11-01")
    await world.pay("per_thousand_impressions", "0.123457", "2023-11-05", country="IN")
    await world.pay("per_subscriber", "0.07", "2023-11-06", source_id=source_id)
    await world.settle()
    # Late facts, for days that are by now large enough to be linked and not copied.
    monkeypatch.setattr(swapping, "COPIED_ROWS", 0)
    model.happen(30)
    await world.settle()

    async def report(coverage=None, **asked):
        query = ReportQuery(source_id=[source_id], metrics=SUMS, limit=10_000, **asked)
        async with stores.session() as session:
            return await run_report(stores, session, query, coverage)

    async def check(totals, **asked):
        found = await report(**asked)
        assert found.totals == totals, asked
        added = {name: sum(Fraction(getattr(row, name)) for row in found.rows) for name in SUMS}
        assert added == {name: Fraction(getattr(totals, name)) for name in SUMS}, asked
        return found

    whole = (await report()).totals
    assert whole.cost == sum(Decimal(row["amount"]) for _, row in model.costs)
    assert (whole.sent, whole.subscribed) == (len(model.sends), len(model.joins))
    assert whole.publisher_earnings > 0
    dimensions = get_args(Dimension)
    for name in dimensions[seed::2]:
        await check(whole, group_by=[name], timezone=random.choice(ZONES))

    cells = (await check(whole, group_by=["campaign", "country"])).rows
    expected = model.cost_by_campaign_and_country()
    for row in cells:
        own = expected.pop((row.campaign_id and str(row.campaign_id), row.country), 0)
        assert abs(Fraction(row.cost) - own) < Fraction(1, 10_000)
    assert not expected

    start = FIRST + timedelta(seconds=random.randrange(86_400))
    for narrowing in (
        {"first_day": date(2023, 11, 4), "last_day": date(2023, 11, 6), "timezone": "UTC"},
        {"first_day": date(2023, 11, 4), "timezone": "America/New_York", "country": ["DE", "IN"]},
        {"start": start, "end": start + timedelta(hours=77), "campaign_id": [creatives[0]["campaign_id"]]},
        {"creative_id": [creatives[3]["id"]], "subid": ["a"], "timezone": "Asia/Kathmandu"},
    ):
        totals = (await report(**narrowing)).totals
        for size in (1, 2, 3):
            asked = {
                "group_by": random.sample(
                    ("day", "campaign", "creative", "subid", "country", "device", "token1"), size
                ),
                **narrowing,
            }
            assert await check(totals, **asked) == await report(Coverage(0, tiers=()), **asked)


SPANS = st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60)), max_size=8).map(spans.merged)


def seconds(some):
    return {second for span in some for second in range(*span)}


@given(SPANS, SPANS, st.integers(1, 7))
def test_spans_behave_as_sets_of_seconds(one, other, size):
    assert seconds(spans.without(one, other)) == seconds(one) - seconds(other)
    assert seconds(spans.whole(one, size)) == {
        it for it in seconds(one) if set(range(it - it % size, it - it % size + size)) <= seconds(one)
    }
    fewer = spans.at_most(size, one)
    assert len(fewer) == min(size, len(one))
    assert seconds(fewer) >= seconds(one)
