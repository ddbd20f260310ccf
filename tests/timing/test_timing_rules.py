from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.best_time import model
from core.best_time.clocks import read_clock
from core.best_time.lift import estimate_lift
from core.best_time.settings import BestTime
from core.caps.limits import QuietHours
from core.sequences.windows import Window, times_on, window_of
from core.subscribers.zones import offset_changes
from models.sequences import SequenceStep

MONDAY = datetime(2040, 1, 2, tzinfo=UTC)


def at(hours):
    return MONDAY + timedelta(hours=hours)


def test_a_step_made_later_leaves_out_those_who_were_past_it_and_a_new_sequence_its_base():
    def window(trigger, made, switched_on):
        step = SequenceStep(
            trigger=trigger, after_seconds=7200, late_seconds=36_000, counts_from=at(made - 2)
        )
        return window_of(step, [at(switched_on).timestamp()], at(100))

    assert window("age", 0, 0) == (at(88), at(98))
    assert window("age", 95, 0) == (at(93), at(98))
    assert window("age", 0, 95) == (at(95), at(98))
    assert window("inactivity", 0, 95) == (at(93), at(98))


@given(st.sets(st.integers(0, 50)), st.integers(0, 50), st.integers(0, 50), st.integers(0, 50))
def test_a_subscriber_enters_exactly_if_the_sequence_was_on(switches, since, until, hour):
    joined = at(hour + 0.5)
    parts = times_on([at(it).timestamp() for it in sorted(switches)], Window(at(since), at(until)))

    was_on = sum(it <= hour for it in switches) % 2 == 1
    assert any(part.since < joined <= part.until for part in parts) == (was_on and since <= hour < until)


def test_allowed_hours_follow_the_subscribers_weekday_and_either_kind_of_quiet_hours():
    def allowed(offset_hours, zone="subscriber", **mode):
        quiet = QuietHours(start="20:30", end="09:30", zone=zone)
        now = int(at(2).timestamp())
        return read_clock(BestTime(**mode), quiet, "Asia/Tokyo", offset_hours * 3600, now).allowed

    assert allowed(0) == list(range(10, 21))
    # Tokyo is awake from 00:30 to 11:30 UTC.
    assert allowed(0, "campaign") == [8, 9, 10, 11]
    assert allowed(0, first_hour=22, last_hour=23) == list(range(10, 21))
    assert allowed(0, days=["mon"]) != [] == allowed(-5, days=["mon"])


def test_the_moment_at_which_a_zones_clocks_changed_is_found():
    found = offset_changes(datetime(2040, 10, 1, tzinfo=UTC), datetime(2040, 11, 1, tzinfo=UTC))
    berlin = [values[found["zones"].index("Europe/Berlin")] for values in found.values()]

    assert berlin == ["Europe/Berlin", 7200, 3600, datetime(2040, 10, 28, 1, tzinfo=UTC).timestamp()]


def test_the_lift_is_a_ratio_with_an_interval_that_holds_the_truth_19_times_in_20():
    lift = estimate_lift(600, 10_000, 50, 1000)
    # The variance of the logarithm is 1/600 - 1/10000 + 1/50 - 1/1000, and 1.96 of its root is 0.2811.
    assert (lift.estimate, lift.low, lift.high) == pytest.approx((0.2, -0.094, 0.5895), abs=1e-3)
    assert (lift.verdict, estimate_lift(600, 10_000, 9, 1000)) == ("unclear", None)

    draws = np.random.default_rng(1).binomial([18_000, 2000], 0.03, (2000, 2)).tolist()
    false_alarms = sum(estimate_lift(a, 18_000, b, 2000).verdict != "unclear" for a, b in draws)
    assert 60 < false_alarms < 140


def test_a_persons_own_clicks_count_for_little_where_people_are_alike():
    random, pushes, per_push = np.random.default_rng(1), np.ones((5000, 24)), np.eye(24)
    alike = random.multinomial(6, np.full(24, 1 / 24), 5000)
    # Each person's leaning to an hour has a variance of a half.
    different = random.multinomial(6, random.dirichlet(np.full(24, 2), 5000))

    assert model.prior_clicks(pushes, alike, per_push) > 15
    assert model.prior_clicks(pushes, different, per_push) == pytest.approx(2, rel=0.2)
