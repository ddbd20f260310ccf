from datetime import UTC, datetime, time
from urllib.parse import parse_qs, urlsplit
from uuid import UUID

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import SecretStr

from core.caps.clock import local_time, quiet_until
from core.caps.limits import Caps, scale_caps
from core.creatives.texts import MAX_PERSONAL_MACROS, MAX_VALUE_BYTES
from core.delivery.answers import backoff, tier_for
from core.delivery.identity import Delivery, Identity
from core.delivery.macros import fill_macros
from core.subscribers.validation import MAX_LABEL_BYTES
from models.messages import Profile

IDENTITY = Identity(SecretStr("one key"))
STRANGER = Identity(SecretStr("another key"))
NOW = datetime(2030, 1, 1, tzinfo=UTC)
ID = str(UUID(int=1))
DELAYS = (60, 600, 3600)


def unix(text):
    return int(datetime.fromisoformat(text).timestamp())


@given(st.integers(0, 2**32 - 1), st.integers(0, 2**48 - 1))
def test_a_delivery_id_leads_back_to_its_place_under_its_own_key_only(launch, row):
    delivery_id = IDENTITY.delivery_id(launch, row)
    assert IDENTITY.place_of_delivery(delivery_id) == (launch, row)
    assert STRANGER.place_of_delivery(delivery_id) is None


def test_the_largest_trigger_fits_in_a_push_and_serves_no_other_purpose():
    label = "x" * MAX_LABEL_BYTES
    traits = ("DE", "x" * 30, "desktop", "chromeos", "samsung", "mozilla", "America/Argentina/ComodRivadavia")
    delivery = Delivery(
        2**32 - 1, 2**40, ID, ID, ID, 2**32, Profile(ID, ID, label, label, *traits, 2**31, *[label] * 5)
    )
    delivery.words = {f"attr.{number:040}": "x" * MAX_VALUE_BYTES for number in range(MAX_PERSONAL_MACROS)}
    trigger = IDENTITY.trigger(delivery)
    assert len(f'{{"trigger_id":"{trigger}"}}') <= 3993
    assert IDENTITY.open_trigger(trigger) == delivery
    assert (IDENTITY.open_link_token(trigger), STRANGER.open_trigger(trigger)) == (None, None)


@given(st.text())
def test_no_text_opens_as_a_trigger(text):
    assert IDENTITY.open_trigger(text) is None


@given(st.text(min_size=1))
def test_a_macros_value_stays_one_value(text):
    url = urlsplit(fill_macros("https://offer.example/?a={subid}&b={days}", {"subid": text, "days": 3}))
    assert (parse_qs(url.query), url.fragment) == ({"a": [text], "b": ["3"]}, "")


def test_retries_take_the_slowest_topic_that_is_not_too_slow():
    assert [backoff(DELAYS, failures) for failures in range(5)] == [60, 600, 3600, 3600, 3600]
    assert [tier_for(DELAYS, wait) for wait in (5, 60, 599, 600, 3599, 3600, 90_000)] == [0, 0, 0, 1, 1, 2, 2]


def test_a_half_hour_zone_has_its_own_days_and_hours():
    local = local_time("Asia/Kolkata", unix("2030-01-01T18:45:10Z"))
    assert (local.day_start, local.hour_start) == (unix("2030-01-01T18:30Z"), unix("2030-01-01T18:30Z"))
    assert local.day == local_time("Asia/Kolkata", unix("2030-01-01T18:29Z")).day + 1


@pytest.mark.parametrize(
    ("start", "end", "now", "until"),
    [
        (22, 8, "2030-01-01T20:59Z", None),
        (22, 8, "2030-01-01T21:00Z", "2030-01-02T07:00Z"),
        (22, 8, "2030-01-02T07:00Z", None),
        (12, 14, "2030-01-01T12:30Z", "2030-01-01T13:00Z"),
        # Berlin's clocks go forward at 01:00 UTC on 31 March 2030, and back on 27 October.
        (22, 8, "2030-03-30T22:00Z", "2030-03-31T06:00Z"),
        (22, 2, "2030-03-30T22:00Z", "2030-03-31T01:00Z"),
        (22, 8, "2030-10-26T22:00Z", "2030-10-27T07:00Z"),
    ],
)
def test_quiet_hours_end_by_the_local_clock(start, end, now, until):
    assert quiet_until("Europe/Berlin", time(start), time(end), unix(now)) == (unix(until) if until else 0)


def test_scaling_rounds_and_never_lifts_or_sets_a_cap():
    scaled = scale_caps(Caps(total=1000, daily=15, hourly=1, countries={"DE": 4, "FR": 0}), -90)
    assert scaled == Caps(total=100, daily=2, hourly=1, countries={"DE": 1, "FR": 0})
