import csv
import gzip
import io
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import ProductError
from core.tabular.delimited import Limits, read_csv
from core.tabular.table import Expectation, cell_text
from core.tabular.values import AmbiguousDate, infer_date_order, read_moment

LIMITS = Limits(unpacked_characters=5000, lines=100, row_characters=200)
BERLIN = ZoneInfo("Europe/Berlin")
KNOWN = Expectation({"day", "zoneid", "cost"})


def read(content, expected=KNOWN):
    table = read_csv(io.BytesIO(content), expected, LIMITS)
    return table.columns, [[cell_text(cell) for cell in row.cells] for row in table.rows]


@pytest.mark.parametrize("expected", [KNOWN, Expectation(())], ids=["known names", "unknown names"])
@pytest.mark.parametrize(
    "text",
    [
        'Day,Zone ID,Cost\nMon,a,"1,5"\nTue,b,2',
        "\ufeffDay;Zone ID;Cost\r\nMon;a;1,5\r\nTue;b;2\r\n",
        "Day\tZone ID\tCost\rMon\ta\t1,5\rTue\tb\t2\r",
        "sep=|\nDay|Zone ID|Cost\nMon|a|1,5\nTue|b|2\n",
        "Costs, by zone\n\nMade;today;\nDay;Zone ID;Cost\n;;\nMon;a;1,5\n\nTue;b;2\n;;\n",
        ' Day , "Zone  ID", Cost\n Mon , a, "1,5"\n Day , "Zone  ID", Cost\nTue,="b",2\n',
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(text, expected):
    clean = (["Day", "Zone ID", "Cost"], [["Mon", "a", "1,5"], ["Tue", "b", "2"]])
    assert read(text.encode(), expected) == read(gzip.compress(text.encode()), expected) == clean


def test_rows_know_their_line_and_columns_get_distinct_names():
    table = read_csv(io.BytesIO(b'Title\nday,cost,,cost\n\n"two\nlines",1\nx,2\n'), KNOWN, LIMITS)
    assert table.columns == ["day", "cost", "Column 3", "cost (4)"]
    assert [row.line for row in table.rows] == [4, 6]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n\r\n", "is empty"),
        ("day,cost\n".encode("utf-16"), "not UTF-8"),
        (b"PK\x03\x04\x14\x00", "not zipped"),
        (b'day,cost\na,1\n"b,2\nc,3\n', "line 3 has a quote"),
        (b"day,cost\n" + b"x" * 201, "line 2 is longer than 200"),
        (b'day,cost\n"' + b"xxxxxxxxx\n" * 30, "line 2 is longer than 200"),
        (b"day,cost\n" + b"\n" * 100, "more than 100 lines"),
        (gzip.compress(b"x" * 99 + b"\n") * 51, "unpacks to more than 5,000"),
        (gzip.compress(b"day,cost\na,1\n")[:-5], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_whole_is_refused_with_the_cause(content, cause):
    with pytest.raises(ProductError, match=cause):
        read(content)


@given(
    st.lists(
        st.lists(st.text('ab,;|\t"\né', max_size=6).map("x{}x".format), min_size=3, max_size=3), max_size=4
    ),
    st.sampled_from(",;\t|"),
)
def test_any_cells_survive_any_separator(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["DAY", "zone_id", "Cost"], *rows])
    assert read(text.getvalue().encode())[1] == rows


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-25T13:30:00Z", "2024-03-25 14:30", "2024-03-25 13:30:00 UTC", "2024/03/25 14:30"),
        *("25.03.2024 14:30", "25/3/24 14:30", "3/25/2024 2:30 PM", "25-Mar-2024 14:30", "25-Mar-24 14:30"),
        *("March 25, 2024 2:30pm", "Mon Mar 25 2024 15:30:00 GMT+0200 (Eastern European Time)"),
        *("1711373400", "1711373400000", "45376.6041666667"),
    ],
)
def test_every_spelling_of_a_moment_gives_that_moment(text):
    assert read_moment(text, BERLIN) == datetime(2024, 3, 25, 13, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "text", ["soon", "7", "March 2024", "25 March", "31/02/2024", "2024-03-25 14:30 IST"]
)
def test_what_names_no_certain_day_is_refused(text):
    with pytest.raises(ValueError, match="is not a date"):
        read_moment(text, BERLIN)


def test_the_order_of_day_and_month_is_given_or_proven_but_never_guessed():
    with pytest.raises(AmbiguousDate):
        read_moment("01/02/2024", UTC)
    assert [read_moment("01/02/2024", UTC, order).month for order in ("day_first", "month_first")] == [2, 1]
    assert infer_date_order(["01/02/2024", "", "1/13/2024"]) == "month_first"
    assert infer_date_order(["01/02/2024"]) is infer_date_order(["13/1/2024", "1/13/2024"]) is None


@given(st.text("0123456789-/.:, +TZMarpm", max_size=30))
def test_noise_gives_a_moment_or_a_value_error(text):
    try:
        assert read_moment(text, BERLIN).tzinfo is UTC
    except ValueError as error:
        assert "is not a date" in str(error) or isinstance(error, AmbiguousDate)
