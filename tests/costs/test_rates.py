from datetime import date
from decimal import Decimal
from itertools import product
from uuid import uuid4

from hypothesis import given
from hypothesis import strategies as st

from core.currencies.rates import RateTable
from core.payouts.books import Books
from core.payouts.rate_book import RateBook, Terms
from models.payouts import PayoutRate

PUBLISHER, SOURCE, OTHER = uuid4(), uuid4(), uuid4()
EXCHANGE = RateTable("USD", [("EUR", date(2026, 1, 1), Decimal("1.0857"))])


def march(day):
    return date(2026, 3, day)


def rate(source_id=None, country="", first=1, last=None, model="per_click", amount="1", currency="USD"):
    days = {"effective_from": march(first), "effective_to": last and march(last)}
    terms = {"model": model, "amount": Decimal(amount), "currency": currency}
    return PayoutRate(publisher_id=PUBLISHER, source_id=source_id, country=country, **days, **terms)


@given(st.permutations(range(7)))
def test_the_most_specific_rate_in_effect_applies_whatever_the_order_of_entry(order):
    rates = [rate(), rate(first=10), rate(first=12, last=14), rate(None, "DE", 5)]
    rates += [rate(SOURCE, first=7, last=20), rate(SOURCE, "DE", 9, 9), rate(OTHER, "FR")]
    book = RateBook([rates[at] for at in order], EXCHANGE)

    def found(source, country, *days):
        return [rates.index(book.find(PUBLISHER, source, country, march(day))) for day in days]

    assert found(OTHER, "US", 9, 10, 12, 14, 15) == [0, 1, 2, 2, 1]
    assert found(SOURCE, "DE", 4, 5, 7, 9, 10, 21) == [0, 3, 4, 5, 4, 3]
    assert (
        book.find(PUBLISHER, SOURCE, "", date(2026, 2, 28)) is book.find(OTHER, SOURCE, "", march(9)) is None
    )


def test_a_price_in_another_currency_is_converted_without_rounding():
    book = RateBook([rate(model="per_thousand_impressions", amount="0.003", currency="EUR")], EXCHANGE)
    assert book.terms(PUBLISHER, SOURCE, "", march(1)) == Terms(per_impression=Decimal("0.0000032571"))


def test_a_second_change_of_currency_leaves_every_earlier_days_base_alone():
    once = Books("EUR", [("USD", march(10))])
    twice = Books("GBP", [("USD", march(10)), ("EUR", march(20))])
    assert [once.base_for("USD", march(day)) for day in (9, 10, 11)] == ["USD", "USD", "EUR"]
    for currency, day in product(("USD", "EUR", "CHF"), range(1, 20)):
        assert once.base_for(currency, march(day)) == twice.base_for(currency, march(day))
