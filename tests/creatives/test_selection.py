"""The rules of rotation, for any creatives, eligibility and order of events."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from core.creatives.targeting import Targeting
from core.rotation.matching import match_targeting
from core.rotation.offer import on_offer
from core.rotation.planning import make_plan
from core.rotation.scoring import Figures, Tally
from core.rotation.selection import NOTHING, STAMP_BITS, History, choose
from core.rotation.settings import RotationSettings
from models.conversions import no_profile

NOW = datetime(2030, 1, 1, tzinfo=UTC)
ROTATING = ["weighted_random", "round_robin", "profit_ranked_rotation", "adaptive_profit_weighted"]
RANKED, ADAPTIVE = ROTATING[2:]
LAUNCHES = st.integers(0, 2**31)


def creative(id, **fields):
    usual = {"weight": 1, "priority": 0, "state": "active", "valid_from": None, "valid_to": None}
    return SimpleNamespace(id=id, **usual | {"created_at": NOW} | fields)


def earning(revenue, impressions=100_000):
    clicks = impressions / 50
    return Tally(impressions, 0, impressions, clicks, clicks, revenue, revenue)


def plan_of(mode, creatives, tallies=None, **rotation):
    return make_plan(mode, RotationSettings(**rotation), creatives, Figures(tallies or {}), 7)


def shares(plan, size=1000, launch=1, start=0):
    shape = (size, len(plan.weights))
    choice = choose(plan, launch, np.arange(start, start + size), np.ones(shape, bool), History.blank(*shape))
    return np.bincount(choice.columns, minlength=shape[1]).tolist()


class Subscriber:
    """Keeps its history as the exposure table does."""

    def __init__(self, creatives, row=0):
        self.history, self.row, self.launch = History.blank(1, creatives), row, 0

    def push(self, plan, eligible=None, delivered=True):
        self.launch += 1
        eligible = np.array([eligible or [True] * len(plan.weights)])
        choice = choose(plan, self.launch, np.array([self.row]), eligible, self.history)
        [column] = choice.columns.tolist()
        self.history.finished[:] = choice.finished
        if delivered and column != NOTHING:
            self.history.latest[0, column] = (int(NOW.timestamp()) + self.launch << STAMP_BITS) + self.launch
        return column


@st.composite
def plans(draw, count, modes=ROTATING):
    creatives = [
        creative(str(at), weight=draw(st.integers(1, 10_000)), priority=draw(st.integers(-100, 100)))
        for at in range(count)
    ]
    figures = st.builds(earning, st.integers(0, 50), st.sampled_from([0, 500, 100_000]))
    tallies = {it.id: draw(figures) for it in creatives}
    return plan_of(
        draw(st.sampled_from(modes)), creatives, tallies, exploration_percent=draw(st.integers(0, 100))
    )


@given(st.data(), st.integers(1, 6), st.integers(0, 10**8))
def test_no_creative_comes_again_until_every_eligible_one_has_been_seen(data, count, row):
    subscriber, seen = Subscriber(count, row), set()
    some_plans = data.draw(st.lists(plans(count), min_size=1, max_size=2))
    flags = st.lists(st.booleans(), min_size=count, max_size=count) | st.just([True] * count)
    for plan, eligible, delivered in data.draw(
        st.lists(st.tuples(st.sampled_from(some_plans), flags, st.booleans()), min_size=10, max_size=25)
    ):
        allowed = {at for at in range(count) if eligible[at]}
        if allowed and allowed <= seen:
            seen = set()
        column = subscriber.push(plan, eligible, delivered)
        assert column in (allowed - seen or {NOTHING})
        seen |= {column} if delivered else set()


@settings(max_examples=40)
@given(st.data(), st.integers(1, 6), LAUNCHES, st.integers(0, 2**32))
def test_a_recipient_gets_the_same_alone_as_in_any_page(data, count, launch, seed):
    plan, random = data.draw(plans(count, ["fixed", *ROTATING])), np.random.default_rng(seed)
    rows, eligible = random.integers(0, 2**46, 20), random.random((20, count)) < 0.7
    history = History(random.integers(0, 4, (20, count)), random.integers(0, 3, 20))
    page = choose(plan, launch, rows, eligible, history)
    for at in range(20):
        alone = choose(
            plan, launch, rows[[at]], eligible[[at]], History(history.latest[[at]], history.finished[[at]])
        )
        assert (alone.columns[0], alone.finished[0]) == (page.columns[at], page.finished[at])


@given(st.lists(st.integers(1, 100), min_size=1, max_size=8), LAUNCHES, st.integers(0, 10**8))
def test_any_run_of_rows_follows_the_weights_and_round_robin_ignores_them(weights, launch, start):
    creatives = [creative(str(at), weight=weight) for at, weight in enumerate(weights)]
    weighted = shares(plan_of("weighted_random", creatives), 1000, launch, start)
    assert weighted == pytest.approx([1000 * weight / sum(weights) for weight in weights], abs=6)
    assert np.ptp(shares(plan_of("round_robin", creatives), 1000, launch, start)) <= 1


@given(st.integers(2, 7), st.integers(0, 10**8), st.sampled_from(["after_cycle", "any_time"]))
def test_round_robin_takes_each_subscriber_through_the_same_sequence(count, row, repeats):
    plan = plan_of("round_robin", [creative(str(at)) for at in range(count)], repeats=repeats)
    subscriber = Subscriber(count, row)
    got = [subscriber.push(plan) for _ in range(3 * count)]
    assert all(later == (earlier + 1) % count for earlier, later in pairwise(got))


def test_ranked_rotation_goes_from_best_to_worst_and_each_cycle_takes_the_latest_ranking():
    creatives, subscriber = [creative(id) for id in "abc"], Subscriber(3)
    before = plan_of(RANKED, creatives, {"a": earning(50), "b": earning(300), "c": earning(150)})
    after = plan_of(RANKED, creatives, {"a": earning(900), "b": earning(300), "c": earning(150)})
    assert [subscriber.push(plan) for plan in [before] * 3 + [after] * 3] == [1, 2, 0, 0, 1, 2]


def test_a_new_creative_gets_the_exploration_share_and_a_boost_lets_it_compete_at_once():
    tallies = {"old": earning(300), "weak": earning(100), "new": earning(5, impressions=200)}
    creatives = [creative(id) for id in tallies]
    assert shares(plan_of(RANKED, creatives, tallies, exploration_percent=15)) == pytest.approx(
        [850, 0, 150], abs=6
    )
    assert shares(plan_of(RANKED, creatives, tallies, exploration_percent=0)) == [1000, 0, 0]
    creatives[2].priority = 60
    assert shares(plan_of(RANKED, creatives, tallies, exploration_percent=0)) == [0, 0, 1000]


def test_the_adaptive_mode_shares_out_by_the_chance_of_being_best():
    creatives = [creative(id) for id in "abc"]
    assert shares(plan_of(ADAPTIVE, creatives), 3000) == pytest.approx([1000] * 3, abs=150)
    tallies = {"a": earning(200), "b": earning(200), "c": earning(60)}
    assert shares(plan_of(ADAPTIVE, creatives, tallies)) == pytest.approx([500, 500, 0], abs=60)


@pytest.mark.parametrize(("cycle", "third"), [("dynamic_cycle", 2), ("strict_cycle", 1)])
def test_a_creative_added_during_a_cycle_joins_it_only_if_cycles_are_dynamic(cycle, third):
    creatives = [creative("a"), creative("b"), creative("late", created_at=NOW + timedelta(seconds=2))]
    tallies = {"a": earning(200), "b": earning(100), "late": earning(900)}
    plan, subscriber = plan_of(RANKED, creatives, tallies, cycle=cycle), Subscriber(3)
    got = [subscriber.push(plan, [True, True, False]), *(subscriber.push(plan) for _ in range(4))]
    assert got[:2] == [0, third]
    assert got[2:] == ([1, 2, 0] if cycle == "dynamic_cycle" else [2, 0, 1])


def test_the_fixed_mode_repeats_and_gives_the_fallback_only_to_whoever_cannot_get_the_fixed_one():
    plan, subscriber = plan_of("fixed", [creative("fixed"), creative("fallback")]), Subscriber(2)
    eligibility = ([True, True], [True, True], [False, True], [False, False])
    assert [subscriber.push(plan, eligible) for eligible in eligibility] == [0, 0, 1, NOTHING]


def test_only_an_active_creative_within_its_dates_is_on_offer():
    creatives = [
        creative("starts now", valid_from=NOW),
        creative("ends now", valid_to=NOW),
        creative("starts later", valid_from=NOW + timedelta(seconds=1)),
        creative("blocked", state="blocked"),
        creative("plain"),
    ]

    def offered(mode, fixed=None, fallback=None):
        rotation = SimpleNamespace(fixed_creative_id=fixed, fallback_creative_id=fallback)
        campaign = SimpleNamespace(creative_selection_mode=mode, rotation=rotation)
        return [it.id for it in on_offer(campaign, creatives, NOW)]

    assert offered("round_robin") == ["starts now", "plain"]
    assert offered("fixed") == ["starts now"]
    assert offered("fixed", "plain", "starts now") == ["plain", "starts now"]
    assert offered("fixed", "blocked") == []


def test_targeting_needs_every_list_to_match_and_no_exclusion():
    people = [
        ("DE", "de-DE", "mobile"),
        ("DE", "en-GB", "desktop"),
        ("BR", "pt-BR", "mobile"),
        ("", "", "other"),
    ]
    profiles = [replace(no_profile(), country=a, language=b, device=c) for a, b, c in people]
    targets = [
        {},
        {"countries": ["de"], "device_types": ["mobile"]},
        {"languages": ["PT", "en-US"]},
        {"exclude": {"countries": ["BR"], "languages": ["en"]}},
    ]
    matches = match_targeting([Targeting(**it) for it in targets], profiles)
    assert matches.T.astype(int).tolist() == [[1, 1, 1, 1], [1, 0, 0, 0], [0, 0, 1, 0], [1, 0, 0, 1]]
