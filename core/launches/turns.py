"""Launches that reach each person once, however many of them there are.

Everybody in a snapshot is written to `turns` before anything is sent, and later snapshots leave them out. So
a crash at any point can cost a push but never repeat one. When the launch ends, those who surely got nothing
are released, to be taken again after a wait.
"""

from datetime import datetime, timedelta
from typing import ClassVar
from uuid import UUID

from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.refusals import in_quiet_hours
from core.audiences.sql import Condition
from core.campaigns.resource import CAMPAIGNS, CampaignView
from core.delivery.expiry import CONTENT_EXPIRED, TOO_LATE
from core.launches.narrowing import Narrowing
from core.stores import Stores, clickhouse
from core.subscribers.store import PERSON_SQL
from core.subscribers.zones import offset_parameters, offset_sql
from core.system.settings import read_settings
from models.base import utc_now
from models.launches import Launch

# Room for the first two retries. A launch that stayed open for all of them would have thousands beside it.
_OPEN_FOR = timedelta(minutes=15)
_LONGEST_SPREAD = timedelta(minutes=45)
_SHORT_WAIT_SECONDS, _LONG_WAIT_SECONDS = 600, 3600

_COLUMNS = "campaign_id, day, subscriber_id, launch, at, daily, released, until"
_OFFSET = offset_sql("timezone")
_RESERVE = f"""
INSERT INTO turns ({_COLUMNS})
SELECT {{campaign:UUID}}, toDate(intDiv({{at:Int64}} + if({{daily:Bool}}, {_OFFSET}, 0), 86400)),
    {PERSON_SQL}, {{launch:UInt32}}, toDateTime({{at:Int64}}), {{daily:Bool}}, 0, toDateTime(4294967295)
FROM subscribers_current FINAL
PREWHERE (shard, subscriber_id) IN (
    SELECT shard, subscriber_id FROM campaign_audience WHERE snapshot_id = {{snapshot:UUID}}
)
"""
_GAVE_UP = f"('expired', 'cancelled', '{TOO_LATE}', '{CONTENT_EXPIRED}')"
_RELEASE = f"""
INSERT INTO turns ({_COLUMNS})
SELECT campaign_id, day, turn.subscriber_id, launch, at, daily, 1, toDateTime(multiIf(
    why = 'quiet_hours', {{now:Int64}},
    why = 'subscriber_daily_cap', (intDiv({{now:Int64}} + offset, 86400) + 1) * 86400 - offset,
    why IN ('', 'subscriber_gap', '{TOO_LATE}'), {{now:Int64}} + {_SHORT_WAIT_SECONDS},
    {{now:Int64}} + {_LONG_WAIT_SECONDS}
))
FROM (
    SELECT * FROM turns WHERE campaign_id = {{campaign:UUID}} AND launch = {{launch:UInt32}} AND NOT released
        AND day BETWEEN toDate(intDiv({{at:Int64}}, 86400) - 1) AND toDate(intDiv({{at:Int64}}, 86400) + 1)
) AS turn
LEFT JOIN (
    SELECT if(first_id = '', result.subscriber_id, toUUIDOrZero(first_id)) AS person,
        argMax(toString(reason), attempt) AS why, any({offset_sql("zone")}) AS offset,
        max(outcome IN ('success', 'unknown', 'gone') OR (outcome = 'fail' AND reason NOT IN {_GAVE_UP}))
            AS spent
    FROM (
        SELECT subscriber_id, attempt, outcome, reason, profile.timezone AS zone FROM push_attempts FINAL
        WHERE launch = {{launch:UInt32}}
    ) AS result
    LEFT ANY JOIN (
        SELECT subscriber_id, first_id FROM subscribers_current
        WHERE first_id != '' AND (shard, subscriber_id) IN (
            SELECT shard, subscriber_id FROM campaign_audience WHERE launch = {{launch:UInt32}}
        )
    ) AS moved USING subscriber_id
    GROUP BY person
) AS outcome ON turn.subscriber_id = outcome.person
WHERE NOT spent
"""


class Turn(Narrowing):
    routine = True
    # Once in each of the subscriber's own days. Otherwise once for good.
    daily: ClassVar[bool] = False

    at: datetime
    spread_seconds: int = 0

    async def due(self, stores: Stores, session: AsyncSession, campaign: CampaignView, own: int) -> Condition:
        """Whose turn it is. Turns in launch `own` are an abandoned snapshot's, and do not count."""
        raise NotImplementedError

    async def reachable(
        self, stores: Stores, session: AsyncSession, campaign: CampaignView, own: int = 0
    ) -> Condition:
        """Those in quiet hours are left for later, or they would be counted as skipped all night."""
        asleep = in_quiet_hours(campaign, await read_settings(session), int(self.at.timestamp()))
        due = await self.due(stores, session, campaign, own)
        return due & ~asleep if asleep else due

    async def condition(self, stores: Stores, session: AsyncSession, launch: Launch) -> Condition:
        campaign = await CAMPAIGNS.get(session, launch.campaign_id)
        return await self.reachable(stores, session, campaign, launch.number)

    def send_until(self) -> datetime:
        return self.at + _OPEN_FOR + min(timedelta(seconds=self.spread_seconds), _LONGEST_SPREAD)

    async def snapshot_taken(self, stores: Stores, launch: Launch, snapshot_id: UUID) -> None:
        own = {"daily": self.daily, "snapshot": snapshot_id}
        await clickhouse.execute(stores, _RESERVE, self._parameters(launch) | own)

    async def launch_ended(self, stores: Stores, launch: Launch) -> None:
        now = int(utc_now().timestamp())
        await clickhouse.execute(stores, _RELEASE, self._parameters(launch) | {"now": now})

    def _parameters(self, launch: Launch) -> dict[str, object]:
        own = {"campaign": launch.campaign_id, "launch": launch.number, "at": int(self.at.timestamp())}
        return own | offset_parameters(self.at)
