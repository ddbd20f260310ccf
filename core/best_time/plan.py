"""Each subscriber's group and hour for their present day, and who is due."""

from datetime import datetime, timedelta
from typing import Any, Literal
from uuid import UUID

from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from ch_schema.rows import WAS_TRIED
from core.audiences.sql import Condition
from core.best_time.clocks import Clock, nearest, read_clock
from core.best_time.rankings import PREFERRED_HOUR, overall_hours
from core.best_time.settings import BestTime
from core.campaigns.resource import CampaignView
from core.launches.turns import Turn
from core.stores import Stores, clickhouse
from core.subscribers.store import PERSON_SQL
from core.subscribers.zones import offset_parameters, offset_sql
from core.system.settings import read_settings
from models.launches import Launch

Group = Literal["best", "explore", "control", "chosen"]

# Two days' pushes could otherwise come minutes apart, around midnight or after a flight.
_LEAST_GAP_SECONDS = 4 * 3600

_OFFSET = offset_sql("timezone")
_PLAN = """
SELECT subscriber_id, `group`, hour,
    {{clock_hours:Array(UInt8)}}[clock] AS hour_now,
    {{clock_midnights:Array(Int64)}}[clock] + (hour + 1) * 3600 > greatest(joined, {{plan_since:Int64}})
        AND hour_now >= hour AND (`group` = 'chosen' OR bitTest(mask, hour_now)) AS is_due
FROM (
    SELECT subscriber.subscriber_id AS subscriber_id, clock, mask, joined, multiIf(
        chosen < 24, 'chosen',
        draw % 100 < {{control_percent:UInt8}}, 'control',
        draw % 100 < {{control_percent:UInt8}} + {{explore_percent:UInt8}}, 'explore',
        'best'
    ) AS `group`, multiIf(
        `group` = 'chosen', {{clock_nearest:Array(UInt8)}}[(clock - 1) * 24 + chosen + 1],
        `group` = 'control', {{clock_control:Array(UInt8)}}[clock],
        `group` = 'explore', {{clock_allowed:Array(UInt8)}}[
            (clock - 1) * 24 + intDiv(draw, 100) % greatest(bitCount(mask), 1) + 1
        ],
        notEmpty(own.ranking), arrayFirst(it -> bitTest(mask, it), own.ranking),
        notEmpty(source.ranking), arrayFirst(it -> bitTest(mask, it), source.ranking),
        {{clock_best:Array(UInt8)}}[clock]
    ) AS hour
    FROM (
        SELECT subscriber_id, source_id, toUnixTimestamp(subscribed_at) AS joined,
            indexOf({{clock_offsets:Array(Int32)}}, {offset}) AS clock,
            {{clock_masks:Array(UInt32)}}[clock] AS mask,
            ifNull(toUInt32OrNull(attributes['{attribute}']), 24) AS chosen,
            toUInt32(sipHash64({{plan_campaign:UUID}}, {person}, {{clock_days:Array(UInt32)}}[clock])) AS draw
        FROM subscribers_current FINAL WHERE clock > 0 AND ({among})
    ) AS subscriber
    LEFT ANY JOIN (
        SELECT subscriber_id, ranking FROM subscriber_hours WHERE run = {{plan_run:UInt32}}
    ) AS own ON subscriber.subscriber_id = own.subscriber_id
    LEFT ANY JOIN (
        SELECT source_id, ranking FROM source_hours WHERE run = {{plan_run:UInt32}}
    ) AS source ON subscriber.source_id = source.source_id
)
"""
_LOCAL_DAY = f"toDate(intDiv({{turn_at:Int64}} + {_OFFSET}, 86400))"
_TURNS = """
FROM turns FINAL WHERE campaign_id = {plan_campaign:UUID} AND launch != {own_launch:UInt32}
    AND day >= toDate(intDiv({turn_at:Int64}, 86400)) - 2 AND until > toDateTime({turn_at:Int64})
"""
_TAKEN = f"""
({PERSON_SQL}, {_LOCAL_DAY}) IN (SELECT subscriber_id, day {_TURNS}) OR {PERSON_SQL} IN (
    SELECT subscriber_id {_TURNS}
        AND NOT released AND at > toDateTime({{turn_at:Int64}} - {_LEAST_GAP_SECONDS})
)
"""
_PUSHED_TODAY = f"""subscriber_id IN (
    SELECT subscriber_id FROM push_attempts WHERE launch IN {{broadcasts:Array(UInt32)}} AND {WAS_TRIED}
        AND intDiv(toUnixTimestamp(at) + {offset_sql("profile.timezone")}, 86400)
            = intDiv({{turn_at:Int64}} + {offset_sql("profile.timezone")}, 86400)
    UNION ALL
    SELECT subscriber_id FROM campaign_audience WHERE launch IN {{broadcasts:Array(UInt32)}}
)"""


async def plan_of(
    stores: Stores, campaign: CampaignView, zone: str, at: datetime, among: Condition
) -> Condition:
    """A query for `subscriber_id`, `group`, `hour` and `is_due`. `zone` is the system's."""
    mode, offsets = campaign.best_time or BestTime(), offset_parameters(at)
    overall, now = await overall_hours(stores), int(at.timestamp())
    clocks = {
        offset: clock
        for offset in sorted({0, *offsets["zone_offsets"]})
        if (clock := read_clock(mode, campaign.quiet_hours, campaign.timezone or zone, offset, now)).allowed
    }
    parameters = {
        "plan_campaign": campaign.id,
        "plan_run": overall.run,
        "plan_since": int((campaign.best_time_since or at).timestamp()),
        "control_percent": mode.control_percent,
        "explore_percent": mode.explore_percent,
        "clock_offsets": list(clocks),
        **_columns(list(clocks.values()), overall.ranking, mode.control_hour),
    }
    sql = _PLAN.format(offset=_OFFSET, attribute=PREFERRED_HOUR, person=PERSON_SQL, among=among.sql)
    return Condition(sql, among.parameters | offsets | parameters)


def _columns(clocks: list[Clock], ranking: list[int], control_hour: int | None) -> dict[str, Any]:
    """An item for each clock, or 24 of them."""
    best = [next(hour for hour in ranking if hour in clock.allowed) for clock in clocks]
    return {
        "clock_days": [clock.day for clock in clocks],
        "clock_hours": [clock.hour for clock in clocks],
        "clock_midnights": [clock.midnight for clock in clocks],
        "clock_masks": [sum(1 << hour for hour in clock.allowed) for clock in clocks],
        "clock_best": best,
        "clock_control": best
        if control_hour is None
        else [nearest(it.allowed, control_hour) for it in clocks],
        "clock_allowed": [hour for clock in clocks for hour in (clock.allowed + [0] * 24)[:24]],
        "clock_nearest": [nearest(clock.awake, hour) for clock in clocks for hour in range(24)],
    }


class HourTurn(Turn):
    """Each group has launches of its own, which is how the report tells them apart."""

    kind = "best_time"
    daily = True

    group: Group

    async def due(self, stores: Stores, session: AsyncSession, campaign: CampaignView, own: int) -> Condition:
        if campaign.best_time is None:
            return Condition("0")
        zone = (await read_settings(session)).default_timezone
        waiting = await still_waiting(session, campaign.id, self.at, own)
        plan = await plan_of(stores, campaign, zone, self.at, waiting)
        due = f"SELECT subscriber_id FROM ({plan.sql}) WHERE is_due AND `group` = '{self.group}'"
        return Condition(f"subscriber_id IN ({due})", plan.parameters)

    async def snapshot_taken(self, stores: Stores, launch: Launch, snapshot_id: UUID) -> None:
        await super().snapshot_taken(stores, launch, snapshot_id)
        if self.group in ("best", "chosen"):
            await note_tailored(stores, launch.number)


async def note_tailored(stores: Stores, launch: int) -> None:
    await clickhouse.execute(stores, f"INSERT INTO tailored_launches SELECT {launch:d}", {})


async def still_waiting(session: AsyncSession, campaign_id: UUID, at: datetime, own: int = 0) -> Condition:
    """Those whom the campaign has not reached in their present day, even before it was put in this mode."""
    parameters = {"plan_campaign": campaign_id, "turn_at": int(at.timestamp()), **offset_parameters(at)}
    waiting = ~Condition(_TAKEN, parameters | {"own_launch": own})
    lately = col(Launch.finished_at).is_(None) | (col(Launch.finished_at) > at - timedelta(days=1))
    others = select(Launch.number).where(Launch.campaign_id == campaign_id, ~col(Launch.routine), lately)
    if broadcasts := list(await session.exec(others)):
        waiting &= ~Condition(_PUSHED_TODAY, parameters | {"broadcasts": broadcasts})
    return waiting
