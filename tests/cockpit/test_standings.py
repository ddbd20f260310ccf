from core.cockpit import standings
from core.cockpit.standings import StandingsQuery, read_standings


async def test_both_ends_of_a_long_ranking_are_found_and_missing_costs_are_named(ledger, stores, monkeypatch):
    week = {"from": ledger.day(4), "to": ledger.day(10), "timezone": "UTC"}
    monkeypatch.setattr(standings, "_ROWS_AT_ONCE", 2)
    async with stores.session() as session:
        found = await read_standings(
            stores, session, StandingsQuery.model_validate({**week, "by": "placement"})
        )
    assert [[row.subid for row in side] for side in (found.winning, found.losing)] == [["a1"], ["b1", "a2"]]

    good, scene = ledger.good, ledger.good.scene
    assert await scene.get("/cockpit/missing-costs", **week) == []
    for day in (5, 6, 7):
        ledger.join(good, 1, day)
    # This source had no cost before the 8th, so it was not yet bought.
    ledger.join(ledger.poor, 1, 5)
    await good.spend("UTC", {"day": ledger.day(6), "amount": "0"})
    await ledger.poor.store()
    await good.settle()
    [missing] = await scene.get("/cockpit/missing-costs", **week)
    assert (missing["source_name"], missing["days"]) == (scene.source["name"], [ledger.day(5), ledger.day(7)])
