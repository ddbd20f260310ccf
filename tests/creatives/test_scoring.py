import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.rotation import SCENARIOS, Arm, Scenario, run
from core.creatives.verdicts import drives_away, fatigue_of
from core.rotation.bandit import chances_of_best, draw_profits, fit_outlay
from core.rotation.delays import maturity
from core.rotation.scoring import Figures, Tally, scores_of
from core.rotation.settings import ScoreWeights
from pushbooster.stack.errors import StackError


def tally(impressions, clicks, conversions=0, revenue=0, **more):
    return Tally(impressions, 0, impressions, clicks, clicks, conversions, revenue)._replace(**more)


def scores(*tallies, **weights):
    figures = Figures(dict(enumerate(tallies)))
    only = dict.fromkeys(ScoreWeights.model_fields, 0) | weights if weights else {}
    return scores_of(figures, list(figures.tallies), ScoreWeights(**only)).tolist()


def test_volume_alone_does_not_win():
    assert scores(tally(1_000_000, 20_000, 1000, 2000), tally(10_000, 200, 10, 20)) == pytest.approx(
        [50, 50], abs=0.1
    )
    large, small = scores(tally(1_000_000, 20_000, 1000, 2000), tally(50_000, 1000, 100, 200))
    assert small > large


def test_one_lucky_conversion_does_not_beat_a_proven_creative():
    proven, _, lucky = scores(
        tally(100_000, 3000, 300, 600), tally(100_000, 1500, 30, 60), tally(20, 1, 1, 2)
    )
    assert proven > lucky


def test_the_weights_decide_what_counts():
    clicked, earning = tally(100_000, 6000, 30, 60, unsubscribed=900), tally(100_000, 2000, 200, 400)
    # 6% and 2% are a half above and below their average, which makes 50 ± 50 * 0.5 / 1.5.
    assert scores(clicked, earning, ctr=1) == pytest.approx([66.7, 33.3], abs=0.1)
    for name in ("profit", "revenue", "conversions", "cvr", "epc", "unsubscribe_rate"):
        assert np.argmax(scores(clicked, earning, **{name: 1})) == 1, name


@given(st.lists(st.tuples(*[st.integers(0, 10**9)] * 3, st.integers(-100, 10**9)), min_size=1, max_size=5))
def test_any_figures_give_scores_on_the_scale_and_finite_draws(figures):
    tallies = [tally(*it) for it in figures]
    assert all(0 <= it <= 100 for it in scores(*tallies, **dict.fromkeys(ScoreWeights.model_fields, 1)))
    evidence = Figures(dict(enumerate(tallies))).evidence(range(len(tallies)))
    assert np.isfinite(draw_profits(evidence, np.random.default_rng(0), 5)).all()


def test_clicks_whose_conversions_are_not_due_yet_are_not_held_against_a_creative():
    def chance(matured_clicks):
        figures = Figures(
            {
                "old": tally(50_000, 1000, 50, 100),
                "new": tally(50_000, 1000, 2, 4, matured_clicks=matured_clicks),
            }
        )
        return chances_of_best(
            draw_profits(figures.evidence(["old", "new"]), np.random.default_rng(0), 2000)
        )[1]

    assert chance(1000) == 0
    assert chance(40) > 0.3


def test_maturity_follows_the_delays_that_were_seen():
    after_one_to_three_days = np.array([0, 0, 0, 0, 0, 990.0, 0, 0])
    arrived = maturity(np.array([0, 24, 48, 1000.0]), after_one_to_three_days)
    assert arrived == pytest.approx([0, 0.01, 0.5, 1], abs=0.01)


@pytest.mark.parametrize("rates", [(0.7, 0, 0), (0, 0.02, 0), (0.5, 0, 0.001), (0, 0, 0)])
def test_the_publishers_terms_are_found_from_what_they_earned(rates):
    bases = np.array([[10, 200, 9000], [45, 310, 8000], [3, 500, 20_000], [80, 90, 4000.0]])
    outlay = fit_outlay(bases @ rates, *bases.T)
    assert (outlay.per_revenue, outlay.per_response, outlay.per_trial) == pytest.approx(rates)


def test_fatigue_and_unsubscribes_are_told_from_chance():
    def days(size):
        return {day: tally(size * 100, size * percent) for day, percent in enumerate((4, 4, 3, 3, 2, 2))}

    assert fatigue_of(days(100)) == (-0.5, True)
    assert fatigue_of(days(1)) == (-0.5, False)
    assert drives_away(tally(10_000, 0, unsubscribed=90), 130, 30_000)
    assert not drives_away(tally(10_000, 0, unsubscribed=3), 4, 30_000)


def test_the_simulation_meets_its_goal_and_fails_where_nothing_can_be_learned():
    figures = run(1, {"slow": SCENARIOS["two_day_delays"]})
    # Against the best one's 0.0048 an impression, the others give up 0.002, 0.0024 and 0.0032.
    assert figures["baseline"]["loss"] == pytest.approx(42 * 20_000 * 0.7 * 0.0076 / 4)
    assert figures["ratio"] < 0.5
    never_reported = [Arm(0.03, 0.01, 2, delay_hours=10**6), Arm(0.02, 0.05, 2, delay_hours=10**6)]
    with pytest.raises(StackError, match="In blind"):
        run(1, {"blind": Scenario(never_reported, recipients=1000)})
