"""The rule that turns sums by age into a cohort's days."""

from collections import defaultdict
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from core.cohorts.figures import Sums, follow, summarise

# A date's age today, the age at which something happened to it, and that thing's cents.
EVENTS = st.lists(
    st.tuples(st.integers(0, 12), st.integers(0, 12), st.integers(-500, 5000)).map(
        lambda it: (max(it[:2]), min(it[:2]), Decimal(it[2]) / 100)
    ),
    max_size=30,
)


def shared_out(events):
    by_age, by_maturity = defaultdict(Sums), defaultdict(Sums)
    for maturity, age, sums in events:
        by_age[age], by_maturity[maturity] = by_age[age].plus(sums), by_maturity[maturity].plus(sums)
    return dict(by_age), dict(by_maturity)


@given(EVENTS)
def test_a_day_holds_what_the_dates_that_finished_it_had_earned_by_then(events):
    points = list(
        follow(*shared_out((maturity, age, Sums(revenue=amount)) for maturity, age, amount in events))
    )
    oldest = max((maturity for maturity, _, _ in events), default=-1)
    assert [(point.day, point.running) for point in points] == [
        (day, day == oldest) for day in range(oldest + 1)
    ]
    for day, sums, running in points:
        counted = (
            amount
            for maturity, age, amount in events
            if age <= day and (maturity > day or (running and maturity == day))
        )
        assert sums.revenue == sum(counted)


def test_payback_is_the_first_day_without_a_loss_and_needs_a_cost():
    def payback(cost, earnings=0):
        events = [(9, 0, Sums(subscribers=2, cost=Decimal(cost))), (9, 2, Sums(revenue=Decimal(3)))]
        events.append((9, 5, Sums(revenue=Decimal(4), publisher_earnings=Decimal(earnings))))
        return summarise(*shared_out(events), [])["payback_day"]

    assert [payback(3), payback("3.01"), payback(7), payback(7, "0.01"), payback(0)] == [2, 5, 5, None, None]
