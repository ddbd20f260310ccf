"""Simulated people with known habits, sent to at the hours that the product's own SQL picks.

For three weeks everybody gets a push at 10:00. For four more, each day's hours come from the product's plan,
and the profiles are computed anew seven times. The control group gets the best fixed hour, which only the
simulation knows. A push is noticed in its own hour or in one of the next seven, ever less readily, and only
as far as the person is attentive then. Keenness is skewed: a few people make most of the clicks.
"""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, Literal, get_args
from urllib.parse import urlsplit
from uuid import UUID, uuid4

import numpy as np
from numpy.typing import NDArray
from pydantic import SecretStr

from core.audiences.sql import Condition
from core.best_time.lift import estimate_lift
from core.best_time.model import HOURS, Numbers
from core.best_time.plan import Group, note_tailored, plan_of
from core.best_time.profiles import compute_profiles
from core.best_time.settings import BestTime
from core.campaigns.resource import CampaignView
from core.stores import Stores, clickhouse, clickhouse_schema

World = Literal["own_habits", "one_habit", "no_habits"]
Integers = NDArray[np.int64]

FIXED_DAYS, FIXED_HOUR, PLANNED_DAYS = 21, 10, 28
ZONES = {"America/Sao_Paulo": -10_800, "Africa/Lagos": 3600, "Asia/Kolkata": 19_800}

# The groups are drawn from the date and the campaign, so both are fixed.
_START, _CAMPAIGN, _SOURCE = datetime(2040, 1, 2, tzinfo=UTC), UUID(int=1), UUID(int=2)
_GROUPS = list(get_args(Group))
# Each group has one launch, numbered from here.
_PLANNED_LAUNCHES = 100
# The product does it daily, which would make the simulation slow.
_COMPUTED_ON = (0, 1, 2, 4, 7, 14, 21)
_LAGS = np.arange(8)
_ROW = np.dtype([("launch", "<u4"), ("person", "<u4"), ("at", "<u4"), ("clicked_at", "<u4")])
_ID = "toUUID(concat('00000000-0000-4000-8000-', leftPad(toString(person), 12, '0')))"
_ZONE = f"{list(ZONES)}[person % {len(ZONES)} + 1]"


def profile_sql(source: str, zone: str) -> str:
    blanks = "'', " * 8
    return f"tuple({source}, {source}, {blanks}{zone}, 0, '', '', '', '', '')"


@asynccontextmanager
async def empty_clickhouse(stores: Stores) -> AsyncIterator[Stores]:
    """A database of its own, since profiles are computed from all the facts that there are."""
    name, url = f"simulation_{uuid4().hex}", urlsplit(stores.settings.clickhouse_url.get_secret_value())
    await clickhouse.execute(stores, f"CREATE DATABASE {name}", {})
    own_url = SecretStr(url._replace(path=f"/{name}").geturl())
    try:
        async with Stores(stores.settings.model_copy(update={"clickhouse_url": own_url})) as own:
            await clickhouse_schema.upgrade(own)
            yield own
    finally:
        await clickhouse.execute(stores, f"DROP DATABASE {name} SYNC", {})


class People:
    def __init__(self, world: World, count: int, seed: int) -> None:
        self.count, self._random = count, np.random.default_rng([seed, get_args(World).index(world)])
        peaks = self._random.choice([8, 12, 17, 21], count, p=[0.25, 0.2, 0.2, 0.35])
        peaks = peaks + self._random.normal(0, 1, count) if world == "own_habits" else np.full(count, 20)
        apart = np.abs((HOURS - peaks[:, None] + 12) % 24 - 12)
        attention = 0.15 + 0.85 * np.exp(-0.5 * (apart / 1.5) ** 2)
        if world == "no_habits":
            attention[:] = 0.35
        keenness = np.minimum(self._random.gamma(0.5, 0.12, count), 0.6)
        # By person, hour of sending and lag: the chance that the push is clicked then.
        hazard = keenness[:, None, None] * attention[:, (HOURS[:, None] + _LAGS) % 24] * 0.5**_LAGS
        self._clicked_by: Numbers = 1 - np.cumprod(1 - hazard, axis=2)
        self.chances: Numbers = self._clicked_by[:, :, -1]

    def push(self, day: int, hours: Integers, launches: Integers) -> NDArray[Any]:
        rows = np.zeros(self.count, _ROW)
        person = np.arange(self.count)
        offsets = np.array(list(ZONES.values()))[person % len(ZONES)]
        rows["launch"], rows["person"] = launches, person
        rows["at"] = int(_START.timestamp()) + day * 86_400 + hours * 3600 - offsets
        lag = (self._clicked_by[person, hours] < self._random.random((self.count, 1))).sum(axis=1)
        rows["clicked_at"] = np.where(lag < len(_LAGS), rows["at"] + lag * 3600 + 600, 0)
        return rows


async def simulate(stores: Stores, world: World, count: int, seed: int) -> dict[str, Any]:
    people, mode = People(world, count, seed), BestTime()
    allowed = slice(mode.first_hour, mode.last_hour + 1)
    mode.control_hour = mode.first_hour + int(people.chances.mean(axis=0)[allowed].argmax())
    sent: Counter[bool] = Counter()
    clicks: Counter[bool] = Counter()
    expected = []
    async with empty_clickhouse(stores) as own:
        await _subscribe(own, count)
        await note_tailored(own, _PLANNED_LAUNCHES + _GROUPS.index("best"))
        fixed = np.full(count, FIXED_HOUR)
        waiting = [people.push(day, fixed, np.full(count, day + 1)) for day in range(FIXED_DAYS)]
        for day in range(FIXED_DAYS, FIXED_DAYS + PLANNED_DAYS):
            # Noon in UTC falls on the same date in all three zones.
            noon = _START + timedelta(days=day, hours=12)
            if day - FIXED_DAYS in _COMPUTED_ON:
                await _store(own, np.concatenate(waiting))
                await compute_profiles(own, noon)
                waiting = []
            groups, hours = await _plan(own, mode, noon)
            waiting.append(people.push(day, hours, _PLANNED_LAUNCHES + groups))
            in_control = groups == _GROUPS.index("control")
            for side in (True, False):
                sent[side] += int((in_control == side).sum())
                clicks[side] += int((waiting[-1]["clicked_at"][in_control == side] > 0).sum())
            chances = people.chances[np.arange(count), hours]
            expected.append(chances[~in_control].sum() / people.chances[~in_control, mode.control_hour].sum())
    lift = estimate_lift(clicks[False], sent[False], clicks[True], sent[True])
    return {
        "best_fixed_hour": mode.control_hour,
        "its_click_rate": round(float(people.chances[:, mode.control_hour].mean()), 4),
        "true_lift": round(float(np.mean(expected)) - 1, 3),
        "true_lift_by_week": (np.reshape(expected, (-1, 7)).mean(axis=1) - 1).round(3).tolist(),
        "reported": {name: _rounded(value) for name, value in lift or ()},
    }


def _rounded(value: float | str) -> float | str:
    return round(value, 3) if isinstance(value, float) else value


async def _subscribe(stores: Stores, count: int) -> None:
    sql = f"""
        INSERT INTO subscribers_current (subscriber_id, source_id, status, timezone)
        SELECT {_ID}, '{_SOURCE}', 'active', {_ZONE} FROM (SELECT number AS person FROM numbers({count:d}))
    """
    await clickhouse.execute(stores, sql, {})
    columns = ", ".join(f"{name} UInt32" for name in _ROW.names or ())
    await clickhouse.execute(stores, f"CREATE TABLE played ({columns}) ENGINE = Memory", {})


async def _store(stores: Stores, rows: NDArray[Any]) -> None:
    await (await stores.clickhouse()).raw_insert("played", _ROW.names, rows.tobytes(), fmt="RowBinary")
    about = f"""launch, bitShiftLeft(toUInt64(played.at), 32) + person,
        '{_CAMPAIGN}', {_ID}, {profile_sql(f"toUUID('{_SOURCE}')", _ZONE)}"""
    columns = "launch, row, campaign_id, subscriber_id, profile"
    for sql in (
        f"""INSERT INTO push_attempts ({columns}, at, attempt, outcome)
        SELECT {about}, at, 1, 'success' FROM played""",
        f"""INSERT INTO tracking_events ({columns}, at, kind)
        SELECT {about}, toDateTime(clicked_at), 'click' FROM played WHERE clicked_at > 0""",
        "TRUNCATE TABLE played",
    ):
        await clickhouse.execute(stores, sql, {})


def campaign_with(mode: BestTime) -> CampaignView:
    """Has only what a plan reads."""
    fields: dict[str, Any] = dict.fromkeys(("quiet_hours", "timezone", "best_time_since"))
    return CampaignView.model_construct(id=_CAMPAIGN, best_time=mode, **fields)


async def _plan(stores: Stores, mode: BestTime, at: datetime) -> tuple[Integers, Integers]:
    plan = await plan_of(stores, campaign_with(mode), "UTC", at, Condition())
    sql = f"SELECT indexOf({_GROUPS}, `group`) - 1, hour FROM ({plan.sql}) ORDER BY toString(subscriber_id)"
    groups, hours = np.array(await clickhouse.select(stores, tuple[int, int], sql, plan.parameters)).T
    return groups, hours
