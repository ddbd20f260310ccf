"""Cost files as people save them. No store is needed."""

import io
import zipfile
from datetime import UTC, date, datetime
from decimal import Decimal
from uuid import UUID

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.costs.files import read_costs
from core.costs.options import CostImportOptions
from core.costs.rows import Known, Names, settle
from core.currencies.rates import RateTable
from core.errors import Invalid, TooLarge
from tests.costs.books import workbook

BLOG, TOTAL, TWIN, OTHER_TWIN, SALE = (UUID(int=number) for number in range(1, 6))
SOURCES = [(BLOG, "My Blog", "my-blog"), (TOTAL, "Total Sports", "total-sports")]
KNOWN = Known(
    Names("source", [*SOURCES, (TWIN, "Twin", "twin"), (OTHER_TWIN, "Twin", "twin-2")]),
    Names("campaign", [(SALE, "Sale", str(SALE))]),
    "USD",
    "UTC",
)
EXCHANGE = RateTable("USD", [(code, date(2020, 1, 1), Decimal(2)) for code in ("EUR", "CAD", "JPY")])
MARCH_4, MARCH_25 = date(2026, 3, 4), date(2026, 3, 25)
CLEAN = [(BLOG, MARCH_4, "USD", Decimal("1234.5")), (TOTAL, MARCH_25, "USD", Decimal("0.125"))]


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    draft = read_costs(io.BytesIO(content), CostImportOptions(**options), KNOWN)
    return draft, settle(draft, ["PopAds"], EXCHANGE, datetime(2026, 6, 1, tzinfo=UTC))


def costs(content, *fields, **options):
    draft, rows = read(content, **options)
    assert draft.problems == {}
    return [
        tuple(getattr(row, name) for name in fields or ("source_id", "day", "currency", "amount"))
        for row in rows
    ]


@pytest.mark.parametrize(
    "text",
    [
        "date,source,cost\n2026-03-04,My Blog,1234.5\n2026-03-25,Total Sports,0.125\n",
        f"Cost,SOURCE_ID,Day\n1234.50,{BLOG},2026-03-04\n0.125,total-sports,2026-03-25",
        "\ufeffSpend report\r\n\r\nDate;Source;Spent\r\n04.03.2026;my blog;1.234,50 $\r\n;;\r\n"
        "25.03.2026;TOTAL SPORTS;0,125 $\r\nTotal;;1.234,63 $\r\n",
        'Date,Source,"Cost, USD"\n3/4/26,My Blog,"$1,234.50"\n3/25/26,Total Sports,$0.125\n,Total,1234.63\n',
        "source\tdate\tcost_usd\nMy Blog\t4 Mar 2026\t1234.5\nTotal Sports\t25 Mar 2026\t0.125\n"
        "Grand total (2 rows)\t\t1234.625\nGenerated on 1 April\n",
        "date,source,cost\n2026-03-04T00:00:00+02:00,My Blog,1234.5\n"
        "2026-03-25T00:00:00+02:00,Total Sports,0.125\n,,1234.63\n",
        "date,source,cost\n2026-03-04 09:00,My Blog,1000\n2026-03-04 10:00,My Blog,234.5\n"
        "2026-03-25 23:00,Total Sports,0.125\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(text):
    assert costs(text) == CLEAN


def test_a_workbook_reads_as_its_csv_does():
    rows = [["Spend"], [], ["Date", "Source", "Cost"], [MARCH_4, "My Blog", 1234.5]]
    rows += [[MARCH_25, "Total Sports", 0.1 + 0.025], ["Total", None, "=SUM(C4:C5)"]]
    assert costs(workbook(Notes=[["Read me"]], Data=rows)) == CLEAN


def test_a_workbooks_number_is_not_read_as_a_thousand_beside_text_with_a_decimal_comma():
    rows = [["date", "zone", "cost"], [MARCH_4, 4417, 1.085], [MARCH_4, "0042", "2,50"]]
    found = costs(workbook(Data=rows), "subid", "amount", source_id=BLOG)
    assert found == [("4417", Decimal("1.085")), ("0042", Decimal("2.5"))]


def test_of_two_sheets_with_costs_the_user_chooses():
    book = workbook(
        **{name: [["date", "source", "cost"], [MARCH_4, "My Blog", len(name)]] for name in ("A", "BB")}
    )
    with pytest.raises(Invalid, match="Several sheets could hold the table: A, BB"):
        read(book)
    assert costs(book, "amount", sheet="BB") == [(2,)]


def test_damaged_and_swollen_workbooks_are_refused():
    with pytest.raises(Invalid, match="damaged"):
        read(workbook(Data=[["date"]])[:300])
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(101 * 2**20))
    with pytest.raises(TooLarge, match="unpacks to more than 100 MB"):
        read(packed.getvalue())


@pytest.mark.parametrize(
    ("row", "cause", "question"),
    [
        ("03/04/2026,My Blog,1", "could have the day or the month first", "date_order"),
        ('2026-03-04,My Blog,"1,250"', "could mean 1250 or 1.250", "decimal_mark"),
        ("2026-03-04,Nobody,1", "There is no source 'Nobody'", None),
        ("2026-03-04,Twin,1", "2 sources are called 'Twin'", None),
        ("2026-03-04,My Blog,", "has no cost", None),
        (",My Blog,1", "has no date", None),
        (",Total Sports,1", "has no date", None),
        (",,7", "has no date", None),
        ("2026-02-30,My Blog,1", "is not a date", None),
        ("2026-03-04,My Blog,-1", "cannot be negative", None),
        ("2026-03-04,My Blog,NaN", "is not a number", None),
        ("2026-06-03,My Blog,1", "in the future", None),
        ("2026-03-04,My Blog,£1", "no rate from GBP to USD", None),
        ("2026-03-04,My Blog,¥1", "could be JPY or CNY", None),
        ("2026-03-04,My Blog,1,Narnia", "is not a country", None),
        ("2026-03-04,My Blog,1,,Pops DE", "leave this column unread", "campaign_column"),
        ("2026-03-04,My Blog,1,,,1.23E+15", "has rounded the subid", None),
        ("2026-03-04,My Blog,$1,,,,EUR", "different currencies", None),
    ],
)
def test_a_doubtful_row_is_named_with_its_cause(row, cause, question):
    draft, _ = read(f"date,source,cost,country,campaign,subid,currency\n{row}")
    assert list(draft.problems) == [2]
    assert cause in draft.problems[2]
    assert draft.questions == {question} - {None}


def test_an_answer_settles_what_was_asked():
    text = 'date,source,cost\n03/04/2026,twin,"1,250"'
    found = costs(text, date_order="day_first", decimal_mark=",")
    assert found == [(TWIN, date(2026, 4, 3), "USD", Decimal("1.25"))]


def test_every_breakdown_is_read():
    text = (
        "Day;Source;Zone ID;Geo;Campaign;Account;TZ;Spend (EUR)\n"
        "2026-03-04;My Blog;z1;Germany;sale;popads;UTC-5;1\n"
        "2026-03-04;My Blog;z2;uk;;POPADS;asia/kolkata;2\n"
        "2026-03-04;My Blog;-;N/A;;Other;;4\n"
        "2026-03-04;My Blog;z3;NA;;Other;;8\n"
    )
    assert costs(text, "account", "subid", "country", "campaign_id", "timezone", "currency") == [
        ("PopAds", "z1", "DE", SALE, "Etc/GMT+5", "EUR"),
        ("PopAds", "z2", "GB", None, "Asia/Kolkata", "EUR"),
        ("Other", "", "", None, "UTC", "EUR"),
        ("Other", "z3", "NA", None, "UTC", "EUR"),
    ]


def test_a_dollar_sign_is_the_chosen_dollar():
    assert costs("date,source,cost\n2026-03-04,My Blog,$1", "currency", currency="CAD") == [("CAD",)]


def test_columns_and_source_names_can_be_mapped():
    text = "When,Campaign,Campaign ID,Paid,Amount\n2026-03-04,Pops DE,77,3,1000"
    assert read(text)[0].questions == {"date_column", "source_column"}
    mapped = {
        "date_column": "when",
        "source_column": "Campaign",
        "cost_column": "Paid",
        "campaign_column": "-",
    }
    assert read(text, **mapped)[0].unknown_sources == {"Pops DE"}
    assert costs(text, **mapped, source_names={"pops de": BLOG}) == [(BLOG, MARCH_4, "USD", 3)]


def test_a_file_without_dates_or_sources_takes_them_from_the_options():
    found = costs("zone,spend\ntotal-tv,1\nb,2\nTotal,3\n", "subid", "amount", source_id=BLOG, day=MARCH_4)
    assert found == [("total-tv", 1), ("b", 2)]


def test_a_subtotal_never_doubles_its_day():
    start = "date,source,subid,cost\n2026-03-04,My Blog,a,1\n2026-03-04,My Blog,b,2\n2026-03-04,My Blog,"
    assert costs(f"{start}Total,3\n2026-03-05,My Blog,Total,9", "amount") == [(1,), (2,), (9,)]
    assert "sum of the source's other rows" in read(f"{start},3")[0].problems[4]
    assert costs(f"{start},4", "amount") == [(1,), (2,), (4,)]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.integers(1, 28), st.integers(0, 10**8)), min_size=1, max_size=8),
    st.sampled_from([";", "\t", "|"]),
    st.sampled_from([".,", ",.", ", "]),
    st.sampled_from(["{}", "${}", "{} USD"]),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%b %d, %Y"]),
)
def test_any_spelling_gives_each_day_its_sum(rows, separator, marks, money, dates):
    def spelled(cents):
        return money.format(f"{Decimal(cents) / 100:,.2f}".translate(str.maketrans(".,", marks)))

    lines = [["Report"], ["Date", "Source", "Cost"]]
    lines += [[date(2026, 2, day).strftime(dates), "my-blog", spelled(cents)] for day, cents in rows]
    lines += [["Total", "", spelled(sum(cents for _, cents in rows))]]
    found = dict(costs("\n".join(map(separator.join, lines)), "day", "amount"))
    assert found == {
        date(2026, 2, day): Decimal(sum(cents for own, cents in rows if own == day)) / 100 for day, _ in rows
    }
