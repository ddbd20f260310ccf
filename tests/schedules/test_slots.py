from collections import Counter
from datetime import UTC, datetime, time, timedelta
from itertools import islice, pairwise, takewhile
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.schedules.slots import slots_after
from core.schedules.timing import Timing
from core.subscribers.zones import all_zones

DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def daily(zone, *times, **more):
    return Timing(kind="weekly", timezone=zone, slots=[{"days": DAYS, "time": at} for at in times], **more)


def runs(timing, after, count=3):
    return [f"{slot.at:%m-%d %H:%M}" for slot in islice(slots_after(timing, utc(after)), count)]


@pytest.mark.parametrize(
    ("zone", "times", "after", "expected"),
    [
        # Berlin's clocks jump from 02:00 to 03:00 on 29 March 2026, and back from 03:00 on 25 October.
        ("Europe/Berlin", ["02:30"], "2026-03-28", ["03-28 01:30", "03-29 01:30", "03-30 00:30"]),
        ("Europe/Berlin", ["02:30"], "2026-10-24", ["10-24 00:30", "10-25 00:30", "10-26 01:30"]),
        ("Europe/Berlin", ["02:30"], "2026-10-25T00:30", ["10-26 01:30", "10-27 01:30", "10-28 01:30"]),
        ("Europe/Berlin", ["02:30", "03:30"], "2026-03-29", ["03-29 01:30", "03-30 00:30", "03-30 01:30"]),
        ("Europe/Berlin", ["02:30", "03:00"], "2026-03-29", ["03-29 01:00", "03-29 01:30", "03-30 00:30"]),
        # Lord Howe Island moves by half an hour, from +10:30 to +11:00, at 02:00 on 4 October.
        ("Australia/Lord_Howe", ["02:15"], "2026-10-02", ["10-02 15:45", "10-03 15:45", "10-04 15:15"]),
        # Nuuk jumps from 23:00 on 28 March to midnight, so its 23:30 falls after the next day's 00:15.
        ("America/Nuuk", ["00:15", "23:30"], "2026-03-29", ["03-29 01:15", "03-29 01:30", "03-30 00:30"]),
        ("Asia/Kathmandu", ["09:00"], "2026-01-01", ["01-01 03:15", "01-02 03:15", "01-03 03:15"]),
    ],
)
def test_a_daily_slot_runs_once_a_day_whatever_the_clocks_do(zone, times, after, expected):
    assert runs(daily(zone, *times), after) == expected


def test_weekdays_are_those_of_the_zone():
    monday = Timing(kind="weekly", timezone="Pacific/Auckland", slots=[{"days": ["mon"], "time": "08:00"}])
    # 7 June 2026 is a Sunday.
    assert runs(monday, "2026-06-01", 2) == ["06-07 20:00", "06-14 20:00"]


def test_the_start_and_the_end_are_inclusive():
    timing = daily("Asia/Kolkata", "09:00", starts_at="2026-05-02T09:00", ends_at="2026-05-03T09:00")
    assert runs(timing, "2026-01-01") == ["05-02 03:30", "05-03 03:30"]


def test_an_interval_of_hours_keeps_its_length_and_one_of_days_its_time_of_day():
    def every(minutes):
        return Timing(
            kind="interval", timezone="Europe/Berlin", starts_at="2026-03-01T09:00", every_minutes=minutes
        )

    assert runs(every(720), "2026-03-28T09:00") == ["03-28 20:00", "03-29 08:00", "03-29 20:00"]
    assert runs(every(2880), "2026-03-26") == ["03-27 08:00", "03-29 07:00", "03-31 07:00"]


def test_once_in_own_zones_goes_round_the_world_in_one_launch_for_each_offset():
    timing = Timing(kind="once", timezone="subscriber", starts_at="2026-03-15T09:00")
    zones = ["America/New_York", "Asia/Kolkata", "Europe/Berlin", "Africa/Lagos", "America/St_Johns"]
    assert [(f"{at:%H:%M}", due) for at, due in slots_after(timing, utc("2026-01-01"), zones)] == [
        ("03:30", ["Asia/Kolkata"]),
        ("08:00", ["Africa/Lagos", "Europe/Berlin"]),
        ("11:30", ["America/St_Johns"]),
        ("13:00", ["America/New_York"]),
    ]


@pytest.mark.parametrize("first_day", ["2026-03-07", "2026-10-01"])
@pytest.mark.parametrize("at", ["00:00", "01:30", "02:30"])
def test_every_zone_is_due_once_a_day_through_the_weeks_of_clock_changes(first_day, at):
    start = datetime.fromisoformat(first_day)
    timing = daily("subscriber", at, starts_at=start, ends_at=start + timedelta(days=34, hours=23))
    days = Counter(
        (zone, slot.at.astimezone(ZoneInfo(zone)).date())
        for slot in slots_after(timing, utc("2026-01-01"))
        for zone in slot.zones
    )
    assert (len(days), set(days.values())) == (35 * len(all_zones()), {1})


@given(
    zone=st.sampled_from(["Europe/Berlin", "America/Nuuk", "Australia/Lord_Howe", "America/Santiago"]),
    times=st.lists(st.builds(time, st.integers(0, 23), st.sampled_from([0, 15, 30])), min_size=1, max_size=4),
    every=st.sampled_from([None, 95, 1440]),
    cuts=st.lists(st.integers(0, 14 * 96), max_size=8),
)
def test_where_the_ticks_fall_changes_nothing(zone, times, every, cuts):
    start = datetime.combine(datetime.fromisoformat("2026-03-01"), times[0])
    interval = {"kind": "interval", "timezone": zone, "starts_at": start, "every_minutes": every}
    timing = Timing(**interval) if every else daily(zone, *times)

    def between(first, last):
        after, until = (utc("2026-03-26") + timedelta(minutes=15 * cut) for cut in (first, last))
        return [slot.at for slot in takewhile(lambda slot: slot.at <= until, slots_after(timing, after))]

    ticks, whole = [0, *sorted(cuts), 14 * 96], between(0, 14 * 96)
    assert [at for pair in pairwise(ticks) for at in between(*pair)] == whole
    assert whole == sorted(set(whole)) != []
