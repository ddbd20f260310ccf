"""The report query and its aggregates, over facts whose times the test chooses."""

import csv
import io
import random
from datetime import datetime
from uuid import uuid4

import pytest

from core.events.writing import write_attempts, write_reports
from core.reports.rollup import refresh_reports
from models.messages import Attempt, AttemptBatch, Profile, TrackingEvent
from tests.scene import nonzero


class Facts:
    def __init__(self, stores, scene):
        self.stores, self.scene = stores, scene
        self.launch, self.campaign_id = random.randrange(2**30, 2**31), str(uuid4())

    def profile(self, subid="", source_id=None):
        ids = (source_id or self.scene.source["id"], self.scene.publisher["id"])
        return Profile(*ids, "", subid, "DE", "de", "mobile", "android", "chrome", "fcm", "UTC", 0, *[""] * 5)

    async def attempt(
        self, row, at, outcome="success", attempt=1, presumed=False, launched_at=None, **traits
    ):
        ids = (self.campaign_id, self.campaign_id, str(uuid4()))
        seconds, launched = (
            int(datetime.fromisoformat(text).timestamp()) for text in (at, launched_at or at)
        )
        fact = Attempt(
            self.launch, row, attempt, seconds, outcome, "", 0, 0, presumed, *ids, self.profile(**traits)
        )
        await write_attempts(self.stores, [AttemptBatch(launched, [fact])])

    async def track(self, row, at, kind):
        ids = (self.campaign_id, self.campaign_id, str(uuid4()))
        event = TrackingEvent(self.launch, row, kind, datetime.fromisoformat(at), *ids, self.profile())
        await write_reports("tracking_events", self.stores, [event])

    async def by(self, dimension, metric, **parameters):
        await refresh_reports(self.stores)
        rows = (await self.scene.report(group_by=dimension, **parameters))["rows"]
        return {row[dimension]: row[metric] for row in rows if row[metric]}


@pytest.fixture
def facts(stores, scene):
    return Facts(stores, scene)


async def test_days_begin_at_midnight_of_the_chosen_zone(facts):
    for row, at in enumerate(
        ("2024-05-01T18:14:59Z", "2024-05-01T18:15Z", "2024-05-01T18:30Z", "2024-05-02T00:00Z")
    ):
        await facts.attempt(row, at)
    await facts.attempt(9, "2024-05-01T12:00Z", source_id=str(uuid4()))

    assert await facts.by("day", "sent", timezone="UTC") == {"2024-05-01": 3, "2024-05-02": 1}
    assert await facts.by("day", "sent", timezone="Asia/Kolkata") == {"2024-05-01": 2, "2024-05-02": 2}
    assert await facts.by("day", "sent", timezone="Asia/Kathmandu") == {"2024-05-01": 1, "2024-05-02": 3}
    one_day = {"from": "2024-05-02", "to": "2024-05-02", "timezone": "Asia/Kolkata"}
    assert await facts.by("hour", "sent", **one_day) == {
        "2024-05-02T00:00:00+05:30": 1,
        "2024-05-02T05:00:00+05:30": 1,
    }


async def test_the_hour_that_comes_twice_is_two_rows(facts):
    await facts.attempt(0, "2024-10-27T00:30Z")
    await facts.attempt(1, "2024-10-27T01:30Z")
    hours = await facts.by("hour", "sent", timezone="Europe/Berlin")
    assert hours == {"2024-10-27T02:00:00+02:00": 1, "2024-10-27T02:00:00+01:00": 1}


async def test_a_repeat_counts_once_and_on_the_day_of_the_first(facts):
    await facts.track(0, "2024-06-02T00:00:30Z", "click")
    assert await facts.by("day", "clicks") == {"2024-06-02": 1}
    await facts.track(0, "2024-06-01T23:59:59Z", "click")
    await facts.track(0, "2024-06-05T10:00Z", "click")
    for _ in range(2):
        await facts.attempt(0, "2024-06-01T10:00Z")
    assert (await facts.by("day", "clicks"), await facts.by("day", "sent")) == ({"2024-06-01": 1},) * 2


async def test_a_late_result_replaces_a_presumed_one_in_either_order(facts):
    started, later = "2024-07-01T23:00Z", "2024-07-02T01:00Z"
    await facts.attempt(0, started, "unknown", presumed=True)
    assert await facts.by("day", "unknown") == {"2024-07-01": 1}
    await facts.attempt(0, later, launched_at=started)
    assert await facts.by("day", "sent") == {"2024-07-02": 1}
    await facts.attempt(0, started, "unknown", presumed=True)
    assert (await facts.by("day", "success"), await facts.by("day", "unknown")) == ({"2024-07-02": 1}, {})


async def test_totals_cover_every_page_and_text_stays_text(facts, scene, admin):
    for row, subid in enumerate(["=1+1", "=1+1", "=1+1", "it's \\", "it's \\", "c"]):
        await facts.attempt(row, "2024-08-01T10:00Z", subid=subid)
    assert await facts.by("subid", "sent", subid="it's \\") == {"it's \\": 2}

    page = await scene.report(group_by="subid", sort="sent", limit=1, offset=1)
    assert ([row["subid"] for row in page["rows"]], page["total"]) == (["it's \\"], 3)
    assert (nonzero(page["totals"]), page["totals"]["ctr"]) == (
        {"enqueued": 6, "sent": 6, "success": 6},
        None,
    )
    export = await admin.get(
        "/reports/export", params={"group_by": "source,subid", "source_id": scene.source["id"]}
    )
    rows = list(csv.DictReader(io.StringIO(export.content.decode("utf-8-sig"))))
    assert [(row["subid"], row["sent"]) for row in rows] == [("'=1+1", "3"), ("it's \\", "2"), ("c", "1")]
    assert rows[0]["source_name"] == scene.source["name"]


async def test_a_report_of_nothing_has_zero_totals(scene):
    for group_by in ("", "day"):
        report = await scene.report(group_by=group_by)
        assert (report["rows"], report["total"], nonzero(report["totals"])) == ([], 0, {})


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"group_by": "colour"}, "group_by"),
        ({"timezone": "Mars/Olympus"}, "IANA"),
        ({"from": "2024-02-02", "to": "2024-02-01"}, "earlier"),
        ({"from": "01/02/2024"}, "from"),
        ({"sort": "sent; DROP TABLE stats"}, "sort"),
        ({"campaign": "x"}, "Extra inputs"),
    ],
)
async def test_a_bad_query_is_refused_with_its_cause(admin, parameters, cause):
    answer = await admin.get("/reports", params=parameters)
    assert (answer.status_code, cause in answer.json()["error"]["message"]) == (422, True)
