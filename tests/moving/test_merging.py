"""The writer's rules for imports and erasures, under any order and repetition of changes."""

from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from ch_schema.rows import Subscriber
from core.subscribers.changes import Erased, Imported, Left, Released, Subscribed, merge

START = datetime(2025, 1, 1, tzinfo=UTC)
STEPS = st.lists(st.sampled_from(["import", "release", "subscribe", "leave", "erase"]), max_size=8)


def row_after(steps):
    known = {}
    for number, step in enumerate(steps):
        at = START + timedelta(minutes=number)
        ids = dict.fromkeys(("subscriber_id", "source_id", "publisher_id", "vapid_key_id"), "id")
        times = dict.fromkeys(("subscribed_at", "renewed_at", "updated_at"), at)
        row = Subscriber(
            **ids, **times, endpoint="e", origin="o", provider="other", p256dh=b"p", auth=b"a", ip="i"
        )
        change = {
            "import": Imported(replace(row, status="imported", subid=f"file {number}")),
            "release": Released("id"),
            "subscribe": Subscribed(row),
            "leave": Left("id", "unsubscribed", at),
            "erase": Erased("id", at),
        }[step]
        if merged := merge(change, known):
            assert "id" not in known or merged[0].version > known["id"].version
            known["id"] = merged[0]
    return known.get("id")


@given(STEPS)
def test_an_import_never_changes_a_subscriber_who_is_known(steps):
    assert row_after(["import", *steps, "import"]) == row_after(["import", *steps])


@given(STEPS, STEPS)
def test_nothing_brings_back_an_erased_subscriber(before, after):
    row = row_after(["subscribe", *before, "erase", *after])
    assert (row.status, row.endpoint, row.p256dh, row.auth, row.ip) == ("erased", "", b"", b"", "")


def test_confirming_an_import_passes_over_those_who_left_while_they_were_held():
    assert row_after(["import", "release"]).status == "active"
    assert row_after(["import", "leave", "release"]).status == "unsubscribed"
