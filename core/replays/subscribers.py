"""The jobs that change subscribers' status. The writer judges each change against the row as it is then."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field
from sqlmodel.ext.asyncio.session import AsyncSession

from core.audiences.sql import Condition
from core.auth.permissions import Permission
from core.launches.snapshot import SHARDS
from core.replays.replay import ReplayOfPeriod, ReplayPreview, Step
from core.resources.listing import any_of
from core.stores import Stores, clickhouse
from core.subscribers.changes import Change, Left, Restored
from core.subscribers.submitting import submit_changes
from core.webpush.endpoints import Provider
from models.base import utc_now
from models.replays import ReplayJob

_STEP_ROWS = 4000
_START, _END = (f"fromUnixTimestamp64Micro({{{name}:Int64}})" for name in ("start", "end"))
_IN_SCOPE = """
shard >= {first:UInt16} AND shard < {last:UInt16}
AND (empty({sources:Array(UUID)}) OR source_id IN {sources:Array(UUID)})
AND (empty({providers:Array(String)}) OR provider IN {providers:Array(String)})
"""
_DEACTIVATED = f"""
SELECT subscriber_id, updated_at FROM subscribers_current FINAL
WHERE {_IN_SCOPE} AND status = {{status:String}} AND updated_at >= {_START} AND updated_at < {_END}
"""
# A later push that was accepted, or a later subscribe call, shows that the subscription is alive.
_STILL_ACTIVE = f"""
WITH gone AS (
    SELECT subscriber_id FROM push_attempts WHERE outcome = 'gone' AND at >= {_START} AND at < {_END}
)
SELECT subscriber_id, gone_at FROM (
    SELECT subscriber_id, renewed_at FROM subscribers_current FINAL WHERE {_IN_SCOPE} AND status = 'active'
) AS active
JOIN (
    SELECT subscriber_id, maxIf(at, outcome = 'gone' AND at < {_END}) AS gone_at FROM push_attempts
    WHERE at >= {_START} AND subscriber_id IN (SELECT subscriber_id FROM gone)
    GROUP BY subscriber_id HAVING gone_at > maxIf(at, outcome = 'success')
) AS refused USING subscriber_id
WHERE gone_at >= renewed_at
"""


class SubscriberReplay(ReplayOfPeriod):
    permission = Permission.SUBSCRIBERS_IMPORT

    source_id: list[UUID] = any_of()
    provider: list[Provider] = any_of()

    def selection(self) -> Condition:
        """A query for each subscriber's id and a time. Whoever has been dealt with no longer matches."""
        raise NotImplementedError

    def change(self, subscriber_id: str, at: datetime, job: ReplayJob) -> Change:
        raise NotImplementedError

    async def advance(self, stores: Stores, job: ReplayJob) -> Step:
        first = int(job.cursor or 0)
        last = min(first + max(1, SHARDS * _STEP_ROWS // max(job.total, 1)), SHARDS)
        query = self._query(job.created_at, first, last)
        found = await clickhouse.select(stores, tuple[str, datetime], query.sql, query.parameters)
        await submit_changes(stores, [self.change(id, at, job) for id, at in found])
        # Counting what is left stays right when a step is taken twice.
        done = max(0, job.total - await self._count(stores, job.created_at))
        return Step(done, str(last), "completed" if last == SHARDS else None)

    async def _count(self, stores: Stores, started: datetime) -> int:
        query = self._query(started, 0, SHARDS)
        sql = f"SELECT count() FROM ({query.sql})"
        [(count,)] = await clickhouse.select(stores, tuple[int], sql, query.parameters)
        return count

    def _query(self, started: datetime, first: int, last: int) -> Condition:
        selection = self.selection()
        period = {"start": self.start, "end": self.until(started)}
        scope = {"first": first, "last": last, "sources": self.source_id, "providers": self.provider}
        times = {name: round(moment.timestamp() * 1e6) for name, moment in period.items()}
        return Condition(selection.sql, selection.parameters | scope | times)


class InvalidationReplay(SubscriberReplay):
    kind = "invalidations"

    async def preview(self, stores: Stores, session: AsyncSession) -> ReplayPreview:
        summary = f"Deactivate those who were found gone {self.period()}"
        return ReplayPreview(summary=summary, count=await self._count(stores, utc_now()))

    def selection(self) -> Condition:
        return Condition(_STILL_ACTIVE)

    def change(self, subscriber_id: str, at: datetime, job: ReplayJob) -> Change:
        return Left(subscriber_id, "invalid", at)


class ReactivationReplay(SubscriberReplay):
    kind = "reactivation"

    status: Literal["invalid", "retired"] = Field("invalid", description="Nobody who chose to leave returns.")

    async def preview(self, stores: Stores, session: AsyncSession) -> ReplayPreview:
        summary = f"Reactivate those who became {self.status} {self.period()}"
        return ReplayPreview(summary=summary, count=await self._count(stores, utc_now()))

    def selection(self) -> Condition:
        return Condition(_DEACTIVATED, {"status": self.status})

    def change(self, subscriber_id: str, at: datetime, job: ReplayJob) -> Change:
        return Restored(subscriber_id, left_at=at, at=job.created_at)
