"""Summing days up afresh. A day is swapped in whole, by the code that keeps it fresh anyway."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Self

from pydantic import Field, model_validator
from sqlmodel.ext.asyncio.session import AsyncSession

from core.auth.permissions import Permission
from core.replays.replay import Replay, ReplayPreview, Step
from core.reports.freezing import frozen_before
from core.reports.marks import costs_changed
from core.reports.rollup import BUCKET_SECONDS, mark_stale, refresh_stats
from core.stores import Stores
from models.replays import ReplayJob

MAX_DAYS = 1100


class AggregateReplay(Replay):
    kind = "aggregates"
    permission = Permission.LAUNCHES_OPERATE

    first_day: date = Field(ge=date(2000, 1, 1), description="In UTC.")
    last_day: date = Field(le=date(2100, 1, 1), description="Inclusive.")

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if not 0 <= (self.last_day - self.first_day).days < MAX_DAYS:
            raise ValueError(f"The last day has to be the first, or less than {MAX_DAYS:,} days after it.")
        return self

    async def preview(self, stores: Stores, session: AsyncSession) -> ReplayPreview:
        frozen, notes = await frozen_before(session), []
        if frozen and frozen > self.first_day:
            notes.append(f"Raw events before {frozen} have expired, so those days keep the counts they had.")
        return ReplayPreview(
            summary=f"Rebuild aggregates, {self.first_day} to {self.last_day}",
            count=(self.last_day - self.first_day).days + 1,
            notes=notes,
        )

    async def advance(self, stores: Stores, job: ReplayJob) -> Step:
        """A day at a time, so that live traffic's refreshes get their turns in between."""
        day = self.first_day + timedelta(days=job.done)
        start = int(datetime.combine(day, time(), UTC).timestamp())
        await mark_stale(stores, range(start, start + 86_400, BUCKET_SECONDS))
        async with stores.session() as session, session.begin():
            await costs_changed(session, [day])
        await refresh_stats(stores)
        return Step(job.done + 1, day.isoformat(), "completed" if day == self.last_day else None)
