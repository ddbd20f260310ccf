"""The pure rules."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from uuid import uuid4
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from core.autopilot.cost_gaps import describe_gap
from core.autopilot.deciding import Key, Past, Reading, Subject, Verdict, decide, judge, move_cap
from core.autopilot.definition import Definition, RuleAction
from core.autopilot.measures import as_decimal
from core.autopilot.windows import span_of
from tests.autopilot.pilot import given, when

NOW = datetime(2026, 3, 30, 10, 20, tzinfo=UTC)
BERLIN = ZoneInfo("Europe/Berlin")
RULE = Definition(
    level="source",
    conditions=[when("roi", "3d", "<", -0.3), when("ctr", "6h", "<=", 0.3)],
    samples=[given("sent", "3d", 100)],
    action={"type": "alert"},
    cooldown_seconds=3600,
)
SOURCE = Subject(Key(uuid4()), "Blog")
MISSING = Reading(Decimal(-1), missing="No costs.")


@pytest.mark.parametrize(
    ("roi", "ctr", "sent", "finding"),
    [
        (-0.31, 0.1 + 0.2, 100, "met"),
        (-0.3, 0.1, 100, "not_met"),
        (None, 0.1, 100, "not_met"),
        (-0.5, 0.1, 99, "too_small"),
        (-0.1, 0.1, 99, "not_met"),
        (MISSING, 0.1, 100, "unknown"),
        (MISSING, 0.5, 100, "not_met"),
        (MISSING, 0.1, 99, "too_small"),
    ],
)
def test_all_conditions_must_hold_on_enough_known_data(roi, ctr, sent, finding):
    values = {"roi": roi, "ctr": ctr, "sent": sent}
    readings = {name: it if it is MISSING else Reading(as_decimal(it)) for name, it in values.items()}
    assert judge(RULE, lambda measurement: readings[measurement.metric]).finding == finding


@pytest.mark.parametrize(
    ("finding", "past", "step"),
    [
        ("met", Past(), "fire"),
        ("met", Past(standing=True), "none"),
        ("met", Past(last_fired=NOW - timedelta(minutes=59)), "none"),
        ("met", Past(last_fired=NOW - timedelta(minutes=60)), "fire"),
        ("met", Past(held_until=NOW + timedelta(seconds=1)), "none"),
        ("met", Past(held_until=NOW), "fire"),
        ("not_met", Past(standing=True), "clear"),
        ("too_small", Past(standing=True), "none"),
        ("unknown", Past(standing=True), "refuse"),
        ("unknown", Past(), "refuse"),
    ],
)
def test_the_past_decides_whether_a_finding_is_news(finding, past, step):
    assert decide(RULE, SOURCE, Verdict(finding), past, NOW).step == step


@for_all(
    st.integers(1, 5000), st.integers(-99, 1000).filter(bool), st.integers(1, 2000), st.integers(0, 2000)
)
def test_a_cap_moves_only_in_the_asked_direction_and_never_past_a_bound(cap, percent, least, room):
    moved = move_cap(RuleAction(type="change_cap", percent=percent, minimum=least, maximum=least + room), cap)
    if percent > 0:
        assert moved == cap if cap >= least + room else cap < moved <= least + room
    else:
        assert moved == cap if cap <= least else least <= moved < cap


def test_windows_follow_the_clock_across_its_change():
    def span(*arguments):
        found = span_of(arguments[0], NOW, BERLIN, *arguments[1:])
        return f"{found.start.astimezone(UTC):%d %H:%M} to {found.end.astimezone(UTC):%d %H:%M}"

    assert span("48h") == "28 10:20 to 30 10:20"
    assert span("today") == "29 22:00 to 30 10:20"
    assert span("2d") == "27 23:00 to 29 22:00"
    cohorts = span_of("3d", NOW, BERLIN, 7)
    assert (cohorts.first_day, cohorts.last_day) == (date(2026, 3, 20), date(2026, 3, 22))


def test_costs_that_came_before_their_day_was_over_are_not_its_costs_yet():
    day, midnight = date(2026, 3, 29), datetime(2026, 3, 29, 22, tzinfo=UTC)
    span = span_of("3d", NOW, BERLIN)
    assert "before that day was over" in describe_gap(
        "Blog", day, {day: midnight - timedelta(seconds=1)}, span
    )
    assert describe_gap("Blog", day, {day: midnight}, span) == ""
