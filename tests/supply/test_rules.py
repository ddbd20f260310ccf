"""The rules of merging and of auctions, with no store."""

import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from types import SimpleNamespace
from urllib.parse import quote
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.creatives.compliance import Rules
from core.dsp import listings, openrtb
from core.dsp.bids import Bid, make_offer
from core.dsp.choosing import Bidder, best_of, terms_for, winner_of
from core.dsp.configs import ListingMapping
from core.dsp.health import Health
from core.partners.documents import Unreadable, masked
from core.providers.fetching import Catalogue
from core.providers.items import read_item
from core.providers.mappings import ResponseMapping
from core.providers.merging import merge
from models.dsp import DspConfig
from models.providers import ProviderConfig
from tests.supply.partners import item, native_bid

NOON = datetime(2025, 6, 1, 12, tzinfo=UTC)
RULES = Rules(["banned"], ["shady.example"])
MAPPING = ResponseMapping(status="state", daily_cap="cap", valid_to="until")
FEED = DspConfig(currency="USD", response_mapping=ListingMapping().model_dump())
CHANCE = SimpleNamespace(request_id="r")

KEYS = st.sampled_from(
    [
        "id",
        "title",
        "url",
        "state",
        "cap",
        "until",
        "icon",
        "seatbid",
        "bid",
        "adm",
        "price",
        "native",
        "assets",
        "link",
        "listing",
    ]
)
RUBBISH = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(st.characters(exclude_categories=()), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5),
    max_leaves=12,
)
FAULTS = st.sampled_from(
    [{}, {"title": ""}, {"title": "banned"}, {"state": "off"}, {"until": "2020-01-01"}, {"body": "New"}]
)


class Campaign:
    def __init__(self):
        self.id, self.creatives = uuid4(), []
        self.config = ProviderConfig(name="Shop", grace_seconds=3600)

    def sync(self, items, minutes=0, error=""):
        read = (read_item({"state": "active"} | it, MAPPING, False) for it in items)
        catalogue = Catalogue({it.external_id: it for it in read}, error=error)
        merged = merge(
            self.id, self.config, self.creatives, catalogue, RULES, NOON + timedelta(minutes=minutes)
        )
        self.creatives += merged.added
        return merged

    @property
    def live(self):
        usable = (it for it in self.creatives if it.sync_status == "ok" and not it.compliance_problem)
        return {it.external_id for it in usable if not it.valid_to}


def test_a_missing_item_is_retired_only_when_whole_answers_have_lacked_it_for_the_grace_period():
    campaign = Campaign()
    campaign.sync([item(1), item(2)])
    # An outage uses up none of the grace.
    campaign.sync([], 100, error="Down")
    assert campaign.sync([item(1)], 200).changes.missing == 1
    campaign.sync([item(1), item(2)], 230)
    for minutes, live in ((240, {"1", "2"}), (299, {"1", "2"}), (300, {"1"})):
        campaign.sync([item(1)], minutes)
        assert campaign.live == live
    assert campaign.sync([item(1), item(2)], 400).changes.updated == 1
    assert (campaign.live, len(campaign.creatives)) == ({"1", "2"}, 2)


@given(
    st.lists(
        st.tuples(st.dictionaries(st.integers(1, 4), FAULTS), st.sampled_from(["", "Broke off"])), max_size=5
    )
)
def test_only_a_sync_that_succeeds_switches_a_creative_off_and_a_repeat_changes_nothing(answers):
    campaign = Campaign()
    for number, (faults, error) in enumerate(answers):
        items, before = [item(id, **fault) for id, fault in faults.items()], campaign.live
        merged = campaign.sync(items, number * 120, error)
        if error or not items or merged.status != "succeeded":
            assert campaign.live >= before
        again = campaign.sync(items, number * 120, error).changes
        assert (again.added, again.updated, again.retired) == (0, 0, 0)


def test_an_override_mends_an_item_that_is_invalid_in_that_field():
    campaign = Campaign()
    campaign.sync([item(1), item(2, url="ftp://nope")])
    campaign.creatives[1].sqlmodel_update(
        {"target_url": "https://ours.example", "overridden_fields": ["target_url"]}
    )
    campaign.sync([item(1), item(2, url="ftp://nope")])
    assert (campaign.live, campaign.creatives[1].target_url) == ({"1", "2"}, "https://ours.example")


@given(RUBBISH)
def test_any_item_is_read_into_what_can_be_stored(raw):
    read = read_item(masked(raw, ["secret"]), MAPPING, True)
    assert "\\u0000" not in json.dumps(read.raw, allow_nan=False)
    assert read.problems or {"title", "target_url", "body"} <= read.values.keys()


@given(
    st.text(st.characters(min_codepoint=33, max_codepoint=126), min_size=8, max_size=20), st.text(max_size=5)
)
def test_a_secret_is_masked_as_it_is_and_as_a_url_spells_it(secret, around):
    shown = masked({secret: [around + secret + around, quote(secret, safe="")]}, [f"Bearer {secret}"])
    [(key, values)] = shown.items()
    assert (key, values[1]) == ("[secret]", "[secret]") and secret not in values[0]


@given(RUBBISH, st.sampled_from(["price", "adm", "nurl", "adomain", None]))
def test_any_answer_gives_sound_bids_or_none(raw, field):
    terms = terms_for(bidder("cpm"), Decimal(0), 0, 0)
    response = {"id": "r", "seatbid": [{"bid": [native_bid(1) | {field: raw}]}]} if field else raw
    for protocol in (openrtb, listings):
        with suppress(Unreadable):
            if bid := best_of(
                protocol.read_bids(FEED, "cpm", CHANCE, json.dumps(response).encode()), terms, RULES
            ).bid:
                assert bid.offer.title and 0 < bid.price <= 100 and bid.offer.sale.url.startswith("https://")


@pytest.mark.parametrize(
    "answer",
    [
        '<?xml version="1.0"?><result><listing title="A" bid="0.5" url="https://a.example"/></result>',
        "\ufeff<feed><record><title><![CDATA[A]]></title><bid>0,5</bid>"
        "<url> https://a.example </url></record><record/></feed>",
        '{"result": {"listing": [{"title": "A", "bid": 0.5, "url": "https://a.example"}]}}',
        '[{"title": "A", "cpc": "0.5", "link": "https://a.example"}]',
        '{"title": "A", "price": 5e-1, "url": "//a.example"}',
    ],
)
def test_listings_are_found_in_their_usual_shapes(answer):
    [bid] = listings.read_bids(FEED, "cpc", CHANCE, answer.encode())
    assert (bid.offer.title, bid.price, bid.offer.sale.url) == ("A", Decimal("0.5"), "https://a.example")


@pytest.mark.parametrize(
    ("protocol", "answer", "cause"),
    [
        (listings, '<!DOCTYPE r [<!ENTITY a "aaaa">]><r>&a;</r>', "entities"),
        (listings, "<a>" * 5000 + "</a>" * 5000, "nested"),
        (openrtb, json.dumps({"id": "other", "seatbid": [{"bid": [{}]}]}), "id"),
        (openrtb, json.dumps({"id": "r", "cur": "JPY", "seatbid": [{"bid": [{}]}]}), "another currency"),
    ],
    ids=["entities", "nesting", "id", "currency"],
)
def test_an_answer_that_cannot_be_trusted_is_refused(protocol, answer, cause):
    with pytest.raises(Unreadable, match=cause):
        protocol.read_bids(FEED, "cpc", CHANCE, answer.encode())


def bidder(pricing, rate=1):
    return Bidder(
        DspConfig(pricing=pricing, floor=Decimal(0), ceiling=Decimal(100), assumed_ctr=0.01),
        "",
        Decimal(rate),
    )


def bid(price, **fields):
    given = {"price": price, "url": "https://a.example", "title": "A", "body": "", "icon": "", "image": ""}
    return Bid(make_offer("cpc", "USD", given | fields, {}))


def test_a_click_is_valued_at_the_assumed_rate_until_the_real_one_outweighs_it():
    assert terms_for(bidder("cpc"), Decimal(2), 0, 0).floor == Decimal("0.2")
    # (20 + 10) clicks in (9,000 + 1,000) impressions, in a currency that is worth two.
    terms = terms_for(bidder("cpc", 2), Decimal(3), 9000, 20)
    assert (terms.worth, terms.floor) == (6, Decimal("0.5"))
    bids = [bid("0.5"), bid(9, body="Not BANNED!"), bid(8, image="https://cdn.shady.example/a.png"), bid(101)]
    assert best_of(bids, terms, RULES).value == 3
    assert best_of([bid("0.499999")], terms, RULES).outcome == "below_floor"


@given(
    st.lists(st.tuples(st.sampled_from(["cpc", "cpm"]), st.integers(0, 40)), max_size=5),
    st.integers(0, 30),
    st.integers(0, 99),
)
def test_the_winner_is_worth_most_and_meets_the_floor(offers, floor, turn):
    verdicts = [
        best_of([bid(price)], terms_for(bidder(pricing), Decimal(floor), 0, 0), RULES)
        for pricing, price in offers
    ]
    values = [price * (10 if pricing == "cpc" else 1) for pricing, price in offers]
    best, winner = max(values, default=0), winner_of(verdicts, turn)
    assert (winner is None) if best < max(floor, 1) else values[winner] == best


def test_a_failing_dsp_rests_longer_each_time_and_comes_back_after_one_good_answer():
    health = Health()
    for _ in range(10):
        assert health.refusal(100, 0) is None
    for _ in range(15):
        health.record(100, 100.3, failed=True)
    assert [health.refusal(at, 0) for at in (115, 116, 116.1)] == ["resting", None, "resting"]
    health.record(116, 116.3, failed=True)
    assert [health.refusal(at, 0) for at in (146, 147)] == ["resting", None]
    health.record(147, 147.1, failed=False)
    assert [health.refusal(at, 2) for at in (147.2, 147.3, 148)] == [None, "rate_limited", None]
