import asyncio
import io
import uuid
from datetime import UTC, datetime
from decimal import Decimal

import httpx
import pytest
from clickhouse_connect.driver.exceptions import DatabaseError
from hypothesis import given
from hypothesis import strategies as st

from pushbooster.stack.clickhouse_host.statements import find_insert

AWKWARD = ["", "it's", 'a "b"', "back\\slash", "tab\tand\nline", "nul\0", "\\N", "ünï 🔔", "'); DROP TABLE t"]


@pytest.fixture
async def client(stores):
    return await stores.clickhouse()


@pytest.fixture
async def new_table(client):
    database = f"scratch_{uuid.uuid4().hex}"
    await client.command(f"CREATE DATABASE {database}")

    async def create(definition):
        name = f"{database}.t{uuid.uuid4().hex}"
        await client.command(f"CREATE TABLE {name} {definition}")
        return name

    yield create
    await client.command(f"DROP DATABASE {database}")


async def rows(client, sql, **options):
    return (await client.query(sql, **options)).result_rows


async def test_columns_come_back_as_they_were_inserted(client, new_table):
    table = await new_table(
        "(id UUID, at DateTime64(3, 'UTC'), price Decimal(18, 6), tag LowCardinality(String), "
        "note Nullable(String), list Array(UInt8)) ENGINE MergeTree ORDER BY at"
    )
    at = datetime(2026, 3, 29, 1, 30, 0, 123000, UTC)
    columns = [[uuid.UUID(int=7)], [at], [Decimal("0.000001")], ["fcm"], [None], [[1, 2]]]

    summary = await client.insert(table, columns, column_oriented=True)

    [row] = await rows(client, f"SELECT * FROM {table}")
    assert summary.written_rows == 1
    assert row[1].replace(tzinfo=UTC) == at
    assert (row[0], *row[2:]) == (uuid.UUID(int=7), Decimal("0.000001"), "fcm", None, [1, 2])


async def test_raw_rows_that_begin_like_white_space_stay_whole(client, new_table):
    table = await new_table("(n UInt8) ENGINE MergeTree ORDER BY n")

    await client.raw_insert(table, ["n"], b"\n \t\r", fmt="RowBinary")
    await client.raw_insert(table, ["n"], io.BytesIO(b"\n\xff"), fmt="RowBinary")
    await client.raw_insert(table, insert_block='{"n": 1}', fmt="JSONEachRow")
    await client.command(f"INSERT INTO {table} VALUES (2)")
    await client.command(f"INSERT INTO {table} SETTINGS max_threads = 1, log_comment = 'x' FORMAT CSV\n4")
    await client.command(f"INSERT INTO {table} SELECT n + 1 FROM input('n UInt8') FORMAT CSV", data="2\n")

    assert await client.raw_query(f"SELECT n FROM {table} ORDER BY n", fmt="RowBinary") == bytes(
        [1, 2, 3, 4, 9, 10, 10, 13, 32, 255]
    )


async def test_a_batch_with_one_bad_row_inserts_nothing(client, new_table):
    table = await new_table("(n UInt8) ENGINE MergeTree ORDER BY n")

    with pytest.raises(DatabaseError, match="Cannot parse"):
        await client.raw_insert(table, ["n"], b"1\n2\n\xff\xfe\n", fmt="TabSeparated")

    assert await client.command(f"SELECT count() FROM {table}") == 0


@pytest.mark.parametrize("text", AWKWARD)
async def test_a_parameter_stays_text(client, text):
    found = await rows(client, "SELECT {a:String}, {b:Array(String)}", parameters={"a": text, "b": [text]})

    assert found == [(text, [text])]


@pytest.mark.parametrize("count", [0, 3, 3000])
async def test_lists_of_any_length_are_parameters(client, count):
    parameters = {"ids": [uuid.UUID(int=n) for n in range(count)], "texts": AWKWARD}
    sql = "SELECT length({ids:Array(UUID)}), {texts:Array(String)}"

    assert await rows(client, sql, parameters=parameters) == [(count, AWKWARD)]
    assert await client.command("SELECT length({ids:Array(UUID)})", parameters=parameters) == count


async def test_a_setting_lasts_for_its_own_query(client):
    sql = "SELECT getSetting('max_block_size')"

    assert await client.command(sql, settings={"max_block_size": 77}) == 77
    assert await client.command(sql) != 77


async def test_an_empty_result_is_not_an_error(client):
    assert await rows(client, "SELECT 1 WHERE 0") == []
    assert await client.command("SELECT 1 WHERE 0") == ""


@pytest.mark.parametrize(
    ("sql", "code", "name"),
    [
        ("SELECT * FROM missing", 60, "UNKNOWN_TABLE"),
        ("SELEKT 1 FROM", 62, "SYNTAX_ERROR"),
        ("SELECT {unset:UInt8}", 456, "UNKNOWN_QUERY_PARAMETER"),
        ("SELECT throwIf(number = 99999) FROM numbers(100000)", 395, "FUNCTION_THROW_IF_VALUE_IS_NON_ZERO"),
    ],
)
async def test_errors_carry_their_code_and_name(client, sql, code, name):
    with pytest.raises(DatabaseError) as raised:
        await client.query(sql)

    assert (raised.value.code, raised.value.name) == (code, name)


async def test_a_query_runs_beside_an_endless_one_which_ends_when_its_caller_leaves(client):
    marker = uuid.uuid4().hex
    endless = asyncio.create_task(client.query(f"SELECT '{marker}', sum(sleep(0.1)) FROM system.numbers"))

    async def until_running(count):
        sql = "SELECT count() FROM system.processes WHERE position(query, concat({a:String}, {b:String}))"
        async with asyncio.timeout(30):
            while await client.command(sql, parameters={"a": marker[:9], "b": marker[9:]}) != count:
                await asyncio.sleep(0.05)

    await until_running(1)
    endless.cancel()
    await until_running(0)


async def test_views_final_mutations_and_partition_swaps_work(client, new_table):
    shape = "(k UInt8, v UInt8) ENGINE ReplacingMergeTree(v) PARTITION BY k ORDER BY k"
    source, copy, staged = [await new_table(shape) for _ in range(3)]
    await client.command(f"CREATE MATERIALIZED VIEW {source}_view TO {copy} AS SELECT * FROM {source}")
    await client.insert(source, [(1, 1), (2, 1), (3, 1)])
    await client.insert(source, [(1, 2)])
    await client.insert(staged, [(2, 9)])

    await client.command(f"ALTER TABLE {copy} REPLACE PARTITION 2 FROM {staged}")
    await client.command(f"ALTER TABLE {copy} DELETE WHERE k = 3", settings={"mutations_sync": 1})

    assert await rows(client, f"SELECT * FROM {copy} FINAL ORDER BY k") == [(1, 2), (2, 9)]


@pytest.mark.parametrize("auth", [None, ("pushbooster", ""), ("pushbooster", "wrong"), ("default", "")])
def test_nothing_runs_without_the_password(stack, auth):
    url = httpx.URL(stack.settings.clickhouse_url.get_secret_value())

    answer = httpx.post(f"http://{url.host}:{url.port}/", content="SELECT 1", auth=auth)

    assert (answer.status_code, answer.headers["X-ClickHouse-Exception-Code"]) == (403, "516")


@given(data=st.binary(), column=st.sampled_from([b"a", b"`FORMAT CSV`", b"`a)b`", b"format"]))
def test_an_inserts_data_is_whatever_follows_its_first_line(data, column):
    text = b"INSERT INTO db.`t` (" + column + b") FORMAT Native\n" + data

    assert text[find_insert(text).data_offset :] == data


@pytest.mark.parametrize(
    "sql",
    [
        b"INSERT INTO t VALUES ('FORMAT CSV')",
        b"INSERT INTO t SELECT 'input(', format FROM u",
        b"INSERT INTO t SETTINGS max_threads = 1 SELECT format FROM u",
        b"SELECT 'INSERT INTO t FORMAT CSV'",
    ],
)
def test_other_statements_have_no_data(sql):
    assert find_insert(sql) is None
