"""Who may be pushed again after a launch. Every doubt is settled against sending."""

from datetime import datetime

from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.sql import Condition
from core.launches.narrowing import Narrowing
from core.stores import Stores, topics
from core.stores.offsets import wait_until_written
from models.launches import Launch

_OF_CAMPAIGN = """
SELECT subscriber_id FROM push_attempts FINAL
PREWHERE launch >= {replay_first:UInt32} AND campaign_id = {replay_campaign:UUID}
"""
# A push that the browser has asked about did arrive, whatever its sender heard.
_REQUEUED = f"""
subscriber_id IN (
    SELECT subscriber_id FROM push_attempts FINAL
    WHERE launch = {{replay_last:UInt32}} AND outcome IN {{replay_outcomes:Array(String)}}
)
AND subscriber_id NOT IN (
    {_OF_CAMPAIGN} WHERE if(
        launch > {{replay_last:UInt32}}, outcome != 'skipped',
        outcome NOT IN ('skipped', 'retry') AND outcome NOT IN {{replay_outcomes:Array(String)}}
    )
)
AND subscriber_id NOT IN (
    SELECT subscriber_id FROM tracking_events WHERE launch IN {{replayed:Array(UInt32)}}
)
"""
# Whoever has moved to a new endpoint, or come back with one, may have had the push under another id.
_NEVER_TRIED = f"""
subscriber_id NOT IN ({_OF_CAMPAIGN} WHERE outcome != 'skipped')
AND subscriber_id NOT IN (
    SELECT subscriber_id FROM subscriber_events
    WHERE at >= toDateTime({{replay_since:UInt32}}) AND kind IN ('moved', 'resubscribed')
)
"""


class Sequel(Narrowing):
    """Follows the last of `launches`, each of which followed the one before. The first began at `since`."""

    launches: list[int]
    since: datetime

    async def condition(self, stores: Stores, session: AsyncSession, launch: Launch) -> Condition:
        # A result or a report that is on its way may show that the push arrived after all.
        for topic in (topics.RESULTS, topics.TRACKING):
            await wait_until_written(stores, topic)
        return self.as_stored(launch)

    def as_stored(self, launch: Launch) -> Condition:
        parameters = {
            "replayed": self.launches,
            "replay_first": self.launches[0],
            "replay_last": self.launches[-1],
            "replay_since": int(self.since.timestamp()),
            "replay_campaign": launch.campaign_id,
        }
        own = self._own()
        return Condition(own.sql, parameters | own.parameters)

    def _own(self) -> Condition:
        raise NotImplementedError


class Requeued(Sequel):
    """Those whose push failed, and whom the campaign has not tried since. So each is requeued only once."""

    kind = "requeue"
    include_unknown: bool = False

    def makes_up_for(self) -> list[int]:
        return self.launches

    def _own(self) -> Condition:
        outcomes = ["fail", "unknown"] if self.include_unknown else ["fail"]
        return Condition(_REQUEUED, {"replay_outcomes": outcomes})


class Rebuilt(Sequel):
    """Those whom the campaign has not tried since the first launch began."""

    kind = "rebuilt"

    def _own(self) -> Condition:
        return Condition(_NEVER_TRIED)
