import random
import time
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from msgspec.structs import replace

from core.stores import clickhouse
from core.subscribers.store import profile_of
from models.messages import Attempt, TrackingEvent

ODD = "a'b\\\") OR 1=1 -- {owner:UUID} $values %s ü"

# A filter, its values, the column, what it must match, and near misses.
LISTS = [
    ("countries", ["de", "AT"], "country", ["DE", "AT"], ["DK", ""]),
    ("regions", ["bavaria"], "region", ["Bavaria"], ["Lower Bavaria", ""]),
    ("cities", ["MÜNCHEN"], "city", ["München"], ["Munchen", ""]),
    ("timezones", ["asia/kolkata"], "timezone", ["Asia/Kolkata", "Asia/Calcutta"], ["Asia/Colombo"]),
    ("timezones", ["Europe/Oslo"], "timezone", ["Europe/Oslo"], ["Europe/Berlin"]),
    ("languages", ["en", "PT-br"], "language", ["en", "en-US", "pt-BR"], ["enm", "pt", "pt-PT", "de-EN", ""]),
    ("channels", ["news"], "channel", ["news"], ["News", "newsletter", ""]),
    ("subids", [ODD, ""], "subid", [ODD, ""], ["a"]),
    *((f"token{n}", ["zone-1"], f"token{n}", ["zone-1"], ["zone-10", ""]) for n in range(1, 6)),
    ("device_types", ["mobile"], "device", ["mobile"], ["tablet"]),
    ("platforms", ["ios", "macos"], "platform", ["ios", "macos"], ["android"]),
    ("browsers", ["edge"], "browser", ["edge"], ["chrome"]),
]


async def assert_selects(crowd, criteria, expected, **context):
    """Including selects exactly `expected`, and excluding exactly the others."""
    assert await crowd.selected(**criteria, **context) == set(expected)
    assert await crowd.selected(exclude=criteria, **context) == crowd.rows.keys() - set(expected)


@pytest.mark.parametrize(("name", "values", "column", "hits", "misses"), LISTS)
async def test_a_list_includes_or_excludes_its_values_and_no_decoy(crowd, name, values, column, hits, misses):
    await crowd.add(**{value: {column: value} for value in hits + misses})
    await assert_selects(crowd, {name: values}, hits)


async def test_sources_and_publishers_are_included_or_excluded(crowd, new_scene):
    other = await new_scene()
    await crowd.add(ours={}, theirs={"source_id": other.source["id"], "publisher_id": other.publisher["id"]})
    await assert_selects(crowd, {"source_ids": [other.source["id"]]}, ["theirs"])
    await assert_selects(crowd, {"publisher_ids": [crowd.scene.publisher["id"]]}, ["ours"])


async def test_only_those_who_are_active_now_and_whose_source_is_not_archived_are_selected(crowd, new_scene):
    closed = await new_scene()
    await closed.admin.patch(f"/sources/{closed.source['id']}", json={"status": "archived"})
    await crowd.add(
        stays={}, leaves={}, invalid={"status": "invalid"}, archived={"source_id": closed.source["id"]}
    )
    left = replace(crowd.rows["leaves"], status="unsubscribed", version=1)
    await clickhouse.insert(crowd.stores, "subscribers_current", [left])
    assert await crowd.selected() == {"stays"}


async def test_age_counts_whole_days_and_both_bounds_are_inclusive(crowd):
    await crowd.add(**{f"{hours}h": {"age": timedelta(hours=hours)} for hours in (23, 25, 47, 49, 95, 97)})
    await assert_selects(crowd, {"max_age_days": 0}, ["23h"])
    await assert_selects(crowd, {"min_age_days": 2, "max_age_days": 3}, ["49h", "95h"])
    await assert_selects(crowd, {"min_age_days": 4}, ["97h"])


async def test_a_date_range_has_its_start_but_not_its_end(crowd):
    start, end, tick = (
        datetime(2025, 3, 1, tzinfo=UTC),
        datetime(2025, 4, 1, tzinfo=UTC),
        timedelta.resolution,
    )
    moments = {"before": start - tick, "first": start, "last": end - tick, "after": end}
    await crowd.add(**{name: {"subscribed_at": at} for name, at in moments.items()})
    dates = {"subscribed_from": "2025-03-01T01:00+01:00", "subscribed_to": end}
    await assert_selects(crowd, dates, ["first", "last"])


async def test_all_inclusions_must_hold_and_any_exclusion_removes(crowd):
    await crowd.add(
        wanted={"country": "DE", "device": "mobile"},
        desktop={"country": "DE", "device": "desktop"},
        french={"country": "FR", "device": "mobile"},
        edge={"country": "DE", "device": "mobile", "browser": "edge"},
        bot={"country": "DE", "device": "mobile", "subid": "bot"},
    )
    exclude = {"browsers": ["edge"], "subids": ["bot"]}
    assert await crowd.selected(countries=["DE"], device_types=["mobile"], exclude=exclude) == {"wanted"}


async def test_past_pushes_count_by_kind_campaign_time_and_number(crowd):
    await crowd.add(
        **{
            name: {}
            for name in ("never", "skipped", "retried", "twice", "elsewhere", "old", "shown", "clicked")
        }
    )
    ours, other, launch, now = uuid4(), uuid4(), random.randrange(2**30, 2**31), int(time.time())

    def about(name, campaign):
        return str(campaign), str(uuid4()), crowd.rows[name].subscriber_id, profile_of(crowd.rows[name])

    def attempt(row, name, outcome="success", number=1, campaign=ours, hours_ago=1):
        at = now - hours_ago * 3600
        return Attempt(launch, row, number, at, outcome, "", 0, 0, False, *about(name, campaign))

    def event(row, name, kind):
        return TrackingEvent(launch, row, kind, datetime.now(UTC), *about(name, ours))

    attempts = [
        *(attempt(0, "skipped", "skipped"), attempt(1, "retried", "retry"), attempt(1, "retried", number=2)),
        *(attempt(2, "twice"), attempt(3, "twice"), attempt(4, "elsewhere", campaign=other)),
        attempt(5, "old", hours_ago=30),
    ]
    events = [event(6, "shown", "impression"), event(6, "shown", "close"), event(7, "clicked", "click")]
    # The writer may store any record twice.
    for _ in range(2):
        await clickhouse.insert(crowd.stores, "push_attempts", attempts)
        await clickhouse.insert(crowd.stores, "tracking_events", events)

    for past, expected in [
        ({"event": "sent"}, "retried twice elsewhere old"),
        ({"event": "sent", "within_hours": 24}, "retried twice elsewhere"),
        ({"event": "sent", "at_least": 2}, "twice"),
        ({"event": "sent", "this_campaign": True}, "retried twice old"),
        ({"event": "sent", "campaign_ids": [other]}, "elsewhere"),
        ({"event": "shown"}, "shown"),
        ({"event": "clicked"}, "clicked"),
        ({"event": "clicked", "at_least": 2}, ""),
        ({"event": "clicked", "campaign_ids": [other]}, ""),
    ]:
        await assert_selects(crowd, {"history": [past]}, expected.split(), campaign_id=ours)


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        ({"min_age_days": 5, "max_age_days": 4}, "below the least"),
        ({"subscribed_from": "2025-02-01T00:00Z", "subscribed_to": "2025-01-01T00:00Z"}, "must end later"),
        ({"timezones": ["CEST+2"]}, "filters.timezones.0: Use an IANA time zone"),
        ({"exclude": {"exclude": {}}}, "filters.exclude.exclude"),
        ({"subids": ["x" * 200] * 400}, "longer than 60,000 bytes"),
        ({"exclude": {"segment_ids": [str(uuid4())]}}, "None of the segments"),
        ({"history": [{"event": "sent", "campaign_ids": [str(uuid4())]}]}, "None of the campaigns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_bad_filters_are_refused_with_their_cause(admin, filters, cause):
    answer = await admin.post("/campaigns", json={"name": "Bad", "filters": filters})
    assert answer.status_code == 422
    assert cause in answer.json()["error"]["message"]
