"""Mapping, amounts and masking, which need no store."""

import json
from decimal import Decimal
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.currencies.amounts import read_number
from core.postbacks.configs import MappingInput
from core.postbacks.mapping import Mapping, read_request
from core.postbacks.parameters import masked
from models.conversions import RawRequest


def read(query, preset="keitaro", body="", **settings):
    mapping = Mapping.of(MappingInput(preset=preset, currency="USD", **settings))
    return read_request(RawRequest("POST", query, body=body), mapping)


@pytest.mark.parametrize(
    ("preset", "query", "expected"),
    [
        ("keitaro", "subid=c&tid=t&revenue=1.5&status=Rebill&currency=eur", ("t", "", "approved", "EUR")),
        ("binom", "cnv_id=c&payout=1.5&cnv_status=hold&cnv_currency=GBP", ("", "", "pending", "GBP")),
        ("voluum", "cid=c&txid=t&payout=1.5&et=Deposit", ("t", "deposit", "approved", "USD")),
        ("redtrack", "clickid=c&rdtk_event_id=t&sum=1.5&status=pending&type=a", ("t", "a", "pending", "USD")),
        ("affise", "sub1=c&transactionid=t&sum=1.5&status=5&goal=2", ("t", "2", "pending", "USD")),
        ("cake", "s2=c&tid=t&price=1.5", ("t", "", "approved", "USD")),
        ("adcombo", "clickid=c&trans_id=t&revenue=1.5&status=lead", ("t", "", "approved", "USD")),
    ],
)
def test_each_preset_reads_its_own_format(preset, query, expected):
    it = read(query, preset)
    assert (it.problem, it.click_id, it.amount) == ("", "c", Decimal("1.5"))
    assert (it.external_id, it.event_type, it.status, it.currency) == expected


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        *(
            (urlencode({"tid": macro}), "unreplaced_macro")
            for macro in ("{x}", "${TID}", "[TID]", "#tid#", "{{a.b}}")
        ),
        *(
            (f"payout={text}", "unreadable_amount")
            for text in ("1,250", "NaN", "-5", "1e9", "9" * 13, "$5", "1_0")
        ),
        ("payout=5&currency=dollars", "unknown_currency"),
        ("payout=5&payout=6", "conflicting_values"),
        (f"tid={'x' * 201}", "value_too_long"),
        ("status=rejected&payout={payout}&currency=?", ""),
        ("tid={d9428888-122b-11e1-b85c-61cd3cbb3210}&unmapped={x}", ""),
    ],
)
def test_what_is_in_doubt_is_named(query, problem):
    assert read(query).problem == problem


def test_a_preset_with_statuses_of_its_own_assumes_none():
    assert read("sub1=c&sum=1", "affise").problem == "missing_status"
    assert read("sub1=c&sum=1", "affise", default_status="pending").status == "pending"


def test_json_is_read_by_path_and_its_numbers_exactly():
    it = read("", body='{"Order": {"sum": 123456789012.123456}}', parameter_mapping={"payout": "order.sum"})
    assert it.amount == Decimal("123456789012.123456")
    for body in ('{"a": ', "[{}]", "[" * 20_000):
        assert read("", body=body).problem == "unreadable_body"


@given(st.integers(0, 10**13), st.sampled_from([",.", ".,", " ,", "'."]), st.booleans())
def test_an_amount_with_cents_reads_the_same_in_any_spelling(cents, marks, grouped):
    amount = Decimal(cents).scaleb(-2)
    text = format(amount, ",f" if grouped else "f").translate(str.maketrans(",.", marks))
    assert read_number(text) == amount


@given(st.text(), st.text())
def test_no_request_breaks_the_reader(query, body):
    it = read(f"payout={query}", body=body)
    assert it.problem or (it.status and (it.amount is None or it.amount >= 0))


@given(st.text(min_size=8), st.sampled_from(["token", "Signature", "api_key", "note"]), st.booleans())
def test_a_secret_is_masked_under_any_name(secret, name, as_json):
    secret = f"s{secret}"
    body = (json.dumps if as_json else urlencode)({"a": "1", name: secret})
    safe = masked(RawRequest("POST", "", body=body), [secret] if name == "note" else [])
    assert safe.body == (json.dumps({"a": "1", name: "***"}) if as_json else f"a=1&{name}=***")
