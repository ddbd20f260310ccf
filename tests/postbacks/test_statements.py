from datetime import UTC, datetime


async def check(network, text, suffix="", **options):
    path = f"/statement-checks/{network.id}{suffix}"
    return await network.scene.admin.post(path, files={"file": text.encode()}, data=options)


async def test_a_statement_check_lists_missing_and_differing_transactions_however_it_was_saved(network):
    click, today = await network.click(), datetime.now(UTC)
    for query in (
        "A1&payout=1200.50",
        "A2&payout=5",
        "A3&payout=7&status=lead",
        "A4&payout=9",
        "A6&status=rejected",
    ):
        await network.send(f"subid={click}&tid={query}")
    await network.written()
    clean = (
        "Transaction ID,Status,Payout\nA1,approved,1200.50\nA2,approved,4.00\nA3,approved,7\n"
        "A5,approved,3\nA6,rejected,8\nA1,approved,1200.50\n"
    )
    rows = [
        ("a1", "Sale", "1.200,50"),
        ("A2", "Sale", "4,00"),
        ("A3", "Sale", "7"),
        ("A5", "Sale", "3"),
        ("A6", "Declined", "8"),
        ("A1", "Sale", "1.200,50"),
    ]
    lines = "".join(f"{today:%d.%m.%Y};{id};{status};{amount} $\r\n" for id, status, amount in rows)
    saved = f"\ufeffMonthly statement\r\n\r\nDate;TID;STATE;Commission (USD)\r\n{lines}Total;;;2.415,00 $\r\n"

    for text in (clean, saved):
        result = (await check(network, text, timezone="UTC")).json()
        assert [
            (it["kind"], it["external_id"], it["statement_amount"], it["our_amount"])
            for it in result["findings"]
        ] == [
            ("amount_differs", "A2", "4.00", "5.00"),
            ("status_differs", "A3", "7.00", "7.00"),
            ("missing", "A5", "3.00", None),
            ("repeated", "A1", "1200.50", "1200.50"),
            ("not_in_statement", "A4", None, "9.00"),
        ]
        assert (result["transactions"], result["matching"]) == (6, 2)
        assert result["totals"] == [{"currency": "USD", "statement": "2415.00", "ours": "1214.50"}]
    assert len((await check(network, clean, "/export")).text.splitlines()) == 6


async def test_a_transaction_id_that_is_unique_only_within_its_click_is_matched_by_both(network):
    one, other, third = await network.clicks(3)
    await network.send(f"subid={one}&tid=1&payout=2")
    await network.send(f"subid={other}&tid=1&payout=3")
    await network.written()
    text = f"Ref,tid,Earned\n{other},1,3\n{third},1,2\n{one},1,2\n"

    assert "payout" in (await check(network, text)).json()["error"]["message"]
    result = (await check(network, text, click_id_column="ref", payout_column="Earned")).json()

    assert [(it["kind"], it["line"]) for it in result["findings"]] == [("missing", 3)]


async def test_a_statement_that_cannot_be_read_is_refused_with_its_line(network):
    for row, cause in (
        ("1,5,maybe", "'maybe' is not in"),
        ("1.23E+11,5,sale", "rounded"),
        ("1,n/a,sale", "not a number"),
    ):
        message = (await check(network, f"tid,payout,status\n{row}")).json()["error"]["message"]
        assert message.startswith("Line 2") and cause in message
