from decimal import Decimal
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.outgoing.calling import wait_before_retry
from core.outgoing.matching import event_of, is_news
from models.base import utc_now
from models.conversions import NO_ID, Conversion
from models.outgoing import OutgoingPostback, OutgoingRule

STATUSES = st.sampled_from(["pending", "approved", "rejected"])


def forwarded(url, words, states):
    """The (status, payout) that a rule sends of states given as (version, status, payout)."""
    rule, sent, last = OutgoingRule(url=url, statuses=words), [], None
    for version, status, payout in states:
        now, ids = utc_now(), {"conversion_id": NO_ID, "config_id": NO_ID}
        state = Conversion(
            at=now, changed_at=now, status=status, value=Decimal(payout), version=version, **ids
        )
        if is_news(rule, state, payout, last):
            last = OutgoingPostback(version=version, event=event_of(state), facts={"payout": payout})
            sent.append((last.event, payout))
    return sent


@given(st.lists(STATUSES, max_size=8), st.dictionaries(STATUSES, st.sampled_from("ab")), st.data())
def test_the_receiver_hears_each_change_of_word_once_however_records_are_replayed(life, words, data):
    states, stream = [(version, status, "1") for version, status in enumerate(life)], []
    for index in range(len(states)):
        stream += states[data.draw(st.integers(0, index)) : index + 1]
    heard = [words[status] for status, _ in forwarded("?{status}", words, stream)]
    assert heard == [word for word, _ in groupby(words[status] for status in life if status in words)]


@pytest.mark.parametrize(
    ("url", "payouts"),
    [
        ("?{payout}&{transaction_id}", ["10", "12"]),
        ("?{payout}&{conversion_id}", ["10", "12"]),
        ("?{payout}", ["10"]),
        ("?{conversion_id}", ["10"]),
    ],
)
def test_a_new_amount_is_sent_only_to_a_receiver_that_can_update_the_old_one(url, payouts):
    states = [(1, "approved", "10"), (2, "approved", "10"), (3, "approved", "12"), (1, "approved", "10")]
    assert [payout for _, payout in forwarded(url, {"approved": "sale"}, states)] == payouts


def test_a_void_conversion_is_reversed_only_if_it_was_ever_sent():
    words = {"approved": "sale", "rejected": "trash"}
    assert forwarded("", words, [(2, "void", "1")]) == []
    assert forwarded("", words, [(1, "approved", "1"), (2, "void", "1")])[1:] == [("rejected", "1")]


@pytest.mark.parametrize(
    ("failures", "retry_after", "chance", "wait"),
    [(1, 0, 0, 20), (1, 0, 1, 25), (2, 0, 0.5, 90), (1, 100, 0, 100), (2, 5, 0, 80), (3, 100, 0, None)],
)
def test_retries_back_off_with_jitter_and_end(failures, retry_after, chance, wait):
    assert wait_before_retry([20, 80], failures, retry_after, chance) == wait
