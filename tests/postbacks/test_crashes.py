"""Duplication, replay and crashes leave the totals equal to a simple model's."""

import asyncio
import os
import signal
from collections import defaultdict
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from random import Random

import psutil
import pytest

from core.conversions import writing
from core.postbacks.records import Received, Reread, new_postback_id, time_of
from models.conversions import RawRequest
from tests.postbacks.network import MONEY


class Crash(Exception):
    pass


def model(postbacks, transaction):
    """Conversions, revenue and pending money by day, with `transaction` as the transaction id."""
    lives = {}
    for day, sent in postbacks:
        if sent["payout"] == "oops" and sent["status"] != "rejected":
            continue
        life = lives.setdefault(
            (sent["subid"], sent[transaction]), {"day": day, "status": "lead", "payout": 0}
        )
        if sent["status"] != "lead" or life["status"] == "lead":
            life["status"] = sent["status"]
            life["payout"] = 0 if sent["status"] == "rejected" else Decimal(sent["payout"])
    days = defaultdict(lambda: [0, 0, 0])
    for life in lives.values():
        sold, held = life["status"] == "sale", life["status"] == "lead"
        for at, amount in enumerate((sold, sold * life["payout"], held * life["payout"])):
            days[life["day"]][at] += amount
    return {day: figures for day, figures in days.items() if any(figures)}


def random_postback(random, clicks):
    return {
        "subid": random.choice(clicks),
        "tid": random.choice("12"),
        "order": random.choice("abc"),
        "status": random.choice(("lead", "sale", "sale", "rejected")),
        "payout": random.choice(("0.10", "0.20", "12.50", "12.50", "oops")),
    }


def query_of(sent):
    return "&".join(f"{name}={value}" for name, value in sent.items())


async def by_day(network):
    rows = (await network.report(group_by="day", timezone="UTC"))["rows"]
    days = {row["day"]: [Decimal(row[name]) for name in MONEY] for row in rows}
    return {day: figures for day, figures in days.items() if any(figures)}


@pytest.mark.parametrize("seed", range(5))
async def test_a_crash_at_any_step_of_writing_or_reprocessing_leaves_the_models_totals(
    network, stores, monkeypatch, seed
):
    random, clicks, now = Random(seed), await network.clicks(2), datetime.now(UTC)
    sent = {
        new_postback_id(now - timedelta(hours=random.uniform(1, 60))): random_postback(random, clicks)
        for _ in range(24)
    }
    history = [(f"{time_of(id):%F}", sent[id]) for id in sorted(sent)]
    steps_left = None

    def failing(step):
        async def run(*arguments):
            nonlocal steps_left
            await step(*arguments)
            if steps_left is not None and (steps_left := steps_left - 1) < 0:
                raise Crash

        return run

    for name in ("insert", "note_awaiting", "publish"):
        monkeypatch.setattr(writing, name, failing(getattr(writing, name)))

    async def consume(log):
        """As a consumer does: after a crash it starts again at its last commit, with other batch bounds."""
        nonlocal steps_left
        committed = 0
        while committed < len(log):
            batch = log[committed : committed + random.randint(1, 16)]
            steps_left = random.choice((0, 1, 1, 2, 2, 3, 4, 5, *[None] * 6))
            with suppress(Crash):
                await writing.write_postbacks(stores, batch)
                committed += len(batch)

    received = [Received(network.id, id, RawRequest("GET", query_of(it))) for id, it in sent.items()]
    await consume(received + random.sample(received, 6))
    assert await by_day(network) == model(history, "tid") != {}

    await network.scene.admin.patch(
        f"/postback-configs/{network.id}", json={"parameter_mapping": {"external_id": "order"}}
    )
    await consume(random.sample(received, 3))
    assert await by_day(network) == model(history, "tid")
    await consume([Reread(network.id, id, remap=True) for id in sent])
    assert await by_day(network) == model(history, "order")


@contextmanager
def frozen(*pids):
    processes = [
        it for pid in pids for it in (psutil.Process(pid), *psutil.Process(pid).children(recursive=True))
    ]
    try:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


async def test_postbacks_are_accepted_while_both_databases_hang_and_outlive_a_killed_writer(stack, network):
    random, clicks, pids = Random(1), await network.clicks(5), stack.status()["processes"]
    sent = [random_postback(random, clicks) for _ in range(120)]
    await asyncio.sleep(2.5)

    with frozen(pids["postgres"], pids["clickhouse"]):
        for postback in sent[:60]:
            await asyncio.wait_for(network.send(query_of(postback)), 10)
    for number, postback in enumerate(sent[60:]):
        await network.send(query_of(postback))
        if number == 10:
            os.kill(pids["writer"], signal.SIGKILL)

    [(conversions, revenue, pending)] = model([("any day", it) for it in sent], "tid").values()
    await network.shows(conversions, f"{revenue:.2f}", f"{pending:.2f}")
    assert len(await network.inbox()) == 120
