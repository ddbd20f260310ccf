"""The pure rules that merge a subscriber's changes."""

from datetime import UTC, datetime, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from ch_schema.rows import Subscriber
from core.subscribers.changes import Erased, Left, Predecessor, Subscribed, merge

OURS, THEIRS = b"a" * 16, b"b" * 16


def at(second):
    return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=second)


def subscribed(second, id="one", auth=OURS, after=None, resync=False, key_stated=False, **fields):
    fixed = dict.fromkeys(
        ("source_id", "publisher_id", "vapid_key_id", "endpoint", "origin", "provider"), "x"
    )
    times = dict.fromkeys(("subscribed_at", "renewed_at", "updated_at"), at(second))
    row = Subscriber(subscriber_id=id, auth=auth, **{"p256dh": b"key", **fixed, **times, **fields})
    return Subscribed(row, key_stated, after and Predecessor(after, auth), resync)


def apply(*changes, known=None):
    """The rows, and the kinds of event in order."""
    known, kinds = dict(known or {}), []
    for change in changes:
        if merged := merge(change, known):
            known[change.subscriber_id] = merged[0]
            kinds += [merged[1]] if merged[1] else []
    return known, kinds


def test_the_first_date_and_attribution_stay_while_circumstances_follow():
    first = subscribed(1, subid="a", token1="z", country="FR", city="Paris", language="fr", browser="edge")
    known, kinds = apply(first, subscribed(2, subid="b", source_id="y", country="DE"))
    row = known["one"]
    assert (row.subscribed_at, row.subid, row.token1, row.source_id) == (at(1), "a", "z", "x")
    assert (row.country, row.city, row.language, row.browser) == ("DE", "", "fr", "edge")
    assert kinds == ["subscribed", "updated"]


def test_a_change_without_the_stored_auth_does_nothing():
    before, _ = apply(subscribed(1))
    attempts = (subscribed(2, auth=THEIRS, p256dh=b"other"), Left("one", "unsubscribed", at(3), THEIRS))
    assert apply(*attempts, known=before) == (before, [])


def test_the_vapid_key_changes_only_when_the_browser_states_it():
    known, _ = apply(subscribed(1, vapid_key_id="old"), subscribed(2, vapid_key_id="new"))
    assert known["one"].vapid_key_id == "old"
    known, _ = apply(subscribed(3, vapid_key_id="new", key_stated=True), known=known)
    assert known["one"].vapid_key_id == "new"


def test_a_410_counts_only_if_its_push_followed_the_latest_subscribe():
    assert apply(subscribed(1), subscribed(5), Left("one", "invalid", at(4)))[1] == ["subscribed"]
    assert apply(subscribed(1), Left("one", "invalid", at(4)))[1] == ["subscribed", "invalidated"]


def test_a_resync_revives_a_subscription_found_gone_but_nobody_who_left_or_was_erased():
    endings = {
        "active": Left("one", "invalid", at(2)),
        "unsubscribed": Left("one", "unsubscribed", at(2)),
        "erased": Erased("one", at(2)),
    }
    for status, ending in endings.items():
        for resync in (subscribed(3, resync=True), subscribed(3, "two", after="one", resync=True)):
            known, _ = apply(subscribed(1), ending, resync)
            assert known[resync.subscriber_id].status == status


def test_a_move_is_no_new_subscription_whichever_half_is_written_first():
    move = [subscribed(2, "two", after="one", subid="b"), Left("one", "replaced", at(2), OURS)]
    for halves in (move, move[::-1]):
        known, kinds = apply(subscribed(1, subid="a"), *halves)
        assert (known["two"].subid, known["one"].status) == ("a", "replaced")
        assert sorted(kinds) == ["moved", "replaced", "subscribed"]


def test_attributes_merge_an_empty_one_goes_and_their_number_is_bounded():
    known, _ = apply(
        subscribed(1, attributes={"a": "1", "b": "1", "c": ""}), subscribed(2, attributes={"a": "", "b": "2"})
    )
    assert known["one"].attributes == {"b": "2"}
    known, _ = apply(subscribed(3, attributes={f"n{number}": "x" for number in range(50)}), known=known)
    assert list(known["one"].attributes) == ["b", *(f"n{number}" for number in range(49))]


@st.composite
def histories(draw):
    """In the order of a partition. A 410 is dated at its push, so its time may step back."""
    ids, auths, changes = st.sampled_from(["one", "two", "three"]), st.sampled_from([OURS, OURS, THEIRS]), []
    count = draw(st.integers(1, 12))
    for index in range(count):
        id, second = draw(ids), 10 * index
        if draw(st.booleans()):
            fields = {"subid": str(index), "attributes": {"n": draw(st.sampled_from(["", "1", "2"]))}}
            changes.append(
                subscribed(second, id, draw(auths), draw(st.none() | ids), draw(st.booleans()), **fields)
            )
        else:
            status = draw(st.sampled_from(["unsubscribed", "invalid", "replaced"]))
            second -= draw(st.sampled_from([0, 5, 25])) if status == "invalid" else 0
            changes.append(Left(id, status, at(second), draw(st.none() | auths)))
    return changes


@settings(max_examples=300)
@given(histories(), st.data())
def test_replaying_from_any_offset_and_doubling_any_record_change_nothing(changes, data):
    once = apply(*changes)
    doubled = [it for change in changes for it in [change] * data.draw(st.integers(1, 3))]
    assert apply(*doubled) == once
    crashed_at = data.draw(st.integers(0, len(changes)))
    committed = data.draw(st.integers(0, crashed_at))
    assert apply(*changes[:crashed_at], *changes[committed:]) == once
